"""Accounts for the install tests.

Each has its own home, module cache and bvtlab cache. They share the compiler's
cache, or each would spend minutes compiling the same packages.
"""

import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from accounts import IS_ROOT, Account, Proxy, go_env, link_tree


@pytest.fixture(scope="session")
def public() -> Iterator[Path]:
    """A folder that all accounts can enter, which pytest's own are not."""
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="bvtlab-", dir="/tmp") as folder:  # short, for socket paths
        os.chmod(folder, 0o755)
        yield Path(folder)
    os.umask(umask)


@pytest.fixture(scope="session")
def bvtlab(binary: Path, public: Path) -> Path:
    """The binary, where all accounts can run it."""
    copy = Path(shutil.copy(binary, public))
    copy.chmod(0o755)
    return copy


@pytest.fixture(scope="session")
def proxy() -> Iterator[Proxy]:
    with Proxy() as server:
        yield server
        server.shutdown()


@pytest.fixture
def offline(proxy: Proxy) -> Iterator[Callable[[], None]]:
    """Call it to cut the accounts off from their only source of modules."""
    yield lambda: setattr(proxy, "online", False)
    proxy.online = True


@pytest.fixture(scope="session")
def new_account(public: Path, proxy: Proxy) -> Callable[[str], Account]:
    compiled = Path(go_env("GOCACHE"))
    if IS_ROOT:
        link_tree(compiled, public / "go-build")
        compiled = public / "go-build"
        for folder in [compiled, *compiled.glob("*/")]:
            folder.chmod(0o777)
    env = {
        "GOCACHE": str(compiled),
        "GOPROXY": f"http://127.0.0.1:{proxy.server_port}",
        "GOSUMDB": "off",
        "GOFLAGS": "-modcacherw",
    }
    uids = itertools.count(61001)
    return lambda name: Account(public / name, next(uids), env)


@pytest.fixture(scope="session")
def student(new_account: Callable[[str], Account]) -> Account:
    """An account that tests share, so that its caches warm up only once."""
    return new_account("a student's home")
