"""Both recipes of docs/cluster.md on a real Slurm: `uv run python -m benchmarks.slurm`.

It needs root, and Debian's slurm-wlm, postgresql and redis-server. It starts a private cluster of
this one machine, submits the page's own scripts with smaller requests, requeues a job of each in
the middle, and compares the exports with a single run's.
"""

import csv
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path

from tests.commands.test_shard import saved_generations
from tests.support.patience import wait_for
from tests.support.site import evosite, free_port

from .sites import query, throwaway

PAGE = Path(__file__).parent.parent / "docs/cluster.md"
COMMAND = Path(sys.executable).with_name("evosite")
SMALL = ("--cpus-per-task=1", "--mem-per-cpu=100M")
SHARDS = 3
LAUNCH = """
from pathlib import Path
from django.contrib.auth.models import User
from experiments_app.execution.launch import launch
from experiments_app.lab.definition import Definition
print(launch(Definition.from_toml(Path({!r}).read_text()), User.objects.get()).get_absolute_url())
"""
DEFINITION = """
name = "Slurm"
study = "locomotion"
replicates = 2

[settings]
engine = "mujoco"
population = 10
offspring = 5
generations = 12
trial_seconds = 5

[factors]
terrain = ["flat", "rough"]
learning_trials = [0, 4]
"""
# Jobs are not bound to their cores, so Evosite must go by what Slurm tells it.
CONFIGURATION = """
ClusterName=evosite
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=all Nodes=ALL Default=YES
"""


def call(*command: object, **options: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@contextmanager
def daemon(folder: Path, *command: str) -> Iterator[None]:
    with (
        (folder / f"{command[0]}.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def cluster(folder: Path) -> Iterator[None]:
    folder.chmod(0o755)  # munged insists
    (key := folder / "munge.key").touch(0o600)
    key.write_bytes(secrets.token_bytes(128))
    host, ports = socket.gethostname().partition(".")[0], (free_port(), free_port())
    (folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, ports=ports, folder=folder))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
    with ExitStack() as stack:
        stack.enter_context(daemon(folder, "munged", "-F", f"-S{folder}/munge.socket", *files))
        wait_for((folder / "munge.socket").exists)
        for name in ("slurmctld", "slurmd"):
            stack.enter_context(daemon(folder, name, "-D"))
        wait_for(lambda: call("sinfo", "-ho%t") == "idle")
        stack.callback(cancel_all)
        yield


def cancel_all() -> None:
    call("scancel", "--partition=all")
    wait_for(is_idle)


def is_idle() -> bool:
    return not call("squeue", "-h")


def submit(folder: Path, marker: str, *options: str) -> str:
    """The page's script that holds `marker`, for this installation."""
    scripts = re.findall(r"```sh\n(#!/bin/sh.*?)```", PAGE.read_text("utf-8"), re.S)
    script = next(each for each in scripts if marker in each)
    script = script.replace("/opt/evosite/.venv/bin/evosite", str(COMMAND))
    script = script.replace("_ID/20", f"_ID/{SHARDS}")
    script = script.replace("/etc/evosite.env", str(folder / "evosite.env"))
    return call("sbatch", "--parsable", *SMALL, *options, input=script, cwd=folder)


def requeue(job: str) -> None:
    call("scontrol", "requeue", job)
    wait_for(lambda: call("squeue", "-ho%t", f"--jobs={job}") == "PD")
    call("scontrol", "update", f"JobId={job}", "StartTime=now")


def results(export: Path) -> list[object]:
    with (export / "runs.csv").open(encoding="utf-8") as file:
        runs = [row | {"cpu_seconds": ""} for row in csv.DictReader(file)]
    names = ("definition.toml", "samples.csv", "individuals.csv")
    return [runs, *((export / name).read_bytes() for name in names)]


def array(folder: Path) -> Path:
    job = submit(folder, "--shard", f"--array=1-{SHARDS}")
    wait_for(lambda: saved_generations(folder / f"shards/1.evosite.1-of-{SHARDS}.unfinished") > 2)
    requeue(f"{job}_1")
    wait_for(is_idle)
    print(log := (folder / f"slurm-{job}_1.out").read_text())
    assert re.search("on 1 worker, going on from [1-9]", log)
    files = sorted(folder.glob("shards/*"))
    print(evosite(folder / "joined-data", "import", *files, "--out", folder / "joined").stdout)
    return folder / "joined"


def workers(folder: Path) -> Path:
    with throwaway("servers", workers=0) as site:
        lines = (f"{name}='{site.variables[name]}'\n" for name in ("DATABASE_URL", "BROKER_URL"))
        (folder / "evosite.env").write_text("".join(lines))
        code = LAUNCH.format(str(folder / "sweep.toml"))
        path = evosite(site.data, "shell", "-c", code, **site.variables).stdout.split()[-1]
        job = submit(folder, "evosite worker")
        wait_for(lambda: query(site, "SELECT 1 FROM @run WHERE generations > 2"))
        requeue(job)
        assert query(site, "SELECT 1 FROM @run WHERE status != 'finished'")
        wait_for(lambda: not query(site, "SELECT 1 FROM @job WHERE ready"), 3600)
        cancel_all()
        print((folder / f"slurm-{job}.out").read_text())
        data = site.client.get(f"{path}download/export.zip").raise_for_status().content
    zipfile.ZipFile(BytesIO(data)).extractall(folder / "served")
    return folder / "served"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="evosite-slurm-") as made, cluster(here := Path(made)):
        print(call("sinfo", "--version"))
        (here / "sweep.toml").write_text(DEFINITION)
        evosite(here / "single-data", "run", here / "sweep.toml", "--out", here / "single")
        for recipe in (array, workers):
            assert results(recipe(here)) == results(here / "single")
            print(f"{recipe.__name__}: the export equals the single run's, times aside", flush=True)
