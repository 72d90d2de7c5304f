"""Our framing, against that of the websockets library."""

import asyncio
from itertools import pairwise
from socket import SO_SNDBUF, SOL_SOCKET, socketpair
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from sidecue_server.live.frames import frame, payloads_of
from sidecue_server.live.hub import Hub, Lifetimes
from sidecue_server.live.members import Members
from sidecue_server.live.raw_socket import Socket
from sidecue_server.live.records import ViewerRecord

UPGRADE = b"GET /ws/SHOW HTTP/1.1\r\nsec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"

sizes = st.sampled_from([0, 1, 125, 126, 127, 65_535, 65_536]) | st.integers(0, 300)
cuts = st.lists(st.integers(0, 400), max_size=6)


class Listening(Socket):
    def receive(self, data):
        self.received.append(data)


def pieces(data, places):
    return [data[start:end] for start, end in pairwise([0, *sorted(places), None])]


def feed(chunks):
    async def run():
        socket = Listening(
            Hub(Mock(), Lifetimes(), "secret"), max, False, server_state=SimpleNamespace(connections=set())
        )
        socket.received, socket.max_bytes, transport = [], 70_000, Mock(get_extra_info=lambda name: None)
        transport.get_write_buffer_size.return_value = 0
        socket.connection_made(transport)
        for chunk in [UPGRADE, *filter(None, chunks)]:
            socket.data_received(chunk)
        return socket.received, [call.args[0] for call in transport.write.call_args_list[1:]]

    return asyncio.run(run())


@given(sizes)
def test_frames_are_written_as_the_library_writes_them(size):
    assert frame(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)
    assert list(payloads_of(frame(b"x" * size) + frame(b"next"))) == [b"x" * size, b"next"]


@given(st.lists(st.tuples(sizes, cuts), max_size=4), cuts)
def test_messages_arrive_whole_however_they_are_fragmented_and_cut(messages, places):
    sent, frames = [], []
    for size, fragments in messages:
        sent.append(bytes(range(251)) * (size // 251) + bytes(range(size % 251)))
        parts = pieces(sent[-1], fragments)
        for number, part in enumerate(parts, 1):
            frames.append(Frame(Opcode.TEXT if number == 1 else Opcode.CONT, part, fin=number == len(parts)))
            frames.append(Frame(Opcode.PING, b"hi"))
    received, written = feed(pieces(b"".join(one.serialize(mask=True) for one in frames), places))
    assert received == sent
    assert written == [Frame(Opcode.PONG, b"hi").serialize(mask=False)] * (len(frames) // 2)


@given(st.lists(st.binary(max_size=40), max_size=5))
def test_noise_never_raises_and_nothing_follows_a_close(chunks):
    _, written = feed(chunks)
    assert 0x88 not in [data[0] for data in written[:-1]]


@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
def test_a_phone_that_reads_in_fits_gets_every_frame_whole_and_in_order(loop):
    async def run():
        ours, theirs = socketpair()
        ours.setsockopt(SOL_SOCKET, SO_SNDBUF, 4096)
        hub, sent, received = Hub(Mock(), Lifetimes(), "secret"), b"", b""
        phone = Socket(hub, max, False, server_state=SimpleNamespace(connections=set()))
        await asyncio.get_running_loop().connect_accepted_socket(lambda: phone, ours)
        reader, writer = await asyncio.open_connection(sock=theirs)
        writer.write(UPGRADE)
        await reader.readuntil(b"\r\n\r\n")
        members = Members(hub.counters)
        phone._room = SimpleNamespace(audience=members)
        members.add_phone(phone, ViewerRecord("id", "Ada"), 0)
        for number in range(1, 60):
            sent += (data := frame(b"%02d" % number * 3 ** (number % 10)))
            (members.to_phones if number % 3 else phone.write)(data)
            members.flush()
            if number % 4 == 0:
                received += await reader.read(9000)
            if number % 17 == 0:
                received += await reader.readexactly(len(sent) - len(received))
        assert received + await reader.readexactly(len(sent) - len(received)) == sent
        assert members.phones[phone] == phone.descriptor
        phone._room = None
        phone.abort()
        writer.close()

    pytest.importorskip(loop).run(asyncio.wait_for(run(), 10))
