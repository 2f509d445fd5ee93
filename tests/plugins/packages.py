"""Plug-ins, installed into folders of their own. A process finds them on its `PYTHONPATH`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.needs import program

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "my-parts"
MARK = "telltale"  # in the name of a package, which a blind link must not give away

SOUND = {
    "encodings": {"legs": "Legs"},
    "controllers": {"wave": "Wave"},
    "learners": {"climber": "Climber", "stumbler": "Stumbler", "twin": "Twin"},
    "selections": {"thrifty": "Thrifty"},
    "tasks": {"roam": "Roam"},
    "metrics": {"variety": "Variety", "span": "Reach"},
}
# Each one's class or whole entry point, and a part of the reason why it cannot be used.
UNSOUND = {
    "learners": {
        "absent": ("no_such_module:Absent", "importing it raised ModuleNotFoundError"),
        "function": ("setting", "it is no subclass of Learner"),
        "cma-es": ("Climber", "evosite has that name too"),
        "twin": ("Climber", "telltale-parts has that name too"),
        "unfinished": ("Unfinished", "it lacks begin, title"),
        "populous": ("Populous", "the name of its setting population is taken"),
        "worldly": ("Worldly", "the name of its setting world is taken"),
        "listing": ("Listing", "its setting layers should be a bool, int"),
        "demanding": ("Demanding", "its setting steps should have a default"),
        "out-of-bounds": ("OutOfBounds", "the default of its setting pace: should be greater"),
        "waiting": ("Waiting", "its setting patience counts by"),
        "commaless": ("Commaless", "its packages is wrong"),
    },
    "selections": {
        "squatter": ("Squatter", "the name of its setting learning_sigma is taken"),
        "overwriting": ("Overwriting", "an export has a column “speed_best” already"),
    },
    "tasks": {"scoring": ("Scoring", "its setting target has the name of something")},
    "metrics": {
        "speed": ("Speed", "an export has a column “speed” already"),
        "my-metric": ("Speed", "should be of small letters, digits and underscores"),
    },
}


def install_example(folder):
    """By its own pyproject.toml, as a user would, but with what is here already."""
    offline = ["--offline", "--no-deps", "--no-build-isolation", "--no-cache"]
    place = ["--python", sys.executable, "--target", folder]
    subprocess.run([program("uv"), "pip", "install", "-q", *offline, *place, EXAMPLE], check=True)
    return folder


def install_test_parts(folder, version="1.0"):
    shutil.copytree(Path(__file__).with_name("modules"), folder, dirs_exist_ok=True)
    unsound = {kind: {name: UNSOUND[kind][name][0] for name in UNSOUND[kind]} for kind in UNSOUND}
    _register(folder, f"{MARK}_parts", version, SOUND)
    _register(folder, "unsound_parts", version, unsound)
    return folder


def python_path(*folders):
    return {"PYTHONPATH": os.pathsep.join(map(str, folders))}


def _register(folder, module, version, kinds):
    (info := folder / f"{module}-{version}.dist-info").mkdir()
    name = module.replace("_", "-")
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    lines = []
    for kind, entries in kinds.items():
        lines.append(f"[evosite.{kind}]")
        lines += [f"{key} = {v if ':' in v else f'{module}:{v}'}" for key, v in entries.items()]
    (info / "entry_points.txt").write_text("\n".join(lines))
