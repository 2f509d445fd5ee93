"""Runs: the compiled generation against its plain definition, slicing, extending and settings."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.sampling import on_grid
from experiments_app.lab.grasping import run
from experiments_app.lab.grasping.evolve import Tally, advance
from experiments_app.lab.grasping.genome import to_genome, to_gripper
from experiments_app.lab.grasping.gripper import GRIPPER, NEURONS
from experiments_app.lab.grasping.mutation import (
    PARENT_DRAWS,
    mutate_body,
    mutate_table,
    next_picked,
    randomise,
    rewire,
)
from experiments_app.lab.grasping.report import measure
from experiments_app.lab.grasping.settings import GraspingSettings
from experiments_app.lab.grasping.study import STUDY
from experiments_app.lab.search.draws import below, subkey, two_draws
from tests.lab.grasping.helpers import VECTORS, evolve
from tests.lab.search.plain import plain_front, plain_rank, plain_thin

BODY = [1.0, 0.8, 1.2, 1.0, 1.0, 1.1, 1.1]
CONDITIONS = [
    {},
    {"controller": "simple"},
    {"third_objective": "modularity", "front_limit": 6},
    {"third_objective": "conservatism"},
    {"third_objective": "conservatism", "rules": "as-written"},
    {"third_objective": "modularity", "lengths": BODY},
    {"objective": "grasping-times-modularity"},
]


def plain_generation(chosen, seed, survivors, robots):
    """One generation with no shortcuts: every genome is scored afresh and meets every other."""
    rules = chosen.kernel_rules
    listed = [(genome, age + 1) for genome, age in survivors]
    for number in range(robots, robots + chosen.population - len(survivors)):
        key = subkey(seed, number)
        if survivors and len(listed) < chosen.population - 1:
            genome, age = listed[below(two_draws(key, PARENT_DRAWS)[0], len(survivors))]
            gripper = to_gripper(genome)
            mutate_body(gripper, rules, key)
            if rules.simple:
                mutate_table(gripper, rules, key)
            neuron = -1
            while not rules.simple and (neuron := next_picked(key, neuron + 1)) < NEURONS:
                rewire(gripper, rules, neuron, key)
        else:
            gripper, age = np.zeros(1, GRIPPER)[0], 0
            gripper["lengths"] = BODY
            randomise(gripper, rules, key)
        listed.append((to_genome(gripper, chosen.controller), age))
    scores = measure(np.array([to_gripper(genome) for genome, _ in listed], GRIPPER), rules)
    main = STUDY.front_axes(chosen)[1]
    members = [
        (age, values[main], values.get(chosen.third_objective, 0), place)
        for place, ((_, age), values) in enumerate(zip(listed, scores, strict=True))
    ]
    front = plain_rank(plain_front(members))[: chosen.population - 1]
    if rules.for_modularity:
        front = plain_thin(front, chosen.front_limit)
    return [listed[member[3]] for member in front]


@pytest.mark.parametrize("condition", CONDITIONS, ids=str)
@pytest.mark.parametrize(("size", "from_experts"), [(4, False), (30, False), (30, True)])
def test_compiled_generations_equal_the_plain_algorithm(condition, size, from_experts):
    chosen = GraspingSettings.parse(condition | {"population": size})
    state = STUDY.start(chosen, 5, None)
    if from_experts:  # so that children reach the perturbed environments
        own = [vector for vector in VECTORS if vector["controller"] == chosen.controller]
        best = max(own, key=lambda vector: vector["expected"]["grasping"])
        genome = best | {"lengths": chosen.lengths or best["lengths"]}
        state["front"] = [{"genome": genome, "age": 9, "number": 0, "born": 0}]
        state["progress"] = Tally(10, 1, 1, 1)._asdict()
    running = run.Run(state)
    population, now = running.population, running.now

    def survivors(population, size):
        rows = zip(population.grippers[:size], population.front["age"], strict=False)
        return [(to_genome(gripper, chosen.controller), age) for gripper, age in rows]

    expected = survivors(population, now.size)
    for _ in range(60):
        expected = plain_generation(chosen, 5, expected, now.robots)
        now = advance(chosen.kernel_rules, 5, now, now.generations + 1, population)
        assert survivors(population, now.size) == expected


def record(steps):
    """All that is kept of a run."""
    last = steps[-1]
    samples = [sample for step in steps for sample in step.samples]
    individuals = [robot for step in steps for robot in step.individuals]
    return samples, individuals, last.state, last.front, last.simulations


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.sampled_from(CONDITIONS), st.integers(0, 2**48), st.integers(1, 1_300))
def test_a_run_is_the_same_however_it_is_sliced(condition, seed, generations):
    whole = evolve(seed, generations=generations, **condition)
    sliced = evolve(seed, generations=generations, slice_seconds=0, **condition)
    assert len(sliced) >= min(generations, 100)
    assert record(sliced) == record(whole)


@pytest.mark.parametrize("condition", CONDITIONS, ids=str)
def test_an_extended_run_equals_one_that_was_long_from_the_start(condition):
    short = evolve(generations=1_234, **condition)
    stored = json.loads(json.dumps(short[-1].state))
    samples, _, *end = record(short + evolve(state=STUDY.extend(stored, 3_000)))
    long_samples, _, *long_end = record(evolve(generations=3_000, **condition))
    assert [sample for sample in samples if sample.generation != 1_233] == long_samples
    assert end == long_end


def test_samples_lie_on_the_grid_and_each_new_champion_is_handed_over_once():
    samples, individuals, *_ = record(evolve(generations=2_345))
    assert [s.generation for s in samples] == [*filter(on_grid, range(2_345)), 2_344]
    assert [robot.number for robot in individuals] == list(
        dict.fromkeys(sample.champion for sample in samples)
    )
    scores = {robot.number: robot.score for robot in individuals}
    grasping = [sample.metrics["grasping"] for sample in samples]
    assert grasping == sorted(grasping) == [scores[sample.champion] for sample in samples]


def test_the_first_job_returns_early():
    assert [step.generations for step in evolve(generations=5_000)] == [1_000, 5_000]


CHANGES = {
    "generations": 10_001,
    "third_objective": "conservatism",
    "objective": "grasping-times-modularity",
    "population": 50,
    "front_limit": 5,
    "rules": "as-written",
    "controller": "simple",
    "body_from": "Another",
    "lengths": BODY,
}


@pytest.mark.parametrize("key", GraspingSettings.model_fields)
def test_every_setting_changes_the_run(key):
    base = {"generations": 10_000} | (
        {"third_objective": "modularity"} if key == "front_limit" else {}
    )
    usual = evolve(**base)[-1]
    changed = evolve(founder=usual.front[0], **base | {key: CHANGES[key]})[-1]
    assert changed.front != usual.front


def test_a_fixed_body_is_the_founders_and_never_changes():
    founder = evolve(controller="simple", generations=50)[-1].front[0]
    step = evolve(founder=founder, body_from="Simple", generations=500)[-1]
    bodies = {tuple(robot.genome["lengths"]) for robot in (*step.individuals, *step.front)}
    assert bodies == {tuple(founder.genome["lengths"])}


def test_a_run_with_no_founder_says_whose_champion_is_missing():
    with pytest.raises(InputError, match="no champion of “Simple”"):
        evolve(body_from="Simple")


def test_a_seed_gives_the_same_run_for_as_long_as_the_version_stands():
    # The robots made depend on the size of every front on the way, so any change shows here.
    robots = [evolve(generations=10_000, **condition)[-1].robots for condition in CONDITIONS]
    assert STUDY.version == 1
    assert robots == [876376, 857812, 940053, 875236, 838424, 753477, 808371]
