"""Live sessions, their pages and the HTTP API.

The names here load on first use, so that child processes which need one small module do not load the whole server.
"""

from typing import TYPE_CHECKING

from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_server.app import create_app
    from sidecue_server.extension import Extension
    from sidecue_server.live import Broker, open_broker
    from sidecue_server.site import Settings
else:
    __getattr__ = lazy_names(__name__)

__all__ = ["Broker", "Extension", "Settings", "create_app", "open_broker"]
