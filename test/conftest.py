"""The tests here drive the real binary with real Jupyter clients, on loopback."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from driver import Kernel, install


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Build and install bvtlab once, away from the user's own Jupyter and cache."""
    prefix = tmp_path_factory.mktemp("prefix")
    for variable in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        os.environ[variable] = str(tmp_path_factory.mktemp("jupyter"))
    return install(prefix)


@pytest.fixture
def kernel(tmp_path: Path) -> Iterator[Kernel]:
    with Kernel(tmp_path) as started:
        yield started
