"""The trust check: does a gait keep its score when the simulation changes, and lose it when frozen?

The caller runs and scores the probes one at a time, so that it can do other work between them.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from experiments_app.lab.physics.engine import (
    ENGINES,
    Precision,
    installed_engines,
    usual_precision,
)
from experiments_app.lab.physics.servo import Servo
from experiments_app.lab.physics.world import Start

SHARE_TO_KEEP = 0.5
OTHER_STARTS = 3
ORIGINAL, REFINED, FROZEN = "original", "refined", "frozen"

Trust = Literal["robust", "unchecked", "engine-dependent", "artefact", "no verdict"]


class Probe(NamedTuple):
    key: str
    label: str
    engine: str
    precision: Precision
    start: Start = Start()


class Judgement(NamedTuple):
    verdict: Trust
    reason: str


def probes(engine: str, servo: Servo) -> list[Probe]:
    """The trials to try on a robot that was scored in this engine. The first repeats its own."""
    own = usual_precision(engine, servo)
    return [
        Probe(ORIGINAL, f"As scored, in {ENGINES[engine].label}", engine, own),
        Probe(FROZEN, "With every hinge frozen", engine, own),
        Probe(REFINED, "At half the time step", engine, own.refined()),
        *(
            Probe(f"engine_{name}", f"In {ENGINES[name].label}", name, usual_precision(name, servo))
            for name in installed_engines()
            if name != engine
        ),
        *(
            Probe(f"start_{seed}", f"From another start ({seed})", engine, own, Start.varied(seed))
            for seed in range(1, OTHER_STARTS + 1)
        ),
    ]


def judge(tried: Sequence[Probe], kept: Mapping[str, float | None], what: str) -> Judgement:
    """The verdict from the share of its `what` that the robot keeps in each probe, by key.

    A probe that gave no score keeps None.
    """

    def holds(key: str) -> bool:
        return (kept[key] or 0) >= SHARE_TO_KEEP

    def outcome(key: str) -> str:
        share = kept[key]
        if share is None:
            return f"it gets no {what}"
        return f"it keeps {share:.0%} of its {what}" if share >= 0 else f"it loses all its {what}"

    if holds(FROZEN):
        reason = f"With every hinge frozen {outcome(FROZEN)}, so it falls or slides."
        return Judgement("artefact", reason)
    at_half_step = f"At half the time step {outcome(REFINED)}"
    if not holds(REFINED):
        return Judgement("artefact", f"{at_half_step}.")
    others = [probe for probe in tried if probe.engine != tried[0].engine]
    if not others:
        return Judgement("unchecked", f"{at_half_step}. No other engine is installed to try it in.")
    elsewhere = (f"in {ENGINES[probe.engine].label} {outcome(probe.key)}" for probe in others)
    reason = f"{', and '.join([at_half_step, *elsewhere])}."
    return Judgement("robust" if all(holds(p.key) for p in others) else "engine-dependent", reason)
