"""Setting an assignment, keeping to it, and what comes of it."""

import csv
import io
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from experiments_app.execution import assignments, transfers
from experiments_app.execution.launch import launch
from experiments_app.forms.assignments import AttemptForm, offered
from experiments_app.lab import catalog
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.models import Allowance, Answer, Assignment, Attempt, Experiment, Run
from experiments_app.reading.for_analysis import results_of
from experiments_app.reading.standings import Standings
from tests.support.definitions import grippers, walkers
from tests.support.groups import assign, attempt, group_of, send_attempt
from tests.support.people import AWKWARD, bearer, everything_in, person
from tests.support.work import drain, results_text, work_until

TINY = {"population": 3, "offspring": 1, "generations": 1, "trial_seconds": 1, "body": "spider"}


@pytest.fixture
def room(db):
    lead, ada, bo = person("lead"), person("ada"), person("bo")
    return SimpleNamespace(lead=lead, ada=ada, bo=bo, group=group_of(lead, ada, bo))


def call(browser, experiment, action, **body):
    address = f"/api/experiments/{experiment.pk}/{action}"
    return browser.post(address, body, "application/json", headers=bearer(browser.user))


def table(lead, assignment):
    text = lead.get(f"{assignment.get_absolute_url()}attempts.csv").getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def spent(browser):
    return Allowance.objects.get(user=browser.user).spent_seconds


def use_up(assignment):
    assignment.allowances.update(spent_seconds=assignment.budget_seconds)


# Setting it


def test_a_lead_sets_an_assignment_from_an_experiment_and_edits_it(room):
    source = launch(grippers({"name": "A"}, {"name": "B", "population": 50}), room.lead.user)
    private = launch(grippers(), room.ada.user)
    new = f"{room.group.get_absolute_url()}assignments/new/?from="
    for wrong in (private.pk, "nothing", "9" * 30):
        assert room.lead.get(f"{new}{wrong}").status_code == 404
    form = room.lead.get(f"{new}{source.pk}").context["form"]
    fields = {"name": "Week 1", "toml": form["toml"].value(), "budget_minutes": 5}

    mistakes = {
        "population is not one of": {"changeable": "population"},  # the conditions differ in it
        "One attempt needs": {"toml": grippers(generations=10**8).to_toml()},
        "nearest known one": {"toml": 'study = "grasping"\n[settings]\ngeneratons = 3'},
        "Enter a number": {"budget_minutes": "nan"},
    }
    for cause, mistake in mistakes.items():
        refusal = room.lead.post(f"{new}{source.pk}", fields | mistake)
        assert (refusal.status_code, cause in refusal.text) == (400, True), cause
    room.lead.post(f"{new}{source.pk}", fields | {"changeable": ["generations", "replicates"]})
    assignment = Assignment.objects.get()
    assert (assignment.definition, assignment.budget_seconds) == (source.definition(), 300)

    attempt(room.ada, assignment)
    other = {"toml": grippers().to_toml(), "budget_minutes": 9, "has_leaderboard": "on"}
    room.lead.post(f"{assignment.get_absolute_url()}edit/", fields | other)
    edited = Assignment.objects.get()
    assert (edited.start, edited.budget_seconds) == (assignment.start, 540)


def test_an_attempt_changes_only_what_it_may(room):
    start = walkers({"name": "A"}, {"name": "B", "friction": 0.5}, terrain="rough", bump_height=3)
    assignment = assign(room.group, start, "terrain", "replicates")
    address = f"{assignment.get_absolute_url()}attempt/"
    form = room.ada.get(address).text
    assert "leads (lead) can open this attempt" in form
    assert ('"settings.terrain"' in form, '"settings.population"' in form) == (True, False)

    for field in ("settings.population", "settings.POPULATION", "seed", "conditions.0.population"):
        refusal = room.ada.post(address, {"name": "Try", field: 8})
        assert (refusal.status_code, "is fixed by the assignment" in refusal.text) == (400, True)
    assert send_attempt(room.ada, assignment, terrain="lava").status_code == 400
    assert not Experiment.objects.exists()

    # The fixed height of the bumps no longer counts, which must not stand in the way.
    made = attempt(room.ada, assignment, terrain="flat", replicates=2).definition().conditions
    found = [(c.replicates, c.settings.terrain, c.settings.friction) for c in made]
    assert found == [(2, "flat", 1), (2, "flat", 0.5)]
    assert '<option value="flat" selected' in room.ada.get(address).text


def test_a_setting_left_at_its_default_follows_the_kit(room):
    assignment = assign(room.group, walkers(), "kit", "encoding")
    address = f"{assignment.get_absolute_url()}attempt/"
    shown = {"name": "Try", "defaults": room.ada.get(address).context["form"].shown_defaults}
    room.ada.post(address, shown | {"settings.kit": "revolve2", "settings.encoding": "lsystem"})
    settings = Experiment.objects.get().conditions.get().settings
    assert (settings.encoding, settings.controller) == ("cppn", "sine")  # the controller is fixed


def test_an_untouched_form_launches_any_preset_as_it_is(room):
    crossed = {
        "study": "locomotion",
        "factors": {"kit": ["robogen", "revolve2"], "friction": [1, 2]},
    }
    for start in [*map(Definition.from_preset, catalog.presets()), Definition.parse(crossed)]:
        assignment = assign(room.group, start, *(field.key for field in offered(start)))
        shown = AttemptForm(assignment, "Try", {})
        typed = {field.name: field.value for field in shown.open_fields if not field.is_hidden}
        sent = AttemptForm.sent(
            assignment, typed | {"name": "Try", "defaults": shown.shown_defaults}
        )
        assert not sent.problems, start.name
        found, wanted = (
            [(c.replicates, dict(c.settings)) for c in each.conditions]
            for each in (sent.definition, start)
        )
        assert found == wanted, start.name


def test_an_attempt_grows_only_as_it_may_and_a_clone_is_no_attempt(room):
    assignment = assign(room.group, grippers(), "replicates")
    experiment = attempt(room.ada, assignment)
    home, condition = experiment.get_absolute_url(), experiment.conditions.get()
    offered = room.ada.get(f"{home}definition/").text
    assert 'name="replicates"' in offered
    assert 'name="generations"' not in offered
    refusals = [
        call(room.ada, experiment, "grow", generations=3000),
        call(room.ada, experiment, "shorten", generations=1000),
        room.ada.get(f"{home}grow", {"conditions": condition.pk, "generations": 3000}),
        room.ada.post(f"{home}grow", {"conditions": condition.pk, "generations": 3000}),
    ]
    assert all("fixes the generations" in each.text for each in refusals)
    assert experiment.conditions.get().settings.generations == 1500
    assert call(room.ada, experiment, "grow", replicates=1).status_code == 200

    assert "A clone is private" in room.ada.get(f"{home}clone/").text
    room.ada.post(
        "/api/experiments",
        experiment.definition().to_dict(),
        "application/json",
        headers=bearer(room.ada.user),
    )
    assert Experiment.objects.count() == 2
    assert Attempt.objects.count() == 1


def test_no_two_attempts_get_the_same_result(room):
    assignment = assign(room.group, grippers(generations=300))
    attempts = [attempt(who, assignment) for who in (room.ada, room.ada, room.bo)]
    drain()
    assert len({results_text(each)["individuals.csv"] for each in attempts}) == 3


# The budget


def test_work_that_would_not_fit_is_refused_by_every_path(room):
    start = grippers(generations=10**6)
    assignment = assign(room.group, start, "replicates", budget_seconds=2.5 * start.estimate())
    assert "budget has" in send_attempt(room.ada, assignment, replicates=3).text
    first = attempt(room.ada, assignment, replicates=2)
    assert "unfinished runs need" in send_attempt(room.ada, assignment).text
    assert "unfinished runs need" in call(room.ada, first, "grow", replicates=1).text
    attempt(room.bo, assignment, replicates=2)

    call(room.ada, first, "actions/cancel")
    attempt(room.ada, assignment)
    assert "unfinished runs need" in call(room.ada, first, "actions/retry").text
    assert set(first.runs.values_list("status", flat=True)) == {"cancelled"}


def test_a_run_pauses_when_the_budget_runs_out_and_goes_on_when_it_is_raised(room):
    assignment = assign(room.group, walkers(**TINY | {"generations": 4}))
    experiment = attempt(room.ada, assignment)
    work_until(lambda: experiment.runs.get().generations)
    assignment.allowances.update(spent_seconds=assignment.budget_seconds - 1e-9)
    drain()
    run = experiment.runs.get()
    assert (run.status, run.generations < 4) == ("paused", True)
    assert "used up" in room.ada.get(experiment.get_absolute_url()).text
    assert "budget used up" in room.lead.get(assignment.get_absolute_url()).text
    assert "used up" in call(room.ada, experiment, "actions/resume").text
    assert "used up" in send_attempt(room.ada, assignment).text

    Assignment.objects.update(budget_seconds=2 * assignment.budget_seconds)
    call(room.ada, experiment, "actions/resume")
    undisturbed = launch(experiment.definition(), room.bo.user)
    drain()
    assert results_text(experiment) == results_text(undisturbed)


def test_neither_deleting_nor_leaving_gives_time_back(room):
    assignment = assign(room.group, grippers())
    experiment = attempt(room.ada, assignment)
    drain()
    used = spent(room.ada)
    assert 0 < used <= experiment.runs.get().cpu_seconds + 1e-9
    room.ada.post(f"{experiment.get_absolute_url()}delete/")
    assert [row["status"] for row in table(room.lead, assignment)] == ["not started"] * 2
    drain()
    room.group.members.filter(user=room.ada.user).delete()
    room.group.members.create(user=room.ada.user)
    attempt(room.ada, assignment)
    assert spent(room.ada) == used


def test_what_ifs_and_transfer_tests_count_but_watching_and_a_lead_s_trials_do_not(room):
    assignment = assign(room.group, walkers(**TINY))
    experiment = attempt(room.ada, assignment)
    drain()
    run = experiment.runs.get()

    def ask(browser, kind="what-if", **options):
        return call(
            browser,
            experiment,
            f"runs/{run.pk}/robots/{run.champion}/trials",
            kind=kind,
            options=options,
        )

    def cost(browser, *question, **options):
        before = spent(room.ada)
        assert ask(browser, *question, **options).status_code == 202
        drain()
        return spent(room.ada) - before

    assert cost(room.ada, friction=0.5) > 0
    ask(room.ada, friction=0.6), ask(room.ada, friction=0.7)
    use_up(assignment)
    drain()
    assert Answer.objects.filter(error=assignments.SPENT).count() == 1
    assert "used up" in ask(room.ada, friction=0.8).text
    assert cost(room.lead, friction=0.8) == 0
    run.answers.filter(kind="replay").delete()
    assert cost(room.ada, "replay") == 0
    with pytest.raises(InputError, match="used up"):
        transfers.start(experiment, {"friction": [0.4]})


# What comes of it


def scored(experiment, score, verdict="robust"):
    experiment.runs.update(score=score)
    check = {"verdict": verdict, "summary": "Checked."}
    Answer.objects.filter(run__experiment=experiment, kind="check").update(data=check)


def test_scores_are_ranked_only_where_they_are_comparable(room):
    cy = person("cy")
    room.group.members.create(user=cy.user)
    keys = ("terrain", "trial_seconds", "task", "population", "feedback", "kit")
    assignment = assign(room.group, walkers(**TINY), *keys)
    tries = {
        "plain": (room.ada, {}, 3),
        "worse": (room.ada, {"population": 4}, 2),
        "equal": (cy, {"feedback": "false"}, 3),
        "artefact": (room.bo, {}, 9),
        "sound": (room.bo, {}, 1),
        "rough": (room.bo, {"terrain": "rough"}, 8),
        "longer": (room.bo, {"trial_seconds": 2}, 7),
        "forward": (room.bo, {"task": "forward"}, 6),
        "other kit": (cy, {"kit": "revolve2"}, 4),
        "older": (cy, {}, 5),
    }
    made = {name: attempt(who, assignment, name, **own) for name, (who, own, _) in tries.items()}
    drain()
    for name, (_, _, score) in tries.items():
        scored(made[name], score, "artefact" if name == "artefact" else "robust")
    made["older"].runs.update(software={"locomotion": "1"})

    boards = Standings(assignment).boards
    ranks = [{e.attempt.experiment.name: e.rank for e in board.entries} for board in boards]
    first = {"plain": 1, "equal": 1, "sound": 3, "artefact": None, "worse": None}
    apart = [{name: 1} for name in ("rough", "longer", "forward", "other kit", "older")]
    assert ranks == [first, *apart]
    assert len({board.title for board in boards}) == 6
    assert "Terrain: Rough" in boards[1].title


def test_members_see_each_other_only_on_the_leaderboard(room):
    assignment = assign(room.group, grippers(generations=100))
    experiment = attempt(room.ada, assignment, "A private thought")
    drain()
    home = assignment.get_absolute_url()
    assert "A private thought" in room.lead.get(home).text
    assert ">ada<" not in room.bo.get(home).text

    Assignment.objects.update(has_leaderboard=True)
    page = room.bo.get(home).text
    assert ">ada<" in page
    assert "A private thought" not in page
    assert experiment.get_absolute_url() not in page
    assert room.bo.get(experiment.get_absolute_url()).status_code == 404


def test_only_the_group_learns_that_an_experiment_is_an_attempt(room):
    experiment = attempt(room.ada, assign(room.group, grippers()))
    friend = person("friend", experiment, 2)
    link = experiment.links.create().get_absolute_url()
    home = experiment.get_absolute_url()
    assert "Homework" in room.ada.get(home).text
    for browser, address in [(friend, home), (friend, f"{home}share/"), (room.lead, link)]:
        assert "Homework" not in browser.get(address).text


def test_names_stay_text_in_the_table_and_its_file(room):
    room.ada.user.username = "@ada"
    room.ada.user.save()
    assignment = assign(room.group, grippers(generations=100), name=AWKWARD, instructions=AWKWARD)
    experiment = attempt(room.ada, assignment, AWKWARD)
    drain()
    handed_in, idle = table(room.lead, assignment)
    assert (handed_in["member"], handed_in["attempt"]) == ("'@ada", f"'{AWKWARD}")
    assert (handed_in["status"], handed_in["rank"]) == ("finished", "1")
    assert float(handed_in["score"]) == experiment.runs.get().score
    assert (idle["member"], idle["status"]) == ("bo", "not started")
    home = assignment.get_absolute_url()
    for address in ("/", room.group.get_absolute_url(), home, f"{home}edit/", f"{home}attempt/"):
        assert "<img src=x" not in room.lead.get(address).text


def test_the_lead_s_table_takes_no_more_queries_for_more_attempts(room):
    assignment = assign(room.group, grippers(generations=10))

    def queries(attempts):
        for _ in range(attempts):
            attempt(room.ada, assignment)
        drain()
        with CaptureQueriesContext(connection) as made:
            room.lead.get(assignment.get_absolute_url())
        return len(made)

    assert queries(1) == queries(4)


def test_attempts_with_equal_settings_pool_into_one_set_of_findings(room):
    start = grippers(generations=100, replicates=2)
    assignment = assign(room.group, start, "population", has_leaderboard=True)
    home = assignment.get_absolute_url()

    def pools(browser=room.lead):
        page = browser.get(f"{home}findings/")
        return {group.name: sorted(group.values) for group in page.context["found"].groups}

    def finals(*experiments):
        metric = experiments[0].first_metric
        runs = (run for each in experiments for run in results_of(each).conditions[0].runs)
        return sorted(run.history[metric][-1] for run in runs)

    assert pools() == {"Default": []}
    first, second = attempt(room.ada, assignment), attempt(room.bo, assignment, population=100)
    small = attempt(room.bo, assignment, population=30)
    drain()
    expected = {"As assigned": finals(first, second), "Population: 30 robots": finals(small)}
    assert pools() == pools(room.ada) == expected
    assert "As assigned" in everything_in(room.ada.get(f"{home}findings/tests.csv"))

    click = f"{home}runs/{small.runs.first().pk}/"
    assert room.lead.get(click).url.startswith(small.get_absolute_url())
    assert room.ada.get(click).url == f"{home}findings/"
    room.group.members.filter(user=room.bo.user).delete()
    assert pools() == {"As assigned": finals(first)}


def test_the_race_hands_out_the_replays_of_ranked_champions_and_no_others(room):
    assignment = assign(room.group, walkers(**TINY), has_leaderboard=True)
    best, worse, rival = (attempt(who, assignment) for who in (room.ada, room.ada, room.bo))
    private = launch(walkers(**TINY), room.ada.user)
    drain()
    for experiment, score in ((best, 3), (worse, 2), (rival, 1)):
        scored(experiment, score)
    race = f"{assignment.get_absolute_url()}race/"
    (line_up,) = room.bo.get(f"{race}line-ups").json()
    ada, bo = line_up["entrants"]
    assert (ada["label"], ada["address"]) == ("ada", assignment.get_absolute_url())
    assert bo["address"].startswith(rival.get_absolute_url())
    assert room.bo.get(ada["source"]).json()["recording"]
    for run in Run.objects.filter(experiment__in=(worse, private)):
        assert room.bo.get(f"{race}runs/{run.pk}/robots/{run.champion}").json() is None
