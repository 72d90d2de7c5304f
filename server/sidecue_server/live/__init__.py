"""Live sessions: their rules, their wire and their storage. docs/scaling.md describes the design.

The sockets and the SQLite back end are offered as modules, which load only when they are imported.
"""

from sidecue_server.live.afterwards import asked_afterwards, guesses
from sidecue_server.live.broker import SESSION_PAGE, VIEWER_PAGE, Broker
from sidecue_server.live.choices import Choice
from sidecue_server.live.figures import EpisodeFigures, QuestionFigures
from sidecue_server.live.guards import AddressLimit, Bucket
from sidecue_server.live.hub import CODE, Hub, Lifetimes
from sidecue_server.live.lag import MAX_LAG
from sidecue_server.live.names import nickname
from sidecue_server.live.opening import open_broker
from sidecue_server.live.question import Question
from sidecue_server.live.ranks import in_order, leaderboard
from sidecue_server.live.records import (
    MAX_BREAKS,
    MAX_DELAY,
    Break,
    Options,
    RefusedError,
    SessionRecord,
    Show,
    UnavailableError,
    ViewerRecord,
    digest,
    on_demand,
)
from sidecue_server.live.replica import replay
from sidecue_server.live.room import Room
from sidecue_server.live.running_order import RunningOrder
from sidecue_server.live.script import Item, Script, sealed
from sidecue_server.live.session import Session
from sidecue_server.live.shows import HOSTED_ONLY, MAX_TITLE_LENGTH, with_options
from sidecue_server.live.tasks import Tasks

__all__ = [
    "CODE",
    "HOSTED_ONLY",
    "MAX_BREAKS",
    "MAX_DELAY",
    "MAX_LAG",
    "MAX_TITLE_LENGTH",
    "SESSION_PAGE",
    "VIEWER_PAGE",
    "AddressLimit",
    "Break",
    "Broker",
    "Bucket",
    "Choice",
    "EpisodeFigures",
    "Hub",
    "Item",
    "Lifetimes",
    "Options",
    "Question",
    "QuestionFigures",
    "RefusedError",
    "Room",
    "RunningOrder",
    "Script",
    "Session",
    "SessionRecord",
    "Show",
    "Tasks",
    "UnavailableError",
    "ViewerRecord",
    "asgi_socket",
    "asked_afterwards",
    "choices",
    "digest",
    "guesses",
    "in_order",
    "leaderboard",
    "nickname",
    "on_demand",
    "open_broker",
    "raw_socket",
    "replay",
    "sealed",
    "sqlite",
    "with_options",
]
