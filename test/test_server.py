"""Output passes a real Jupyter server, with its default rate limits, whole."""

import asyncio
import json
import secrets
import subprocess
import sys

import pytest
from driver import TIMEOUT, Outcome, wait_until
from jupyter_client.session import Session
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Return the address of a server's kernels, with {} for the rest of the path."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_TOKEN", token := secrets.token_hex())
    options = ["--ip=127.0.0.1", "--port=0", "--allow-root", "--log-level=ERROR"]
    with subprocess.Popen([sys.executable, "-m", "jupyter_server", *options], cwd=tmp_path) as process:
        try:
            info = tmp_path / f"jpserver-{process.pid}.json"
            wait_until(lambda: process.poll() is not None or (info.exists() and info.read_text().endswith("}")))
            yield f"127.0.0.1:{json.loads(info.read_text())['port']}/api/kernels{{}}?token={token}"
        finally:
            process.terminate()


async def run_behind(server, code):
    started = await AsyncHTTPClient().fetch("http://" + server.format(""), method="POST", body='{"name": "bvtlab"}')
    channels = await websocket_connect("ws://" + server.format(f"/{json.loads(started.body)['id']}/channels"))
    request = Session().msg("execute_request", {"code": code})
    await channels.write_message(json.dumps(request | {"channel": "shell"}, default=str))
    outcome = Outcome()
    while True:
        message = json.loads(await asyncio.wait_for(channels.read_message(), TIMEOUT))
        if message["parent_header"].get("msg_id") == request["msg_id"]:
            outcome.published.append(message)
            if message["content"] == {"execution_state": "idle"}:
                channels.close()
                return outcome


def test_floods_stay_under_the_rate_limits(server):
    code = 'for i := range 3200 { fmt.Printf("%1000d\\n", i) }\nfor i := range 3200 { display.Show(i) }'
    outcome = asyncio.run(run_behind(server, code))
    assert outcome.stream("stderr") == ""
    assert outcome.stream().split() == [str(i) for i in range(3200)]
    assert [c["data"]["text/plain"] for c in outcome.contents("display_data")] == [str(i) for i in range(3200)]
