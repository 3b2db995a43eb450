"""Fresh user accounts for install tests, and the module proxy that they download from."""

import os
import shutil
import socket
import subprocess
import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from driver import TIMEOUT, Kernel
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

IS_ROOT = os.geteuid() == 0
# Fits a model and draws it, so it needs bvt, gonum and gonum/plot.
PLOT = """world := bvt.World{Truth: math.Sin, Min: -1, Max: 1, N: 10}
fmt.Println(bvt.Must(bvt.Decompose(ctx, bvt.Polynomial{Degree: 1}, world)).Variance > 0)
plot.New()"""


def go_env(name: str) -> str:
    return subprocess.check_output(["go", "env", name], text=True).strip()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def link_tree(source: Path, target: Path) -> None:
    """Copy a big folder cheaply. The files are shared where possible, so never write to them."""

    def link(old: str, new: str) -> None:
        try:
            os.link(old, new)
        except FileNotFoundError:
            pass  # a running go command's temporary file
        except OSError:
            shutil.copy2(old, new)

    shutil.copytree(source, target, copy_function=link, ignore_dangling_symlinks=True)


class Proxy(ThreadingHTTPServer):
    """Serves on loopback the modules that building bvtlab has downloaded."""

    def __init__(self) -> None:
        self.online = True
        self.served = 0
        downloads = Path(go_env("GOMODCACHE"), "cache", "download")
        super().__init__(("127.0.0.1", 0), partial(ProxyHandler, directory=str(downloads)))
        threading.Thread(target=self.serve_forever, daemon=True).start()


class ProxyHandler(SimpleHTTPRequestHandler):
    server: Proxy

    def do_GET(self) -> None:
        if self.server.online:
            self.server.served += 1
            super().do_GET()
        else:
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)

    def log_message(self, *_: Any) -> None:
        pass


class Account:
    """A user with an empty home. Under root it has an ID of its own, which needs no entry in /etc/passwd."""

    def __init__(self, home: Path, uid: int, env: dict[str, str]) -> None:
        self.home = home
        self.uid = uid if IS_ROOT else os.geteuid()
        self.identity: dict[str, Any] = {"user": uid, "group": uid, "extra_groups": []} if IS_ROOT else {}
        # Folders that the tests run from may be closed to this user.
        path = [folder for folder in os.get_exec_path() if not IS_ROOT or not folder.startswith(str(Path.home()))]
        self.env = {"HOME": str(home), "USER": f"user{uid}", "PATH": os.pathsep.join(path)} | env
        home.mkdir(mode=0o700)
        self.own(home)

    def own(self, path: Path) -> None:
        os.chown(path, self.uid, -1)

    def start(self, *args: str | Path, **env: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            args,
            cwd=self.home,
            env={**self.env, **env},
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **self.identity,
        )

    def run(self, *args: str | Path, status: int = 0, **env: str) -> str:
        """Run a command, check its exit status, and return all that it printed."""
        with self.start(*args, **env) as process:
            try:
                printed, _ = process.communicate(timeout=2 * TIMEOUT)
            finally:
                process.kill()
        if process.returncode != status:
            raise RuntimeError(f"{args} exited with {process.returncode}, not {status}:\n{printed}")
        return printed

    @property
    def kernelspec(self) -> Path:
        return Path(self.run("jupyter", "--data-dir").strip(), "kernels", "bvtlab")


class AccountKernel(Kernel):
    """The kernel of a kernelspec, started as a user, with a PATH that leads nowhere."""

    def __init__(self, account: Account, kernelspec: Path, wrapper: tuple[str, ...] = (), **env: str) -> None:
        specs = KernelSpecManager(kernel_dirs=[str(kernelspec.parent)])
        file = account.home / f"kernel-{id(self)}.json"
        # Kernels that start together could be given the same TCP port.
        sockets = account.home / f"{id(self):x}"
        self.manager = KernelManager(
            kernel_name="bvtlab", kernel_spec_manager=specs, connection_file=str(file), transport="ipc", ip=str(sockets)
        )
        self.outcomes = {}
        spec: Any = self.manager.kernel_spec
        spec.argv[:0] = wrapper
        self.manager.write_connection_file()
        account.own(file)
        env = account.env | {"PATH": "/nonexistent"} | env
        self.manager.start_kernel(cwd=str(account.home), env=env, **account.identity)
        self.client = self.connect()

    def draws(self) -> bool:
        """Run a cell that needs all of bvtlab's dependencies, and say whether its figure came."""
        outcome = self.run(PLOT)
        if outcome.reply["status"] != "ok":
            raise RuntimeError(outcome.text)
        (result,) = outcome.contents("execute_result")
        return outcome.stream().endswith("true\n") and any(kind.startswith("image/") for kind in result["data"])
