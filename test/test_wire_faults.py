"""Broken clients on the kernel's own ports: it ignores them and keeps serving."""

import contextlib
import socket
import struct

import pytest
import zmq
from driver import TIMEOUT
from jupyter_client.session import DELIM, Session

GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(52, b"\0")


def command(body):
    return bytes([4, len(body)]) + body


def handshake(kind):
    return GREETING + command(b"\x05READY\x0bSocket-Type" + struct.pack(">I", len(kind)) + kind)


def connect(kernel, channel):
    kernel.finish(kernel.client.kernel_info())
    return socket.create_connection(("127.0.0.1", getattr(kernel.manager, f"{channel}_port")), TIMEOUT)


def test_only_a_well_signed_request_runs_and_only_once(kernel):
    kernel.run("ran := 0")
    session = kernel.client.session

    def request(signer=session):
        return signer.serialize(signer.msg("execute_request", {"code": "ran++"}))

    def signed(parts):
        return [DELIM, session.sign(parts), *parts]

    good = request()
    bad = [
        good,
        [b"another route", *good],
        [DELIM, good[1].upper(), *good[2:]],
        request(Session(key=b"")),
        request(Session(key=b"another key")),
        [*request()[:5], b'{"code": "ran += 10"}'],
        signed([*request()[2:5], b'{"code": "ran++"']),
        signed([b"[]", *request()[3:]]),
        signed([b"{}", *request()[3:]]),
        request()[1:],
        *[request()[:n] for n in range(1, 6)],
        [b""],
    ]
    for frames in [good, *bad]:
        kernel.client.shell_channel.socket.send_multipart(frames)
    assert kernel.run("ran").result == "1"
    assert sum(len(o.replies) for o in kernel.outcomes.values()) == 3

    for frames in bad:
        kernel.client.control_channel.socket.send_multipart(frames)
    kernel.client.control_channel.send(session.msg("kernel_info_request"))
    assert kernel.client.get_control_msg(timeout=TIMEOUT)["msg_type"] == "kernel_info_reply"


@pytest.mark.parametrize(
    ("channel", "kind"),
    [("shell", b"DEALER"), ("control", b"DEALER"), ("stdin", b"DEALER"), ("iopub", b"SUB"), ("hb", b"REQ")],
)
def test_malformed_peers_are_disconnected(kernel, channel, kind):
    for data in [
        b"GET / HTTP/1.1\r\n".ljust(64),
        GREETING + b"\x06" + struct.pack(">Q", 1 << 62),
        GREETING + command(b"\x05READY\x0bSocket-Type\x00"),
        handshake(b"NONSENSE"),
        handshake(kind) + b"\x02" + struct.pack(">Q", 1 << 62),
        handshake(kind) + b"\x02" + struct.pack(">Q", (1 << 64) - 1),
        handshake(kind) + b"\x01\x00" * 2000,
        handshake(kind) + command(b""),
    ]:
        with connect(kernel, channel) as peer, contextlib.suppress(ConnectionResetError):
            peer.sendall(data)
            while peer.recv(4096):
                pass
    assert kernel.finish(kernel.client.kernel_info()).reply["status"] == "ok"


def test_peers_that_never_greet_keep_nobody_out(kernel):
    with contextlib.ExitStack() as peers:
        for channel in ["shell", "control", "stdin", "iopub", "hb"]:
            peers.enter_context(connect(kernel, channel))
        kernel.client.stop_channels()
        kernel.client = kernel.connect()
        assert kernel.client.get_iopub_msg(timeout=5)["msg_type"] == "iopub_welcome"  # sooner than they time out
        assert kernel.run("6 * 7").result == "42"


def test_peers_that_never_read_hold_nobody_up(kernel):
    with connect(kernel, "iopub") as subscriber, kernel.manager.connect_shell() as asker:
        subscriber.sendall(handshake(b"SUB") + b"\x00\x01\x01")
        asker.set(zmq.RCVHWM, 1)
        asker.linger = 0
        kernel.run("// " + "x" * 100_000)
        for _ in range(200):  # 20 MB of replies
            last = kernel.client.session.send(asker, "history_request", {"hist_access_type": "tail", "n": 1})
        kernel.read_until(last["msg_id"], lambda o: "idle" in o.states)
        outcome = kernel.run('for range 20 { display.HTML(strings.Repeat("x", 1<<20)) }')
        assert len(outcome.contents("display_data")) == 20
        process = kernel.process
        kernel.manager.request_shutdown()
        assert process.wait(TIMEOUT) == 0
