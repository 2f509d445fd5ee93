"""A blind link, and the blind offline page, name nobody."""

import json

import pytest
from asgiref.sync import async_to_sync
from django.test import Client

from experiments_app.execution import transfers
from experiments_app.execution.launch import launch
from experiments_app.execution.worker import Worker
from experiments_app.lab.definition import Definition
from experiments_app.live.subjects import SUBJECTS
from experiments_app.models import Role
from experiments_app.models.fields import encode
from tests.support.definitions import walkers
from tests.support.packages import installed
from tests.support.people import everything_in, person
from tests.support.routes import SHARED, addresses, routes
from tests.support.sockets import Page
from tests.support.work import drain, finished, results_text

MARK = "telltale"
ROBOT_FILE = f"""\
# Made by {MARK}
id: {MARK}
body:
  id: {MARK}-core
  type: CoreComponent
  children:
    1: {{id: {MARK}-hip, type: ActiveHinge, children: {{1: {{id: b, type: FixedBrick}}}}}}
    0: {{id: {MARK}-knee, type: ActiveHinge, orientation: 90}}
brain: {{type: {MARK}-controller}}
"""
OURS = json.dumps(
    {
        "body": [["core", None, None, 0], ["hinge", 0, 1, 0], ["brick", 1, 1, 0]],
        "ids": [f"{MARK}-hip"],
        "settings": {"fitness_function": MARK},
    }
)


@pytest.fixture
def own_fitness(tmp_path, monkeypatch):
    """Installs a package, and gives the name of its function."""
    (info := tmp_path / f"{MARK}_gaits-1.2.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {MARK}-gaits\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(f"[evosite.fitness]\n{MARK} = {MARK}_gaits:score\n")
    (tmp_path / f"{MARK}_gaits.py").write_text("def score(walk):\n    return walk.speed\n")
    with installed(tmp_path, monkeypatch):
        yield MARK


def telling_experiment(**settings):
    settings |= {"body": "file", "robot_file": ROBOT_FILE, "trial_seconds": 1}
    definition = walkers(name=MARK, replicates=2, generations=1, **settings)
    experiment = finished(definition, person(f"{MARK}-owner").user)
    person(f"{MARK}-viewer", experiment, Role.VIEWER)
    transfers.start(experiment, {"friction": [0.4]})
    drain()
    experiment.notes = MARK
    experiment.save()
    experiment.comments.create(signature=MARK, text=MARK)
    experiment.runs.filter(replicate=2).update(status="failed", error=f"No space in /home/{MARK}")
    return experiment


def telling_addresses(link):
    run = link.experiment.runs.first()
    failed, _ = run.answers.get_or_create(number=run.champion, kind="what-if", error=f"/{MARK}")
    values = {"run_id": run.pk, "number": run.champion, "answer_id": failed.pk, "suffix": "yaml"}
    values["transfer_id"] = link.experiment.transfers.get().pk
    client = Client()
    return {
        address.split("/", 3)[3]
        for route in routes()
        if route.startswith(SHARED)
        for address in addresses(route, token=link.token, **values)
        if MARK in everything_in(client.get(address))
    }


@pytest.mark.django_db
def test_no_page_or_download_names_anyone(own_fitness):
    experiment = telling_experiment(fitness_function=own_fitness)
    open_to_view = telling_addresses(experiment.links.create())
    assert {"", "discussion", "offline.html", "download/export.zip"} <= open_to_view
    assert telling_addresses(experiment.links.create(blind=True, label=MARK)) == set()


@pytest.mark.django_db
@pytest.mark.parametrize(
    "given", [{"robot_file": OURS}, {"encoding": "tree", "starting_robots": OURS}]
)
def test_our_robot_files_name_nobody_going_in_or_out(client, own_fitness, given):
    experiment = finished(walkers(generations=1, trial_seconds=1, fitness_function=MARK, **given))
    robot = f"runs/{experiment.runs.get().pk}/robots/0/"
    plain, blind = (experiment.links.create(blind=b).get_absolute_url() for b in (False, True))
    assert MARK in everything_in(client.get(f"{plain}{robot}robot.json"))
    for address in (robot, f"{robot}robot.json", "download/export.zip"):
        response = client.get(blind + address)
        assert response.status_code == 200
        assert MARK not in everything_in(response), address


@pytest.mark.django_db
@pytest.mark.parametrize("has_worker", [False, True])
def test_a_run_that_waits_for_the_author_s_package_does_not_name_it(owner, has_worker):
    experiment = launch(walkers(), owner)
    software = experiment.runs.get().software | {f"{MARK}-gaits": "0.1"}
    experiment.runs.update(software=software)
    experiment.jobs.update(software=encode(software))
    if has_worker:
        Worker().heartbeat.beat()
    plain, blind = (experiment.links.create(blind=blind) for blind in (False, True))
    assert MARK in Client().get(plain.get_absolute_url()).text
    assert MARK not in Client().get(blind.get_absolute_url()).text


@pytest.mark.django_db(transaction=True)
def test_no_websocket_message_names_anyone(own_fitness):
    experiment = telling_experiment(fitness_function=own_fitness)
    links = experiment.links.create(), experiment.links.create(blind=True)

    async def telling_parts():
        # Both at once, since viewers of one part share what is built for it.
        found = set()
        for subject in SUBJECTS:
            async with Page(Client(), links[0]) as plain, Page(Client(), links[1]) as blind:
                for page in (plain, blind):
                    await page.watch(subject, metric="speed_mean", x="size", y="speed")
                    found |= (
                        {(page is blind, subject)} if MARK in str(await page.update()) else set()
                    )
        return found

    assert async_to_sync(telling_parts)() == {(False, "status"), (False, "champion")}


@pytest.mark.django_db
def test_a_member_can_save_a_blind_offline_page(client, own_fitness):
    experiment = telling_experiment(fitness_function=own_fitness)
    client.force_login(experiment.owner)
    address = f"{experiment.get_absolute_url()}offline.html"
    assert MARK in everything_in(client.get(address))
    assert MARK not in everything_in(client.get(address, {"blind": 1}))


@pytest.mark.django_db
def test_the_blind_definition_gives_the_same_results(client):
    experiment = telling_experiment()
    link = experiment.links.create(blind=True).get_absolute_url()
    blind = Definition.from_toml(client.get(f"{link}download/definition.toml").getvalue().decode())
    assert results_text(finished(blind)) == results_text(experiment)
