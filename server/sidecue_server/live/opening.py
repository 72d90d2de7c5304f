"""Picks the broker."""

from pathlib import Path

from sidecue_server.live.broker import Broker


def open_broker(location: Path | str) -> Broker:
    """A SQLite file, or the URL of Valkey or Redis."""
    if isinstance(location, Path):
        from sidecue_server.live.sqlite_broker import SqliteBroker

        return SqliteBroker(location)

    from sidecue_server.live.valkey_broker import ValkeyBroker

    return ValkeyBroker(location)
