"""Working through the archive's queues."""

from typing import TYPE_CHECKING

from sidecue_analysis.lazy import lazy_names
from sidecue_analysis.workers.child import CallFailed, Child

if TYPE_CHECKING:
    from sidecue_analysis.workers.runner import Runner
    from sidecue_analysis.workers.worker import Worker, WorkerOptions
else:
    __getattr__ = lazy_names(__name__, {"runner": "Runner", "worker": "Worker WorkerOptions"})

__all__ = ["CallFailed", "Child", "Runner", "Worker", "WorkerOptions"]
