"""A design with factors on a site: adding a level, taking it back, and every way out."""

import csv
import io
import json
import re

import pytest

from experiments_app import lab
from experiments_app.exchange.archive import archive_of, import_archive
from experiments_app.execution import launch, transfers
from experiments_app.forms.definition import DefinitionForm
from experiments_app.lab.definition import Definition
from experiments_app.models import Experiment
from tests.execution.test_transfers import SPIDERS, no_trust_checks  # noqa: F401  a fixture
from tests.support.definitions import walkers
from tests.support.people import bearer
from tests.support.work import drain, finished, results_text, sweep_all


def design(populations=(10, 20), **more):
    factors = {"third_objective": ["none", "conservatism"], "population": list(populations)}
    values = {"study": "grasping", "settings": {"generations": 20}, "factors": factors}
    return Definition.parse(values | more)


def runs(experiment):
    return set(experiment.runs.values_list("pk", "condition__name", "seed", "step"))


def test_a_level_is_added_as_if_from_the_start_and_can_be_taken_back(signed_in, owner):
    experiment = finished(design(), owner)
    before, address = runs(experiment), f"{experiment.get_absolute_url()}grow"
    cost = signed_in.get(address, {"levels.population": "15"}).text
    assert "conservatism, population 15" in cost and "of CPU time" in cost
    assert runs(experiment) == before
    signed_in.post(address, {"levels.population": "15", "edition": experiment.edition})
    drain()
    assert before < runs(experiment)
    assert results_text(experiment) == results_text(finished(design((10, 20, 15)), owner))

    copy = import_archive(io.BytesIO(b"".join(archive_of(experiment))), owner)
    assert "2 added runs will be deleted" in signed_in.get(address, {"action": "take-back"}).text
    for each in (experiment, copy):
        launch.take_back(each)
        sweep_all()
        assert each.definition() == design()
    assert runs(experiment) == before


@pytest.mark.parametrize(
    ("typed", "message"), [("10", "Is there already"), ("many", "Should be a valid integer")]
)
def test_a_bad_level_is_refused_at_its_field(signed_in, owner, typed, message):
    address = f"{launch.launch(design(), owner).get_absolute_url()}grow"
    assert f'role="alert">{message}' in signed_in.get(address, {"levels.population": typed}).text


def test_single_cells_grow_and_the_design_stays(owner):
    experiment = launch.launch(design(), owner)
    cell = "conservatism, population 10"
    launch.grow(experiment, experiment.conditions.filter(name=cell), 2, generations=30)
    launch.grow(experiment, experiment.conditions.all(), 1, levels={"population": [5]})
    values = Experiment.objects.get().definition().to_dict()
    assert values["cells"] == [{"name": cell, "replicates": 4, "generations": 30}]
    assert (values["replicates"], experiment.runs.count()) == (2, 14)


def test_the_api_takes_factors_and_further_levels(client, owner):
    def post(path, body):
        return client.post(path, json.dumps(body), "application/json", headers=bearer(owner)).json()

    path = f"/api/experiments/{post('/api/experiments', design().to_dict())['id']}"
    cost = client.get(f"{path}/cost?level=population=5", headers=bearer(owner)).json()
    grown = post(f"{path}/grow", {"levels": {"population": [5]}})
    assert cost["definition"] == grown["definition"] == design((10, 20, 5)).to_dict()
    assert "is not a factor" in str(post(f"{path}/grow", {"levels": {"rules": ["published"]}}))


def test_the_export_has_a_column_for_each_factor_and_loads(signed_in, owner, tmp_path):
    base = f"{finished(design(), owner).get_absolute_url()}download/"
    text = signed_in.get(f"{base}runs.csv").getvalue().decode()
    *_, last = csv.DictReader(io.StringIO(text))
    assert list(last.items())[-2:] == [
        ("setting_third_objective", "conservatism"),
        ("setting_population", "20"),
    ]
    (tmp_path / "export.zip").write_bytes(signed_in.get(f"{base}export.zip").getvalue())
    loaded = lab.tables.runs_table(lab.load(tmp_path / "export.zip"))
    assert loaded["setting_population"].tolist() == [10, 20, 10, 20]


def test_a_blind_link_withholds_a_level_that_may_name_its_author_and_keeps_the_seeds(client, owner):
    factors = {"fitness_function": ["", "by_an_author"]}
    definition = Definition.parse({"study": "locomotion", "factors": factors})
    experiment = launch.store_definition(definition, owner=owner)
    for condition in experiment.conditions.all():
        experiment.runs.create(condition=condition, replicate=1, seed=1, software={})
    base = experiment.links.create(blind=True).get_absolute_url()
    paths = ("download/definition.toml", "download/runs.csv", "definition/", "findings/")
    texts = [client.get(base + path).getvalue().decode() for path in paths]
    assert not any("by_an_author" in text for text in texts)
    assert Definition.from_toml(texts[0]).run_seed(1, 1) == definition.run_seed(1, 1)


def test_a_clone_keeps_the_design(signed_in, owner):
    cells = [{"name": "conservatism, population 10", "replicates": 2}]
    experiment = launch.launch(design(cells=cells), owner)
    page = signed_in.get(f"{experiment.get_absolute_url()}clone/").text
    for name, value in (("factors.population.1", 20), ("cells.0.replicates", 2)):
        assert f'name="{name}" value="{value}"' in page


def test_the_form_sends_levels_and_lets_untouched_settings_follow_them():
    untouched = {"settings.controller": "sine", "defaults": '{"controller": "sine"}'}
    kits = {"factors.kit.0": "robogen", "factors.kit.7": "revolve2"}
    numbers = {"factors.friction.1": "0,5", "factors.friction.2": ""}
    form = DefinitionForm.from_post({"study": "locomotion"} | untouched | kits | numbers)
    found = [(each.name, each.settings.controller) for each in form.definition.conditions]
    assert found == [("robogen, friction 0.5", "sine"), ("revolve2, friction 0.5", "cpg")]
    assert form.draft.defaults["controller"] == ""
    assert DefinitionForm(form.definition.to_dict()).cells == []


def test_findings_of_factors_have_their_tables_charts_and_api(signed_in, owner):
    experiment = finished(design(replicates=2), owner)
    base = f"{experiment.get_absolute_url()}findings/"
    for view in ("", "?colour=each", "?colour=population&panel=population", "?colour=gone"):
        assert "Third objective × population" in signed_in.get(base + view).text
    saved = signed_in.get(f"{base}effects.csv")
    assert "effects-environments_passed.csv" in saved.headers["Content-Disposition"]
    rows = list(csv.DictReader(io.StringIO(saved.getvalue().decode("utf-8-sig"))))
    reply = signed_in.get(f"/api/experiments/{experiment.pk}/statistics", headers=bearer(owner))
    assert [(row["term"], float(row["p"])) for row in rows] == [
        (each["term"], each["p"]) for each in reply.json()["effects"]
    ]
    assert b"population 20" in signed_in.get(f"{base}curves.csv").getvalue()
    assert (
        b"Third objective \xc3\x97 pop"
        in signed_in.get(f"{experiment.get_absolute_url()}offline.html").getvalue()
    )


def test_a_transfer_test_outlasts_a_level_that_comes_and_goes(signed_in, owner):
    values = walkers(**SPIDERS).to_dict() | {"factors": {"friction": [1.0]}}
    experiment = finished(Definition.parse(values), owner)
    launch.grow(experiment, experiment.conditions.all(), levels={"friction": [0.5]})
    drain()
    transfer = transfers.start(experiment, {"terrain": ["tilted"]})
    assert "transfer tests will lose" in " ".join(launch.take_back(experiment).warnings)
    sweep_all()
    drain()
    page = signed_in.get(f"{experiment.get_absolute_url()}transfers/{transfer.pk}/").text
    assert "friction 1" in page and "friction 0.5" not in page


def test_the_gallery_s_dots_follow_the_colours_of_the_charts(signed_in, owner):
    address = f"{finished(design(), owner).get_absolute_url()}findings/gallery"

    def dots(colour):
        found = re.findall(r"--condition: (#\w+)", signed_in.get(address, {"colour": colour}).text)
        return [found.index(each) for each in found[:4]]

    assert dots("third_objective") == [0, 0, 2, 2]
    assert dots("population") == [0, 1, 0, 1]
    assert dots("each") == [0, 1, 2, 3]
