"""The HTTP API of shows and sessions."""

from sidecue_server.api import sessions, shows
from sidecue_server.api.operation import extension_of

API = extension_of([*shows.OPERATIONS, *sessions.OPERATIONS])

__all__ = ["API"]
