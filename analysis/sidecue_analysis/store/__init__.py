"""The archive: items, their layers, and the queues of analysis that is still to do."""

from sidecue_analysis.store.archive import MAX_METADATA, Store, open_store
from sidecue_analysis.store.layers import check_name
from sidecue_analysis.store.model import (
    ANY_KIND,
    BARE_MEDIA,
    CAPTIONED_MEDIA,
    CAPTIONS,
    FORMAT,
    ITEM_ID,
    STATES,
    TEXT,
    BadLayer,
    Item,
    Lease,
    LeaseLost,
    NoSuchItem,
    Queue,
    Task,
    digest,
)
from sidecue_analysis.store.queues import LEASE_SECONDS, worker_name
from sidecue_analysis.store.results import Mentioned, Passage, Results, flatten
from sidecue_core.errors import Unavailable

__all__ = [
    "ANY_KIND",
    "BARE_MEDIA",
    "CAPTIONED_MEDIA",
    "CAPTIONS",
    "FORMAT",
    "ITEM_ID",
    "LEASE_SECONDS",
    "MAX_METADATA",
    "STATES",
    "TEXT",
    "BadLayer",
    "Item",
    "Lease",
    "LeaseLost",
    "Mentioned",
    "NoSuchItem",
    "Passage",
    "Queue",
    "Results",
    "Store",
    "Task",
    "Unavailable",
    "check_name",
    "digest",
    "flatten",
    "open_store",
    "worker_name",
]
