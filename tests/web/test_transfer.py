"""Transfer tests by page and API, and in exports, archives and the offline page."""

import io
import json
import re
import zipfile
from html import unescape

import pandas as pd
import pytest
from django.test import Client

from experiments_app import lab
from experiments_app.exchange import export_folder
from experiments_app.exchange.archive import import_archive
from experiments_app.execution import transfers
from experiments_app.lab.files.archive import format
from experiments_app.models import Answer, Role
from experiments_app.reading.transfers import StoredTest
from tests.execution.test_transfers import SPIDERS, no_trust_checks  # noqa: F401  a fixture
from tests.support.definitions import grippers, walkers
from tests.support.people import AWKWARD, bearer, everything_in, person
from tests.support.work import drain, finished, tables
from tests.web.test_archive import archived, edited, refusal
from tests.web.test_missing_study import remove_study_of

JSON = "application/json"
ASKED = {"terrain": ["flat", "tilted"], "terrain_seed": [1, 2], "friction": [0.08]}


@pytest.fixture
def experiment(owner):
    conditions = {"name": AWKWARD}, {"name": "Hill", "terrain": "tilted"}
    return finished(walkers(*conditions, name="Secret", **SPIDERS), owner)


@pytest.fixture
def transfer(experiment):
    started = transfers.start(experiment, ASKED)
    drain()
    return started


def test_the_form_shows_the_cost_and_each_mistake_before_anything_starts(signed_in, experiment):
    form = signed_in.get(f"{experiment.get_absolute_url()}transfers/", follow=True)
    address = form.request["PATH_INFO"]
    assert "2 champions will make 6 trials" in form.text
    for typed, expected in (
        ({"friction": "0,5, 0.6;0.7", "damage": "true"}, "Friction 0.5</li><li>Friction 0.6"),
        ({"terrain_seed": "1,2,3"}, "Rough 2 cm, 3 seeds"),
        ({"friction": "0.08"}, "“Friction 0.08” is skipped for “Hill”"),
        ({"friction": "<b>"}, "“&lt;b&gt;” should be a valid number"),
        ({"friction": ""}, "Choose something"),
    ):
        assert expected in signed_in.get(address, typed).text
    assert 'value="0.5 9"' in signed_in.post(address, {"friction": "0.5 9"}).text
    assert not experiment.transfers.exists()
    page = signed_in.post(address, {"friction": "0.5"}, follow=True).text
    assert "0 of 2 champions tested" in page
    assert "No worker is connected" in page


def test_the_tab_is_there_only_where_it_leads_somewhere(signed_in, experiment, owner):
    viewer, path = person("vi", experiment, Role.VIEWER), experiment.get_absolute_url()
    gripping = finished(grippers(generations=2), owner).get_absolute_url()
    assert "transfers/" in signed_in.get(path).text
    assert "transfers/" not in viewer.get(path).text + signed_in.get(gripping).text
    assert "offers no transfer tests" in signed_in.get(f"{gripping}transfers/new").text
    transfers.start(experiment, ASKED)
    assert "transfers/" in viewer.get(path).text


def test_a_blind_link_shows_the_matrix_and_plays_each_trial(client, experiment, transfer):
    base = f"/shared/{experiment.links.create(blind=True).token}/"
    path = f"{base}transfers/{transfer.pk}/"
    tables = (f"{path}tables/{name}" for name in ("matrix.csv", "tests.tex", "figure.json"))
    for address in (path, f"{base}offline.html", f"{base}download/transfers.csv", *tables):
        response = client.get(address)
        text = everything_in(response)
        assert "Tilted 5" in text
        assert "Secret" not in text
        assert "<img src=x" not in text or "text/html" not in response["Content-Type"]
    assert "<img src=x" not in client.get(f"{base}offline.html").getvalue().decode()

    cell = client.get(path, {"cell": "1-3", "only": ""}).text
    entry, trials = re.search(r'data-entry="(\d+)" data-trials="([^"]*)"', cell).groups()
    made, before = transfer.entries.get(pk=entry).record.trials, Answer.objects.count()

    def replay(trial):
        body = {"kind": "replay", "options": {"entry": int(entry), "trial": trial}}
        return client.post(f"{path}replay", body, JSON).json()

    for trial in json.loads(unescape(trials)):
        waiting = replay(trial["index"])
        drain()
        answer = replay(trial["index"])["answer"]
        assert "answer" not in waiting
        assert answer["speed"] == made[trial["index"]].metrics["speed"]
        assert (answer["terrain"]["kind"], bool(answer["recording"])) == ("rough", True)
    assert all("error" in replay(trial) for trial in (len(made) - 1, len(made), -1, "x"))
    assert Answer.objects.count() == before + 2
    for nowhere in ("9-9", "x", "-1--1"):
        assert "data-entry" not in client.get(path, {"cell": nowhere}).text


def test_the_api_gives_what_the_library_does(experiment, owner):
    api, base = Client(headers=bearer(owner)), f"/api/experiments/{experiment.pk}"
    assert api.post(f"{base}/transfers/cost", ASKED, JSON).json()["trials"] == 9
    assert "friction" in api.post(f"{base}/transfers", {"friction": "x"}, JSON).json()["detail"]
    url = api.post(f"{base}/transfers", ASKED, JSON).json()["url"]
    assert api.post(f"{url}/actions/cancel").json()["status"] == "cancelled"
    assert api.post(f"{url}/actions/resume").json()["status"] == "queued"
    drain()
    assert [each["status"] for each in api.get(f"{base}/transfers").json()] == ["finished"]

    local, found = lab.run(experiment.definition()).transfer(**ASKED), api.get(url).json()
    medians = {(c["condition"], c["tested_on"]): c["median"] for c in found["cells"] if c["n"]}
    assert local.matrix().stack().dropna().to_dict().items() <= medians.items()
    assert local.summary().startswith(found["summary"])
    assert api.get(url, {"metric": "size"}).status_code == 400
    assert "Hill" in api.get(f"{base}/files/transfers.csv").getvalue().decode()

    which = {"condition": "Hill", "replicate": 1, "tested_on": "Flat"}
    trial = api.post(f"{url}/replays", which, JSON).json()
    drain()
    assert api.get(trial["url"]).json()["metrics"]["speed"] == medians["Hill", "Flat"]
    assert api.post(f"{url}/replays", which | {"variant": "x"}, JSON).status_code == 400
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)
    assert "transfers.csv" not in tables(experiment)


def test_exports_and_archives_carry_every_test(experiment, transfer, signed_in, owner, tmp_path):
    under_way = transfers.start(experiment, {"damage": True})
    expected = [StoredTest(each).result for each in (transfer, under_way)]
    export = signed_in.get(f"{experiment.get_absolute_url()}download/export.zip")
    (tmp_path / "export.zip").write_bytes(export.getvalue())
    (tmp_path / "all.evosite").write_bytes(archived(experiment))
    assert [each.result for each in lab.load(tmp_path / "all.evosite").transfers] == expected
    first, second = lab.load(tmp_path / "export.zip").transfers
    assert (first.result, second.result.champions) == (expected[0], expected[1].champions)

    folder = export_folder.write(experiment, tmp_path / "folder", set(), "spare")
    table = pd.read_csv(folder / "transfers.csv").sort_values("speed")
    table.to_csv(folder / "transfers.csv", sep=";", decimal=",")  # as a spreadsheet might
    matrix = lab.load(folder).transfers[0].matrix()
    assert matrix[first.matrix().columns].equals(first.matrix())

    copy = import_archive(io.BytesIO(archived(experiment)), owner)
    assert tables(copy)["transfers.csv"] == tables(experiment)["transfers.csv"]
    transfers.resume(copy.transfers.last())
    drain()
    assert StoredTest(copy.transfers.last()).result == StoredTest(under_way).result


def test_an_archive_s_tests_are_checked(experiment, transfer, owner):
    data = archived(experiment)
    for change, cause in (
        (lambda rows: rows.append(rows[0]), "in order of number"),
        (lambda rows: rows[0]["entries"][0].update(condition=2), "there are only 2"),
        (lambda rows: rows[0]["entries"][0].update(condition=1), "listed once"),
        (lambda rows: rows[0]["entries"][0]["trials"].pop(0), "in every scenario"),
        (lambda rows: rows[0]["columns"].pop(0), "begin with the unchanged one"),
    ):
        assert cause in refusal(edited(data, format.TRANSFERS, change), owner)


def test_only_an_older_archive_may_lack_the_member(experiment, owner):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(archived(experiment))) as old,
        zipfile.ZipFile(file, "w") as new,
    ):
        for name in {*old.namelist()} - {format.TRANSFERS}:
            new.writestr(name, old.read(name))
    assert "transfers.jsonl is missing" in refusal(file.getvalue(), owner)
    older = edited(file.getvalue(), format.MANIFEST, lambda rows: rows[0].update(version=2))
    assert tables(import_archive(io.BytesIO(older), owner)) == tables(experiment)


def test_the_matrix_outlasts_its_study(signed_in, experiment, transfer):
    before = tables(experiment)["transfers.csv"]
    orphan = remove_study_of(experiment)
    page = signed_in.get(f"{orphan.get_absolute_url()}transfers/{transfer.pk}/", {"cell": "0-2"})
    assert "The largest change" in page.text
    assert tables(orphan)["transfers.csv"] == before
