"""One robot's trials, each with its own values for the controller."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...physics.trial import Simulator, Trial
from ...search.racing import Bars
from ..body.phenotype import Phenotype
from ..controllers.brain import Brain
from ..design import Design
from .referee import RaceReferee
from .scoring import Score, needs_recording, score_of
from .stopwatch import Stopwatch


@dataclass
class Trials:
    """Any of them may raise `SuspendedError` at the stopwatch's deadline."""

    design: Design
    walker: Phenotype
    simulator: Simulator
    stopwatch: Stopwatch

    def scored(self, values: Sequence[float]) -> Score:
        with self.stopwatch:
            return score_of(self.design, self.walker.body, self._walk(values))

    def measured(self, values: Sequence[float]) -> Score:
        """With the further metrics."""
        record = any(metric.needs_recording for metric in self.design.robot_metrics.values())
        with self.stopwatch:
            trial = self._walk(values, record)
            return score_of(self.design, self.walker.body, trial, measured=True)

    def raced(self, values: Sequence[float], bars: Bars) -> tuple[Score, Trial]:
        """If it falls behind the `bars`, it is stopped and gets a stand-in for a fitness."""
        referee = RaceReferee(bars, self.walker.body, self.design.settings, self.design)
        with self.stopwatch:
            trial = self._walk(values, referee=referee)
            score = score_of(self.design, self.walker.body, trial)
        if trial.was_stopped:
            score = score._replace(fitness=bars.score_of_stopped(trial.splits))
        return score, trial

    def _walk(
        self, values: Sequence[float], record: bool = False, referee: RaceReferee | None = None
    ) -> Trial:
        design, walker = self.design, self.walker.with_parameters(values)
        return self.simulator.run(
            Brain(design.controller, walker, course=design.task.course),
            design.settings.trial_seconds,
            record=record or needs_recording(design),
            deadline=self.stopwatch.deadline,
            referee=referee,
        )
