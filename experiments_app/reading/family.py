"""A stored run's family tree."""

from ..lab.analysis.figures import family, pictures, style
from ..lab.core.errors import InputError
from ..lab.core.records import Individual, Json
from ..models import Run


def family_tree(run: Run) -> Json:
    study = run.experiment.study
    if not study.keeps_every_robot:
        raise InputError(family.NO_FAMILY)
    metric = pictures.headline_metric(study, run.condition.settings)
    rows = run.individuals.values_list("number", "born", "score", "metrics", "parents")
    robots = [
        Individual(number, born, {}, score, metrics, parents)
        for number, born, score, metrics, parents in rows
    ]
    figure = family.draw_family(robots, metric, run_id=run.pk, champion=run.champion)
    return style.with_run(figure, run.pk, run.condition.name, run.replicate)
