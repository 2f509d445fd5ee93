"""The trust check: does a gait keep its speed when the simulation changes?

The caller runs the probes one at a time, so that it can do other work between them.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from experiments_app.lab.physics.engine import ENGINES, Precision, installed_engines
from experiments_app.lab.physics.robot import Controller, Robot
from experiments_app.lab.physics.trial import Simulator, Trial
from experiments_app.lab.physics.world import Start, World

SLOWEST_JUDGED = 0.002  # m/s
SHARE_TO_KEEP = 0.5
OTHER_STARTS = 3

Verdict = Literal["robust", "engine-dependent", "artefact", "no verdict"]


class Probe(NamedTuple):
    key: str
    label: str
    engine: str
    precision: Precision
    start: Start = Start()

    def run(self, robot: Robot, controller: Controller, world: World, seconds: float) -> Trial:
        with Simulator(self.engine, robot, world, self.precision) as simulator:
            return simulator.run(controller, seconds, self.start)


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str


def probes(engine: str, precision: Precision | None = None) -> list[Probe]:
    """The trials to try on a robot that was scored in this engine. The first repeats its own."""
    own = precision or ENGINES[engine].precision
    return [
        Probe("original", f"As scored, in {ENGINES[engine].label}", engine, own),
        Probe("refined", "At half the time step", engine, own.refined()),
        *(
            Probe("other_engine", f"In {ENGINES[other].label}", other, ENGINES[other].precision)
            for other in installed_engines()
            if other != engine
        ),
        *(
            Probe(f"start_{seed}", f"From another start ({seed})", engine, own, Start.varied(seed))
            for seed in range(1, OTHER_STARTS + 1)
        ),
    ]


def judge(speeds: Mapping[str, float | None]) -> Judgement:
    """The verdict from each probe's speed, by its key. A failed trial's speed is None."""
    original, refined = speeds["original"], speeds["refined"]
    if original is None:
        return Judgement("no verdict", "Its own trial fails, so it has no speed to check.")
    if original < SLOWEST_JUDGED:
        return Judgement("no verdict", f"It makes under {SLOWEST_JUDGED * 100:g} cm/s.")

    def outcome(speed: float | None) -> str:
        return (
            "its trial fails" if speed is None else f"it keeps {speed / original:.0%} of its speed"
        )

    at_half_step = f"At half the time step {outcome(refined)}"
    if (refined or 0) < SHARE_TO_KEEP * original:
        return Judgement("artefact", f"{at_half_step}.")
    if "other_engine" not in speeds:
        return Judgement("robust", f"{at_half_step}. No other engine is installed to try it in.")
    other = speeds["other_engine"]
    reason = f"{at_half_step}, and in the other engine {outcome(other)}."
    holds = (other or 0) >= SHARE_TO_KEEP * original
    return Judgement("robust" if holds else "engine-dependent", reason)
