"""The life of a queued job, for the archive's tasks and the studio's shows alike. There is no I/O here.

A worker holds a job by a lease that it keeps renewing. If the worker dies, the lease runs out and another takes the
job. Whoever stores jobs makes each change one atomic step, and accepts a result only from the token that `holds` it.
"""

import secrets
from typing import Literal

from msgspec import Struct

ATTEMPTS = 5
FIRST_BACKOFF_SECONDS = 2.0
BACKOFF_FACTOR = 4
MAX_REASON = 1000

State = Literal["waiting", "pending", "running", "done", "failed"]


class Job(Struct, omit_defaults=True):
    """`due` is the Unix time from which it can be taken: at once, after a backoff, or when its lease runs out."""

    state: State
    due: float | None = None
    attempts: int = 0
    token: str = ""
    worker: str = ""
    reason: str = ""
    progress: str = ""

    def take(self, worker: str, now: float, seconds: float, attempts: int = ATTEMPTS) -> bool:
        """Lease the job under a new token, if it is due. One whose worker has died at each attempt fails instead."""
        if self.state not in ("pending", "running") or self.due is None or self.due > now:
            return False
        if self.state == "running":
            self.reason = f"the worker {self.worker} stopped answering"
            if self.attempts >= attempts:
                self.fail(self.reason, now, retry=False)
                return False
        self.state, self.due, self.token, self.worker = "running", now + seconds, secrets.token_hex(8), worker
        self.attempts += 1
        return True

    def holds(self, token: str) -> bool:
        """Whether this is the newest lease. One that has run out is still good until another worker takes the job."""
        return self.state == "running" and self.token == token

    def renew(self, now: float, seconds: float, progress: str = "") -> None:
        self.due, self.progress = now + seconds, progress[:MAX_REASON]

    def release(self, due: float) -> None:
        """Hand the job back untried."""
        self.state, self.due, self.token, self.progress = "pending", due, "", ""
        self.attempts -= 1

    def fail(self, reason: str, now: float, *, retry: bool) -> None:
        """End an attempt. The job is tried again after a wait that grows each time, or rests with its reason."""
        self.reason, self.token, self.progress = reason[:MAX_REASON], "", ""
        if retry and self.attempts < ATTEMPTS:
            self.state, self.due = "pending", now + FIRST_BACKOFF_SECONDS * BACKOFF_FACTOR ** (self.attempts - 1)
        else:
            self.state, self.due = "failed", None
