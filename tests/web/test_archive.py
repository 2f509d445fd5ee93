import csv
import hashlib
import io
import json
import zipfile
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from experiments_app import lab
from experiments_app.exchange.archive import archive_of, import_archive, read
from experiments_app.execution import control
from experiments_app.execution.launch import grow, launch, take_back
from experiments_app.execution.worker import Worker
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.files.archive import format
from experiments_app.models import Answer, Experiment, Individual, Role, Run
from experiments_app.reading.for_analysis import results_of
from tests.support.definitions import founded_grippers, grippers, walkers
from tests.support.people import person
from tests.support.work import drain, finished, results_text, sweep_all, tables, work_until

VERSION_1 = Path(__file__).parents[1] / "data" / "archives"


def archived(experiment):
    return b"".join(archive_of(experiment))


def moved(experiment, owner):
    return import_archive(io.BytesIO(archived(experiment)), owner)


def champions(client, experiment):
    base = experiment.get_absolute_url()
    return [
        client.get(f"{base}runs/{run.pk}/robots/{run.champion}/data").json() | {"run": None}
        for run in experiment.runs.order_by("condition__position", "replicate")
    ]


def edited(data, name, change, sealed=True):
    """An archive with `change` made to the rows of one member, and its digest to match or not."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    rows = [json.loads(line) for line in members[name].splitlines()]
    change(rows)
    members[name] = "".join(f"{json.dumps(row)}\n" for row in rows).encode()
    if sealed and name != format.MANIFEST:
        manifest = json.loads(members[format.MANIFEST])
        manifest["sha256"][name] = hashlib.sha256(members[name]).hexdigest()
        members[format.MANIFEST] = json.dumps(manifest)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)
    return file.getvalue()


def refusal(data, owner):
    before = Experiment.objects.count(), Run.objects.count(), Individual.objects.count()
    with pytest.raises(InputError) as caught:
        import_archive(io.BytesIO(data), owner)
    assert Experiment.objects.count() == before[0]
    sweep_all()
    assert (Experiment.objects.count(), Run.objects.count(), Individual.objects.count()) == before
    return str(caught.value)


@pytest.mark.parametrize(
    "definition",
    [
        lambda: walkers({"name": "B"}, {"name": "A", "learning_trials": 3}, generations=2),
        lambda: walkers(body="spider", selection="afpo", generations=2),
        lambda: founded_grippers(replicates=2),
    ],
)
def test_an_imported_experiment_gives_the_same_tables_and_replays(signed_in, owner, definition):
    original = finished(definition(), owner)
    copy = moved(original, owner)
    assert tables(copy) == tables(original)
    assert champions(signed_in, copy) == champions(signed_in, original)
    assert copy.runs.exclude(source=None).count() == original.runs.exclude(source=None).count()
    assert Answer.objects.filter(run__experiment=copy).count() * 2 == Answer.objects.count()


@pytest.mark.parametrize(("small", "first", "then"), [(walkers, 2, 3), (grippers, 1234, 2000)])
def test_an_imported_experiment_grows_as_if_asked_for_in_full(owner, small, first, then):
    copy = moved(finished(small(generations=first), owner), owner)
    grow(copy, copy.conditions.all(), replicates=1, generations=then)
    drain()
    assert results_text(copy) == results_text(finished(small(generations=then, replicates=2)))


def test_cancelled_runs_can_be_retried_after_the_move(owner):
    original, worker = launch(grippers(replicates=2), owner), Worker()
    for _ in range(3):
        worker.work_once()
    control.cancel(original, original.runs.all())
    copy = moved(original, owner)
    control.retry(copy, copy.runs.all())
    drain()
    assert results_text(copy) == results_text(finished(grippers(replicates=2)))


def test_notes_and_comments_travel_but_people_and_links_do_not(signed_in, owner):
    original = finished(grippers(generations=3), owner)
    base, link = original.get_absolute_url(), original.links.create()
    signed_in.post(f"{base}notes/", {"notes": "For the thesis"})
    person("bo", original, Role.VIEWER).post(f"{base}comments", {"text": "Looks right"})
    file = SimpleUploadedFile("a.evosite", signed_in.get(f"{base}archive").getvalue())
    receiver = person("receiver")
    page = receiver.post("/new/archive", {"archive": file}, follow=True)
    copy = receiver.user.experiments.get()
    assert all(words in page.text for words in ("For the thesis", "Looks right", "no account here"))
    assert copy.created == original.created
    assert not copy.memberships.exists()
    assert not copy.links.exists()
    assert link.experiment == original


@pytest.mark.parametrize("name", ["walkers-1.evosite", "grippers-1.evosite"])
def test_an_archive_of_version_1_still_opens(signed_in, owner, name):
    with (VERSION_1 / name).open("rb") as file:
        experiment = import_archive(file, owner)
    base, run = experiment.get_absolute_url(), experiment.runs.first()
    for path in ("", "findings/", "offline.html", f"runs/{run.pk}/robots/{run.champion}/"):
        assert signed_in.get(base + path).status_code == 200
    assert not champions(signed_in, experiment)[0]["unanswered"]


def test_an_archive_is_left_unsealed_if_its_experiment_changes_meanwhile(owner):
    experiment = finished(grippers(generations=3), owner)
    chunks = archive_of(experiment)
    next(chunks)
    grow(experiment, experiment.conditions.all(), generations=5)
    with pytest.raises(InputError, match="changed while"):
        list(chunks)


def test_an_extension_can_be_taken_back_after_the_move(owner):
    original = finished(grippers(generations=1234), owner)
    before = tables(original)
    grow(original, original.conditions.all(), generations=3000)
    drain()
    copy = moved(original, owner)
    take_back(copy)
    sweep_all()
    assert tables(copy) == before


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (format.EXPERIMENT, lambda row: row["earlier"][0].update(seed=9), "earlier"),
        (format.RUNS, lambda row: row["endings"][0].update(generations=7), "lie behind"),
        (format.RUNS, lambda row: row["endings"][0].update(snapshot=None), "its state"),
        (format.RUNS, lambda row: row["endings"][0]["snapshot"]["state"].update(seed=1), "seed"),
    ],
)
def test_a_forged_extension_is_refused(owner, name, change, cause):
    original = finished(grippers(generations=3), owner)
    grow(original, original.conditions.all(), generations=5)
    drain()
    assert cause in refusal(edited(archived(original), name, lambda rows: change(rows[0])), owner)


def test_the_import_makes_the_replay_and_check_that_were_still_under_way(owner):
    original = launch(walkers(generations=1), owner)
    work_until(original.runs.filter(status="finished").exists)
    assert original.jobs.exists()
    copy = moved(original, owner)
    drain()

    def answers(experiment):
        run = experiment.runs.get()
        return dict(run.answers.filter(number=run.champion).values_list("kind", "data"))

    assert answers(copy) == answers(original)
    assert answers(copy)["check"]["verdict"]


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_UNPACKED_BYTES", 1000), ("MAX_ROWS", format.MAX_ROWS | {format.ROBOTS: 0})],
)
def test_an_archive_too_large_to_import_is_refused_at_once(
    signed_in, owner, monkeypatch, limit, value
):
    experiment = finished(grippers(generations=3), owner)
    monkeypatch.setattr(format, limit, value)
    page = signed_in.get(f"{experiment.get_absolute_url()}archive", follow=True)
    assert "too large for an archive" in page.text


def test_an_archive_just_beyond_the_limit_is_never_completed(owner, monkeypatch):
    experiment = finished(grippers(generations=3), owner)
    members = zipfile.ZipFile(io.BytesIO(archived(experiment))).infolist()
    monkeypatch.setattr(format, "MAX_UNPACKED_BYTES", sum(each.file_size for each in members) - 1)
    with pytest.raises(InputError, match="too large"):
        archived(experiment)


def test_a_killed_import_shows_nowhere_and_is_removed_in_time(owner, sample, monkeypatch):
    def die(*_):
        raise SystemExit

    # Killed, it would not get to clean up.
    monkeypatch.setattr(read, "_take_in_champion", die)
    monkeypatch.setattr(control, "delete", die)
    with pytest.raises(SystemExit):
        import_archive(io.BytesIO(sample), owner)
    sweep_all()
    assert Individual.objects.exists()  # it might still be alive
    assert not Experiment.objects.exists()
    Experiment.with_hidden.update(discard_at=F("discard_at") - read.PATIENCE)
    sweep_all()
    assert not Experiment.with_hidden.exists()


@pytest.fixture
def sample():
    return (VERSION_1 / "walkers-1.evosite").read_bytes()


def test_another_kind_of_file_is_named_as_such(signed_in, owner):
    experiment = launch(grippers(), owner)
    tidy = signed_in.get(f"{experiment.get_absolute_url()}download/export.zip").getvalue()
    for content in (tidy, b"text"):
        upload = {"archive": SimpleUploadedFile("mine.zip", content)}
        page = signed_in.post("/new/archive", upload, follow=True).text
        assert "Nothing was imported. mine.zip: " in page
        assert "not an Evosite archive" in page


def test_an_edit_by_hand_is_noticed(owner, sample):
    faster = edited(sample, format.RUNS, lambda rows: rows[0].update(score=99.0), sealed=False)
    assert refusal(faster, owner) == "runs.jsonl was changed after the archive was made"


def test_an_archive_names_the_plug_in_that_it_needs(owner, sample, tmp_path):
    def choose(rows):
        rows[0]["definition"]["study"] = "swimming"

    def record(rows):
        rows[0]["software"]["evosite-swimming"] = "1.2"

    data = edited(edited(sample, format.EXPERIMENT, choose), format.RUNS, record)
    assert refusal(data, owner).startswith("it needs evosite-swimming 1.2, not installed here (")
    (tmp_path / "a.evosite").write_bytes(data)
    with pytest.raises(InputError, match=r"a\.evosite: it needs evosite-swimming"):
        lab.load(tmp_path / "a.evosite")


def test_a_metric_whose_plug_in_is_gone_is_still_exported_and_tested(owner, sample):
    def of_samples(rows):
        rows[1]["columns"].append("wobble_mean")
        rows[1]["software"] |= {"metric:wobble": "1", "evosite-wobble": "0.3"}
        for sample in rows[1]["samples"]:
            sample.append(0.5)

    def of_robots(rows):
        for row in rows:
            row["metrics"] |= {"wobble": 0.25} if row["run"] else {}

    data = edited(edited(sample, format.RUNS, of_samples), format.ROBOTS, of_robots)
    # Tests reuse ids, so only its date keeps this copy's samples from those that are cached.
    data = edited(data, format.EXPERIMENT, first(created="2020-02-02T00:00:00Z"))
    experiment = import_archive(io.BytesIO(data), owner)
    for name, column, value in [
        ("runs.csv", "wobble_mean", "0.5"),
        ("samples.csv", "wobble_mean", "0.5"),
        ("individuals.csv", "wobble", "0.25"),
    ]:
        rows = csv.DictReader(io.StringIO(tables(experiment)[name]))
        assert {row[column] for row in rows} == {"", value}
    groups = lab.statistics.groups(results_of(experiment), "wobble_mean")
    assert sum(group.n for group in groups) == 1


def first(**changes):
    return lambda rows: rows[0].update(changes)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (format.MANIFEST, first(version=4), "version 4, but this Evosite reads up to version 3"),
        (format.EXPERIMENT, list.clear, "is empty"),
        (format.EXPERIMENT, first(notes="\0"), "notes"),
        (format.EXPERIMENT, first(created="0001-01-01T00:00:00+14:00"), "created"),
        (format.EXPERIMENT, lambda rows: rows[0]["definition"].update(seed=-1), "seed"),
        (format.RUNS, list.pop, "should have the definition's 2 runs"),
        (format.RUNS, lambda rows: rows.append(rows[0]), "should have the definition's 2 runs"),
        (format.RUNS, list.reverse, "should be replicate 1 of"),
        (format.RUNS, first(status="running"), "line 1: status"),
        (format.RUNS, first(software={}), "software"),
        (format.RUNS, first(champion=999), "champion: is missing"),
        (format.RUNS, first(state=None), "its last state"),
        (format.RUNS, first(samples=[[1.0]]), "a value for each column"),
        (format.RUNS, lambda rows: rows[0]["samples"].reverse(), "in order of generation"),
        (format.ROBOTS, first(genome={"genotype": "<script>"}), "line 1: line 1: a rule starts"),
        (format.ROBOTS, first(genome={}), "line 1: not what this study stores"),
        (format.ROBOTS, first(metrics={"speed": "<b>"}), "metrics.speed"),
        (format.ROBOTS, first(score=float("nan")), "score"),
        (format.ROBOTS, first(number=2**63), "number"),
        (format.ROBOTS, first(run=2), "there are only 2"),
        (format.ROBOTS, lambda rows: rows.append(rows[0]), "the same thing twice"),
        (format.ANSWERS, first(data={"label": "<img src=x>"}), "should hold no markup"),
        (format.ANSWERS, first(data={"label": 10**30}), "data"),
        (format.ANSWERS, first(kind="check", data={}), "a verdict and a summary"),
        (format.COMMENTS, first(author=1), "author"),
    ],
)
@pytest.mark.django_db(transaction=True)
def test_a_forged_archive_is_refused_and_leaves_nothing(owner, sample, name, change, cause):
    assert cause in refusal(edited(sample, name, change), owner)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda state: state["settings"].update(population=1000), "not those of its run"),
        (lambda state: state["progress"].update(size=10**6), "front has the wrong size"),
        (lambda state: state["front"][0]["genome"].update(lengths=["<b>"] * 7), "lengths"),
        (lambda state: state.pop("seed"), "not what this study stores"),
    ],
)
def test_a_forged_state_never_reaches_a_worker(owner, change, cause):
    data = archived(finished(grippers(generations=3), owner))
    assert cause in refusal(edited(data, format.RUNS, lambda rows: change(rows[0]["state"])), owner)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_UNPACKED_BYTES", 1000, "the limit is 1,000"),
        ("MAX_LINE_BYTES", 2000, "longer than 2,000 bytes"),
        ("MAX_ROWS", format.MAX_ROWS | {format.ROBOTS: 3}, "more than 3 rows"),
    ],
)
def test_an_archive_beyond_a_limit_is_refused(owner, sample, monkeypatch, limit, value, cause):
    monkeypatch.setattr(format, limit, value)
    assert cause in refusal(sample, owner)


@settings(
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.data())
def test_a_damaged_archive_is_refused_unless_its_contents_are_intact(owner, sample, data):
    # The directory at a zip's end is small, so it gets its own share of the damage.
    place = data.draw(
        st.integers(0, len(sample) - 1) | st.integers(len(sample) - 400, len(sample) - 1)
    )
    flipped = bytearray(sample)
    flipped[place] ^= data.draw(st.integers(1, 255))
    assert refusal(sample[:place], owner)
    try:
        copy = import_archive(io.BytesIO(flipped), owner)
    except InputError:
        assert not Experiment.objects.filter(owner=None).exists()
    else:
        assert tables(copy) == tables(import_archive(io.BytesIO(sample), owner))
