"""Maps as the site serves them, and each selection through a site's storage."""

import io
import json

import pytest
from asgiref.sync import async_to_sync

from experiments_app import lab
from experiments_app.exchange.archive import archive_of, import_archive
from experiments_app.execution.launch import grow, launch, take_back
from experiments_app.findings import maps
from experiments_app.lab.files.export.write import table_csv
from experiments_app.models import Samples
from experiments_app.reading.maps import run_map
from tests.support.definitions import walkers
from tests.support.people import unpacked
from tests.support.sockets import Page
from tests.support.work import drain, finished, results_text

pytestmark = pytest.mark.django_db
MAP = {"name": "Map", "selection": "map-elites"}
SHORT = {"trial_seconds": 1, "offspring": 6}


def places(shown):
    return {(cell["column"], cell["row"]): cell["number"] for cell in shown["cells"]}


def test_every_selection_is_stored_archived_and_extended_as_the_plain_loop_runs_it(owner):
    conditions = [{"name": name, "selection": name} for name in ("elitist", "generational")]
    settings = SHORT | {"metrics": ["diversity", "parent_likeness", "balance"]}
    short = finished(walkers(*conditions, MAP, **settings, generations=2), owner)
    moved = import_archive(io.BytesIO(b"".join(archive_of(short))), owner)
    grow(moved, moved.conditions.all(), generations=3)
    drain()
    plain = lab.run(walkers(*conditions, MAP, **settings, generations=3))
    assert results_text(moved) == {
        name: "".join(table_csv(plain, name)) for name in results_text(moved)
    }
    for run in moved.runs.all():
        assert run.score == max(run.individuals.exclude(score=None).values_list("score", flat=True))
    take_back(moved)
    drain()
    assert results_text(moved) == results_text(short)


def test_a_run_s_map_can_be_seen_at_any_generation_and_matches_its_samples(signed_in, owner):
    experiment = finished(walkers(MAP, **SHORT, task="forward"), owner)
    run = experiment.runs.get()
    grid = experiment.study.map_grid(run.condition.settings)
    maps_so_far = [run_map(grid, run, generation) for generation in range(3)]
    coverage = Samples.history_of(run.pk)["map_coverage"].tolist()
    assert [len(each["cells"]) / grid.size for each in maps_so_far] == coverage
    assert coverage[0] < coverage[-1] and places(run_map(grid, run)) == places(maps_so_far[-1])

    cells = maps_so_far[-1]["cells"]
    assert [cell["number"] for cell in cells if cell["isFittest"]] == [run.champion]
    assert min(float(cell["headline"].split()[1]) for cell in cells) < 0
    assert (min(cell["shade"] for cell in cells), max(cell["shade"] for cell in cells)) == (0, 1)
    address = f"{experiment.get_absolute_url()}runs/{run.pk}/robots/{run.champion}/picture.svg"
    picture = signed_in.get(address)
    assert picture["Content-Type"].startswith("image/svg+xml") and picture.text.startswith("<svg")
    assert "private" in picture["Cache-Control"]


def test_findings_pool_runs_and_lay_other_conditions_on_the_same_map(signed_in, owner, monkeypatch):
    experiment = finished(walkers({"name": "Plain"}, MAP, replicates=2, **SHORT), owner)
    grid = experiment.study.map_grid(experiment.conditions.last().settings)
    found = maps.findings_maps(experiment)
    assert [each["isBorrowed"] for each in found["maps"]] == [True, False]
    for condition, shown in zip(experiment.conditions.all(), found["maps"], strict=True):
        born = [robot for run in condition.runs.all() for robot in run.individuals.all()]
        assert places(shown) == {at: born[i].number for at, i in grid.elites(born).items()}
    assert found["charts"].keys() == {"map_coverage", "qd_score"}

    monkeypatch.setattr(maps, "ROBOT_BYTES", 1)
    text = signed_in.get(f"{experiment.get_absolute_url()}offline.html").getvalue().decode()
    page = json.loads(json.loads(unpacked(text))["page"])
    cells = [cell for each in page["maps"]["maps"] for cell in each["cells"]]
    assert all(cell["picture"].startswith("<svg") for cell in cells)
    [saved] = filter(None, page["elites"].values())
    assert saved["score"] == max(run.score for run in experiment.runs.all())


@pytest.mark.django_db(transaction=True)
def test_a_map_is_empty_before_its_first_robot_and_absent_without_its_selection(signed_in, owner):
    experiment, plain = launch(walkers({"name": "Plain"}, MAP), owner), launch(walkers(), owner)

    async def asked(of, subject, **options):
        async with Page(signed_in, of) as page:
            await page.watch(subject, **options)
            return await page.update()

    ask = async_to_sync(asked)
    assert ask(experiment, "map", condition="1")["data"]["cells"] == []
    assert [each["cells"] for each in ask(experiment, "maps")["data"]["maps"]] == [[], []]
    assert "number" in ask(experiment, "map", condition="1", generation="-1")["error"]
    assert ask(experiment, "map", condition="0") == ask(plain, "maps") == {"data": {}}
