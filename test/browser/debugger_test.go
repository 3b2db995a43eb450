package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const debuggedNotebook = `{"nbformat": 4, "nbformat_minor": 5,
"metadata": {"kernelspec": {"name": "bvtlab-debug", "display_name": "Go (bvtlab, debugger)", "language": "go"}},
"cells": [{"id": "a", "cell_type": "code", "metadata": {}, "outputs": [], "execution_count": null, "source": %q}]}`

func TestBreakpointStepAndLocal(t *testing.T) {
	const code = "func area(side float64) float64 {\n\tσ := side * side\n\treturn σ\n}\ntotal := area(1.5)\ntotal"
	lab := StartLab(t)
	check(t, os.WriteFile(filepath.Join(lab.Dir, "debug.ipynb"), fmt.Appendf(nil, debuggedNotebook, code), 0o600))
	n := lab.Open("debug.ipynb")
	shows := func(selector, pattern string) {
		const condition = `%s.test([...document.querySelectorAll(%q)].map(e => e.innerText).join(" "))`
		n.WaitFor(fmt.Sprintf(condition, pattern, selector))
	}

	// While JupyterLab starts, it moves the button, and drops a click that comes amid its own requests.
	n.WaitFor(`(() => {
		const panel = jupyterapp.shell.currentWidget;
		const bug = panel.node.querySelector('.jp-DebuggerBugButton[title="Enable Debugger"]');
		const ready = bug && !panel.sessionContext.session.kernel._futures?.size;
		if (ready) bug.click();
		return ready;
	})()`)
	n.WaitFor(`document.querySelector(".cm-breakpoint-gutter")`)
	Eval[bool](n.Page, `(() => {
		const gutter = document.querySelector(".cm-breakpoint-gutter");
		const line = document.querySelectorAll(".jp-Notebook .cm-line")[1].getBoundingClientRect();
		const at = {bubbles: true, clientX: gutter.getBoundingClientRect().x + 2, clientY: line.y + line.height / 2};
		return gutter.dispatchEvent(new MouseEvent("mousedown", at));
	})()`)
	n.WaitFor(`document.querySelector(".jp-DebuggerBreakpoint")`)
	n.start("notebook:run-all-cells")
	shows(".jp-DebuggerCallstack-body", `/area.*In\[1\]/s`)
	shows(".jp-DebuggerVariables-body", `/side\W+1\.5/`)
	n.start("debugger:next")
	shows(".jp-DebuggerVariables-body", `/σ\W+2\.25/`)
	n.Screenshot("debugger")
	n.start("debugger:continue")
	shows(".jp-OutputArea-output", `/2\.25/`)
	shows(".jp-DebuggerVariables-body", `/total\W+2\.25/`)
}

// start gives JupyterLab a command, and does not wait for its end.
func (n Notebook) start(command string) {
	n.t.Helper()
	Eval[bool](n.Page, fmt.Sprintf(`jupyterapp.commands.execute(%q), true`, command))
}
