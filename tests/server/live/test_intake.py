import asyncio
import sys
from socket import socketpair

import pytest

from sidecue_server.live import intake

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the transports do all the reading")


class Reader(asyncio.Protocol):
    heard, lost = b"", False

    def handle(self, data):
        if data == b"fail":
            raise ZeroDivisionError
        self.heard += data

    data_received = handle

    def abort(self):
        self.transport.abort()

    def connection_lost(self, error):
        self.intake.give_back(self.descriptor)
        self.lost = True


@pytest.fixture(params=["asyncio", "uvloop"])
def play(request):
    """Runs a scene with five readers, and then closes their other ends."""

    async def run(scene):
        taking, readers = intake.Intake(), [Reader() for _ in range(5)]
        for reader in readers:
            ours, reader.phone = socketpair()
            reader.intake, reader.descriptor = taking, ours.fileno()
            reader.transport, _ = await asyncio.get_running_loop().connect_accepted_socket(lambda one=reader: one, ours)
            taking.take(reader.descriptor, reader.transport, reader)
        await scene(*readers)
        for reader in readers:
            reader.phone.close()
        await until(lambda: all(reader.lost for reader in readers))

    return lambda scene: pytest.importorskip(request.param).run(asyncio.wait_for(run(scene), 10))


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0)


def test_a_burst_is_spread_over_turns(play, monkeypatch):
    async def scene(*readers):
        counts = set()
        for reader in readers:
            reader.phone.send(b"x")
        await until(lambda: counts.add(sum(len(reader.heard) for reader in readers)) or 5 in counts)
        assert counts == {0, 2, 4, 5}

    monkeypatch.setattr(intake, "ENTRIES", 2)
    play(scene)


@pytest.mark.parametrize("fewest_for_aio", [1, 100])
def test_nothing_is_lost_to_a_long_message_a_close_or_anothers_failure(play, monkeypatch, fewest_for_aio):
    async def scene(failing, short, exact, long, closing):
        sent = {short: b"hi", exact: b"x" * intake.READ_BYTES, long: bytes(range(256)) * 40, closing: b"bye"}
        failing.phone.send(b"fail")
        for reader, data in sent.items():
            reader.phone.sendall(data)
        closing.phone.close()
        await until(lambda: failing.lost and closing.lost and all(one.heard == data for one, data in sent.items()))
        for reader in short, exact, long:
            reader.phone.send(b" again")
            await until(lambda reader=reader: reader.heard == sent[reader] + b" again")
        assert [reader.transport.is_reading() for reader in (short, exact, long)] == [False, True, True]

    monkeypatch.setattr(intake, "FEWEST", fewest_for_aio)
    play(scene)
