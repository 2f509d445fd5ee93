import math
from dataclasses import replace
from statistics import fmean

import pytest

from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.evolution import memory, scoring
from experiments_app.lab.locomotion.evolution import run as evolution
from experiments_app.lab.locomotion.evolution.costs import LONGEST_BATCH, batches
from experiments_app.lab.locomotion.evolution.payloads import Evaluated
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.physics import trial
from tests.lab.locomotion.runs import SMALL, VECTORS, WALKERS, evolve, run, run_of, steps_from

LEARNING = {"learning_trials": 10, "population": 4, "offspring": 2}


def test_a_run_opens_with_a_few_robots_and_a_champion_but_no_sample():
    opening, rest, *_ = run(population=30).steps
    assert 0 < len(opening.individuals) <= 6
    assert opening.champion in [robot.number for robot in opening.individuals]
    assert (opening.generations, opening.samples) == (0, ())
    assert (rest.generations, rest.robots, rest.samples[0].generation) == (1, 30, 0)


@pytest.mark.parametrize("changes", [{}, LEARNING])
def test_the_size_of_the_opening_changes_nothing(monkeypatch, changes):
    usual = run(**changes)
    monkeypatch.setattr(evolution, "OPENING_ROBOTS", 1)
    monkeypatch.setattr(evolution, "OPENING_LEARNERS", 1)
    other = evolve(**changes)
    assert (other.robots, other.samples) == (usual.robots, usual.samples)
    assert other.steps[-1].simulations == usual.steps[-1].simulations


@pytest.mark.parametrize("changes", [{}, LEARNING, LEARNING | {"inheritance": "lamarckian"}])
def test_stopping_after_every_trial_changes_nothing(changes):
    assert evolve(deadline=0, **changes).steps == run(**changes).steps


def test_a_lifetime_yields_at_its_deadline_and_says_how_far_it_is():
    state = STUDY.start(LocomotionSettings.parse(SMALL | LEARNING | {"body": "gecko"}), 1, None)
    payload, fractions = STUDY.jobs(state)[0].payload, []
    while not (outcome := STUDY.work(payload, deadline=0)).done:
        payload = outcome.data
        fractions.append(outcome.fraction)
        assert outcome.trial_seconds > 0
    assert len(fractions) >= 10
    assert fractions == sorted(set(fractions))
    assert fractions[-1] < 1


def test_extending_is_the_same_as_asking_for_more_at_the_start():
    short = run(generations=2)
    more = steps_from(STUDY.extend(short.steps[-1].state, 4))
    whole = run(generations=4).steps
    assert [(s.samples, s.individuals, s.deaths) for s in short.steps + more] == [
        (s.samples, s.individuals, s.deaths) for s in whole
    ]
    assert more[-1].state == whole[-1].state


def test_the_shares_of_all_jobs_make_up_the_run():
    states = [STUDY.start(run().settings, 1, None), *(step.state for step in run().steps)]
    assert sum(job.share for state in states for job in STUDY.jobs(state)) == pytest.approx(1)
    assert run().steps[-1].progress == 1


def test_samples_describe_the_robots_alive():
    result = run(population=20, offspring=10)
    deaths = {number: when for step in result.steps for number, when in step.deaths.items()}
    for sample in result.samples:
        born = [robot for robot in result.robots if robot.born <= sample.generation]
        alive = [r for r in born if deaths.get(r.number, math.inf) > sample.generation]
        speeds = [robot.metrics["speed"] for robot in alive if robot.score is not None]
        assert list(sample.metrics) == [metric.key for metric in STUDY.metrics]
        assert (len(alive), sample.robots, sample.trials) == (20, len(born), len(born))
        assert sample.metrics["speed_mean"] == fmean(speeds)
        assert sample.metrics["speed_best"] == max(speeds)
        assert sample.metrics["size_mean"] == fmean(robot.metrics["size"] for robot in alive)
        assert sample.metrics["learning_delta_mean"] is None
    assert set(result.champion.metrics) == {metric.key for metric in STUDY.robot_metrics}


def test_the_champion_is_the_best_ever_born_even_after_it_dies():
    result = run(tournament_size=1, population=4, offspring=12)
    assert result.champion.score == max(robot.score or 0 for robot in result.robots)
    assert any(result.champion.number in step.deaths for step in result.steps)


def test_long_runs_are_sampled_on_the_grid_and_at_the_end():
    result = run(population=2, offspring=1, generations=114, mutation_rate=0, trial_seconds=1)
    assert [sample.generation for sample in result.samples] == [*range(101), 110, 113]


def test_a_repeated_robot_is_not_simulated_again():
    result = run(crossover_rate=0, mutation_rate=0)
    assert result.steps[-1].simulations == result.steps[1].simulations
    assert (result.steps[-1].trials, result.steps[-1].generations) == (16, 3)
    for child in result.robots[8:]:
        assert child.score == result.robots[child.parents[0]].score


def test_forgetting_old_robots_costs_only_simulations(monkeypatch):
    usual = run(crossover_rate=0, mutation_rate=0)
    monkeypatch.setattr(memory, "REMEMBERED_ROBOTS", 1)
    forgetful = evolve(crossover_rate=0, mutation_rate=0)
    assert forgetful.robots == usual.robots
    assert forgetful.steps[-1].simulations > usual.steps[-1].simulations


def test_a_self_touching_robot_is_counted_and_gets_no_fitness():
    result = run_of(next(vector for vector in VECTORS if vector["self_touching"])["genotype"])
    assert (result.robots[0].score, result.robots[0].note) == (None, scoring.SELF_TOUCHING)
    unfit = sum(robot.score is None for robot in result.robots)
    assert result.samples[0].metrics["self_touching"] == unfit
    assert result.samples[0].metrics["failed_trials"] == 0


@pytest.mark.parametrize("learning_trials", [0, 5])
def test_a_failed_trial_is_counted_and_never_a_fitness(monkeypatch, learning_trials):
    monkeypatch.setattr(trial, "IMPOSSIBLE_SPEED", 0)
    result = evolve(body="spider", population=2, offspring=1, learning_trials=learning_trials)
    assert {robot.note for robot in result.robots} == {"its trial failed: the robot was thrown"}
    last = result.samples[-1]
    assert (last.champion, last.metrics["speed_mean"]) == (None, None)
    assert last.metrics["failed_trials"] == last.trials


def test_a_learner_records_its_speeds_values_and_curve():
    result = run(body="spider", population=2, generations=1, learning_trials=20)
    robot = result.robots[0]
    metrics, learned = robot.metrics, robot.learned
    assert result.steps[-1].trials == 2 * (1 + 20)
    assert learned["start"] == CLASSICS["spider"].controller(False).oscillators.tolist()
    assert metrics["learning_delta"] == metrics["speed"] - metrics["speed_before"] > 0
    assert [point[0] for point in learned["curve"]] == [13, 20]
    assert learned["curve"][-1][1] == robot.score
    assert max(abs(value) for row in learned["oscillators"] for value in row) <= 10


def test_every_body_spends_exactly_the_budget():
    result = run(learning_trials=12, generations=1, trial_seconds=1)
    learners = [robot for robot in result.robots if robot.learned]
    assert len({robot.metrics["hinge_count"] for robot in learners}) > 2
    assert {robot.learned["curve"][-1][0] for robot in learners} == {12}
    assert result.steps[-1].trials == len(result.robots) + 12 * len(learners)


def test_only_a_lamarckian_learner_never_ends_below_its_start():
    wild = {"body": "spider", "learning_trials": 2, "learning_sigma": 5, "trial_seconds": 5}
    assert min(r.metrics["learning_delta"] for r in run(**wild).robots) < 0
    result = run(**wild, inheritance="lamarckian")
    assert min(robot.metrics["learning_delta"] for robot in result.robots) == 0
    kept = next(robot for robot in result.robots if robot.metrics["learning_delta"] == 0)
    assert kept.learned["oscillators"] == kept.learned["start"]
    assert result.ask(kept, "replay")["speed"] == kept.score == kept.learned["curve"][-1][1]


def test_a_stored_score_belongs_to_the_stored_gait_whoever_resumes_the_learner():
    result = run(body="snake", population=2, generations=1, learning_trials=40)
    payload = STUDY.jobs(STUDY.start(result.settings, 1, None))[0].payload
    while not (outcome := STUDY.work(payload, deadline=0)).done:
        # Another seed stands in for a processor that would propose other candidates.
        payload = outcome.data | {"seed": outcome.data["seed"] + 1}
    ((score, _, _, learned),) = Evaluated(**outcome.data).evaluations
    gait = {"oscillators": learned.parameters}
    robot = replace(result.robots[outcome.data["numbers"][0]], learned=gait)
    assert result.ask(robot, "replay")["speed"] == score.speed


def test_equal_learners_learn_afresh():
    result = run(**LEARNING, body="gecko", crossover_rate=0, mutation_rate=0)
    assert len({robot.score for robot in result.robots}) == len(result.robots)


def test_a_robot_without_hinges_skips_learning():
    result = run_of(VECTORS[0]["genotype"], learning_trials=10)
    assert (result.robots[0].learned, result.robots[0].metrics["learning_delta"]) == (None, 0)


@pytest.mark.parametrize("body", ["evolved", "gecko"])
@pytest.mark.parametrize("inheritance", ["darwinian", "lamarckian"])
def test_only_a_lamarckian_copy_starts_where_its_parent_ended(body, inheritance):
    robots = run(
        **LEARNING, body=body, inheritance=inheritance, crossover_rate=0, mutation_rate=0
    ).robots
    learners = [robot for robot in robots if robot.parents and robot.learned]
    assert learners
    for child in learners:
        parent = robots[child.parents[0]]
        taught = "oscillators" if inheritance == "lamarckian" else "start"
        assert child.learned["start"] == parent.learned[taught]
        assert child.genome == parent.genome


def test_afpo_keeps_its_front_and_adds_a_newcomer_each_generation():
    result = run(selection="afpo", generations=5)
    assert [robot.born for robot in result.robots[8:] if not robot.parents] == [1, 2, 3, 4]
    last = result.steps[-1]
    ages, scores = zip(*((robot.metrics["age"], robot.score) for robot in last.front), strict=True)
    assert len(ages) > 1
    assert list(ages) == sorted(set(ages), reverse=True)
    assert list(scores) == sorted(set(scores), reverse=True)
    assert scores[0] == result.champion.score
    assert STUDY.front_axes(result.settings) == ("age", "fitness")


def test_generation_0_can_be_a_given_genotype_and_its_mutants():
    given = WALKERS[0]["genotype"]
    first, *others = run(genotype_file=given, generations=1).robots
    assert set(first.genome["genotype"].splitlines()) == set(given.splitlines())
    differing = [set(o.genome["genotype"].splitlines()) - set(given.splitlines()) for o in others]
    assert max(map(len, differing)) == 1


def test_jobs_come_costliest_first_and_end_small():
    costs = [0.002 * n for n in range(40)] + [5.0]
    groups = batches(costs, workers=2)
    totals = [sum(costs[index] for index in group) for group in groups]
    assert sorted(index for group in groups for index in group) == list(range(41))
    assert groups[0] == [40]
    assert len(groups) < 12
    assert max(totals[1:]) <= LONGEST_BATCH
    assert totals[-1] < 0.1
