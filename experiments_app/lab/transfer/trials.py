"""One champion's share of a transfer test. Like any job, it stops at a deadline and goes on."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.changes import Changed
from ..core.errors import InputError
from ..core.records import Individual, Json, Outcome
from ..core.settings import Settings
from ..core.study import Study
from ..core.transferring import Scenario, Trial
from .plan import settings_under, transferring

UNDAMAGEABLE = "it has nothing to damage"


@dataclass(frozen=True)
class Testing:
    __test__ = False  # for pytest

    study: Study[Any]
    settings: Settings
    seed: int
    robot: Individual
    scenarios: Sequence[Scenario]  # the first changes nothing

    def work(self, progress: Json | None, deadline: float) -> Outcome:
        """Begin, or go on from an earlier outcome's data. In the end that holds the `trials`."""
        progress = progress or {"trials": [*self._trials()], "made": 0, "payload": None}
        trials = [Trial(*each) for each in progress["trials"]]
        made, payload = progress["made"], progress["payload"]
        while True:
            outcome = self._try(trials[made], trials[0] if made else None, payload, deadline)
            if isinstance(outcome, Trial):
                trials[made], made, payload = outcome, made + 1, None
            else:
                payload = outcome.data
            is_done = made == len(trials)
            if is_done or payload or time.monotonic() >= deadline:
                data = {"trials": [*map(list, trials)], "made": made, "payload": payload}
                is_mid_trial = isinstance(outcome, Outcome) and outcome.is_mid_trial
                return Outcome(data, is_done, made / len(trials), is_mid_trial=is_mid_trial)

    def _trials(self) -> Iterator[Trial]:
        """Every one that is to be made, as yet without metrics."""
        for label, variants, damages in self.scenarios:
            ways = self._damages() if damages else {"": {}}
            if not ways:
                yield Trial(label, "", None, {}, UNDAMAGEABLE)
            for variant, changes in variants.items() if ways else ():
                try:
                    is_home = settings_under(self.study, self.settings, changes) is self.settings
                except InputError as error:
                    yield Trial(label, variant, None, {}, str(error))
                    continue
                for way, options in ways.items():
                    words = ", ".join(filter(None, [variant, way]))
                    yield Trial(label, words, ({} if is_home else changes) | options, {})

    def _damages(self) -> dict[str, Json]:
        return dict(transferring(self.study).damages(self.settings, self.robot))

    def _try(
        self, trial: Trial, as_evolved: Trial | None, payload: Json | None, deadline: float
    ) -> Trial | Outcome:
        """The trial with its metrics or, if the deadline came first, how to go on with it."""
        if trial.changes is None:
            return trial
        if as_evolved and not trial.changes:
            return trial._replace(metrics=as_evolved.metrics, note=as_evolved.note)
        study, offered = self.study, transferring(self.study)
        if not payload:
            settings, kind, options = Changed.of(study, self.settings, trial.changes)
            question = study.question(settings, self.seed, self.robot, kind, options)
            payload = offered.unrecorded(question).payload
        if not (outcome := study.work(payload, deadline)).done:
            return outcome
        metrics, _, note = study.read_replay(outcome.data)
        return trial._replace(metrics={key: metrics[key] for key in offered.metrics}, note=note)
