"""When its worker, its tools or its disk fail, the kernel keeps serving and says what was lost."""

import contextlib
import errno
import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest
from driver import Kernel, assert_all_end, wait_until
from jupyter_client.kernelspec import KernelSpecManager

SET_UP = "precious := 42\nfunc twice(n int) int { return 2 * n }\nos.Getpid()"


def set_up(kernel):
    """Give the notebook a variable and a function, and return its worker."""
    return psutil.Process(int(kernel.run(SET_UP).result))


def test_worker_killed_in_a_cell(kernel):
    worker = set_up(kernel)
    cell = kernel.begin("for {}")
    worker.kill()
    outcome = kernel.finish(cell)
    assert outcome.reply["status"] == "error"
    assert all(word in outcome.text for word in ["killed", "precious", "%replay"])
    assert kernel.run("twice(4)").result == "8"


def test_worker_killed_while_idle(kernel):
    worker = set_up(kernel)
    worker.kill()
    wait_until(lambda: not worker.is_running())
    outcome = kernel.run("twice(4)")
    assert outcome.result == "8"
    assert "precious" in outcome.text


@contextlib.contextmanager
def stuck_build(kernel, folder):
    """Run a cell whose import stays half built, since the C compiler waits for a header."""
    header = folder / "include" / "pipe.h"  # the kernel itself reads the headers beside a package's files
    header.parent.mkdir()
    os.mkfifo(header)
    (folder / "slow.go").write_text(f'package slow\n// #include "{header}"\nimport "C"\nconst N = C.N\n')
    cell = kernel.client.execute('import "slow"\nslow.N')

    def open_once_read():
        assert not kernel.client.shell_channel.msg_ready(), kernel.finish(cell).text
        with contextlib.suppress(OSError):
            return os.open(header, os.O_WRONLY | os.O_NONBLOCK)

    pipe = wait_until(open_once_read)
    try:
        yield cell
    finally:
        header.unlink()
        header.write_text("#define N 5\n")
        os.close(pipe)


@pytest.mark.parametrize("how", ["killed", "interrupted", "kernel killed"])
def test_build_stopped_half_way(tmp_path, how):
    (tmp_path / "go.mod").write_text("module slow\ngo 1.22\n")
    (tmp_path / "notebook").mkdir()
    with Kernel(tmp_path / "notebook") as kernel:
        worker = set_up(kernel)
        waiting = kernel.process.children(recursive=True)
        with stuck_build(kernel, tmp_path) as cell:
            tools = [p for p in kernel.process.children(recursive=True) if p != worker]
            if how == "kernel killed":
                kernel.process.kill()
            elif how == "interrupted":
                kernel.manager.interrupt_kernel()
                tools = [p for p in tools if p not in waiting]
            else:
                for tool in tools:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        tool.kill()
            if how != "kernel killed":
                assert kernel.finish(cell).reply["status"] == "error"
            assert_all_end(tools)
        if how == "kernel killed":
            kernel.manager.restart_kernel(now=True)
            set_up(kernel)
        assert kernel.run('import "slow"\nprecious + slow.N').result == "47"


def test_cache_files_cut_short(tmp_path):
    cache = tmp_path / "cache"

    def cut_short():
        files = [path for path in (cache / "built").rglob("*") if path.is_file() and path.stat().st_size]
        assert files
        for path in files:  # replaced, since it may be a hard link into Go's own cache
            data, mode = path.read_bytes(), path.stat().st_mode
            if not path.name.startswith("."):  # the records of what should be there stay whole
                path.unlink()
                path.write_bytes(data[: len(data) // 2])
                path.chmod(mode)

    with Kernel(tmp_path, env={"BVTLAB_CACHE": str(cache)}) as kernel:
        set_up(kernel)
        cut_short()
        assert kernel.run("fmt.Sprint(twice(precious)) == strconv.Itoa(84)").result == "true"
        kernel.manager.restart_kernel()
        assert kernel.run("ring.New(3).Len()").result == "3"


def test_disk_full(tmp_path, binary):
    """The kernel's temporary folder is a small file system that only the kernel sees."""
    running = Path(os.environ["BVTLAB_CACHE"]) / "running"
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=100m none "$0" && exec "$@"', str(running)]
    try:
        subprocess.run([*mount, "true"], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this system has no private mounts for ordinary users")
    (tmp_path / "bvtlab").mkdir()
    spec = {"argv": [*mount, str(binary), "kernel", "{connection_file}"], "display_name": "Go"}
    (tmp_path / "bvtlab" / "kernel.json").write_text(json.dumps(spec))

    with Kernel(tmp_path, kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(tmp_path)])) as kernel:
        set_up(kernel)
        filler = Path(f"/proc/{kernel.process.pid}/root{running}/filler")
        with filler.open("wb", buffering=0) as file, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            for _ in range(200):
                file.write(bytes(1 << 20))
        outcome = kernel.run("precious = twice(precious)")
        assert outcome.reply["status"] == "error"
        assert "disk is full" in outcome.text
        filler.unlink()
        assert kernel.run("twice(precious)").result == "84"
