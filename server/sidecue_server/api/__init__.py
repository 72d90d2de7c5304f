"""The HTTP API of shows, sessions, series and viewers."""

from sidecue_server.api import fingerprints, series, sessions, shows, viewers
from sidecue_server.api.operation import JSON, LOGIN_SCHEME, SCHEMES, Key, Operation, extension_of
from sidecue_server.api.pages import describe_pages
from sidecue_server.api.replies import Player

API = extension_of(
    [*shows.OPERATIONS, *sessions.OPERATIONS, *series.OPERATIONS, *viewers.OPERATIONS, *fingerprints.OPERATIONS]
)

__all__ = [
    "API",
    "JSON",
    "LOGIN_SCHEME",
    "SCHEMES",
    "Key",
    "Operation",
    "Player",
    "describe_pages",
    "extension_of",
    "figures",
    "on_demand",
    "results",
    "streams",
]
