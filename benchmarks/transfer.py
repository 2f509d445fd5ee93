"""What a transfer test costs beside its physics: `uv run python -m benchmarks.transfer`.

It plans, shows and exports tests of copied champions with generated scores, and prints
CPU time after one round that loads the libraries.
"""

import random
import time
from collections.abc import Callable
from typing import Any

from .in_process import empty_site

ASKED = {
    "terrain": ["flat", "tilted", "rough"],
    "terrain_seed": [1, 2, 3],
    "friction": [0.3, 0.6],
    "damage": True,
}
SIZES = [(2, 10), (100, 5), (20, 100)]  # conditions and replicates


def copied_runs(owner: Any, conditions: int, replicates: int) -> Any:
    """An experiment in which every run has ended like one tiny real one."""
    from experiments_app.execution.launch import launch
    from experiments_app.models import Individual, Job, Samples
    from tests.support.definitions import walkers
    from tests.support.work import finished

    tiny: dict[str, Any] = {"body": "spider", "population": 2, "generations": 1, "trial_seconds": 1}
    model = finished(walkers(**tiny), owner).runs.get()
    named = ({"name": f"Condition {each}"} for each in range(conditions))
    experiment = launch(walkers(*named, replicates=replicates, **tiny), owner)
    Job.objects.all().delete()
    experiment.runs.update(status="finished", champion=model.champion, score=model.score)
    robot, history = Individual.find(model.pk, model.champion), Samples.history_of(model.pk)
    assert robot
    runs = list(experiment.runs.all())
    Individual.objects.bulk_create(Individual.holding(run.pk, robot) for run in runs)
    Samples.objects.bulk_create(Samples.holding(run.pk, history) for run in runs)
    return experiment


def fill(transfer: Any) -> None:
    """One champion makes its trials, and the others get those with random scores."""
    from experiments_app.execution.worker import Worker
    from experiments_app.models import Job

    while not (first := transfer.entries.filter(state="tested").first()):
        Worker().work_once()
    Job.objects.all().delete()
    for entry in transfer.entries.all():
        own = random.uniform(1, 5)
        speeds = (own * (random.uniform(0.4, 1.2) if each[2] else 1) for each in first.trials)
        entry.trials = [
            [*each[:3], {"speed": speed, "fitness": speed}, ""]
            for each, speed in zip(first.trials, speeds, strict=True)
        ]
        entry.state, entry.stored = "tested", entry.trials[0][3]
        entry.save()


def measure(owner: Any, conditions: int, replicates: int) -> dict[str, float]:
    from django.test import Client

    from experiments_app.execution import transfers

    client, experiment = Client(SERVER_NAME="localhost"), copied_runs(owner, conditions, replicates)
    client.force_login(owner)
    base, seconds = experiment.get_absolute_url(), {}

    def timed(label: str, action: Callable[[], Any]) -> Any:
        started = time.process_time()
        result = action()
        seconds[label] = round(time.process_time() - started, 2)
        return result

    def get(path: str, **query: Any) -> bytes:
        response = client.get(base + path, query)
        assert response.status_code == 200
        return response.getvalue()

    seconds["trials"] = transfers.plan(experiment, ASKED).trials
    timed("cost", lambda: get("transfers/new", **ASKED))
    transfer = timed("start", lambda: transfers.start(experiment, ASKED))
    fill(transfer)
    timed("page", lambda: get(f"transfers/{transfer.pk}/"))
    timed("cell", lambda: get(f"transfers/{transfer.pk}/", cell="0-3", only=""))
    timed("transfers.csv", lambda: get("download/transfers.csv"))
    return seconds


def main() -> None:
    from django.contrib.auth.models import User

    owner = User.objects.create_user("owner")
    measure(owner, *SIZES[0])
    for conditions, replicates in SIZES:
        print(f"{conditions} × {replicates}:", measure(owner, conditions, replicates), flush=True)


if __name__ == "__main__":
    with empty_site():
        main()
