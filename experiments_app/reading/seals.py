"""A robot carried in its own address.

A running gripper's front changes many times a second and is not stored, so a link to one of its
members holds the whole robot, signed so that nobody can pass another off as the run's.
"""

from dataclasses import asdict

from django.core.signing import BadSignature, Signer

from ..lab.core.records import Individual
from ..models import Run


def seal(run: Run, robot: Individual) -> str:
    return _signer(run, robot.number).sign_object(asdict(robot), compress=True)


def unseal(run: Run, number: int, sealed: str) -> Individual | None:
    try:
        return Individual(**_signer(run, number).unsign_object(sealed))
    except BadSignature:
        return None


def _signer(run: Run, number: int) -> Signer:
    return Signer(salt=f"robot {number} of run {run.pk} with seed {run.seed}")
