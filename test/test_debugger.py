"""The debugger, through Jupyter's debug protocol. The browser's side is in test/browser."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from driver import TIMEOUT, Kernel, assert_all_end, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the debugger is tested on Linux only")


class Debugger(Kernel):
    def __init__(self, cwd):
        super().__init__(cwd, "bvtlab-debug")
        self.seen = 0
        self.ask("initialize")
        self.ask("attach")

    def reply_to(self, command, **arguments):
        content = {"type": "request", "seq": 1, "command": command, "arguments": arguments}
        self.client.control_channel.send(self.client.session.msg("debug_request", content))
        reply = self.client.get_control_msg(timeout=TIMEOUT)["content"]
        assert "ʹ" not in json.dumps(reply, ensure_ascii=False)
        return reply

    def ask(self, command, **arguments):
        reply = self.reply_to(command, **arguments)
        assert reply["success"], reply
        return reply["body"]

    def break_at(self, code, *lines):
        self.break_in(self.ask("dumpCell", code=code)["sourcePath"], *lines)

    def break_in(self, path, *lines):
        self.ask("setBreakpoints", source={"path": str(path)}, breakpoints=[{"line": line} for line in lines])

    def next_stop(self):
        """Return the name and line of each frame."""

        def stops(outcome):
            return [event["body"] for event in outcome.contents("debug_event") if event["event"] == "stopped"]

        self.stop = stops(self.read_until("", lambda outcome: len(stops(outcome)) > self.seen))[self.seen]
        self.seen += 1
        self.frames = self.ask("stackTrace", threadId=self.stop["threadId"])["stackFrames"]
        return [(frame["name"], frame["line"]) for frame in self.frames]

    def step(self, command):
        self.ask(command, threadId=self.stop["threadId"])
        return self.next_stop()

    def rows(self, reference):
        return {row["name"]: row for row in self.ask("variables", variablesReference=reference)["variables"]}

    def values(self, scope):
        scopes = self.ask("scopes", frameId=self.frames[0]["id"])["scopes"]
        (reference,) = [s["variablesReference"] for s in scopes if s["name"] == scope]
        return {name: row["value"] for name, row in self.rows(reference).items()}

    def evaluate(self, expression):
        return self.ask("evaluate", expression=expression, frameId=self.frames[0]["id"])["result"]

    def go_on(self, cell):
        self.ask("continue", threadId=self.stop["threadId"])
        return self.finish(cell)


@pytest.fixture
def debugger(tmp_path):
    (tmp_path / "go.mod").write_text("module mine\ngo 1.26\n")
    with Debugger(tmp_path) as kernel:
        yield kernel


def test_stepping_through_cells(debugger):
    debugger.run("const tenth, word = 0.1, `w`")
    debugger.run("offset := 100\nfunc Add(a, b int) int {\n\tsum := a + b\n\treturn sum + offset\n}")
    code = "x := 1\nfor i := range 2 {\n\tx = Add(x, i+1)\n}\nfmt.Println(x)\nx"
    debugger.break_at(code, 3)
    cell = debugger.client.execute(code)
    assert debugger.next_stop() == [("In[3]", 3)]
    assert debugger.ask("source", source=debugger.frames[0]["source"])["content"] == code
    assert debugger.values("Locals") == {"i": "0"}
    assert debugger.step("stepIn") == [("Add", 2), ("In[3]", 3)]
    debugger.step("next")
    assert debugger.step("next") == [("Add", 4), ("In[3]", 3)]
    assert debugger.values("Locals") == {"a": "1", "b": "1", "sum": "2"}
    assert debugger.values("Notebook") == {"offset": "100", "x": "1"}
    assert debugger.evaluate("sum*10 + offset") == "120"
    assert debugger.evaluate("float64(sum) * tenth") == "0.2"
    assert debugger.evaluate("word + `!`") == '"w!"'
    assert "cannot call Add" in debugger.reply_to("evaluate", expression="Add(1, 2)")["message"]
    assert "nothing" in debugger.reply_to("evaluate", expression="nothing")["message"]
    assert debugger.step("stepOut") == [("In[3]", 3)]
    assert debugger.step("continue") == [("In[3]", 3)]
    assert debugger.evaluate("x") == "102"
    debugger.break_at(code, 5)
    assert debugger.step("continue") == [("In[3]", 5)]
    assert debugger.step("stepIn") == [("In[3]", 6)]
    debugger.ask("next", threadId=debugger.stop["threadId"])
    assert debugger.finish(cell).result == "204"

    code = "total := 0\r\nfor i := range 9000 {\r\ntotal += i\r\nif i == 5000 {\r\ntotal++\r\n}\r\n}"
    debugger.break_at(code, 5)
    cell = debugger.client.execute(code)
    assert debugger.next_stop() == [("In[4]", 5)]
    assert debugger.evaluate("total") == str(sum(range(5001)))
    debugger.go_on(cell)

    code = "var wg sync.WaitGroup\nfor w := range 4 {\nwg.Go(func() {\nprintln(w)\n})\n}\nwg.Wait()"
    debugger.break_at(code, 4)
    cell, stopped = debugger.client.execute(code), []
    for _ in range(4):
        debugger.next_stop()
        stopped.append(debugger.evaluate("w"))
        debugger.ask("continue", threadId=debugger.stop["threadId"])
    assert sorted(stopped) == ["0", "1", "2", "3"]
    assert debugger.finish(cell).reply["status"] == "ok"


def test_breakpoints_in_stored_code(debugger, tmp_path):
    package = tmp_path / "calc" / "calc.go"
    package.parent.mkdir()
    package.write_text("package calc\n\nfunc Twice(n int) int {\n\treturn 2 * n\n}\n")
    counter = "func counter() func() int {\n\tn := 0\n\treturn func() int {\n\t\tn++\n\t\treturn calc.Twice(n)\n\t}\n}"
    debugger.run('import "mine/calc"')
    debugger.run(counter)
    assert debugger.run("next := counter()\nnext()").result == "2"
    package.write_text(package.read_text().replace("2 * n", "n + n + 1"))
    debugger.break_at(counter, 5)
    debugger.break_in(package, 4)
    cell = debugger.client.execute("next()")
    assert [line for _, line in debugger.next_stop()] == [5, 1]
    assert debugger.evaluate("n + 1") == "3"
    assert debugger.step("continue")[0] == ("mine/calc.Twice", 4)
    assert debugger.frames[0]["source"]["path"] == str(package)
    assert debugger.go_on(cell).result == "5"

    debugger.break_at(counter)
    debugger.break_in(package)
    debugger.break_at("next()", 1)
    cell = debugger.client.execute("next()")
    debugger.next_stop()
    assert [debugger.step(command)[0][1] for command in ("stepIn", "next", "next")] == [3, 4, 5]
    debugger.go_on(cell)


def test_variables_between_cells(debugger):
    debugger.run("""type Pet struct{ Name string; Legs []int; Next *Pet }
pet := &Pet{"Rex", make([]int, 150), &Pet{Name: "Tom"}}
ages := map[string]any{"Ann": 31}
var none error
var empty, pause, boxed = map[int]int(nil), 1500 * time.Millisecond, any(big.NewInt(1))""")
    debugger.run('gone := 1\npanic("stop")\nunreached := 2')
    debugger.run("%rm gone")
    rows = {row["name"]: row for row in debugger.ask("inspectVariables")["variables"]}
    assert list(rows) == ["ages", "boxed", "empty", "none", "pause", "pet"]
    assert rows["boxed"]["value"].startswith("any(*big.Int) &{")
    assert (rows["empty"]["value"], rows["pause"]["value"]) == ("map[int]int nil", "time.Duration 1.5s")
    assert rows["ages"]["value"] == 'map[string]any map["Ann": 31]'
    assert rows["none"]["value"] == "error nil"
    assert rows["pet"]["value"].startswith('*main.Pet &{Name: "Rex"')
    fields = debugger.rows(rows["pet"]["variablesReference"])
    assert debugger.rows(fields["Next"]["variablesReference"])["Name"]["value"] == '"Tom"'
    assert debugger.rows(fields["Legs"]["variablesReference"])["…"]["value"] == "50 more"


def test_panic_pause_interrupt_and_switching_off(debugger):
    debugger.ask("setExceptionBreakpoints", filters=["panic"])
    assert debugger.run("kept := 7\nfunc() { defer func() { recover() }(); panic(1) }()").reply["status"] == "ok"
    cell = debugger.client.execute("func at(xs []int, i int) int {\n\treturn xs[i]\n}\nat(nil, 3)")
    assert debugger.next_stop() == [("at", 2), ("In[2]", 4)]
    assert (debugger.stop["reason"], debugger.evaluate("i")) == ("exception", "3")
    assert "index out of range" in debugger.go_on(cell).text

    listed = debugger.ask("inspectVariables")
    cell = debugger.begin("fresh := 1\nfor {\n\ttime.Sleep(time.Millisecond)\n}")
    assert debugger.ask("inspectVariables") == listed, "a running cell is not halted to list its variables"
    debugger.ask("pause")
    assert debugger.next_stop()[0][0] == "In[3]"
    debugger.manager.interrupt_kernel()
    assert debugger.finish(cell).reply["status"] == "error"

    debugger.break_at("kept++\nkept", 2)
    cell = debugger.client.execute("kept++\nkept")
    debugger.next_stop()
    debugger.ask("disconnect")
    assert debugger.finish(cell).result == "8"
    wait_until(lambda: "dlv" not in [child.name() for child in debugger.process.children()])
    late_halt = "syscall.Kill(os.Getpid(), syscall.SIGTRAP)\ntime.Sleep(50 * time.Millisecond)\nkept"
    assert debugger.run(late_halt).result == "8"


def test_new_worker_and_shutdown_at_a_breakpoint(debugger):
    overflow = "func down() int { return down() + 1 }\ndebug.SetMaxStack(1 << 20)\ndown()"
    assert "stack overflow" in debugger.run(overflow).text
    debugger.break_at("n := 1\nn", 2)
    debugger.client.execute("n := 1\nn")
    assert debugger.next_stop() == [("In[2]", 2)]
    family = [debugger.process, *debugger.process.children(recursive=True)]
    debugger.manager.request_shutdown()
    assert_all_end(family)


def test_says_when_it_cannot_trace(debugger):
    """A process has one tracer at most, so another Delve takes that place."""
    debugger.run("1")
    (delve,) = [child for child in debugger.process.children() if child.name() == "dlv"]
    program, worker = delve.exe(), delve.cmdline()[2]
    debugger.ask("disconnect")
    rival = [program, "attach", worker, "--headless", "--accept-multiclient", "--continue", "--listen=unix:rival"]
    with subprocess.Popen(rival, cwd=debugger.process.cwd(), stdout=subprocess.DEVNULL) as other:
        try:
            wait_until(lambda: other.poll() or "TracerPid:\t0" not in Path(f"/proc/{worker}/status").read_text())
            if other.poll():
                pytest.skip("only the kernel's own debugger may trace the worker here")
            debugger.ask("initialize")
            outcome = debugger.run("6 * 7")
        finally:
            other.terminate()
    assert outcome.result == "42"
    assert "cannot trace" in outcome.stream("stderr")
