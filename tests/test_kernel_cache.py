"""Where compiled code is kept, and which edits outdate it."""

import os
import shutil
import subprocess
import sys

import pytest

from experiments_app.lab import compiled

LAB = "from experiments_app.lab.compiled import kernel\n"
CALLED = LAB + "@kernel()\ndef called(): return {}\n"
CALLER = LAB + "from {} import called\n@kernel()\ndef caller(): return called()\n"
SHARED = "experiments_app.lab.search.shared"


def write(root, module, text):
    """A module, and the packages above it."""
    *packages, name = module.split(".")
    for package in packages:
        (root := root / package).mkdir(exist_ok=True)
        (root / "__init__.py").touch()
    (root / f"{name}.py").write_text(text)


@pytest.fixture
def root(tmp_path):
    """A lab of its own, which holds only the decorator."""
    write(tmp_path, SHARED, CALLED.format(1))
    shutil.copy(compiled.__file__, tmp_path / "experiments_app/lab")
    return tmp_path


def call(root, *modules, **variables):
    """Each caller's value in a new process, and whether it came from the cache."""
    code = "".join(
        f"from {module} import caller; print(caller(), len(caller.stats.cache_hits))\n"
        for module in modules
    )
    variables = {"NUMBA_CACHE_DIR": str(root / "cache")} | variables
    command = [sys.executable, "-B", "-c", code]
    lines = subprocess.check_output(command, cwd=root, env=os.environ | variables, text=True)
    return [tuple(map(int, line.split())) for line in lines.splitlines()]


def test_an_edit_outdates_just_the_kernels_that_could_call_it(root):
    calls = {
        "experiments_app.lab.grasping.flat": SHARED,
        "experiments_app.lab.grasping.deep.down": SHARED,
        "outside.of_the_lab": SHARED,
        "experiments_app.lab.walking.one.caller": "experiments_app.lab.walking.two.called",
        "apart.one.caller": "apart.two.called",
    }
    for caller, called in calls.items():
        write(root, called, CALLED.format(1))
        write(root, caller, CALLER.format(called))
    assert call(root, *calls) == [(1, False)] * 5

    write(root, "apart.two.called", CALLED.format(2))
    assert call(root, *calls) == [(1, True)] * 4 + [(2, False)]
    write(root, "experiments_app.lab.walking.two.called", CALLED.format(3))
    assert call(root, *calls) == [(1, True), (1, True), (1, False), (3, False), (2, False)]
    write(root, SHARED, CALLED.format(4))
    assert call(root, *calls) == [(4, False)] * 3 + [(3, False), (2, False)]


def test_the_same_source_in_another_place_is_not_compiled_again(root, tmp_path_factory):
    write(root, "mine", CALLER.format(SHARED))
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    shutil.copytree(root, elsewhere, copy_function=shutil.copy, dirs_exist_ok=True)
    assert call(root, "mine") == [(1, False)]
    assert call(elsewhere, "mine", NUMBA_CACHE_DIR=str(root / "cache")) == [(1, True)]


@pytest.mark.skipif(sys.platform == "win32", reason="the cache is not found by HOME")
def test_with_no_home_kernels_go_to_the_data_folder_or_are_not_kept(root):
    write(root, "mine", CALLER.format(SHARED))
    # Not even root can make a folder there.
    homeless = {"HOME": os.devnull, "XDG_CACHE_HOME": "", "NUMBA_CACHE_DIR": ""}
    assert call(root, "mine", **homeless, EVOSITE_DATA="") == [(1, False)]
    assert not list(root.rglob("*.nbi"))
    assert call(root, "mine", **homeless, EVOSITE_DATA=str(root / "data")) == [(1, False)]
    assert list((root / "data/kernels").rglob("*.nbi"))
