"""The desk, where a journalist writes with the archive at hand. Child processes import parts of it alone."""

from sidecue_server.desk.analysing import Work
from sidecue_server.desk.researcher import Sources
from sidecue_server.desk.routes import extension

__all__ = ["Sources", "Work", "extension"]
