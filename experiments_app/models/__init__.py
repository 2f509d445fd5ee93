"""The database is the only truth: queue messages and live updates just point at it."""

from .experiments import Condition, Experiment, Run
from .people import ApiToken, Comment, Invitation, Membership, Role, ShareLink
from .results import Answer, Checkpoint, Individual, Samples
from .work import Job, WorkerStatus

__all__ = [
    "Answer",
    "ApiToken",
    "Checkpoint",
    "Comment",
    "Condition",
    "Experiment",
    "Individual",
    "Invitation",
    "Job",
    "Membership",
    "Role",
    "Run",
    "Samples",
    "ShareLink",
    "WorkerStatus",
]
