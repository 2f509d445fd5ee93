"""Writes the folder that it is in. Run it with the Python of a checkout of a release."""

import os
import re
import sqlite3
import tempfile
from contextlib import closing
from gzip import compress
from pathlib import Path

import django

import evosite
from evosite.cli import configure

HERE = Path(__file__).parent
WALKERS = {"engine": "mujoco", "population": 4, "offspring": 2, "generations": 3}
DEFINITIONS = {
    "walkers": {
        "study": "locomotion",
        "settings": WALKERS | {"trial_seconds": 2},
        "conditions": [
            {"name": "Evolution", "replicates": 2},
            {"name": "Learning", "learning_trials": 6, "selection": "afpo"},
            {"name": "Spider", "body": "spider", "terrain": "rough", "task": "target"},
        ],
    },
    "grippers": {
        "study": "grasping",
        "replicates": 2,
        "settings": {"generations": 40},
        "conditions": [
            {"name": "Simple", "controller": "simple"},
            {"name": "=Fixed", "body_from": "Simple"},
        ],
    },
}


def write_database_and_files():
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client

    from experiments_app.execution import control
    from experiments_app.execution.launch import grow, launch
    from experiments_app.execution.worker import Worker
    from experiments_app.lab.definition import Definition
    from experiments_app.models import ApiToken, Invitation, Role

    call_command("migrate", verbosity=0)
    ada = User.objects.create_superuser("ada", password="a long pass phrase")
    bo = User.objects.create_user("bo", password="a long pass phrase")
    Invitation.objects.create(label="Class", uses_left=3)
    token = ApiToken.issue(ada, "Notebook")
    (HERE / "token.txt").write_text(token + "\n")
    api = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})
    worker = Worker()

    def launched(name, state):
        values = DEFINITIONS[name] | {"name": f"{state} {name}"}
        return launch(Definition.parse(values), ada)

    for name in DEFINITIONS:
        experiment = launched(name, "Finished")
        while worker.work_once():
            pass
        experiment.memberships.create(user=bo, role=Role.EDITOR)
        experiment.links.create(label="Open")
        experiment.links.create(label="Reviewers", blind=True)
        experiment.comments.create(author=bo, signature="bo", text="Looks right")
        experiment.refresh_from_db()
        experiment.notes = "For the thesis"
        experiment.save()
        for path, suffix in (("files/export.zip", "zip"), ("archive", "evosite")):
            response = api.get(f"/api/experiments/{experiment.pk}/{path}")
            (HERE / f"{name}.{suffix}").write_bytes(response.getvalue())

    running = []
    for state in ("Paused", "Running"):
        for name in DEFINITIONS:
            experiment = launched(name, state)
            while not experiment.runs.filter(generations__gt=0).exists():
                worker.work_once()
            if name == "grippers":  # so short a run ends in its first step
                grow(experiment, experiment.conditions.filter(name="=Fixed"), generations=60)
            control.pause(experiment, experiment.runs.all())
            running += [experiment] if state == "Running" else []
    for experiment in running:
        control.resume(experiment, experiment.runs.all())

    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as database:
        dump = "\n".join(database.iterdump())
    (HERE / "database.sql.gz").write_bytes(compress(dump.encode(), mtime=0))


def write_examples():
    checkout = Path(evosite.__file__).parent.parent
    for page in [checkout / "README.md", *checkout.glob("docs/*.md")]:
        for example in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
            (HERE / f"{page.stem}-example.txt").write_text(example)


with tempfile.TemporaryDirectory() as data:
    os.environ["EVOSITE_DATA"] = data
    configure()
    django.setup()
    write_database_and_files()
    write_examples()
