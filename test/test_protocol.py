"""What clients expect beyond Jupyter's own kernel tests."""

import sys

import pexpect
import pytest
import zmq
from driver import TIMEOUT, Kernel
from jupyter_client.session import Session
from pygments.lexers import get_lexer_by_name


@pytest.mark.parametrize("transport", ["tcp", "ipc"])
def test_all_five_channels(tmp_path_factory, transport):
    folder = tmp_path_factory.mktemp("k")  # short, as a socket's path must be
    with Kernel(folder, transport=transport, ip=str(folder / "s") if transport == "ipc" else "127.0.0.1") as kernel:
        cell = kernel.client.execute('fmt.Print("age? ")\nvar age int\nfmt.Scan(&age)\nage + 1', allow_stdin=True)
        assert kernel.client.get_stdin_msg(timeout=TIMEOUT)["parent_header"]["msg_id"] == cell
        kernel.read_until(cell, lambda o: o.stream() == "age? ")

        # Control and the heartbeat answer while the cell waits.
        request = kernel.client.session.msg("kernel_info_request")
        kernel.client.control_channel.send(request)
        info = kernel.client.get_control_msg(timeout=TIMEOUT)["content"]["language_info"]
        assert get_lexer_by_name(info["pygments_lexer"]).name == "Go"
        assert kernel.read_until(request["msg_id"], lambda o: "idle" in o.states).states == ["busy", "idle"]
        with kernel.manager.connect_hb() as heartbeat:
            heartbeat.rcvtimeo = TIMEOUT * 1000
            heartbeat.send(b"beat")
            assert heartbeat.recv() == b"beat"

        kernel.client.input("41")
        assert kernel.finish(cell).result == "42"


@pytest.mark.parametrize("settings", [{"key": b""}, {"signature_scheme": "hmac-sha512"}])
def test_other_signing(tmp_path, settings):
    with Kernel(tmp_path, session=Session(**settings)) as kernel:
        assert kernel.finish(kernel.client.kernel_info()).reply["implementation"] == "bvtlab"


def test_a_failure_aborts_the_queue_but_not_what_follows(kernel):
    kernel.run("ran := 0")
    cells = [kernel.client.execute(code) for code in ['time.Sleep(time.Second/4); panic("stop")', "ran++", "ran++"]]
    info = kernel.client.kernel_info()
    assert [kernel.finish(c).reply["status"] for c in [*cells, info]] == ["error", "aborted", "aborted", "ok"]
    for _ in range(20):
        assert kernel.run("undefined").reply["status"] == "error"
    assert kernel.run("ran").result == "0"


def test_silent_cells_and_user_expressions(kernel):
    outcome = kernel.run('x := 20\nfmt.Println("hush")\nx', silent=True, user_expressions={"a": "x + 1", "b": "y"})
    assert [m["msg_type"] for m in outcome.published] == ["status", "status"]
    assert outcome.reply["execution_count"] == 0
    values = outcome.reply["user_expressions"]
    assert values["a"]["data"]["text/plain"] == "21"
    assert values["b"]["status"] == "error"


def test_output_keeps_its_order(kernel):
    outcome = kernel.run('fmt.Print("σ")\ndisplay.HTML("<hr>")\nfmt.Fprint(os.Stderr, "b")\n1')
    kinds = ["status", "execute_input", "stream", "display_data", "stream", "execute_result", "status"]
    assert [m["msg_type"] for m in outcome.published] == kinds
    assert outcome.stream() == "σ"


def test_completion_has_kinds_and_counts_code_points(kernel):
    code = '_ = "😀σ" + strings.Repe'
    reply = kernel.finish(kernel.client.complete(code + " + x", len(code))).reply
    assert code[reply["cursor_start"] : reply["cursor_end"]] == "Repe"
    (match,) = reply["metadata"]["_jupyter_types_experimental"]
    assert (match["text"], match["type"]) == ("Repeat", "function")
    assert "count int" in match["signature"]


def test_a_slider_redraws_over_its_comm(kernel):
    outcome = kernel.run('display.Slider("n", []int{1, 2, 3}, 1, func(n int) { fmt.Println("square", n*n) })')
    opened = outcome.contents("comm_open")
    assert {c["comm_id"] for c in opened} == set(kernel.finish(kernel.client.comm_info()).reply["comms"])
    (slider,) = [c for c in opened if "index" in c["data"]["state"]]
    move = {"comm_id": slider["comm_id"], "data": {"method": "update", "state": {"index": 2}}}
    request = kernel.client.session.msg("comm_msg", move)
    kernel.client.shell_channel.send(request)
    redrawn = kernel.read_until(request["msg_id"], lambda o: "idle" in o.states)
    assert "square 9" in [c["data"]["text/plain"] for c in redrawn.contents("update_display_data")]


def test_zmtp_heartbeats_are_answered(kernel):
    kernel.finish(kernel.client.kernel_info())
    with zmq.Context() as context, context.socket(zmq.DEALER) as shell:
        shell.heartbeat_ivl, shell.heartbeat_timeout = 20, 500
        with shell.get_monitor_socket(zmq.EVENT_DISCONNECTED) as disconnections:
            shell.connect(f"tcp://127.0.0.1:{kernel.manager.shell_port}")
            assert not disconnections.poll(700)


def test_jupyter_console(tmp_path):
    arguments = ["-m", "jupyter_console", "--kernel=bvtlab", "--simple-prompt", "--no-confirm-exit"]
    console = pexpect.spawn(sys.executable, arguments, cwd=tmp_path, timeout=TIMEOUT, encoding="utf-8")
    try:
        console.expect_exact("In [1]")
        console.sendline('var n int; fmt.Println("your", "number?"); fmt.Scan(&n);')
        console.expect_exact("your number?")
        console.sendline("111")
        console.expect_exact("In [2]")
        console.sendline('fmt.Println("spin" + "ning"); for {}')
        console.expect_exact("spinning")
        console.sendintr()
        console.expect_exact("In [3]")
        console.sendline("n * n")
        console.expect_exact("12321")
        console.expect_exact("In [4]")
        console.sendeof()
        console.expect(pexpect.EOF)
    finally:
        console.close(force=True)
