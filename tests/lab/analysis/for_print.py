"""Every kind of table and figure, of made-up results with the presets' designs or awkward names."""

import numpy as np

from experiments_app import lab
from experiments_app.lab.analysis import arms
from experiments_app.lab.analysis.crossing import factors_of
from experiments_app.lab.analysis.effects import effects
from experiments_app.lab.analysis.figures.by_factor import Grouping
from experiments_app.lab.analysis.transfer import reports as transfer
from experiments_app.lab.core.results import ConditionResult, Results, Status
from experiments_app.lab.core.transferring import AS_EVOLVED
from tests.lab.analysis import designs, made_up
from tests.lab.transfer import made_up_tests

AWKWARD = [
    "σ ≥ 0.5, μ + λ",
    "歩行 🚀 Ходьба",
    r"[5%] a_b & $x^2$ \input{x} #1 ~ <b>",
    "Évolution à Łódź -- “naïve” *",
    "mutation_rate=0.05,crossover_rate=0.80,tournament_size=2,terrain=rough,seed=1",
    "A long name that differs from its neighbour only at the very end, on flat ground",
    "A long name that differs from its neighbour only at the very end, on rough ground",
    "W" * 200,
]


def presets():
    return {
        preset.key: of_definition(lab.Definition.from_preset(preset.key))
        for name in ("locomotion", "grasping")
        for preset in lab.catalog.study(name).presets
    }


def of_definition(definition):
    study, random = lab.catalog.study(definition.study.name), np.random.default_rng(1)
    keys = [metric.key for metric in study.metrics_of([c.settings for c in definition.conditions])]

    def run(place, settings, replicate):
        at = made_up.grid(settings.generations)[:: 1 + settings.generations // 5000]
        rise = np.linspace(0.1, 1, len(at)) ** 0.5 * (1 + 0.4 * place) * random.lognormal(0, 0.2)
        values = {key: rise + random.normal(0, 0.02, len(at)) for key in keys}
        return made_up.run(generations=at, replicate=replicate, **values)

    conditions = [
        ConditionResult(
            each.name,
            each.settings,
            [run(place, each.settings, k + 1) for k in range(min(each.replicates, 12))],
        )
        for place, each in enumerate(definition.conditions)
    ]
    return Results(definition.name, study, 1, conditions)


def named(names, replicates=6, scale=1.0):
    """The first condition has a failed run too."""
    random = np.random.default_rng(2)

    def runs(place):
        ends = scale * (1 + place % 9) * random.lognormal(0, 0.3, replicates)
        rises = (end * np.linspace(0, 1, 20) ** 0.5 for end in ends)
        failed = [made_up.run(Status.FAILED, speed=[0, scale])] * (place == 0)
        return [made_up.run(replicate=k, speed=rise) for k, rise in enumerate(rises, 1)] + failed

    return made_up.results({name: runs(k) for k, name in enumerate(names)}, generations=20)


def headline(results):
    study = results.study
    key = study.headline(results.conditions[-1].settings)[0] if hasattr(study, "paper") else "speed"
    return next(metric for metric in results.metrics if metric.key == key)


def tables(results):
    metric = headline(results)
    groups = lab.statistics.groups(results, metric)
    yield lab.reports.summary_table(metric, groups)
    yield lab.reports.tests_table(metric, groups, lab.statistics.pairwise(groups))
    if hasattr(results.study, "paper"):
        yield lab.reports.claims_table(lab.verdicts.judge(results))


def charts(results):
    yield lab.figures.curves(results, headline(results))
    yield lab.figures.finals(results, headline(results))


def crossed():
    """The table and the charts of a design with three factors, and of one with two sweeps."""
    sweeps = designs.design(population=[10, 20, 40, 80, 160], learning_trials=[0, 10, 20, 40, 80])
    for results in (designs.eight(), sweeps):
        found = effects(results, designs.SPEED)
        grouping = Grouping.of(results, factors_of(results), None, None)
        yield from (
            found.table(),
            grouping.interaction(found.metric),
            grouping.finals(found.metric),
        )
        yield grouping.curves(found.metric, lab.figures.View())[0]


def counterparts(results):
    matches = arms.match_arms(results)
    for figure in results.study.paper.figures:
        for panel in figure.panels:
            if lab.figures.can_draw(panel, matches):
                yield lab.figures.counterpart(results, panel, matches)


def transferred(conditions, scenarios):
    """The tables and the chart of a transfer test."""
    random = np.random.default_rng(3)

    def speeds():
        own = random.lognormal(1, 0.3, 10)
        tested = {each: (own * random.uniform(0.2, 1.3)).tolist() for each in scenarios}
        return {AS_EVOLVED: own.tolist(), **tested}

    matrix = made_up_tests.matrix({name: speeds() for name in conditions})
    return [transfer.matrix_table(matrix), transfer.tests_table(matrix), transfer.heat_map(matrix)]
