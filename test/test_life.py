"""However a kernel ends, none of its processes or temporary files remain."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from driver import TIMEOUT, Kernel, assert_all_end, is_running, wait_until
from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.connect import write_connection_file

# This leaves a child and a grandchild of the worker running.
START_CHILDREN = 'exec.Command("sh", "-c", "sleep 1000 & wait").Start()'


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Return a function that lists the temporary files made since the test began."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    running = Path(os.environ["BVTLAB_CACHE"]) / "running"
    earlier = set(running.glob("*"))
    return lambda: {*running.glob("*"), *tmp_path.glob("tmp/*")} - earlier


def family(process):
    """Return a kernel's processes, once START_CHILDREN has had its effect."""
    wait_until(lambda: any(is_running(p) and p.name() == "sleep" for p in process.children(recursive=True)))
    return [process, *process.children(recursive=True)]


@pytest.mark.parametrize("busy", [False, True])
@pytest.mark.parametrize("how", ["request", "SIGTERM"])
def test_shutdown(scratch, tmp_path, how, busy):
    with Kernel(tmp_path) as kernel:
        kernel.run(START_CHILDREN)
        processes = family(kernel.process)
        cell = kernel.begin("for {}") if busy else None
        assert scratch()
        if how == "request":
            kernel.client.shutdown()
            assert kernel.client.get_control_msg(timeout=TIMEOUT)["content"] == {"status": "ok", "restart": False}
        else:
            kernel.process.terminate()
        if cell:
            assert kernel.finish(cell).reply["status"] == "error"
        assert processes[0].wait(TIMEOUT) == 0
        assert_all_end(processes)
        assert not scratch()


def test_a_shutdown_puts_controls_to_sleep(scratch, tmp_path):
    with Kernel(tmp_path) as kernel:
        (view, *_) = kernel.run('display.Slider("n", []int{1, 2}, 1, func(int) {})').contents("display_data")
        farewell = kernel.read_until(kernel.client.shutdown(), lambda o: o.contents("shutdown_reply"))
    (update,) = farewell.contents("comm_msg")
    assert update["comm_id"] == view["data"]["application/vnd.jupyter.widget-view+json"]["model_id"]
    assert update["data"]["state"]["children"] == ["IPY_MODEL_bvtlab-shared-wake"]


def test_shutdown_straight_after_launch(scratch, tmp_path):
    with Kernel(tmp_path) as kernel:
        kernel.finish(kernel.client.kernel_info())
        processes = [kernel.process, *kernel.process.children(recursive=True)]
    assert_all_end(processes)
    assert not scratch()


def test_restart(scratch, tmp_path):
    with Kernel(tmp_path) as kernel:
        kernel.run(f"old := 1\n{START_CHILDREN}")
        processes, files = family(kernel.process), scratch()
        kernel.manager.restart_kernel()
        assert_all_end(processes)
        outcome = kernel.run("old")
        assert outcome.reply["execution_count"] == 1
        assert "undefined" in outcome.text
        assert not files & scratch()


def test_a_killed_kernel_is_cleared_up_by_the_next(scratch, tmp_path):
    with Kernel(tmp_path) as kernel:
        kernel.run(START_CHILDREN)
        processes = family(kernel.process)
        kernel.begin("for {}")
        kernel.process.kill()
        assert_all_end(processes)
    assert scratch()
    with Kernel(tmp_path) as kernel:
        assert kernel.run("6 * 7").result == "42"
    assert not scratch()


def test_death_of_the_parent(scratch, tmp_path, binary):
    file, _ = write_connection_file(str(tmp_path / "kernel.json"), ip="127.0.0.1", key=b"key")
    launch = "import sys, jupyter_client; print(jupyter_client.launch_kernel(sys.argv[1:]).pid, flush=True); input()"
    command = [sys.executable, "-c", launch, binary, "kernel", file]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        process = psutil.Process(int(parent.stdout.readline()))
        client = BlockingKernelClient(connection_file=file)
        client.load_connection_file()
        client.start_channels(hb=False)
        client.execute(f"{START_CHILDREN}\nfor {{}}")
        processes = family(process)
        client.stop_channels()
        parent.send_signal(signal.SIGKILL)
        assert_all_end(processes)
    assert not scratch()


def test_a_bad_connection_file_is_named(binary, tmp_path):
    (tmp_path / "kernel.json").write_text("{")
    done = subprocess.run([binary, "kernel", tmp_path / "kernel.json"], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "kernel.json is not a connection file" in done.stderr


def test_ports_open_before_slow_packages_initialise(binary):
    """Launch time depends on this order: see package earlylisten."""
    environment = os.environ | {"GODEBUG": "inittrace=1"}
    trace = subprocess.run([binary, "--version"], env=environment, capture_output=True, text=True, check=True).stderr
    before, found, _ = trace.partition("/kernel/internal/jupyter/earlylisten ")
    assert found
    assert sum(map(int, re.findall(r"(\d+) allocs", before))) < 500, before


def test_interrupt_for_a_dead_kernel_spares_the_next(tmp_path):
    """A restart first interrupts, and ZeroMQ may deliver that to the new kernel."""
    with Kernel(tmp_path) as kernel:
        stale = kernel.client.session.msg("interrupt_request")
        kernel.process.kill()
        kernel.manager.restart_kernel(now=True)
        cell = kernel.client.execute("time.Sleep(time.Second)")
        kernel.read_until(cell, lambda outcome: "busy" in outcome.states)
        kernel.client.control_channel.send(stale)
        assert kernel.finish(cell).reply["status"] == "ok"
