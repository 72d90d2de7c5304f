"""The HTTP API of shows, sessions, series and viewers."""

from sidecue_server.api import fingerprints, series, sessions, shows, viewers
from sidecue_server.api.operation import extension_of

API = extension_of(
    [*shows.OPERATIONS, *sessions.OPERATIONS, *series.OPERATIONS, *viewers.OPERATIONS, *fingerprints.OPERATIONS]
)

__all__ = ["API"]
