"""Builds bvtlab and drives Jupyter kernels, for the tests and the benchmark."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager

ROOT = Path(__file__).resolve().parent.parent
# Only a hang should reach this, even on a loaded machine with a cold cache.
TIMEOUT = 240

Message = dict[str, Any]
T = TypeVar("T")


def install(prefix: Path) -> Path:
    """Install this checkout's kernel where this process finds it first; return its binary."""
    os.environ.setdefault("BVTLAB_CACHE", str(prefix / "cache"))
    built = Path(os.environ.get("BVTLAB_BINARY", prefix / "bvtlab"))
    if not built.exists():
        subprocess.run(["go", "build", "-o", built, "."], cwd=ROOT, check=True)
    subprocess.run([built, "install", "--prefix", prefix], stdout=sys.stderr, check=True)
    paths = [str(prefix / "share" / "jupyter"), os.environ.get("JUPYTER_PATH", "")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, paths))
    return built


def wait_until(condition: Callable[[], T], timeout: float = TIMEOUT) -> T:
    """Return the first true value of condition."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.005)
    return value


def is_running(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def assert_all_end(processes: list[psutil.Process]) -> None:
    try:
        wait_until(lambda: not any(map(is_running, processes)), timeout=20)
    finally:
        for process in filter(is_running, processes):
            print("left running:", process.cmdline())
            process.kill()


@dataclass
class Outcome:
    """All that a kernel said about one request."""

    replies: list[Message] = field(default_factory=list)
    published: list[Message] = field(default_factory=list)
    states: list[str] = field(default_factory=list)

    def contents(self, msg_type: str) -> list[Message]:
        return [m["content"] for m in self.published if m["msg_type"] == msg_type]

    def stream(self, name: str = "stdout") -> str:
        return "".join(c["text"] for c in self.contents("stream") if c["name"] == name)

    @property
    def reply(self) -> Message:
        (reply,) = self.replies
        return dict(reply["content"])

    @property
    def result(self) -> str:
        results = self.contents("execute_result")
        if len(results) != 1:
            raise LookupError(f"{len(results)} results; the kernel said: {self.text}")
        return str(results[0]["data"]["text/plain"])

    @property
    def text(self) -> str:
        """Both streams and any error."""
        errors = ["\n".join([c["evalue"], *c["traceback"]]) for c in self.contents("error")]
        return "".join([self.stream(), self.stream("stderr"), *errors])


class Kernel:
    """A running kernel and a client that files every message under its request."""

    def __init__(self, cwd: Path, name: str = "bvtlab", env: dict[str, str] | None = None, **settings: Any) -> None:
        self.manager = KernelManager(kernel_name=name, **settings)
        self.outcomes: dict[str, Outcome] = {}
        self.manager.start_kernel(cwd=str(cwd), env=os.environ | (env or {}), stdout=subprocess.DEVNULL)
        self.client = self.connect()

    def connect(self) -> BlockingKernelClient:
        client = self.manager.client(session=self.manager.session)  # each has the same identity
        client.start_channels(hb=False)
        return client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.stop_channels()
        if self.manager.has_kernel:
            self.manager.request_shutdown()
            self.manager.finish_shutdown(pollinterval=0.01)
        self.manager.cleanup_resources()

    @property
    def process(self) -> psutil.Process:
        provisioner: Any = self.manager.provisioner
        return psutil.Process(provisioner.pid)

    def resident(self) -> int:
        """Return the bytes of memory that the kernel and its descendants hold."""
        total = 0
        for process in [self.process, *self.process.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total

    def outcome(self, msg_id: str) -> Outcome:
        return self.outcomes.setdefault(msg_id, Outcome())

    def read_until(self, msg_id: str, condition: Callable[[Outcome], object]) -> Outcome:
        """Read IOPub until the condition holds for a request."""
        while not condition(self.outcome(msg_id)):
            message = self.client.iopub_channel.get_msg(timeout=TIMEOUT)
            outcome = self.outcome(message["parent_header"].get("msg_id", ""))
            outcome.published.append(message)
            if message["msg_type"] == "status":
                outcome.states.append(message["content"]["execution_state"])
        return self.outcome(msg_id)

    def finish(self, msg_id: str) -> Outcome:
        """Wait for the idle status and the reply of a shell request."""
        outcome = self.read_until(msg_id, lambda o: "idle" in o.states)
        while not outcome.replies:
            message = self.client.shell_channel.get_msg(timeout=TIMEOUT)
            self.outcome(message["parent_header"]["msg_id"]).replies.append(message)
        return outcome

    def run(self, code: str, **options: Any) -> Outcome:
        return self.finish(self.client.execute(code, **options))

    def begin(self, code: str) -> str:
        """Start a cell, and return its request's ID once its code is running."""
        msg_id = self.client.execute(f'fmt.Println("begun")\n{code}')
        outcome = self.read_until(msg_id, lambda o: "begun" in o.stream() or "idle" in o.states)
        if "begun" not in outcome.stream():
            raise RuntimeError(outcome.text)
        return msg_id
