import csv
import io
import json
import shutil
from itertools import islice, repeat

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from experiments_app.lab.analysis import tables
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import Individual
from experiments_app.lab.core.results import History, RunResult, Status
from experiments_app.lab.files.export import write
from tests.lab.analysis.made_up import SIZE, SPEED, ending, results, run

ROBOT = Individual(7, 2, {"rule": 'C, "B"'}, -1.5, {"speed": -1.5, "size": 4.0}, (1, 3), {"x": [1]})


def rows(chunks):
    return list(csv.DictReader(io.StringIO("".join(chunks), newline="")))


def test_only_a_finished_run_has_final_metrics():
    queued = RunResult(3, 9, Status.QUEUED, History())
    runs = [run(speed=[1, 2.5], size=[3, 10]), run(Status.FAILED, replicate=2, speed=[4]), queued]
    assert "".join(write.runs_csv(results({"A": runs}))).splitlines() == [
        "condition,replicate,seed,status,generations,trials,simulations,cpu_seconds,speed,size,software",
        "A,1,7,finished,2,40,0,0,2.5,10,",
        "A,2,7,failed,1,20,0,0,,,",
        "A,3,9,queued,0,0,0,0,,,",
    ]


def test_samples_have_whole_numbers_bare_and_undefined_ones_empty():
    runs = [
        ("A", run(speed=[10.0, -0.25], size=[None, 100.0])),
        ("B", RunResult(1, 1, Status.QUEUED, History())),
    ]
    assert "".join(write.samples_csv([SPEED, SIZE], runs)) == (
        "condition,replicate,generation,robots,trials,champion,speed,size\n"
        "A,1,0,10,20,100,10,\n"
        "A,1,1,20,40,101,-0.25,100\n"
    )


def test_a_robots_row_holds_its_family_genome_and_learning():
    (row,) = rows(write.individuals_csv([SPEED, SIZE], [("A", 1, ROBOT, None)]))
    assert (row["parents"], row["died"], row["speed"], row["size"]) == ("1 3", "", "-1.5", "4")
    assert (json.loads(row["genome"]), json.loads(row["learned"])) == (ROBOT.genome, ROBOT.learned)


def test_tables_start_before_their_rows_end():
    samples = write.samples_csv([SPEED, SIZE], repeat(("A", run(speed=[1]))))
    robots = write.individuals_csv([SPEED, SIZE], repeat(("A", 1, ROBOT, 5)))
    assert len(rows(islice(samples, 3))) == 2
    assert len(rows(islice(robots, 3))) == 2 * write.ROWS_PER_CHUNK


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_a_name_cannot_become_a_formula(name):
    made = results({name: ending(1)})
    for chunks in (
        write.runs_csv(made),
        write.samples_csv([SPEED, SIZE], [(name, run(speed=[1]))]),
        write.individuals_csv([SPEED, SIZE], [(name, 1, ROBOT, None)]),
    ):
        assert rows(chunks)[0]["condition"] == f"'{name}"


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.text("=',\"\r\n é1],[.0", min_size=1).filter(str.strip),
    st.floats(allow_nan=False, allow_infinity=False),
)
@example("NA", 0.1 + 0.2)
@example("null", 1e22)
def test_names_and_numbers_come_back_exactly(name, value):
    made = results({name: [run(speed=[0.5, value])]})
    for table in (tables.runs_table(made), tables.samples_table(made)):
        assert (table["condition"].iloc[-1], table["speed"].iloc[-1]) == (name, value)


def test_an_export_reads_the_same_from_its_folder_and_its_zip(tmp_path):
    made, folder = results({"=Á": ending(1, 2.5)}), tmp_path / "export"
    folder.mkdir()
    text = "".join(write.runs_csv(made))
    (folder / "runs.csv").write_text(text, "utf-8-sig", newline="\r\n")  # as Excel saves it
    robots = "".join(write.individuals_csv([SPEED, SIZE], [("A", 1, ROBOT, None)]))
    (folder / "individuals.csv").write_text(robots)
    for export in (folder, shutil.make_archive(folder, "zip", tmp_path, "export")):
        assert_frame_equal(tables.runs_table(export), tables.runs_table(made))
        assert tables.individuals_table(export)["parents"].tolist() == ["1 3"]


def test_a_place_that_is_no_export_is_named(tmp_path):
    with pytest.raises(InputError, match=r": not an export.*samples\.csv"):
        tables.samples_table(tmp_path)
