import pickle
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from experiments_app import lab
from experiments_app.lab.core.results import History
from tests.lab.library.exports import edit, with_cell, write_export

TABLES = (lab.tables.runs_table, lab.tables.samples_table, lab.tables.individuals_table)
RELEASED = Path(__file__).parents[2] / "data" / "released"


def assert_same(first, second):
    for table in TABLES:
        assert_frame_equal(table(first), table(second), check_exact=True)


def test_an_export_opens_as_what_was_run(evolved, export, tmp_path):
    results, _ = evolved
    flat = shutil.make_archive(tmp_path / "flat", "zip", export)
    nested = shutil.make_archive(tmp_path / "nested", "zip", tmp_path, "export")
    for source in (export, str(export), flat, nested, tmp_path):
        loaded = lab.load(source)
        assert type(loaded) is type(results)
        assert_same(loaded, results)
    assert_same(export, results)
    assert [each.settings for each in loaded.conditions] == [c.settings for c in results.conditions]
    assert repr(loaded) == (
        "<Results of 'Walkers' (locomotion): 3 finished runs in 'Plain é', '=Learning'>"
    )


def test_figures_and_tests_take_a_path(evolved, export):
    loaded = lab.load(export)
    for draw in (lab.figures.curves, lab.figures.finals):
        assert draw(export, "speed_mean") == draw(loaded, "speed_mean")
        assert draw(export, "speed_mean")["data"]
    assert [group.n for group in lab.statistics.groups(export, "speed_mean")] == [2, 1]
    assert lab.reports.methods(export) == lab.reports.methods(evolved[0])
    assert lab.verdicts.judge(export) == lab.verdicts.judge(evolved[0])


@pytest.mark.parametrize(
    ("encoding", "delimiter", "point"),
    [("utf-8-sig", ",", "."), ("cp1252", ";", ","), ("cp1252", ";", "."), ("utf-16", "\t", ",")],
)
def test_an_export_survives_a_spreadsheet(evolved, export, encoding, delimiter, point):
    def as_saved(cell):
        if re.fullmatch(r"\d{12,}", cell):  # a seed
            cell = f"{int(cell):.5E}"
        return cell.replace(".", point) if re.fullmatch(r"[-+\d.eE]+", cell) else cell

    def sorted_annotated_and_saved(rows):
        header, *body = rows
        saved = [[*map(as_saved, row), "hm", ""] for row in reversed(body)]
        return [[*header, "My remarks", ""], *saved, [""] * (len(header) + 2)]

    for path in export.glob("*.csv"):
        edit(path, sorted_annotated_and_saved, encoding, delimiter)
    assert_same(lab.load(export), evolved[0])


def test_an_export_survives_pandas(evolved, export):
    for path in export.glob("*.csv"):
        pd.read_csv(path).to_csv(path)
    assert_same(lab.load(export), evolved[0])


def test_a_run_whose_row_is_deleted_is_left_out(export):
    edit(export / "runs.csv", lambda rows: [rows[0], *rows[2:]])
    champions = lab.load(export).champions()
    assert [(each.condition, each.replicate) for each in champions] == [
        ("Plain é", 2),
        ("=Learning", 1),
    ]


def test_a_metric_whose_plug_in_is_gone_is_still_charted_and_exported(evolved, tmp_path):
    def recording_more(run):
        history = History(
            (*run.history.columns, "wobble_mean"),
            run.history.values[:, [*range(len(run.history.columns)), 0]],
        )
        robots = {
            number: kept._replace(robot=replace(kept.robot, metrics={"wobble": number}))
            for number, kept in run.robots.items()
        }
        return replace(run, history=history, robots=robots)

    results, definition = evolved
    plain, other = results.conditions
    more = replace(other, runs=[recording_more(run) for run in other.runs])
    loaded = lab.load(
        write_export(replace(results, conditions=[plain, more]), definition, tmp_path / "export")
    )
    assert lab.tables.runs_table(loaded)["wobble_mean"].fillna(-1).tolist() == [-1, -1, 2]
    assert [group.n for group in lab.statistics.groups(loaded, "wobble_mean")] == [0, 1]
    assert loaded.robot("=Learning", 1, 3).metrics["wobble"] == 3
    assert loaded.robot("Plain é", 1, 3).metrics["wobble"] is None


def test_robots_are_read_only_when_asked_for_and_outlive_their_file(export):
    before = lab.load(export)
    (export / "individuals.csv").write_text("nonsense")
    damaged = lab.load(export)
    shutil.rmtree(export)
    assert lab.figures.curves(damaged, "speed_mean")["data"]
    with pytest.raises(lab.InputError, match=r"export: individuals\.csv: the column condition is"):
        damaged.champions()
    assert len(before.champions()) == 3


@pytest.mark.parametrize("study", ["grippers", "walkers"])
def test_results_can_be_pickled(study):
    for suffix in ("zip", "evosite"):
        results = lab.load(RELEASED / f"{study}.{suffix}")
        assert pickle.loads(pickle.dumps(results)).champions() == results.champions()
        assert pickle.loads(pickle.dumps(results.champions())) == results.champions()


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("runs.csv", with_cell("condition", "Other"), "row 2: “Other” is none of the conditions"),
        ("runs.csv", with_cell("status", "done"), "row 2: status should be one of"),
        (
            "runs.csv",
            with_cell("replicate", ""),
            "row 2: replicate should be a whole number",
        ),
        ("runs.csv", lambda rows: [*rows, rows[1]], "replicate 1 of “Plain é” is listed twice"),
        ("runs.csv", with_cell("replicate", "-1"), "row 2: replicates are counted from 1"),
        ("runs.csv", lambda rows: [], "not a table"),
        ("samples.csv", with_cell("speed_mean", "03. Feb"), "row 2: speed_mean should be a number"),
        ("samples.csv", lambda rows: rows[:-1], "the last of replicate 2 of “Plain é”, is missing"),
        ("samples.csv", lambda rows: [*rows, rows[1]], "is listed twice"),
        ("samples.csv", lambda rows: [row[:2] for row in rows], "the column generation is missing"),
        ("individuals.csv", with_cell("genome", "{" * 32_767), "a spreadsheet cuts a cell"),
        ("individuals.csv", with_cell("parents", "1 x"), "row 2: parents should be whole numbers"),
    ],
)
def test_a_spoilt_table_is_refused_with_its_place(export, name, change, cause):
    edit(export / name, change)
    with pytest.raises(lab.InputError) as refusal:
        lab.load(export).robots()
    assert str(refusal.value).startswith(f"{export}: {name}: ")
    assert cause in str(refusal.value)


def test_what_is_no_export_is_named(export, tmp_path):
    for name in ("walkers.zip", "walkers.evosite"):
        (tmp_path / name).write_bytes((RELEASED / name).read_bytes()[:-100])
    (tmp_path / "empty").mkdir()
    edited = shutil.copytree(export, tmp_path / "edited")
    (edited / "definition.toml").write_text('study = "locomotion"\nreplicats = 2')
    for source, cause in [
        (tmp_path / "absent", "no such file or folder"),
        (tmp_path / "empty", "not an export, which is a folder or zip that holds definition.toml"),
        (tmp_path, "more than one definition.toml, as in edited and export"),
        (export / "runs.csv", "give the folder that holds it"),
        (tmp_path / "walkers.zip", "damaged, cut short"),
        (tmp_path / "walkers.evosite", "damaged, cut short"),
        (edited, "definition.toml: replicats: unknown key; the nearest known one is replicates"),
        ("localhost:8000/experiments/1/", "an address starts with https://"),
        ("http://localhost/", "not an experiment's address"),
        ("http://localhost/experiments/1/", "it takes a token"),
    ]:
        with pytest.raises(lab.InputError, match=re.escape(cause)):
            lab.load(source)


@pytest.mark.parametrize("study", ["walkers", "grippers"])
def test_the_release_s_export_and_archive_hold_the_same(study, tmp_path):
    renamed = shutil.copy(RELEASED / f"{study}.evosite", tmp_path / "archive.zip")
    exported, archived = lab.load(RELEASED / f"{study}.zip"), lab.load(renamed)
    assert len(archived.champions()) == 4
    for table in TABLES:
        written = table(RELEASED / f"{study}.zip")
        for results in (exported, archived):
            assert_frame_equal(table(results)[written.columns], written, check_exact=True)


def test_the_manual_s_examples_run(export, monkeypatch, capsys):
    monkeypatch.chdir(export.parent)
    shutil.make_archive(export, "zip", export)
    manual = (Path(__file__).parents[3] / "docs" / "python.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert "We used Evosite" in capsys.readouterr().out
