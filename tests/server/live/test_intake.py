import asyncio

from sidecue_server.live.intake import MAX_WAITING_BYTES, READS_A_TURN, Intake


class Reader:
    def __init__(self):
        self.heard = b""

    def handle(self, data):
        self.heard += data


def burst(intake):
    readers = [Reader() for _ in range(5 * READS_A_TURN)]
    for reader in readers:
        intake.take(reader, b"first")
    return readers


def test_a_burst_is_spread_over_turns_and_then_reads_are_handled_at_once_again():
    async def run():
        intake, handled = Intake(), []
        readers = burst(intake)
        for _ in range(6):
            handled.append(sum(reader.heard == b"first" for reader in readers) // READS_A_TURN)
            await asyncio.sleep(0)
        intake.take(readers[0], b" second")
        assert (handled, readers[0].heard) == ([0, 1, 2, 3, 4, 5], b"first second")

    asyncio.run(run())


def test_a_waiting_read_keeps_its_order_and_outlasts_its_connection():
    async def run():
        intake, long = Intake(), Reader()
        *_, talking, closing = burst(intake)
        intake.take(talking, b" second")
        intake.finish(closing)
        intake.take(long, b"x" * (MAX_WAITING_BYTES + 1))
        heard = [b"first second", b"first", b"x" * (MAX_WAITING_BYTES + 1)]
        assert [talking.heard, closing.heard, long.heard] == heard
        for _ in range(5):
            await asyncio.sleep(0)
        assert [talking.heard, closing.heard, long.heard] == heard

    asyncio.run(run())
