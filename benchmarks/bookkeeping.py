"""What a walkers' run costs between two generations: `uv run python -m benchmarks.bookkeeping`.

Scores are made up. It prints the size of the state, the CPU time of a whole step (read the state,
select, breed, list the jobs, write the state), and how much of that is reading and writing.
"""

import random
import time
from statistics import median

import orjson

from experiments_app.lab.core.records import Job, Json
from experiments_app.lab.locomotion.evolution.payloads import Evaluated, Evaluation
from experiments_app.lab.locomotion.evolution.scoring import Score
from experiments_app.lab.locomotion.study import STUDY
from tests.support.definitions import walkers

# Population, scores remembered from earlier generations, and steps.
CASES = {
    "A young run": (100, 0, 15),
    "A long run": (100, 20_000, 15),
    "A large population": (5_000, 0, 3),
}


def made_up(job: Job, rng: random.Random) -> Json:
    numbers = [number for number, *_ in job.payload["robots"]]
    speeds = (rng.random() for _ in numbers)
    evaluations = [Evaluation.of_one_trial(Score(speed, speed)) for speed in speeds]
    return Evaluated(numbers=numbers, evaluations=evaluations).to_json()


def measure(population: int, remembered: int, steps: int) -> str:
    rng = random.Random(1)
    sizes = {"population": population, "offspring": population // 2, "generations": 1000}
    state = STUDY.start(walkers(**sizes, trial_seconds=30).conditions[0].settings, 1, None)
    earlier = ((rng.randbytes(8).hex(), rng.random()) for _ in range(remembered))
    state["remembered"] = [[key, speed, speed, "", None] for key, speed in earlier]
    text, jobs, whole, storing = orjson.dumps(state), STUDY.jobs(state), [], []
    for _ in range(1 + steps):
        results = [made_up(job, rng) for job in jobs]
        started = time.process_time()
        state = orjson.loads(text)
        read = time.process_time()
        state = STUDY.absorb(state, results).state
        jobs = STUDY.jobs(state)
        bred = time.process_time()
        text = orjson.dumps(state)
        whole.append(time.process_time() - started)
        storing.append(whole[-1] - (bred - read))
    return (
        f"{len(text) / 1e6:.2f} MB, {1e3 * median(whole[1:]):.0f} ms a step, "
        f"of which {1e3 * median(storing[1:]):.0f} ms read and write"
    )


if __name__ == "__main__":
    for name, case in CASES.items():
        print(f"{name}: {measure(*case)}", flush=True)
