"""Live sessions, their pages and the HTTP API.

The names here load on first use, so that child processes which need one small module do not load the whole server.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sidecue_server.app import create_app
    from sidecue_server.extension import Extension
    from sidecue_server.live import Broker, open_broker
    from sidecue_server.site import Settings

__all__ = ["Broker", "Extension", "Settings", "create_app", "open_broker"]

_MODULES = {
    "Broker": "live",
    "Extension": "extension",
    "Settings": "site",
    "create_app": "app",
    "open_broker": "live",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
