"""Sessions on Valkey or Redis, for any number of nodes."""

from sidecue_server.live.valkey.broker import ValkeyBroker

__all__ = ["ValkeyBroker"]
