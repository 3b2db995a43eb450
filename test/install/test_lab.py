"""bvtlab lab with a real JupyterLab. The browser's side is in test/browser."""

import json
import signal
import socket
import urllib.error
import urllib.parse
import urllib.request

import psutil
import pytest
from accounts import free_port
from driver import is_running, wait_until

# A user's settings for some other purpose, which lab must overrule.
CARELESS = """
c.ServerApp.ip = '127.0.0.2'
c.ServerApp.token = c.IdentityProvider.token = c.PasswordIdentityProvider.token = ''
c.ServerApp.PasswordIdentityProvider.token = ''
c.FileContentsManager.root_dir = c.AsyncLargeFileManager.root_dir = c.MappingKernelManager.root_dir = '/'
c.ServerApp.preferred_dir = c.FileContentsManager.preferred_dir = '/tmp'
c.ServerKernelManager.transport = 'tcp'
c.KernelManager.cache_ports = True
c.GatewayClient.url = 'http://127.0.0.1:{gateway_port}'
c.KernelManager.ip = '127.0.0.2'
"""
# Settings are programs, and one that tries hard enough can open any server.
RECKLESS = """
from jupyter_server.auth import PasswordIdentityProvider
PasswordIdentityProvider.auth_enabled = False
"""
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def configure(student, settings):
    config = student.home / "settings"
    config.mkdir(exist_ok=True)
    student.own(config)
    for name in ("jupyter_config.py", "jupyter_server_config.py", "jupyter_lab_config.py"):
        (config / name).write_text(settings)
    return str(config)


def test_lab_stops_a_server_that_answers_without_a_token(student, bvtlab):
    command = (bvtlab, "lab", "--no-browser", "--port", str(free_port()))
    said = student.run(*command, status=1, JUPYTER_CONFIG_DIR=configure(student, RECKLESS))
    assert "answers without a token" in said
    assert "JupyterLab is running" not in said


@pytest.fixture
def closed_port():
    """A port that is ours, and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_lab(student, bvtlab, closed_port):
    folder = student.home / "my lessons"
    student.run(bvtlab, "lessons", folder, PATH="/nonexistent")  # with no Jupyter to trust them
    edited = folder / "00-go-in-a-notebook.ipynb"
    notebook = json.loads(edited.read_text())
    page = {"output_type": "display_data", "metadata": {}, "data": {"text/html": "<b>mine</b>"}}
    cell = {"cell_type": "code", "id": "mine", "metadata": {}, "source": "", "execution_count": 1, "outputs": [page]}
    notebook["cells"] = [cell]
    edited.write_text(json.dumps(notebook))

    command = (bvtlab, "lab", folder, "--no-browser", "--port", str(free_port()))
    settings = configure(student, CARELESS.format(gateway_port=closed_port))
    with student.start(*command, JUPYTER_CONFIG_DIR=settings) as lab:
        try:
            address = next(line.strip() for line in lab.stdout if line.strip().startswith("http://"))
            url = urllib.parse.urlsplit(address)

            def api(path, query=url.query, data=None):
                with direct.open(f"http://{url.netloc}/api/{path}?{query}", data) as response:
                    return json.load(response)

            def trusted(name):
                cells = api(f"contents/{name}")["content"]["cells"]
                return {cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code"}

            (server,) = psutil.Process(lab.pid).children()
            assert [c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"] == ["127.0.0.1"]
            assert url.query.removeprefix("token=") not in " ".join(server.cmdline())
            with pytest.raises(urllib.error.HTTPError, match="403"):
                api("contents", query="")

            assert json.loads(edited.read_text()) == notebook
            assert trusted(edited.name) == {False}
            assert trusted("01-three-samples.ipynb") == {True}
            assert api("kernels", data=b"{}")["name"] == "bvtlab"
            # The server has other children, which may end meanwhile. Only process_iter allows for that.
            commands = psutil.process_iter(["ppid", "cmdline"], ad_value=[])
            (kernel,) = [p for p in commands if p.info["ppid"] == server.pid and "kernel" in p.info["cmdline"]]
            wait_until(lambda: kernel.net_connections("unix"))
            assert kernel.net_connections("tcp") == []
            assert kernel.cwd() == str(folder)
            assert all(c.laddr.startswith("/") for c in kernel.net_connections("unix") if c.laddr)
            family = [server, *server.children(recursive=True)]
        finally:
            lab.send_signal(signal.SIGINT)
            lab.communicate()
    assert lab.returncode == 0
    wait_until(lambda: not any(map(is_running, family)))
