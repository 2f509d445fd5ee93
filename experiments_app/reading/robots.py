"""A robot as the browser gets it."""

from collections.abc import Sequence

from ..lab.core.records import Individual, Json, Metric
from ..lab.core.words import quantity
from ..models import Run


def metric(metrics: Sequence[Metric], key: str) -> Metric | None:
    return next((each for each in metrics if each.key == key), None)


def headline(run: Run, robot: Individual) -> str:
    """Its main result in words, such as "Speed: 4.2 cm/s"."""
    study = run.condition.experiment.study
    main = metric(study.robot_metrics, study.headline(run.condition.settings)[1])
    assert main
    if robot.score is None:
        return robot.note or "No fitness"
    return f"{main.label}: {quantity(robot.metrics.get(main.key), main)}"


def robot_json(run: Run, robot: Individual, blind: bool = False) -> Json:
    study = run.condition.experiment.study
    settings = study.anonymous(run.condition.settings) if blind else run.condition.settings
    kinds = (*study.champion_questions, *study.final_questions)
    stored = run.answers.filter(number=robot.number, kind__in=kinds, options="{}")
    answers = dict(stored.exclude(data=None).values_list("kind", "data")) if kinds else {}
    return {
        "run": run.pk,
        "number": robot.number,
        "born": robot.born,
        "score": robot.score,
        "metrics": robot.metrics,
        "note": robot.note,
        "origin": str(run),
        "headline": headline(run, robot),
        "description": study.describe(settings, robot),
        "answers": answers,
        # What the viewer must ask for before this robot can move.
        "unanswered": [
            kind
            for kind in study.champion_questions
            if kind not in answers and robot.score is not None
        ],
    }
