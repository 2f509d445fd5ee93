"""The robot that an address names."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404

from ..access import Access
from ..lab.core import records
from ..models import Individual, Run
from . import seals


def find_robot(
    access: Access, run_id: int, number: int, query: Mapping[str, Any] | None = None
) -> tuple[Run, records.Individual]:
    """`query` is the request's. Its `seal` stands in for a robot that the run no longer has."""
    run = access.run(run_id)
    run.condition.experiment = access.experiment
    sealed = query.get("seal", "") if query else ""
    if not (robot := Individual.find(run.pk, number) or seals.unseal(run, number, sealed)):
        raise Http404("This robot was not kept. Grasping keeps champions and the current front.")
    return run, robot
