"""The CPU time that work will take here: a study's own estimate, corrected by finished runs.

A study sorts settings into ever narrower kinds (`Study.cost_kinds`). The correction starts at 1
and is refined kind by kind, so settings that nobody has run take it from their nearest relatives.
"""

from collections import defaultdict
from functools import cached_property
from statistics import median
from typing import Any

from django.utils import timezone

from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.settings import Settings
from ..lab.core.study import Study
from ..lab.definition import Definition
from ..models import Pace, Run

Kinds = tuple[str, ...]  # a study's name, and then its kinds

BRIEFEST_SECONDS = 1  # a briefer run is mostly its start-up
RUNS_KEPT = 5  # of the narrowest kind, so that no experiment outvotes the others
RUNS_HEEDED = 15  # of a wider one, the latest
KINDS_READ = 300  # the latest
MOST_BY_ONE_RUN = 1.5  # it may be odd, so it moves an estimate by no more than this factor
MOST_BY_ALL = 20  # a run that was begun elsewhere may claim any time


class Estimates:
    """It reads the site's timings once, so keep it for one request."""

    def of_definition(self, definition: Definition) -> float:
        study = definition.study
        return sum(c.replicates * self.of_run(study, c.settings) for c in definition.conditions)

    def of_run(self, study: Study[Any], settings: Settings) -> float:
        return self.correction(study, settings) * study.estimate(settings)

    def correction(self, study: Study[Any], settings: Settings) -> float:
        """How many times its study's estimate such work takes here."""
        correction, wider = 1.0, list[float]()
        kinds = _kinds(study, settings) if self._ratios else ()
        for depth in range(1, len(kinds) + 1):
            ratios = self._ratios.get(kinds[:depth], [])
            if ratios and ratios != wider:  # no run counts twice
                correction = _refined(correction, ratios[:RUNS_HEEDED])
            wider = ratios
        return correction

    @cached_property
    def _ratios(self) -> dict[Kinds, list[float]]:
        """Of every kind, wide or narrow, the latest first."""
        found = defaultdict[Kinds, list[float]](list)
        for kinds, ratios in Pace.objects.values_list("kinds", "ratios")[:KINDS_READ]:
            for depth in range(1, len(kinds) + 1):
                found[tuple(kinds[:depth])] += ratios
        return found


def learn_from(run: Run) -> None:
    """Note the time of a run that has just finished here, within that transaction."""
    study, settings = run.condition.experiment.study, run.condition.settings
    try:
        with naming_plug_ins():
            expected, kinds = study.estimate(settings), _kinds(study, settings)
    except InputError:  # a plug-in that cannot estimate must not cost a run its results
        return
    if expected < BRIEFEST_SECONDS:
        return
    spent = Run.objects.values_list("cpu_seconds", flat=True).get(pk=run.pk)
    ratio = min(max(spent / expected, 1 / MOST_BY_ALL), MOST_BY_ALL)
    pace, _ = Pace.objects.select_for_update().get_or_create(kinds=kinds)
    pace.ratios, pace.timed = [ratio, *pace.ratios][:RUNS_KEPT], timezone.now()
    pace.save()


def _kinds(study: Study[Any], settings: Settings) -> Kinds:
    return study.name, *study.cost_kinds(settings)


def _refined(correction: float, ratios: list[float]) -> float:
    """A median of at least three, where the wider kind's correction stands in for missing runs."""
    if len(ratios) == 1:
        return median([*ratios, correction / MOST_BY_ONE_RUN, correction * MOST_BY_ONE_RUN])
    return median([*ratios, correction] if len(ratios) == 2 else ratios)
