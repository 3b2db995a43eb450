package browser

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// readable defines a function that lists the pieces of text that a reader sees in
// the outputs of a document.
const readable = `const readable = doc => [...doc.querySelectorAll(".jp-OutputArea-output, .jp-OutputArea-output *")]
	.filter(e => e.checkVisibility() && doc.defaultView.getComputedStyle(e).color !== "rgba(0, 0, 0, 0)")
	.flatMap(e => [...e.childNodes].filter(node => node.nodeType === Node.TEXT_NODE))
	.map(node => node.data.trim()).filter(text => text);`

// exported saves the notebook, exports it as the File menu does by default, and
// shows the page in a frame, without the scripts that it would fetch.
const exported = `(async () => {` + readable + `
	await jupyterapp.commands.execute("docmanager:save");
	const response = await fetch("/nbconvert/html/values.ipynb?sanitize_html=true");
	const page = new DOMParser().parseFromString(await response.text(), "text/html");
	page.querySelectorAll("script").forEach(script => script.remove());
	const frame = document.createElement("iframe");
	frame.srcdoc = page.documentElement.outerHTML;
	await new Promise(loaded => { frame.onload = loaded; document.body.append(frame) });
	return readable(frame.contentDocument);
})()`

func TestValuesAndFormattingInJupyterLab(t *testing.T) {
	lab := StartLab(t)
	writeNotebook(t, filepath.Join(lab.Dir, "values.ipynb"),
		"%fmt\ntype Home struct{Town string}\ntype Person struct{Name string;Home *Home}",
		`Person{"Ann", &Home{"Alby"}}`,
		`[]map[string]any{{"price": "$1 or $2"}}`,
		`bvt.Penguins().Head(1)`)
	nb := lab.Open("values.ipynb")
	nb.RunAll()
	nb.WaitFor(`jupyterapp.shell.currentWidget.model.toJSON().cells[0].source
		.startsWith("type Home struct{ Town string }\ntype Person struct {\n\tName")`)

	const folded = `Town: "Alby"`
	live := func() []string { return Eval[[]string](nb.Page, `(() => {`+readable+`return readable(document)})()`) }
	nb.WaitFor(`document.querySelectorAll(".jp-OutputArea-output table").length === 2`)
	if slices.Contains(live(), folded) {
		t.Error("the inner struct is not folded")
	}
	Eval[any](nb.Page, `document.querySelector(".jp-OutputArea-output details details summary").click()`)
	nb.Screenshot("values")

	for where, texts := range map[string][]string{"JupyterLab": live(), "its export": Eval[[]string](nb.Page, exported)} {
		for _, want := range []string{folded, "price", "$1 or $2", "species", "Adelie"} {
			if !slices.Contains(texts, want) {
				t.Errorf("%s does not show %q, only %q", where, want, texts)
			}
		}
		if strings.Contains(strings.Join(texts, ""), "<") {
			t.Errorf("%s shows tags: %q", where, texts)
		}
	}
}
