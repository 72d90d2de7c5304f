"""The archive: items, their layers, and the queues of analysis that is still to do."""

from sidecue_analysis.store.archive import Store, open_store
from sidecue_analysis.store.model import BadLayer, Item, Lease, LeaseLost, NoSuchItem, Queue, Task
from sidecue_core.errors import Unavailable

__all__ = [
    "BadLayer",
    "Item",
    "Lease",
    "LeaseLost",
    "NoSuchItem",
    "Queue",
    "Store",
    "Task",
    "Unavailable",
    "open_store",
]
