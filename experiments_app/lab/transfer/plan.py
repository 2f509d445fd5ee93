"""What a transfer test would try and cost, and what it must leave out."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import catalog
from ..core.changes import Changed
from ..core.errors import InputError
from ..core.records import Individual, Json, Metrics
from ..core.results import Status
from ..core.settings import Settings
from ..core.study import Study
from ..core.transferring import AS_EVOLVED, Scenario, Transferring
from ..core.words import counted

Correction = Callable[[Settings], float]  # the factor by which a study's estimate errs

MAX_SCENARIOS, MAX_RUNS, MAX_TRIALS = 24, 5_000, 50_000
MAX_TRANSFERS = 50  # that one experiment keeps
UNCHANGED = Scenario(AS_EVOLVED, {"": {}})


class Entrant(NamedTuple):
    """A run and its champion, whose genome is not needed yet."""

    condition: str
    replicate: int
    status: Status
    champion: Individual | None


class Entry(NamedTuple):
    condition: str
    replicate: int
    number: int | None = None
    stored: Metrics = {}
    left_out: str = ""  # why
    trials: int = 0
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Plan:
    scenarios: Sequence[Scenario]  # starting with `UNCHANGED`
    entries: Sequence[Entry]  # one for each run
    notes: Sequence[str]  # on what is left out

    @property
    def champions(self) -> int:
        return sum(not entry.left_out for entry in self.entries)

    @property
    def trials(self) -> int:
        return sum(entry.trials for entry in self.entries)

    @property
    def cpu_seconds(self) -> float:
        return sum(entry.cpu_seconds for entry in self.entries)


def transferring(study: Study[Any]) -> Transferring[Any]:
    if not study.transfer:
        raise InputError(f"The study “{study.title}” offers no transfer tests.")
    return study.transfer


def plan(
    study: Study[Any],
    conditions: Mapping[str, Settings],
    entrants: Sequence[Entrant],
    asked: Mapping[str, Any],
    correction: Correction = lambda settings: 1,
) -> Plan:
    offered = transferring(study)
    scenarios = offered.scenarios(list(conditions.values()), asked)
    if not scenarios:
        raise InputError("Choose something to test the champions on.")
    _require_at_most(MAX_SCENARIOS, len(scenarios), "scenario")
    _require_at_most(MAX_RUNS, len(entrants), "run")
    rows = {name: _Row(study, each, scenarios, correction) for name, each in conditions.items()}
    entries = [rows[each.condition].entry(each) for each in entrants]
    left_out = Counter(entry.left_out for entry in entries if entry.left_out)
    if left_out.total() == len(entries):
        raise InputError(f"There is no champion to test. {' '.join(left_out_notes(left_out))}")
    tested = {entry.condition: rows[entry.condition] for entry in entries if not entry.left_out}
    notes = [*left_out_notes(left_out), *_skipping_notes(tested, scenarios)]
    made = Plan([UNCHANGED, *scenarios], entries, notes)
    _require_at_most(MAX_TRIALS, made.trials, "trial")
    return made


def _require_at_most(limit: int, count: int, noun: str) -> None:
    if count > limit:
        raise InputError(f"That makes {counted(count, noun)}, and one test may have {limit:,}.")


def left_out_notes(reasons: Mapping[str, int]) -> list[str]:
    return [f"{counted(count, 'run')} left out: {why}." for why, count in reasons.items()]


def _skipping_notes(rows: Mapping[str, "_Row"], scenarios: Iterable[Scenario]) -> list[str]:
    notes = []
    for label in (scenario.label for scenario in scenarios):
        if causes := {name: row.skips[label] for name, row in rows.items() if label in row.skips}:
            name, cause = next(iter(causes.items()))
            if len(causes) == len(rows):
                raise InputError(f"No champion can be tested on “{label}”: {cause}.")
            others = f" and {counted(len(causes) - 1, 'other')}" if len(causes) > 1 else ""
            notes.append(f"“{label}” is skipped for “{name}”{others}: {cause}.")
    return notes


def settings_under(study: Study[Any], home: Settings, changes: Json) -> Settings:
    """`home` itself if nothing changes. Refuses what a new experiment would be refused."""
    if _changes_nothing(home, changes):
        return home
    try:
        changed = Changed.of(study, home, changes).settings
        problems = changed.launch_problems()
        known = home.launch_problems() if problems else []
        if not (new := [problem for problem in problems if problem not in known]):
            return changed
    except InputError as error:
        new = error.problems
    # These are read within a sentence, and not beside a field.
    raise InputError(str(InputError(new)).replace(": should", " should"))


def _changes_nothing(home: Settings, changes: Json) -> bool:
    return changes.items() <= vars(home).items()


def software(study: Study[Any], home: Settings, scenarios: Iterable[Scenario]) -> dict[str, str]:
    """The versions here of all that a condition's trials need."""
    further = (
        name
        for scenario in scenarios
        for changes in scenario.variants.values()
        for name in transferring(study).packages(changes)
    )
    versions = {name: catalog.installed_version(name) or "missing" for name in further}
    return catalog.software(study, home) | versions


class _Row:
    """What the scenarios come to for one condition."""

    def __init__(
        self,
        study: Study[Any],
        home: Settings,
        scenarios: Iterable[Scenario],
        correction: Correction,
    ) -> None:
        self._offered = transferring(study)
        self._unavailable = self._offered.unavailable(home)
        self.skips: dict[str, str] = {}  # by scenario: why
        # Settings, variants, whether with each damage, and the correction of their estimate.
        self._batches = [(home, 1, False, correction(home))]
        for scenario in scenarios:
            variants = list(scenario.variants.values())
            try:
                # A scenario's variants are alike in what they cost and what could be refused.
                settings = settings_under(study, home, variants[0])
            except InputError as error:
                self.skips[scenario.label] = str(error)
                continue
            new = [v for v in variants if scenario.damages or not _changes_nothing(home, v)]
            self._batches.append((settings, len(new), scenario.damages, correction(settings)))

    def entry(self, entrant: Entrant) -> Entry:
        run, champion = (entrant.condition, entrant.replicate), entrant.champion
        if entrant.status != Status.FINISHED:
            return Entry(*run, left_out="not finished")
        if not champion or champion.score is None:
            return Entry(*run, left_out="no robot got a fitness")
        stored = {key: champion.metrics.get(key) for key in self._offered.metrics}
        if self._unavailable:
            return Entry(*run, champion.number, stored, self._unavailable)
        trials, cpu_seconds = 0, 0.0
        for settings, variants, is_damaged, correction in self._batches:
            seconds, damages = self._offered.estimate(settings, champion.metrics)
            count = variants * (damages if is_damaged else 1)
            trials, cpu_seconds = trials + count, cpu_seconds + count * seconds * correction
        return Entry(*run, champion.number, stored, "", trials, cpu_seconds)
