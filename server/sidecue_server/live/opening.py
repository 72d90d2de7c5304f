"""Picks the broker."""

from pathlib import Path

from sidecue_server.live.broker import Broker


def open_broker(location: Path | str, *, accept_data_loss: bool = False) -> Broker:
    """A SQLite file, or the URL of Valkey or Redis.

    One that is set up to lose what it has confirmed is refused when it starts, unless `accept_data_loss` is given.
    """
    if isinstance(location, Path):
        from sidecue_server.live.sqlite import SqliteBroker

        return SqliteBroker(location)

    from sidecue_server.live.valkey import ValkeyBroker

    return ValkeyBroker(location, accept_data_loss)
