"""Sharing runs out, and joining the shards' archives. tests/commands has the real processes."""

import csv
import io
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app import lab
from experiments_app.exchange.archive import archive_of, import_archive
from experiments_app.execution.command_line import launch_or_continue_shard
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.lab.definition.shares import Shard, all_runs, shares
from experiments_app.lab.files.archive import format
from experiments_app.models import Experiment, Run
from tests.support.definitions import WALKERS, founded_grippers, grippers
from tests.support.people import person
from tests.support.work import drain, finished, tables
from tests.web.test_archive import archived, edited, first

SMALL = founded_grippers(replicates=3, generations=5)

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def in_this_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("migrate", "logging.disable", "signal.signal"):
        monkeypatch.setattr(f"evosite.management.commands.import.{name}", lambda *_: None)


@pytest.fixture
def make(tmp_path):
    def shard(number, total=3, definition=SMALL, name=None):
        experiment = launch_or_continue_shard(definition, Shard(number, total))
        drain()
        file = tmp_path / (name or f"{number}.evosite")
        file.write_bytes(b"".join(archive_of(experiment, Shard(number, total))))
        experiment.delete()
        return file.name

    return shard


def refusal(*arguments):
    with pytest.raises(CommandError, match="nothing was imported") as caught:
        call_command("import", *arguments)
    assert not Experiment.with_hidden.exists()
    return str(caught.value).splitlines()[1:]


def forge(file, member, change):
    file.write_bytes(edited(file.read_bytes(), member, change))


def without_times(experiment):
    files = tables(experiment)
    runs = csv.DictReader(io.StringIO(files["runs.csv"]))
    return files | {"runs.csv": [row | {"cpu_seconds": ""} for row in runs]}


@settings(max_examples=25)
@given(
    st.lists(st.integers(1, 10**6), min_size=3, max_size=3), st.integers(1, 9), st.integers(1, 30)
)
def test_shares_cover_the_runs_evenly_and_keep_founders_with_their_heirs(
    lengths, replicates, total
):
    definition = grippers(
        {"name": "Heir", "body_from": "Founder", "generations": lengths[0]},
        {"name": "Founder", "controller": "simple", "generations": lengths[1], "replicates": 9},
        {"name": "Other", "generations": lengths[2]},
        replicates=replicates,
    )
    found = shares(definition, total)
    assert sorted(run for share in found for run in share) == all_runs(definition)
    assert all((1, k) in share for share in found for place, k in share if place == 0)
    loads = [sum(lengths[place] for place, _ in share) for share in found]
    assert max(loads) - min(loads) <= max(lengths[0] + lengths[1], lengths[2])


def test_shares_go_by_cost_and_not_by_the_last_digits_of_an_estimate(monkeypatch):
    rows = [{"name": "A"}, {"name": "B"}, {"name": "Long", "generations": 6000, "replicates": 1}]
    definition = grippers(*rows, replicates=2)
    assert shares(definition, 2) == [[(2, 1)], [(0, 1), (0, 2), (1, 1), (1, 2)]]
    usual, noise = shares(definition, 3), iter([1, 1 + 1e-15, 1])
    estimate = type(definition.study).estimate
    monkeypatch.setattr(type(definition.study), "estimate", lambda *a: estimate(*a) * next(noise))
    assert shares(definition, 3) == usual


def factors():
    values = {"study": "locomotion", "settings": WALKERS | {"generations": 1, "trial_seconds": 1}}
    return Definition.parse(values | {"factors": {"friction": [0.5, 1], "feedback": [True, False]}})


@pytest.mark.parametrize(("definition", "total"), [(lambda: SMALL, 4), (factors, 3)])
def test_joined_shards_equal_a_single_run(make, definition, total):
    files = [make(number, total, definition()) for number in range(total, 0, -1)]
    call_command("import", *files)
    joined = Experiment.objects.get()
    single = finished(definition())
    assert without_times(joined) == without_times(single)
    assert not joined.jobs.exists()

    def facts(experiment):
        keys = ("condition__name", "replicate", "source__seed", "answers__kind", "answers__number")
        return sorted(experiment.runs.values_list(*keys), key=str)

    assert facts(joined) == facts(single)
    order = joined.runs.values_list("condition__position", "replicate")
    assert list(order) == all_runs(definition())


def test_missing_doubled_unfinished_and_damaged_shards_are_all_named(make, tmp_path):
    files = [make(1, 7), make(1, 7, name="again.evosite"), make(4, 7)]
    (tmp_path / "2.evosite.2-of-7.unfinished").touch()
    (tmp_path / "4.evosite").write_bytes((tmp_path / "4.evosite").read_bytes()[:-99])
    lines = refusal(*files, "2.evosite", "3.evosite")
    assert lines.pop(0).startswith("4.evosite: damaged, cut short")
    assert lines == [
        "2.evosite: shard 2 of 7 is unfinished",
        "3.evosite: No such file or directory",
        "shard 1 of 7 is doubled: 1.evosite and again.evosite",
        "shard 2 of 7 is unfinished",
        "shards 3-7 of 7 are missing",
    ]


@pytest.mark.parametrize(
    ("total", "other", "cause"),
    [
        (4, SMALL, "it is one of 4 shards, not of 3"),
        (3, replace(SMALL, seed=2), "its definition's seed is 2, not 1"),
        (3, founded_grippers(replicates=3, generations=6), "generations in “Fixed” is 6, not 5"),
        (3, SMALL.renamed("Other"), "name is “Other”, not “Grippers”"),
    ],
)
def test_a_foreign_shard_is_named_even_if_it_comes_first(make, total, other, cause):
    foreign, missing = refusal(make(1, total, other), make(2), make(3))
    assert foreign.startswith("1.evosite does not belong with 2.evosite: ")
    assert foreign.endswith(cause)
    assert missing == "shard 1 of 3 is missing"


def of_share(**changes):
    return lambda rows: rows[0]["share"].update(changes)


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        (format.EXPERIMENT, of_share(software={"grasping": "0"}), "its version of grasping is 0"),
        (format.EXPERIMENT, of_share(runs=[[0, 1]]), "replicate 1 of “Fixed” is in 2 shards"),
        (format.EXPERIMENT, of_share(runs=[[7, 1]]), "3.evosite holds a run that its definition"),
        (format.EXPERIMENT, of_share(number=4), "there is no shard 4 of 3"),
        (format.RUNS, list.pop, "3.evosite: runs.jsonl should have the shard's 2 runs"),
        (format.RUNS, first(status="cancelled"), "shard 3 of 3 is unfinished"),
        (format.RUNS, first(status="failed", state=None, seed=1), "seed: is not the one"),
        (format.RUNS, first(software={"grasping": "0"}), "software: is not that of its shard"),
        (format.ROBOTS, first(genome={}), "3.evosite: robots.jsonl, line 1"),
    ],
)
def test_a_fault_in_the_last_shard_leaves_nothing_of_the_others(
    make, tmp_path, member, change, cause
):
    files = [make(number) for number in (1, 2, 3)]
    forge(tmp_path / files[-1], member, change)
    assert cause in refusal(*files)[0]


def test_a_failed_run_is_joined_and_named(make, tmp_path, capsys):
    file = make(1, 1)
    forge(tmp_path / file, format.RUNS, first(status="failed", error="No memory."))
    call_command("import", file)
    assert "Fixed, replicate 1 is failed. No memory." in capsys.readouterr().err
    assert Run.objects.count() == 6


def test_one_shard_of_several_does_not_pass_for_the_experiment(make, tmp_path):
    file = tmp_path / make(2)
    for read in (lab.load, lambda path: import_archive(io.BytesIO(path.read_bytes()), None)):
        with pytest.raises(InputError, match="only shard 2 of 3; join the shards"):
            read(file)


def test_an_import_goes_to_the_named_account_or_else_the_first(make):
    file = make(1, 1)
    founder, other = person("founder").user, person("Bo").user
    assert refusal(file, "--owner=nobody") == ["--owner: there is no active account “nobody”"]
    call_command("import", file)
    call_command("import", file, "--owner=bo")
    assert [each.owner for each in Experiment.objects.order_by("pk")] == [founder, other]


def test_whole_archives_are_stored_all_or_none_and_exported_apart(tmp_path):
    for name in "ab":
        experiment = finished(grippers(name=name, generations=3))
        (tmp_path / f"{name}.evosite").write_bytes(archived(experiment))
        experiment.delete()
    (tmp_path / "bad.evosite").write_bytes((tmp_path / "b.evosite").read_bytes())
    forge(tmp_path / "bad.evosite", format.RUNS, first(champion=999))
    assert refusal("a.evosite", "bad.evosite")[0].startswith("bad.evosite: runs.jsonl, line 1")
    call_command("import", "a.evosite", "b.evosite", "--out=out")
    assert [lab.load(f"out/{name}").name for name in "ab"] == ["a", "b"]
    with pytest.raises(CommandError, match="would replace"):
        call_command("import", "a.evosite", "--out=out/b")
    assert Experiment.objects.count() == 2
