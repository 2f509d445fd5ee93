"""A walker's trust check, on the score that selection used."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...core.errors import InputError
from ...core.records import Json, Outcome
from ...physics import trust
from ...physics.recording import Recording
from ...physics.suspension import SuspendedError
from ...physics.trial import Simulator, Trial
from ..body.geometry import is_self_touching
from ..body.phenotype import Phenotype
from ..evolution.scoring import CM_PER_M, SELF_TOUCHING, Score, Stopwatch, score_of
from ..settings import LocomotionSettings

SLOWEST_JUDGED = 0.2  # cm/s


def check(
    settings: LocomotionSettings, walker: Phenotype, payload: Json, stopwatch: Stopwatch
) -> Outcome:
    """The answer has a `verdict`, a `summary` and `speeds`: each a key, label, speed and fitness.

    At the deadline, the payload gains the `scores` so far, and the `zero` once that is known.
    """
    if is_self_touching(walker.robot):
        summary = f"It has no speed to check: {SELF_TOUCHING}."
        return Outcome({"verdict": "no verdict", "summary": summary, "speeds": []})
    probes, zero = trust.probes(settings.engine), payload.get("zero", 0.0)
    scores = {key: Score(*score) for key, score in payload.get("scores", {}).items()}
    for probe in (probe for probe in probes if probe.key not in scores):
        if not (trial := _try(settings, walker, probe, stopwatch)):
            progress = {"scores": {key: list(score) for key, score in scores.items()}, "zero": zero}
            return stopwatch.outcome(payload | progress, False, len(scores) / len(probes))
        scores[probe.key] = _score(settings, walker, trial)
        if probe.key == trust.FROZEN and settings.fitness_function and trial.recording:
            zero = _score(settings, walker, _motionless(trial, trial.recording)).fitness or 0.0
    verdict, summary = _judge(settings, probes, scores, zero)
    rows = [
        {"key": probe.key, "label": probe.label, "speed": speed, "fitness": fitness}
        for probe in probes
        for speed, fitness, _ in [scores[probe.key]]
    ]
    return stopwatch.outcome({"verdict": verdict, "summary": summary, "speeds": rows})


def _try(
    settings: LocomotionSettings, walker: Phenotype, probe: trust.Probe, stopwatch: Stopwatch
) -> Trial | None:
    """None if the deadline comes first."""
    if stopwatch.expired:
        return None
    for hinge in walker.hinges if probe.key == trust.FROZEN else ():
        walker = walker.with_frozen(hinge)
    controller, record = walker.controller(settings.feedback), bool(settings.fitness_function)
    setup = probe.engine, walker.robot, settings.world, probe.precision, settings.tracked_point
    with suppress(SuspendedError), stopwatch, Simulator(*setup) as simulator:
        seconds = settings.trial_seconds
        return simulator.run(controller, seconds, probe.start, record, stopwatch.deadline)
    return None


def _score(settings: LocomotionSettings, walker: Phenotype, trial: Trial) -> Score:
    try:
        return score_of(settings, walker.body, trial)
    except InputError as error:  # a user's function may never have met a robot that lies still
        return Score(trial.speed and CM_PER_M * trial.speed, None, str(error))


def _motionless(trial: Trial, recording: Recording) -> Trial:
    """The trial's last pose, held throughout. Its fitness is the zero of a user's own scale."""
    tracks = (np.broadcast_to(track[-1], track.shape).copy() for track in recording[1:])
    # Not quite still, since the forward task has a special value for that.
    end = trial.start + np.array([0, 1e-12, 0])
    return replace(trial, end=end, recording=Recording(recording.frame_seconds, *tracks))


def _judge(
    settings: LocomotionSettings, probes: list[trust.Probe], scores: dict[str, Score], zero: float
) -> trust.Judgement:
    speed, fitness, note = scores[trust.ORIGINAL]
    if speed is None or fitness is None:
        return trust.Judgement("no verdict", f"It has no score to check: {note}.")
    if speed < SLOWEST_JUDGED:
        return trust.Judgement("no verdict", f"It makes under {SLOWEST_JUDGED:g} cm/s.")
    if fitness <= zero + (0 if settings.fitness_function else SLOWEST_JUDGED):
        return trust.Judgement("no verdict", "It scores next to nothing for all its movement.")
    kept = {
        key: None if score.fitness is None else (score.fitness - zero) / (fitness - zero)
        for key, score in scores.items()
    }
    return trust.judge(probes, kept, "speed" if settings.selects_for_speed else "fitness")
