"""A walker's trust check, on the score that selection used."""

from dataclasses import replace

import numpy as np

from ...core.errors import InputError
from ...core.records import Json
from ...physics import trust
from ...physics.recording import Recording
from ...physics.trial import Simulator, Trial
from ..body.phenotype import Phenotype
from ..controllers.brain import Brain
from ..design import Design
from ..evolution.payloads import Payload
from ..evolution.scoring import SELF_TOUCHING, Score, needs_recording, score_of
from ..evolution.stopwatch import Stopwatch
from ..tasks.task import CM_PER_M

SLOWEST_JUDGED = 0.2  # cm/s


class Probing(Payload):
    scores: dict[str, Score] = {}  # by the probe's key
    zero: float = 0.0  # the fitness of lying still


def check(design: Design, walker: Phenotype, probing: Probing, stopwatch: Stopwatch) -> Json | None:
    """A `verdict`, a `summary` and `speeds`: each a key, label, speed and fitness.

    None if the deadline comes first; `probing` then holds what is known so far.
    """
    if walker.is_ruled_out:
        summary = f"It has no speed to check: {SELF_TOUCHING}."
        return {"verdict": "no verdict", "summary": summary, "speeds": []}
    probes, scores = trust.probes(design.settings.engine, walker.kit.servo), probing.scores
    for probe in (probe for probe in probes if probe.key not in scores):
        if stopwatch.expired:
            return None
        with stopwatch:
            trial = _try(design, walker, probe, stopwatch.deadline)
        scores[probe.key] = _score(design, walker, trial)
        if probe.key == trust.FROZEN and not design.selects_for_a_rate and trial.recording:
            still = _motionless(trial, trial.recording)
            probing.zero = _score(design, walker, still).fitness or 0.0
    verdict, summary = _judge(design, probes, scores, probing.zero)
    rows = [_row(probe, scores[probe.key]) for probe in probes]
    return {"verdict": verdict, "summary": summary, "speeds": rows}


def _row(probe: trust.Probe, score: Score) -> Json:
    return {"key": probe.key, "label": probe.label, "speed": score.speed, "fitness": score.fitness}


def _try(design: Design, walker: Phenotype, probe: trust.Probe, deadline: float) -> Trial:
    settings, frozen = design.settings, walker.hinge_ids if probe.key == trust.FROZEN else ()
    brain = Brain(design.controller, walker, frozen, course=design.task.course)
    record = needs_recording(design) or not design.selects_for_a_rate
    setup = probe.engine, walker.robot, settings.world, probe.precision, settings.tracked_point
    with Simulator(*setup) as simulator:
        return simulator.run(brain, settings.trial_seconds, probe.start, record, deadline)


def _score(design: Design, walker: Phenotype, trial: Trial) -> Score:
    try:
        return score_of(design, walker.body, trial)
    except InputError as error:  # a user's function may never have met a robot that lies still
        return Score(trial.speed and CM_PER_M * trial.speed, None, str(error))


def _motionless(trial: Trial, recording: Recording) -> Trial:
    """The trial's last pose, held throughout. Its fitness is the zero of a user's own scale."""
    tracks = (np.broadcast_to(track[-1], track.shape).copy() for track in recording[1:])
    # Not quite still, since the forward task has a special value for that.
    end = trial.start + np.array([0, 1e-12, 0])
    return replace(trial, end=end, recording=Recording(recording.frame_seconds, *tracks))


def _judge(
    design: Design, probes: list[trust.Probe], scores: dict[str, Score], zero: float
) -> trust.Judgement:
    speed, fitness, note, _ = scores[trust.ORIGINAL]
    if speed is None or fitness is None:
        return trust.Judgement("no verdict", f"It has no score to check: {note}.")
    if speed < SLOWEST_JUDGED:
        return trust.Judgement("no verdict", f"It makes under {SLOWEST_JUDGED:g} cm/s.")
    if fitness <= zero + (SLOWEST_JUDGED if design.selects_for_a_rate else 0):
        return trust.Judgement("no verdict", "It scores next to nothing for all its movement.")
    kept = {
        key: None if score.fitness is None else (score.fitness - zero) / (fitness - zero)
        for key, score in scores.items()
    }
    return trust.judge(probes, kept, "speed" if design.selects_for_speed else "fitness")
