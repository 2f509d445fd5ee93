"""A robot as the browser gets it."""

from collections.abc import Sequence
from typing import Any

from ..lab.core.blind import problem_text
from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.records import Individual, Json, Metric
from ..lab.core.settings import Settings
from ..lab.core.study import Study
from ..lab.core.words import quantity
from ..models import Run
from .looks import look_of

NO_PICTURE = '<small class="muted">No picture</small>'


def metric(metrics: Sequence[Metric], key: str) -> Metric | None:
    return next((each for each in metrics if each.key == key), None)


def headline(run: Run, robot: Individual) -> str:
    """Its main result in words, such as "Speed: 4.2 cm/s"."""
    if robot.score is None:
        return robot.note or "No fitness"
    study, settings = run.condition.experiment.study, run.condition.settings
    main = metric(study.robot_metrics_of([settings]), study.headline(settings)[1])
    assert main
    return f"{main.label}: {quantity(robot.metrics.get(main.key), main)}"


def picture(study: Study[Any], settings: Settings, robot: Individual) -> str:
    """HTML for a page that shows many robots, and goes on if one of them cannot be drawn."""
    try:
        with naming_plug_ins():
            return study.picture(settings, robot)
    except InputError:
        return NO_PICTURE


def robot_json(run: Run, robot: Individual, blind: bool = False) -> Json:
    """If the study cannot show it, it has a `problem` in place of its `description`."""
    study = run.condition.experiment.study
    settings = study.anonymous(run.condition.settings) if blind else run.condition.settings
    kinds = (*study.champion_questions, *study.final_questions)
    stored = run.answers.filter(number=robot.number, kind__in=kinds, options="{}")
    answers = dict(stored.exclude(data=None).values_list("kind", "data")) if kinds else {}
    facts = {
        "run": run.pk,
        "number": robot.number,
        "born": robot.born,
        "score": robot.score,
        "metrics": robot.metrics,
        "note": robot.note,
        "origin": str(run),
        "headline": headline(run, robot),
        "answers": answers,
    }
    try:
        with naming_plug_ins():
            shown: Json = {"description": study.describe(settings, robot)}
            if look_of(study.name).is_plain:
                shown["picture"] = study.picture(settings, robot)
    except InputError as error:
        return facts | {"problem": problem_text(error, blind), "unanswered": []}
    # What the viewer must ask for before this robot can move.
    needed = () if robot.score is None else study.champion_questions
    return facts | shown | {"unanswered": [kind for kind in needed if kind not in answers]}
