"""Private PostgreSQL and Redis servers on loopback.

`python -m tests.support.services COMMAND…` runs a command, such as pytest, against a fresh pair.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psycopg
import redis

from .needs import program
from .patience import PATIENCE_SECONDS, wait_for
from .site import free_port

# Debian keeps the server's programs off the PATH.
POSTGRES_PATH = os.pathsep.join(
    [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), os.environ["PATH"]]
)


class Postgres:
    def __init__(self, *other_hosts):
        self._pg_ctl = program("pg_ctl", POSTGRES_PATH)
        self._hosts = ",".join(["127.0.0.1", *other_hosts])
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self.port = free_port()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="evosite-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._control("init", "-o", "--auth=trust --username=evosite --encoding=UTF8 --no-sync")
        with (self.folder / "pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet trust\n")
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def _control(self, *arguments):
        command = [self._pg_ctl, "-s", "-t", str(PATIENCE_SECONDS), "-D", self.folder, *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True)

    def start(self):
        options = f"-p {self.port} -h {self._hosts} -k {self.folder}"
        self._control("start", "--wait", "-o", options, "-l", self.folder / "log")

    def crash(self):
        self._control("stop", "--mode=immediate")

    def url(self, name="postgres"):
        return f"postgres://evosite@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis:
    def __init__(self, *other_hosts):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis(port=self.port)
        options = ["--port", str(self.port), "--save", "", "--protected-mode", "no"]
        self._command = [program("redis-server"), *options, "--bind", "127.0.0.1", *other_hosts]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def crash(self):
        self._process.kill()
        self._process.wait()

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as broker:
        urls = {"EVOSITE_TEST_DATABASE_URL": postgres.url(), "EVOSITE_TEST_BROKER_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
