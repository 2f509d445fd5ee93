"""The database is the only truth: queue messages and live updates just point at it."""

from .experiments import Condition, Experiment, Extension, Run
from .people import ApiToken, Comment, Invitation, Membership, ResetLink, Role, ShareLink
from .results import Answer, Checkpoint, Ending, Individual, Samples
from .submissions import Submission
from .work import Job, WorkerStatus

__all__ = [
    "Answer",
    "ApiToken",
    "Checkpoint",
    "Comment",
    "Condition",
    "Ending",
    "Experiment",
    "Extension",
    "Individual",
    "Invitation",
    "Job",
    "Membership",
    "ResetLink",
    "Role",
    "Run",
    "Samples",
    "ShareLink",
    "Submission",
    "WorkerStatus",
]
