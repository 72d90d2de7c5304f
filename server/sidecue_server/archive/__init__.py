"""The archive over HTTP: search, annotation on demand, and the queues of outside analysers."""

from sidecue_server.archive.pool import Pool
from sidecue_server.archive.routes import extension

__all__ = ["Pool", "extension"]
