import sys
from contextlib import ExitStack, suppress
from socket import socketpair
from types import SimpleNamespace

import pytest

from sidecue_server.live import sending
from sidecue_server.live.members import write_to_each


@pytest.mark.skipif(sys.platform == "win32", reason="Windows leaves everything to the transport")
@pytest.mark.parametrize("aio", [True, False])
def test_each_socket_gets_the_bytes_once_and_those_that_cannot_are_reported(monkeypatch, aio):
    if aio and not sending.shared_aio():
        pytest.skip("this system does not allow AIO")
    if not aio:
        monkeypatch.setattr(sending, "shared_aio", lambda: None)
    with ExitStack() as stack:
        pairs = [[stack.enter_context(end) for end in socketpair()] for _ in range(102)]
        for ours, _ in pairs:
            ours.setblocking(False)
        (full, _), (hung_up, other_end), *open_ = pairs
        other_end.close()
        with suppress(BlockingIOError):
            while full.send(b"x" * 65536):
                pass
        for turn in range(20):
            copies, data = turn % 7 + 1, b"turn %d" % turn
            descriptors = [ours.fileno() for ours, _ in open_] * copies
            descriptors[3 * turn : 3 * turn] = [sending.NO_DESCRIPTOR, full.fileno(), hung_up.fileno()]
            counts = sending.send_to_each(descriptors, data)
            failed = [place for place, sent in enumerate(counts) if sent < 0]
            assert (failed, counts.count(len(data))) == ([3 * turn, 3 * turn + 1, 3 * turn + 2], 100 * copies)
            assert {theirs.recv(1000) for _, theirs in open_} == {data * copies}


@pytest.mark.parametrize("taken", [0, 7])
def test_everyone_gets_each_frame_once_if_the_kernel_takes_only_some_requests(monkeypatch, taken):
    if not (aio := sending.shared_aio()):
        pytest.skip("this system does not allow AIO")
    call = aio._call

    def take_some(number, context, count, *rest):
        if number == aio._submit:
            return call(number, context, min(count, taken), *rest) or -1
        return call(number, context, count, *rest)

    monkeypatch.setattr(aio, "_call", take_some)
    monkeypatch.setattr(sending, "ENTRIES", 40)
    with ExitStack() as stack:
        pairs = [[stack.enter_context(end) for end in socketpair()] for _ in range(60)]
        members = [SimpleNamespace(write=ours.sendall) for ours, _ in pairs]
        for data in (b"first ", b"second"):
            write_to_each(members, [ours.fileno() for ours, _ in pairs], data)
        assert {theirs.recv(100) for _, theirs in pairs} == {b"first second"}
