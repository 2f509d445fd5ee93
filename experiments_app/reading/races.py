"""Who takes part in a race. A line-up only names robots; the browser asks for their replays."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import isnan

import numpy as np

from ..lab.analysis import figures
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.core.words import listed, number
from ..models import Condition, Experiment, Run, Samples
from . import champions
from .looks import look_of

MOST_LANES = 10
CONDITIONS, RUNS = "conditions", "runs"  # any other choice is a condition's position


class Races:
    """Those between the champions of an experiment's runs."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._conditions = {each.pk: each for each in experiment.conditions.all()}
        self._run_count = experiment.runs.count()

    def __bool__(self) -> bool:
        return look_of(self._experiment.study_name).has_race and self._run_count > 1

    @cached_property
    def choices(self) -> dict[str, str]:
        """The title of each race. The first is the one to show first."""
        conditions = self._conditions.values()
        if len(conditions) == 1:
            return {RUNS: "The champions of all runs"}
        choices = {CONDITIONS: "The best of each condition"}
        if self._run_count > len(conditions):
            choices[RUNS] = "The champions of all runs"
            choices |= {str(each.position): f"The runs of {each.name}" for each in conditions}
        return choices

    @property
    def lanes(self) -> int:
        """How many the first race will have."""
        conditions = len(self._conditions)
        return min(conditions if conditions > 1 else self._run_count, MOST_LANES)

    def line_up(self, who: str = "") -> Json:
        who = who or next(iter(self.choices))
        if who not in self.choices:
            raise InputError("There is no such race.")
        field = self._field(who)
        picked = sorted(field[:MOST_LANES], key=lambda run: (self._of(run).position, run.replicate))
        artefacts = champions.artefacts(picked)
        conditions = [self._of(run) for run in picked]
        return {
            "title": self.choices[who],
            "note": f"{self._picking(who, field)} {self._differences(conditions)}".strip(),
            "entrants": [
                _entrant(run.pk, run.champion, self._label(who, run), self._of(run), artefacts)
                for run in picked
            ],
        }

    @cached_property
    def _ranked(self) -> list[Run]:
        runs = self._experiment.runs.exclude(score=None)
        runs = runs.only("experiment", "condition", "replicate", "champion")
        return champions.in_turn(champions.ranked(self._experiment, runs))

    def _of(self, run: Run) -> Condition:
        return self._conditions[run.condition_id]

    def _field(self, who: str) -> list[Run]:
        """All who could take part, in the order in which they get a lane."""
        if who == CONDITIONS:
            return self._ranked[: len({run.condition_id for run in self._ranked})]
        return [run for run in self._ranked if who in {RUNS, str(self._of(run).position)}]

    def _label(self, who: str, run: Run) -> str:
        if who == CONDITIONS:
            return self._of(run).name
        if who == RUNS and len(self._conditions) > 1:
            return f"{self._of(run).name}, replicate {run.replicate}"
        return f"Replicate {run.replicate}"

    def _picking(self, who: str, field: Sequence[Run]) -> str:
        if len(field) <= MOST_LANES:
            return ""
        conditions = len({run.condition_id for run in field})
        share = f"{MOST_LANES} of {number(len(field))} {CONDITIONS if who == CONDITIONS else RUNS}"
        if conditions == 1:
            return f"The best {share} have a lane."
        if conditions <= MOST_LANES:
            return f"{share} have a lane: each condition's best, then its second best, and so on."
        if champions.have_one_scale(self._experiment):
            return f"{share} have a lane: the best of each of the {MOST_LANES} best conditions."
        return (
            f"{share} have a lane: the best of each of the last {MOST_LANES} conditions,"
            " since their fitnesses cannot be ranked."
        )

    def _differences(self, conditions: Sequence[Condition]) -> str:
        """A replay shows its ground, but not its friction or its engine."""
        study, values = self._experiment.study, dict[str, set[str]]()
        with suppress(InputError):  # a part is no longer installed
            for settings in (each.settings for each in set(conditions)):
                for key in set(study.trial_keys(settings)) - set(settings.inert(vars(settings))):
                    values.setdefault(key, set()).add(repr(getattr(settings, key)))
        fields = study.settings_model.fields()
        titles = [f"“{fields[key].title}”" for key in fields if len(values.get(key, ())) > 1]
        return f"Their trials differ in {listed(titles)}." if titles else ""


def of_generations(run: Run) -> Json:
    """A run's successive champions, each under the first generation in which it led."""
    history, led = Samples.history_of(run.pk), dict[int, int]()
    for generation, champion in zip(history["generation"], history["champion"], strict=True):
        if not isnan(champion):
            led.setdefault(int(champion), int(generation))
    scored = run.individuals.filter(number__in=led).exclude(score=None)
    field = sorted(scored.values_list("number", flat=True), key=led.__getitem__)
    spread = np.linspace(0, len(field) - 1, min(len(field), MOST_LANES)).round().astype(int)
    picking = (
        f"{MOST_LANES} of its {number(len(field))} champions have a lane:"
        " the first, the latest, and others evenly between."
    )
    artefacts = champions.artefacts([run])
    return {
        "title": f"The champions of {run}",
        "note": picking if len(field) > MOST_LANES else "",
        "entrants": [
            _entrant(run.pk, robot, f"Generation {led[robot]:,}", run.condition, artefacts)
            for robot in (field[index] for index in spread)
        ],
    }


def _entrant(
    run: int,
    robot: int | None,
    label: str,
    condition: Condition,
    artefacts: dict[tuple[int, int], str],
) -> Json:
    return {
        "run": run,
        "number": robot,
        "label": label,
        "colour": figures.colour(condition.position),
        "artefact": None if robot is None else artefacts.get((run, robot)),
    }
