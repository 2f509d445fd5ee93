"""What a change of an experiment's size would do and cost. Making a plan changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, Q, QuerySet, Sum

from ..lab import catalog
from ..lab import definition as design
from ..lab.core.errors import InputError, Problem
from ..lab.core.results import Status
from ..lab.core.words import counted
from ..lab.definition import MAX_REPLICATES, Definition
from ..models import Condition, Experiment, Run
from ..models.experiments import UNFINISHED
from . import endings, extension, versions
from .progress import progress_of

# The estimate counts as much as this much timing. Brief runs are mostly their start-up.
PRIOR_SECONDS = 10


class Size(NamedTuple):
    replicates: int
    generations: int

    def __str__(self) -> str:
        return f"{counted(self.replicates, 'run')} of {counted(self.generations, 'generation')}"


def size_of(condition: Condition | design.Condition) -> Size:
    return Size(condition.replicates, condition.settings.generations)


@dataclass(frozen=True)
class Change:
    """To one condition."""

    condition: Condition
    before: Size
    after: Size

    @property
    def is_longer(self) -> bool:
        return self.after.generations > self.before.generations

    @property
    def is_shorter(self) -> bool:
        return self.after.generations < self.before.generations

    @property
    def kept(self) -> QuerySet[Run]:
        return self.condition.runs.filter(replicate__lte=self.after.replicates)

    @property
    def going_back(self) -> QuerySet[Run]:
        """Each with the `point` that it returns to."""
        runs = self.kept & extension.overshot(self.condition, self.after.generations)
        return runs.annotate(point=endings.latest_within(self.after.generations))

    @property
    def repeated(self) -> QuerySet[Run]:
        """The runs that go back to before their new end, and compute the way there again."""
        return self.going_back.filter(Q(point__lt=self.after.generations))

    def generations_left(self) -> int:
        """Of all its runs together, once the change is made."""
        length = self.after.generations
        revived = extension.revived(self.condition, length)
        going = self.kept.filter(Q(status__in=UNFINISHED) | Q(pk__in=revived))
        onward = going.exclude(pk__in=self.going_back.values("pk"))
        return (
            max(self.after.replicates - self.before.replicates, 0) * length
            + onward.aggregate(left=Sum(length - F("generations"), default=0))["left"]
            + self.going_back.aggregate(left=Sum(length - F("point"), default=0))["left"]
        )


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    target: Definition
    changes: list[Change]
    cpu_seconds: float  # that the changed conditions will then still need
    seconds: float | None  # the same on the clock, if a worker is connected
    notes: list[str]
    warnings: list[str]

    @property
    def discards(self) -> bool:
        return any(
            each.is_shorter or each.after.replicates < each.before.replicates
            for each in self.changes
        )


def change(
    experiment: Experiment,
    conditions: QuerySet[Condition],
    replicates: int | None,
    generations: int | None,
) -> Plan:
    """Add `replicates` to some conditions, or make them last `generations`, or both."""
    if not replicates and not generations:
        raise InputError("Give a number of replicates to add, or of generations to reach.")
    names = set(conditions.values_list("name", flat=True))
    plan = _plan(experiment, _resized(experiment.definition(), names, replicates, generations))
    if replicates:
        try:
            plan.target.require_launchable()
        except InputError as error:
            raise InputError(f"No new run can start here. {error}") from None
    if not plan.changes:
        raise InputError([Problem(("generations",), "that is the length already")])
    return plan


def take_back(experiment: Experiment) -> Plan:
    if not (last := experiment.extensions.last()):
        raise InputError("There is no extension to take back.")
    return _plan(experiment, Definition.stored(last.before))


def is_smaller(small: Definition, large: Definition) -> bool:
    """Whether `large` is `small` with more replicates or generations."""

    def apart_from_size(definition: Definition) -> object:
        conditions = definition.conditions
        settings = [(c.name, c.settings.model_dump(exclude={"generations"})) for c in conditions]
        return definition.study.name, definition.seed, settings

    return (
        apart_from_size(small) == apart_from_size(large)
        and _sizes(small) != _sizes(large)
        and all(
            less.replicates <= more.replicates and less.generations <= more.generations
            for less, more in zip(_sizes(small), _sizes(large), strict=True)
        )
    )


def _sizes(definition: Definition) -> list[Size]:
    return [size_of(each) for each in definition.conditions]


def _resized(
    definition: Definition, names: set[str], replicates: int | None, generations: int | None
) -> Definition:
    """What changes for all conditions stays shared, and what changes for some becomes their own."""
    values = definition.to_dict()
    is_for_all = len(names) == len(definition.conditions)
    for condition, own in zip(definition.conditions, values["conditions"], strict=True):
        if condition.name not in names:
            continue
        if generations and (not is_for_all or "generations" in own):
            own["generations"] = generations
        if replicates and (not is_for_all or "replicates" in own):
            own["replicates"] = condition.replicates + replicates
        if (total := condition.replicates + (replicates or 0)) > MAX_REPLICATES:
            cause = f"“{condition.name}” would have {total:,}; the limit is {MAX_REPLICATES:,}"
            raise InputError([Problem(("replicates",), cause)])
    if is_for_all:
        values["replicates"] = min(values["replicates"] + (replicates or 0), MAX_REPLICATES)
        values["settings"]["generations"] = generations or values["settings"]["generations"]
    try:
        return Definition.parse(values)
    except InputError as error:
        raise InputError(
            dict.fromkeys(_as_asked(each, definition) for each in error.problems)
        ) from None


def _as_asked(problem: Problem, definition: Definition) -> Problem:
    """Blame what was asked for, since the user never saw the definition that it makes."""
    match problem.path:
        case (*_, "generations" | "replicates" as field):
            return Problem((field,), problem.message)
        case ("conditions", int(index)):
            return Problem((), f"“{definition.conditions[index].name}”: {problem.message}")
    return problem


def _plan(experiment: Experiment, target: Definition) -> Plan:
    study, workers = experiment.study, progress_of(experiment).workers
    changes, cpu_seconds, longest = [], 0.0, 0.0
    for condition, wanted in zip(experiment.conditions.all(), target.conditions, strict=True):
        before, after = size_of(condition), size_of(wanted)
        if before == after:
            continue
        changes.append(each := Change(condition, before, after))
        _check(each)
        whole_run = _correction(condition) * study.estimate(wanted.settings)
        cost = whole_run * each.generations_left() / after.generations
        cpu_seconds += cost
        longest = max(longest, 0 if study.runs_in_parallel else cost / after.replicates)
    seconds = max(cpu_seconds / workers, longest) if workers else None
    warnings = [*_losses(changes), *filter(None, map(_other_versions, changes))]
    return Plan(experiment, target, changes, cpu_seconds, seconds, list(_notes(changes)), warnings)


def _correction(condition: Condition) -> float:
    """How much slower than the study's own estimate the runs have been so far."""
    timed = condition.runs.aggregate(cpu=Sum("cpu_seconds"), done=Sum("progress"))
    expected = timed["done"] * condition.experiment.study.estimate(condition.settings)
    return (timed["cpu"] + PRIOR_SECONDS) / (expected + PRIOR_SECONDS)


def _check(change: Change) -> None:
    if not change.is_longer and not change.is_shorter:
        return
    refusal = (
        f"“{change.condition.name}” cannot be {'extended' if change.is_longer else 'shortened'}"
    )
    if change.kept.filter(status=Status.FINISHED).exclude(dependents=None).exists():
        raise InputError(f"{refusal}: its champions have founded others")
    for software in versions.software_of(change.kept if change.is_longer else change.repeated):
        if objection := versions.objection(software):
            raise InputError(f"{refusal} here: it {objection}")


def _notes(changes: list[Change]) -> Iterator[str]:
    if count := sum(c.kept.filter(status=Status.FINISHED).count() for c in changes if c.is_longer):
        yield f"The statistics will lack {counted(count, 'finished run')} until the work is done."
    if count := sum(c.going_back.count() - c.repeated.count() for c in changes):
        yield f"The finished results of {counted(count, 'run')} will come back as they were."


def _losses(changes: list[Change]) -> Iterator[str]:
    if count := sum(max(c.before.replicates - c.after.replicates, 0) for c in changes):
        yield f"{counted(count, 'added run')} will be deleted."
    reached = [
        generations
        for each in changes
        for generations in each.going_back.values_list("generations", flat=True)
        if generations > each.after.generations
    ]
    if reached:
        yield (
            f"What {counted(len(reached), 'run')} found beyond the new length will be deleted. "
            f"The furthest has done {max(reached):,} generations."
        )
    if count := sum(each.repeated.count() for each in changes):
        yield (
            f"{counted(count, 'run')} passed the new length without stopping there, so the way "
            "to it will be computed again."
        )


def _other_versions(change: Change) -> str:
    if change.after.replicates <= change.before.replicates:
        return ""
    condition = change.condition
    today = catalog.software(condition.experiment.study, condition.settings)
    differences = {
        f"{name} {today[name]} instead of {version}"
        for used in condition.runs.order_by().values_list("software", flat=True).distinct()
        for name, version in used.items()
        if today.get(name, version) != version
    }
    if not differences:
        return ""
    study = condition.experiment.study_name
    is_apart = any(each.startswith(f"{study} ") for each in differences)
    return (
        f"The new runs of “{condition.name}” use other versions than its earlier ones "
        f"({', '.join(sorted(differences))})"
        f"{', so the findings will treat them as a group of their own' if is_apart else ''}. "
        "For runs that all share their versions, clone the experiment instead."
    )
