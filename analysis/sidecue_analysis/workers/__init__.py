"""Working through the archive's queues."""

from typing import TYPE_CHECKING

from sidecue_analysis.workers.child import CallFailed, Child
from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.workers.runner import Runner
    from sidecue_analysis.workers.worker import Worker, WorkerOptions
else:
    __getattr__ = lazy_names(__name__)

__all__ = ["CallFailed", "Child", "Runner", "Worker", "WorkerOptions"]
