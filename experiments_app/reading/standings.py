"""The attempts at an assignment, and how their champions rank."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from cachetools import LRUCache
from django.db.models import F

from ..execution.progress import overall_status
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.core.settings import Settings, extras
from ..lab.core.study import CHECK, SCORE, Study
from ..models import Answer, Assignment, Attempt, Condition, Individual, Member, Run
from . import robots

PICTURE_BYTES = 50_000_000
DIFFERENT_SETTINGS = 1_000

_portraits: LRUCache[Hashable, "Portrait"] = LRUCache(PICTURE_BYTES, lambda it: len(it.picture))
_lock = threading.Lock()


class Arena(NamedTuple):
    """What must be equal for two scores to be ranked against each other."""

    scale: str
    version: str  # the study's
    settings: tuple[tuple[str, Any], ...]


class Portrait(NamedTuple):
    picture: str
    headline: str


@dataclass
class Entry:
    """The runs that one attempt has in one arena. Most attempts have a single entry."""

    attempt: Attempt
    arena: Arena
    runs: list[Run] = field(default_factory=list)
    changes: str = ""  # to the assignment's settings
    best: Run | None = None  # an artefact only if all its runs' champions are
    check: Json | None = None  # the trust check of that run's champion
    rank: int | None = None  # only a person's best entry in an arena has one
    portrait: Portrait | None = None

    @property
    def status(self) -> Status:
        return overall_status(run.status for run in self.runs)

    @property
    def fraction(self) -> float:
        return sum(run.progress for run in self.runs) / len(self.runs)

    @property
    def cpu_seconds(self) -> float:
        return sum(run.cpu_seconds for run in self.runs)

    @property
    def score(self) -> float | None:
        return self.best.score if self.best else None

    @property
    def verdict(self) -> str:
        return self.check["verdict"] if self.check else ""


class Board(NamedTuple):
    title: str  # what sets its arena apart; "" if there is no other
    entries: list[Entry]  # the ranked ones first


class Standings:
    """It takes a few queries, however many attempts there are."""

    def __init__(self, assignment: Assignment, only: Member | None = None) -> None:
        self.assignment = assignment
        self.study = assignment.definition.study
        self._chosen = assignment.attempts().filter(**{"member": only} if only else {})
        self.attempts = list(
            self._chosen.select_related("experiment", "member__user", "allowance")
            .defer("experiment__notes")
            .order_by("pk")
        )

    @cached_property
    def runs(self) -> list[Run]:
        """Each with its condition and experiment."""
        experiments = {each.pk: each.experiment for each in self.attempts}
        chosen = {"experiment__in": self._chosen.values("pk")}
        runs = list(Run.objects.filter(**chosen))
        conditions = Condition.objects.filter(**chosen).in_bulk()
        # An attempt may have come or gone between the queries.
        runs = [r for r in runs if r.experiment_id in experiments and r.condition_id in conditions]
        for run in runs:
            run.condition = conditions[run.condition_id]
            run.experiment = run.condition.experiment = experiments[run.experiment_id]
            run.experiment.study = self.study
        return runs

    @cached_property
    def boards(self) -> list[Board]:
        """One for each arena, the fullest first."""
        by_arena = defaultdict(list)
        for entry in self._entries():
            by_arena[entry.arena].append(entry)
        arenas = sorted(by_arena, key=lambda arena: -len(by_arena[arena]))
        return [Board(self._title(each, arenas), _ranked(by_arena[each])) for each in arenas]

    @property
    def has_checks(self) -> bool:
        return CHECK in self.study.final_questions

    def _entries(self) -> Iterator[Entry]:
        attempts, checks = {each.pk: each for each in self.attempts}, self._checks()
        entries: dict[tuple[int, Arena], Entry] = {}
        for run in self.runs:
            version = run.software.get(self.study.name, "")
            key = run.experiment_id, _arena(self.study, run.condition.settings, version)
            entries.setdefault(key, Entry(attempts[key[0]], key[1])).runs.append(run)

        def merit(run: Run) -> tuple[bool, float]:
            return checks.get(run.pk, {}).get("verdict") != "artefact", run.score or 0

        for entry in entries.values():
            scored = (run for run in entry.runs if run.score is not None)
            entry.best = max(scored, key=merit, default=None)
            entry.check = checks.get(entry.best.pk) if entry.best else None
            shown = (entry.best or entry.runs[0]).condition
            changes = changes_in(self.assignment, shown.position, shown.settings)
            entry.changes = in_words(type(shown.settings), changes)
            yield entry

    def _checks(self) -> dict[int, Json]:
        answers = Answer.objects.filter(
            run__experiment__in=self._chosen.values("pk"),
            number=F("run__champion"),
            kind=CHECK,
            options="{}",
        )
        return {run: check for run, check in answers.values_list("run", "data") if check}

    def _title(self, arena: Arena, arenas: Sequence[Arena]) -> str:
        shared = set.intersection(*({*each.settings} for each in arenas))
        own = dict(pair for pair in arena.settings if pair not in shared)
        parts = [in_words(self.study.settings_model, own)]
        if not own and len({each.scale for each in arenas}) > 1:
            parts.append(f"Scored by {arena.scale}")
        if len({each.version for each in arenas}) > 1:
            parts.append(f"Version {arena.version} of the study")
        return ", ".join(filter(None, parts))


# A class has few different settings, and its pages ask about them several times a second.
@lru_cache(DIFFERENT_SETTINGS)
def _arena(study: Study[Any], settings: Settings, version: str) -> Arena:
    keys = study.ranking_keys(settings)
    values = tuple(pair for pair in settings if pair[0] in keys)
    return Arena(study.scale(settings, SCORE), version, values)


def _ranked(entries: list[Entry]) -> list[Entry]:
    """Each person once, by their best sound champion. Equal scores share a rank."""
    entries.sort(key=lambda each: (each.score is None, -(each.score or 0)))
    ranked: dict[int, Entry] = {}
    last = None
    for entry in entries:
        person = entry.attempt.member_id
        if entry.score is not None and entry.verdict != "artefact" and person not in ranked:
            entry.rank = last.rank if last and last.score == entry.score else len(ranked) + 1
            last = ranked[person] = entry
    return sorted(entries, key=lambda each: each.rank is None)


def portray(entries: Iterable[Entry]) -> None:
    """Give each its `portrait`. A champion is drawn once, for all who look."""
    wanted = [(each, each.best) for each in entries if each.best]
    with _lock:
        for entry, run in wanted:
            entry.portrait = _portraits.get(_identity(run))
    missing = {run.pk: run for entry, run in wanted if not entry.portrait}
    drawn = {}
    for robot in champions_of(missing.values()):
        run = missing[robot.run_id]
        picture = robots.picture(run.experiment.study, run.condition.settings, robot.record)
        drawn[run.pk] = Portrait(picture, robots.headline(run, robot.record))
        with _lock:
            _portraits[_identity(run)] = drawn[run.pk]
    for entry, run in wanted:
        entry.portrait = entry.portrait or drawn.get(run.pk)


def champions_of(runs: Iterable[Run]) -> Iterator[Individual]:
    """Those that the runs had when they were read, although they may have moved on since."""
    numbers = {run.pk: run.champion for run in runs}
    near = Individual.objects.filter(run__in=numbers, number__in={*numbers.values()}).order_by()
    exact = [
        pk for pk, run, number in near.values_list("pk", "run", "number") if numbers[run] == number
    ]
    return iter(Individual.objects.in_bulk(exact).values())


def _identity(run: Run) -> Hashable:
    return run.experiment.created, run.experiment.edition, run.pk, run.champion


def changes_in(assignment: Assignment, position: int, settings: Settings) -> Json:
    """Those settings of an attempt's condition that count, and are not the assignment's."""
    return _differences(assignment.definition.conditions[position].settings, settings)


@lru_cache(DIFFERENT_SETTINGS)
def _differences(start: Settings, settings: Settings) -> Json:
    changed = {key: value for key, value in settings if value != getattr(start, key)}
    idle = settings.inert(vars(settings)) if changed else {}
    return {key: value for key, value in changed.items() if key not in idle}


def in_words(model: type[Settings], values: Json) -> str:
    """As in "Terrain: Rough, Population: 40"."""
    return ", ".join(
        f"{model.model_fields[key].title or key}: {_spoken(model, key, value)}"
        for key, value in values.items()
    )


def _spoken(model: type[Settings], key: str, value: Any) -> str:
    extra = extras(model.model_fields[key])
    if value in ("", ()):
        return "none"
    if extra.get("widget") == "file":  # its text would fill the page, and may name its author
        return f"file {blake2b(value.encode(), digest_size=3).hexdigest()}"
    if isinstance(value, bool):
        return "On" if value else "Off"
    text = " ".join(map(str, value)) if isinstance(value, tuple) else str(value).removesuffix(".0")
    return extra.get("choices", {}).get(text, f"{text} {extra.get('unit', '')}".strip())
