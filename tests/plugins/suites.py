"""Contract suites for whatever is registered, as classes for pytest to collect."""

from experiments_app.lab import catalog, contracts, parts

CONTRACTS = {
    parts.Encoding: contracts.EncodingContract,
    parts.Controller: contracts.ControllerContract,
    parts.Learner: contracts.LearnerContract,
    parts.Selection: contracts.SelectionContract,
    parts.Task: contracts.TaskContract,
    parts.RobotMetric: contracts.RobotMetricContract,
    parts.PopulationMetric: contracts.PopulationMetricContract,
    parts.BirthMetric: contracts.BirthMetricContract,
    parts.BodiesMetric: contracts.BodiesMetricContract,
}


def suite_of(part):
    [contract] = (CONTRACTS[kind] for kind in CONTRACTS if isinstance(part, kind))
    return type(f"Test{type(part).__name__}", (contract,), {"part": part})


def part_suites(plug_ins):
    registries = catalog.study("locomotion").settings_model.choosers.values()
    suites = [
        suite_of(registry.entries[name].load()())
        for registry in registries
        for name, part in registry.working().items()
        if part.is_plug_in() == plug_ins
    ]
    return {suite.__name__: suite for suite in suites}


def study_suite(name, study, settings):
    return type(f"Test{name}", (contracts.StudyContract,), {"study": study, "settings": settings})


def study_suites(definitions):
    suites = (
        study_suite(name, d.study, d.conditions[0].settings) for name, d in definitions.items()
    )
    return {suite.__name__: suite for suite in suites}
