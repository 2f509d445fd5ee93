"""What a genome costs outside its trial.

uv run python -m benchmarks.genomes
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import fmean

from numpy.random import default_rng

from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.showing.picture import picture

ROBOTS = 300
CASES = (("lsystem", 100), ("tree", 20), ("cppn", 20), ("cppn", 120))


def timed(work: Callable, items: list) -> tuple[list, float]:
    """The results, and the CPU milliseconds for each."""
    began = time.process_time()
    results = [work(each) for each in items]
    return results, 1000 * (time.process_time() - began) / len(items)


def measure(name: str, max_modules: int) -> str:
    design = Design(LocomotionSettings.parse({"encoding": name, "max_modules": max_modules}))
    encoding, rng = design.encoding, default_rng(1)
    couples = [[encoding.random(rng), encoding.random(rng)] for _ in range(ROBOTS)]
    children, breeding = timed(partial(encoding.offspring, mutates=True, rng=rng), couples)
    walkers, developing = timed(design.newborn, [encoding.to_json(each) for each in children])
    pictures, drawing = timed(picture, walkers)
    size, kilobytes = fmean(len(each.body) for each in walkers), fmean(map(len, pictures)) / 1000
    return f"{size:.0f} | {breeding:.2f} | {developing:.2f} | {drawing:.1f} | {kilobytes:.1f}"


if __name__ == "__main__":
    print("encoding | max_modules | modules | breed (ms) | develop (ms) | picture (ms) | (kB)")
    for case in CASES:
        print(*case, measure(*case), sep=" | ")
