"""What a change of an experiment's size would do and cost. Making a plan changes nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, Q, QuerySet, Sum

from ..lab import catalog
from ..lab import definition as design
from ..lab.core.errors import InputError, Problem
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.core.words import counted
from ..lab.definition import Definition
from ..models import Condition, Experiment, Run
from ..models.experiments import UNFINISHED
from ..models.transfers import TransferEntry
from . import endings, extension, targets, versions
from .estimates import Estimates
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
    added: list[design.Condition]  # the cells of a new level
    removed: list[Condition]
    cpu_seconds: float  # that the changed and added conditions will then still need
    seconds: float | None  # the same on the clock, if a worker is connected
    notes: list[str]
    warnings: list[str]

    @property
    def discards(self) -> bool:
        return bool(self.removed) or any(
            each.is_shorter or each.after.replicates < each.before.replicates
            for each in self.changes
        )


def change(
    experiment: Experiment,
    conditions: QuerySet[Condition],
    replicates: int | None,
    generations: int | None,
    levels: Json | None = None,
) -> Plan:
    """Add `replicates` to some conditions, make them last `generations`, or add `levels`."""
    target = experiment.definition()
    if not replicates and not generations and not levels:
        level = ", or a level to add" if target.factors else ""
        raise InputError(f"Give a number of replicates to add, or of generations to reach{level}.")
    if replicates or generations:
        names = set(conditions.values_list("name", flat=True))
        target = targets.resized(target, names, replicates, generations)
    if levels:
        target = targets.with_levels(target, levels)
    plan = _plan(experiment, target)
    if replicates or levels:
        try:
            plan.target.require_launchable()
        except InputError as error:
            raise InputError(f"No new run can start here. {error}") from None
    if not plan.changes and not plan.added:
        raise InputError([Problem(("generations",), "that is the length already")])
    return plan


def take_back(experiment: Experiment) -> Plan:
    if not (last := experiment.extensions.last()):
        raise InputError("There is no extension to take back.")
    return _plan(experiment, Definition.stored(last.before))


def is_smaller(small: Definition, large: Definition) -> bool:
    """Whether `large` is `small` with more replicates, generations or levels."""

    def apart_from_size(definition: Definition) -> list[object]:
        return [
            (each.name, each.row, each.levels, each.settings.model_dump(exclude={"generations"}))
            for each in definition.conditions
            if each.name in before or not small.factors
        ]

    before, after = _sizes(small), _sizes(large)
    return (
        (small.study.name, small.seed) == (large.study.name, large.seed)
        and apart_from_size(small) == apart_from_size(large)
        and before != after
        and all(
            size.replicates <= after[name].replicates
            and size.generations <= after[name].generations
            for name, size in before.items()
        )
    )


def _sizes(definition: Definition) -> dict[str, Size]:
    return {each.name: size_of(each) for each in definition.conditions}


def _plan(experiment: Experiment, target: Definition) -> Plan:
    study, workers = experiment.study, progress_of(experiment).workers
    stored = {each.name: each for each in experiment.conditions.all()}
    estimates = Estimates()
    pace = _correction(estimates, *stored.values()) if len(target.conditions) > len(stored) else 1
    changes, added, cpu_seconds, longest = [], [], 0.0, 0.0
    for wanted in target.conditions:
        after = size_of(wanted)
        if not (condition := stored.pop(wanted.name, None)):
            added.append(wanted)
            cost = pace * estimates.of_run(study, wanted.settings) * after.replicates
        elif size_of(condition) != after:
            changes.append(each := Change(condition, size_of(condition), after))
            _check(each)
            whole_run = _correction(estimates, condition) * estimates.of_run(study, wanted.settings)
            cost = whole_run * each.generations_left() / after.generations
        else:
            continue
        cpu_seconds += cost
        longest = max(longest, 0 if study.runs_in_parallel else cost / after.replicates)
    seconds = max(cpu_seconds / workers, longest) if workers else None
    removed, notes = list(stored.values()), list(_notes(changes))
    warnings = [*_losses(changes, removed), *_other_versions(experiment, changes, added)]
    return Plan(experiment, target, changes, added, removed, cpu_seconds, seconds, notes, warnings)


def _correction(estimates: Estimates, *conditions: Condition) -> float:
    """How much slower than the site's estimate their runs have been so far."""
    spent = expected = PRIOR_SECONDS
    for condition in conditions:
        timed = condition.runs.aggregate(cpu=Sum("cpu_seconds"), done=Sum("progress"))
        spent += timed["cpu"]
        expected += timed["done"] * estimates.of_run(condition.experiment.study, condition.settings)
    return spent / expected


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


def _losses(changes: list[Change], removed: list[Condition]) -> Iterator[str]:
    spare = sum(max(c.before.replicates - c.after.replicates, 0) for c in changes)
    if count := spare + sum(each.replicates for each in removed):
        yield f"{counted(count, 'added run')} will be deleted."
    if TransferEntry.objects.filter(condition__in=removed).exists():
        yield "The transfer tests will lose the conditions that are removed."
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


def _other_versions(
    experiment: Experiment, changes: list[Change], added: list[design.Condition]
) -> Iterator[str]:
    study = experiment.study
    for change in changes:
        if change.after.replicates > change.before.replicates:
            condition = change.condition
            today = catalog.software(study, condition.settings)
            subject = f"The new runs of “{condition.name}” use other versions than its earlier ones"
            yield from _version_warning(subject, study.name, today, condition.runs.all())
    today = dict(pair for each in added for pair in catalog.software(study, each.settings).items())
    subject = "The runs of the new level use other versions than the earlier ones"
    yield from _version_warning(subject, study.name, today, experiment.runs.all())


def _version_warning(
    subject: str, study: str, today: Mapping[str, str], earlier: QuerySet[Run]
) -> Iterator[str]:
    differences = {
        f"{name} {today[name]} instead of {version}"
        for used in earlier.order_by().values_list("software", flat=True).distinct()
        for name, version in used.items()
        if today.get(name, version) != version
    }
    if differences:
        is_apart = any(each.startswith(f"{study} ") for each in differences)
        yield (
            f"{subject} ({', '.join(sorted(differences))})"
            f"{', so the findings will treat them as a group of their own' if is_apart else ''}. "
            "For runs that all share their versions, clone the experiment instead."
        )
