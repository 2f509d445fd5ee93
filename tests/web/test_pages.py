import io
import tomllib
import zipfile

import pytest

from experiments_app.execution import questions
from experiments_app.execution.launch import launch
from experiments_app.execution.worker import Worker
from experiments_app.models import Experiment, Job, WorkerStatus
from tests.support.definitions import grippers, walkers
from tests.support.work import drain, finished

pytestmark = pytest.mark.django_db


def robot_page(run, number=None):
    return f"/experiments/{run.experiment_id}/runs/{run.pk}/robots/{number or run.champion}/"


def connected_worker():
    worker = Worker()
    worker.heartbeat.beat()
    return worker


def test_an_empty_home_starts_a_quick_preset_with_one_click(signed_in):
    assert 'value="walkers-quick"' in signed_in.get("/").text
    signed_in.post("/new/", {"preset": "walkers-quick"})
    assert Experiment.objects.get().runs.get().status == "queued"


def test_home_shows_champions_and_finds_by_name(signed_in, owner):
    finished(walkers(name="Snakes"), owner)
    launch(grippers(name="Claws"), owner)
    assert "Speed: " in signed_in.get("/").text
    found = signed_in.get("/", {"q": "claw"}).text
    assert "Claws" in found
    assert "Snakes" not in found


@pytest.mark.parametrize(
    "path", ["/", "/workers/", "/experiments/{}/", "/experiments/{}/definition/"]
)
def test_queries_do_not_grow_with_runs(signed_in, owner, path, django_assert_max_num_queries):
    experiment = finished(grippers(replicates=30, generations=2), owner)
    with django_assert_max_num_queries(15):
        assert signed_in.get(path.format(experiment.pk)).status_code == 200


def test_the_buttons_pause_resume_and_cancel(signed_in, owner):
    experiment = launch(grippers(), owner)
    for action, status in [("pause", "paused"), ("resume", "queued"), ("cancel", "cancelled")]:
        page = signed_in.post(f"/experiments/{experiment.pk}/act", {"action": action}, follow=True)
        assert page.context["page"]["status"]["status"] == status


def test_deleting_asks_first(signed_in, owner):
    path = f"/experiments/{launch(grippers(), owner).pk}/delete/"
    assert "gone for good" in signed_in.get(path).text
    assert Experiment.objects.exists()
    signed_in.post(path)
    assert not Experiment.objects.exists()


def test_growing_past_a_limit_is_refused_and_changes_nothing(signed_in, owner):
    experiment = launch(grippers(), owner)
    wanted = {"conditions": experiment.conditions.get().pk, "replicates": 2000}
    page = signed_in.post(f"/experiments/{experiment.pk}/grow", wanted, follow=True)
    assert "would have 2,001; the limit is 2,000" in page.text
    assert experiment.conditions.get().replicates == experiment.runs.count() == 1


def test_the_zip_holds_the_four_files_sorted_by_condition(signed_in, owner):
    experiment = finished(grippers({"name": "B"}, {"name": "A"}, generations=2), owner)
    response = signed_in.get(f"/experiments/{experiment.pk}/download/export.zip")
    archive = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    rows = [line.split(",")[:3] for line in archive.read("samples.csv").decode().splitlines()]
    assert archive.namelist() == ["definition.toml", "runs.csv", "samples.csv", "individuals.csv"]
    assert tomllib.loads(archive.read("definition.toml").decode())["name"] == "Grippers"
    assert rows[0] == ["condition", "replicate", "generation"]
    assert rows[1:] == [[name, "1", generation] for name in "AB" for generation in "01"]


def test_a_walker_s_page_shows_its_ancestors_and_offers_its_files(signed_in, owner):
    run = finished(walkers(), owner).runs.get()
    youngest = run.individuals.last()
    page = signed_in.get(robot_page(run, youngest.number))
    lineage = [step["robot"] for step in page.context["lineage"]]
    assert (lineage[0].born, lineage[-1].number) == (0, youngest.number)
    urdf = signed_in.get(robot_page(run) + "robot.urdf")
    assert b"<robot" in b"".join(urdf.streaming_content)


def test_a_member_of_the_front_has_a_page_though_it_was_never_champion(signed_in, owner):
    run = finished(grippers(), owner).runs.get()
    number = run.checkpoint.front[-1]["number"]
    assert not run.individuals.filter(number=number).exists()
    assert signed_in.get(robot_page(run, number)).context["robot"].number == number


def test_a_what_if_is_computed_once_by_a_worker_and_leaves_the_run_alone(signed_in, owner):
    run = finished(walkers(), owner).runs.get()
    before = list(run.individuals.values())
    worker = connected_worker()
    question = (robot_page(run) + "ask", {"kind": "what-if", "options": {"friction": 0.2}})
    pending = signed_in.post(*question, "application/json")
    signed_in.post(*question, "application/json")
    assert (pending.status_code, Job.objects.count()) == (202, 1)
    drain(worker)
    answer = signed_in.get(pending.json()["poll"]).json()["answer"]
    assert answer["speed"] != run.score
    assert signed_in.post(*question, "application/json").json()["answer"] == answer
    assert list(run.individuals.values()) == before


def test_questions_are_checked_and_rate_limited(signed_in, owner, monkeypatch):
    run = finished(grippers(), owner).runs.get()
    monkeypatch.setattr(questions, "QUESTIONS_A_MINUTE", 0)

    def ask(body):
        return signed_in.post(robot_page(run) + "ask", body, "application/json").status_code

    assert ask("[") == ask({"kind": "what-if", "options": {"grow": "wings"}}) == 400
    assert ask({"kind": "what-if", "options": {"cut": True}}) == 429


def test_the_workers_page_says_why_a_worker_declines_and_hides_others_names(signed_in, admin_user):
    launch(grippers(name="Secret"), admin_user).jobs.update(software='{"grasping":"0"}')
    assert "No worker is connected" in signed_in.get("/workers/").text
    connected_worker()
    page = signed_in.get("/workers/").text
    assert "needs grasping 0, but has" in page
    assert "Secret" not in page


def test_health_needs_no_account(client):
    connected_worker()
    assert client.get("/health").json() == {"database": True, "broker": True, "workers": 1}
    WorkerStatus.objects.all().delete()
    assert client.get("/health").json()["workers"] == 0
