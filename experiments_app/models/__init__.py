"""The database is the only truth: queue messages and live updates just point at it."""

from .designs import Design, DesignSequel, Scratch
from .experiments import Condition, Experiment, Extension, Run
from .groups import Allowance, Assignment, Attempt, Group, GroupShare, Member
from .people import ApiToken, Comment, Invitation, Membership, ResetLink, Role, ShareLink
from .results import Answer, Checkpoint, Ending, Individual, Samples
from .submissions import Submission
from .work import Job, Pace, WorkerStatus

__all__ = [
    "Allowance",
    "Answer",
    "ApiToken",
    "Assignment",
    "Attempt",
    "Checkpoint",
    "Comment",
    "Condition",
    "Design",
    "DesignSequel",
    "Ending",
    "Experiment",
    "Extension",
    "Group",
    "GroupShare",
    "Individual",
    "Invitation",
    "Job",
    "Member",
    "Membership",
    "Pace",
    "ResetLink",
    "Role",
    "Run",
    "Samples",
    "Scratch",
    "ShareLink",
    "Submission",
    "WorkerStatus",
]
