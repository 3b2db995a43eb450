"""Under floods and interrupts each request still gets one reply and one idle."""

import random
import re
import signal
import time

import pytest
from driver import TIMEOUT, wait_until

MB = 1 << 20


def assert_each_answered_once(kernel, requests):
    kernel.finish(kernel.client.kernel_info())  # any duplicate comes before this
    for request in requests:
        outcome = kernel.outcome(request)
        assert (len(outcome.replies), outcome.states) == (1, ["busy", "idle"])


def test_500_queued_requests(kernel):
    kernel.run("var order []int")
    client, cells, requests = kernel.client, [], []
    others = [
        client.kernel_info,
        client.comm_info,
        lambda: client.execute(""),
        lambda: client.execute("undefined", stop_on_error=False),
        lambda: client.complete("ord"),
        lambda: client.is_complete("if true {"),
    ]
    for i in range(500):
        if i % 25 == 0:
            cells.append(i)
            requests.append(client.execute(f"order = append(order, {i})"))
        else:
            requests.append(others[i % len(others)]())
    assert_each_answered_once(kernel, requests)
    assert kernel.run("fmt.Print(order)").stream() == f"[{' '.join(map(str, cells))}]"


def test_200_interrupts_at_random_moments(kernel):
    kernel.run("kept, spins := 42, 0")
    chance, requests = random.Random(1), []
    cells = ["for { spins++ }", "time.Sleep(time.Hour)", "spins++", 'for { fmt.Print(".") }', "select {}", "!sleep 100"]
    for _ in range(200):
        if kernel.client.shell_channel.msg_ready():
            kernel.finish(requests[-1])
        if (not requests or kernel.outcome(requests[-1]).replies) and chance.random() < 0.8:
            requests.append(kernel.client.execute(chance.choice(cells), stop_on_error=False))
        time.sleep(chance.choice([0.001, 0.01, 0.15]) * chance.random())
        if chance.random() < 0.5:
            kernel.manager.interrupt_kernel()
        else:
            kernel.manager.signal_kernel(signal.SIGINT)  # to the whole process group
    while not kernel.outcome(requests[-1]).replies and not kernel.client.shell_channel.socket.poll(100):
        kernel.manager.interrupt_kernel()  # the last one may have come before its cell
    time.sleep(0.1)
    assert_each_answered_once(kernel, requests)
    assert len(requests) > 20
    assert kernel.run("kept").result == "42"


def test_a_gigabyte_of_output(kernel):
    kernel.run('line := strings.Repeat("x", 1023) + "\\n"\nblock := strings.Repeat(line, 1024)')
    before = peak = kernel.resident()
    cell = kernel.client.execute('for range 1024 { os.Stdout.WriteString(block) }\nfmt.Println("the end")')
    while not kernel.client.shell_channel.socket.poll(100):
        peak = max(peak, kernel.resident())
    outcome = kernel.finish(cell)
    assert_each_answered_once(kernel, [cell])
    assert outcome.reply["status"] == "ok"
    assert peak - before < 300 * MB
    shown = outcome.stream()
    assert shown.endswith("x\nthe end\n")
    assert len(shown) < 17 * MB
    left_out = re.search(r"(\d+) bytes of output were left out", outcome.stream("stderr"))
    assert len(shown) + int(left_out[1]) == 1024 * MB + len("the end\n")


@pytest.mark.parametrize("flood", ['fmt.Println("again and again")', 'display.HTML("<hr>")'])
def test_an_endless_flood_is_cut_and_can_be_interrupted(kernel, flood):
    kernel.run("kept := 42")
    cell = kernel.begin(f"for {{ {flood} }}")
    kernel.read_until(cell, lambda o: "Output cut" in o.published[-1]["content"].get("text", ""))
    kernel.manager.interrupt_kernel()
    assert kernel.finish(cell).reply["status"] == "error"
    assert kernel.run("kept").result == "42"


@pytest.mark.parametrize("returns", ["during the cell", "after the cell"])
def test_a_client_leaves_and_returns(kernel, tmp_path, returns):
    cell = kernel.begin('for { if _, err := os.Stat("go"); err == nil { break }; time.Sleep(time.Millisecond) }\n42')
    with kernel.manager.connect_iopub() as watcher:
        watcher.rcvtimeo = TIMEOUT * 1000
        watcher.recv_multipart()  # the welcome
        kernel.client.stop_channels()
        time.sleep(0.2)  # ZeroMQ closes its connections in the background
        if returns == "after the cell":
            (tmp_path / "go").touch()
            wait_until(lambda: b'"idle"' in watcher.recv_multipart()[-1])
    kernel.client = kernel.connect()
    assert kernel.client.get_iopub_msg(timeout=TIMEOUT)["msg_type"] == "iopub_welcome"
    if returns == "during the cell":
        (tmp_path / "go").touch()
        assert kernel.finish(cell).result == "42"
        assert_each_answered_once(kernel, [cell])
    else:
        reply = kernel.client.get_shell_msg(timeout=TIMEOUT)
        assert (reply["parent_header"]["msg_id"], reply["content"]["status"]) == (cell, "ok")
