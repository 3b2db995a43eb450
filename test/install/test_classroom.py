"""Many kernels at once, and many users on one JupyterHub."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import threading
import urllib.request
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
import websocket
from accounts import AccountKernel, free_port
from driver import TIMEOUT, wait_until

LESSON = "bvtlab-lessons/01-three-samples.ipynb"


@pytest.fixture(scope="module")
def kernelspec(bvtlab, public):
    """The one install of the class, made by a teacher whose umask is strict."""
    subprocess.run([bvtlab, "install", "--prefix", public / "class"], umask=0o077, check=True)
    return public / "class/share/jupyter/kernels/bvtlab"


@contextlib.contextmanager
def watching_builds(cache):
    """Collect, for each entry of the cache, the folders in which it was seen being built."""
    builds = defaultdict(set)
    done = threading.Event()

    def watch():
        while not done.wait(0.005):
            for stage in cache.glob("built/*/.new-*"):
                builds[stage.parent.name].add(stage.name)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield builds
    finally:
        done.set()
        watcher.join()


def test_ten_kernels_on_a_cold_cache_build_it_once(student, kernelspec):
    cache = student.home / "cold cache"
    with watching_builds(cache) as builds, contextlib.ExitStack() as stack:
        kernels = [stack.enter_context(AccountKernel(student, kernelspec, BVTLAB_CACHE=str(cache))) for _ in range(10)]
        requests = [kernel.client.execute(f"fmt.Println({n} * 11)") for n, kernel in enumerate(kernels)]
        printed = [kernel.finish(request).stream() for kernel, request in zip(kernels, requests, strict=True)]
    assert printed == [f"{n * 11}\n" for n in range(10)]
    assert any("worker" in entry for entry in builds), builds
    assert {len(stages) for stages in builds.values()} == {1}, builds


class Hub:
    def __init__(self):
        self.host = f"127.0.0.1:{free_port()}"
        self.token = secrets.token_hex(16)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def api(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"http://{self.host}/{path}", data, {"Authorization": f"token {self.token}"})
        with self.opener.open(request, timeout=TIMEOUT) as response:
            return json.loads(response.read() or "null")

    def is_up(self):
        with contextlib.suppress(OSError):
            return self.api("hub/api/users")

    def run_lesson(self, user, together):
        """Do what the user's browser would, and return the messages that the kernel published."""
        self.api(f"hub/api/users/{user}/server", {})
        wait_until(lambda: self.api(f"hub/api/users/{user}")["server"])
        notebook = self.api(f"user/{user}/api/contents/{LESSON}")["content"]
        kernel = self.api(f"user/{user}/api/kernels", {"name": notebook["metadata"]["kernelspec"]["name"]})
        channels = websocket.create_connection(
            f"ws://{self.host}/user/{user}/api/kernels/{kernel['id']}/channels",
            header={"Authorization": f"token {self.token}"},
            timeout=TIMEOUT,
            http_no_proxy=["127.0.0.1"],
        )
        cells = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
        together.wait(TIMEOUT)
        with contextlib.closing(channels):
            return [message for code in [*cells, 'fmt.Print("uid ", os.Getuid())'] for message in run(channels, code)]


def run(channels, code):
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": "test", "version": "5.3"}
    request = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": {"code": code}}
    channels.send(json.dumps(request))
    while True:
        message = json.loads(channels.recv())
        if message["parent_header"].get("msg_id") == header["msg_id"]:
            if message["content"].get("execution_state") == "idle":
                return
            yield message


@contextlib.contextmanager
def start_hub(folder, accounts, kernelspec):
    hub = Hub()
    settings = {
        "host": hub.host,
        "token": hub.token,
        "hub_port": free_port(),
        "proxy_port": free_port(),
        "accounts": {
            name: {"env": a.env | {"JUPYTER_PATH": str(kernelspec.parent.parent)}, "identity": a.identity}
            for name, a in accounts.items()
        },
    }
    config = Path(__file__).with_name("jupyterhub_config.py")
    env = os.environ | {"HUB_SETTINGS": json.dumps(settings)}
    with subprocess.Popen(["jupyterhub", "-f", config], cwd=folder, env=env) as process:
        try:
            wait_until(lambda: process.poll() is not None or hub.is_up())
            yield hub
        finally:
            family = psutil.Process(process.pid).children(recursive=True)
            process.terminate()
            _, left = psutil.wait_procs(family, timeout=30)
            for straggler in left:
                straggler.kill()


def test_two_users_run_a_lesson_on_a_hub(new_account, kernelspec, tmp_path):
    if not shutil.which("configurable-http-proxy") and "CI" not in os.environ:
        pytest.skip("JupyterHub needs configurable-http-proxy, from conda-forge or npm")
    accounts = {name: new_account(name) for name in ("first", "second")}
    for account in accounts.values():
        account.run(kernelspec / "bvtlab", "lessons")

    together = threading.Barrier(len(accounts))
    with start_hub(tmp_path, accounts, kernelspec) as hub, ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda user: hub.run_lesson(user, together), accounts))

    for account, messages in zip(accounts.values(), results, strict=True):
        contents = [message["content"] for message in messages]
        assert [content for content in contents if "evalue" in content] == []
        assert sum("image/svg+xml" in content.get("data", {}) for content in contents) >= 3
        assert f"uid {account.uid}" in [content.get("text") for content in contents]
        (built,) = account.home.glob("**/bvtlab/built")
        assert (built.stat().st_uid, built.stat().st_mode & 0o777) == (account.uid, 0o700)
