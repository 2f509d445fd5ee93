from experiments_app.lab.analysis.transfer.matrix import Matrix
from experiments_app.lab.core.transferring import AS_EVOLVED, TestedChampion, TransferResult, Trial
from tests.support.definitions import walkers


def matrix(speeds, settings=None, **options):
    """`speeds` by condition, then scenario: for each champion a value or several, or "home"."""
    champions = []
    for name, columns in speeds.items():
        for place, own in enumerate(columns[AS_EVOLVED]):
            trials = [
                Trial(label, str(variant), changes, {"speed": value, "fitness": value})
                for label, values in columns.items()
                for is_home in [label == AS_EVOLVED or isinstance(values, str)]
                for changes in [{} if is_home else {"friction": 0.5}]
                for variant, value in enumerate(_several(own if is_home else values[place]))
            ]
            champions.append(TestedChampion(name, place + 1, 0, trials[0].metrics, trials))
    definition = walkers(*({"name": name} | (settings or {}).get(name, {}) for name in speeds))
    conditions = dict(zip(speeds, (each.settings for each in definition.conditions), strict=True))
    result = TransferResult(1, list(columns), champions)
    return Matrix(definition.study, conditions, result, **options)


def _several(values):
    return values if isinstance(values, list) else [values]
