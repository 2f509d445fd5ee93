"""What saves work between trials changes no result."""

import gzip
from pathlib import Path

import orjson
import pytest

from experiments_app.lab.core.jobs import finish
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.evolution.costs import LONGEST_BATCH, batches
from experiments_app.lab.locomotion.evolution.memory import Memory
from experiments_app.lab.locomotion.evolution.recent import genome_of
from experiments_app.lab.locomotion.evolution.scoring import Score
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.runs import run, steps_from

SCORES = [
    Score(0.25, 0.25),
    Score(0.0, -0.0),
    Score(1.5, -1.5),
    Score(1.5, None, "the task gave it none"),
    Score(None, None, "its trial failed"),
    Score(0.25, 0.25, "", {"balance": 1.0, "contacts": None}),
]


def test_every_kind_of_score_is_remembered_exactly():
    memory = Memory([[f"key{place}", *score] for place, score in enumerate(SCORES)])
    stored = orjson.loads(orjson.dumps(memory.to_json()))
    assert repr([Memory(stored)[f"key{place}"] for place in range(6)]) == repr(SCORES)
    assert stored["scores"][0] == 0.25


def test_a_state_with_a_row_for_each_score_goes_on_alike():
    state = STUDY.extend(run(generations=2).steps[-1].state, 3)
    memory = Memory(state["remembered"])
    rows = [[key, *memory[key]] for key in state["remembered"]["keys"].split()]
    assert rows and steps_from(state | {"remembered": rows}) == steps_from(state)


def test_a_state_with_a_broken_score_is_refused():
    state = run().steps[-1].state
    with pytest.raises(TypeError):
        STUDY.read_state(state | {"remembered": {"keys": "a", "scores": [[1.0]]}})


def test_the_papers_unfinished_runs_can_go_on():
    for file in (Path(__file__).parents[3] / "docs" / "results").rglob("checkpoint.json.gz"):
        state = orjson.loads(gzip.decompress(file.read_bytes()))["state"]
        assert STUDY.read_state(state) and STUDY.jobs(state)


def test_the_number_of_workers_changes_the_jobs_but_not_the_step():
    state = run(population=30, trial_seconds=20, generations=1).steps[0].state
    cuts = [STUDY.jobs_for(state, workers) for workers in (1, 8)]
    alone, shared = (STUDY.absorb(state, [finish(STUDY, job) for job in jobs]) for jobs in cuts)
    assert len(cuts[0]) == 1 < len(cuts[1])
    assert alone == shared


def test_a_genome_is_read_once_but_never_shared_with_a_plug_in(monkeypatch):
    settings, stored = run().settings, run().robots[0].genome
    design = Design(settings)
    assert genome_of(design, stored) is genome_of(design, dict(stored))
    monkeypatch.setattr(type(settings), "plug_ins", lambda self: ["encoding:theirs"])
    design = Design(settings)
    assert genome_of(design, stored) is not genome_of(design, stored)


@pytest.mark.parametrize("workers", [2, 4, 16])
def test_no_job_holds_more_than_a_workers_share(workers):
    costs = [0.01 + 0.0005 * n for n in range(60)]
    totals = [sum(costs[index] for index in group) for group in batches(costs, workers)]
    assert max(totals) <= min(sum(costs) / workers, LONGEST_BATCH)
    assert len(totals) <= 4 * workers
