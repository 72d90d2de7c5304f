"""Sessions in one SQLite file, for one process."""

from sidecue_server.live.sqlite.broker import SqliteBroker
from sidecue_server.live.sqlite.journal import InUseError
from sidecue_server.live.sqlite.moving import move_videos

__all__ = ["InUseError", "SqliteBroker", "move_videos"]
