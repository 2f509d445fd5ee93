"""Seeded harm to a running site: to its own processes, its messages and its private servers."""

import csv
import io
import random
import shutil
import time
import uuid
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psutil

from .patience import wait_for
from .services import Postgres, Redis
from .site import Site, children

DEPLOYMENTS = ("embedded", "servers")
LEASE_SECONDS = 2
QUEUE = "evosite"


@contextmanager
def deployed(deployment, data, **variables):
    """A site with two workers, which also carries its `postgres` and `redis`, or None."""
    with ExitStack() as stack:
        postgres = redis = None
        if deployment == "servers":
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            variables |= {"DATABASE_URL": postgres.new_database(), "BROKER_URL": redis.url}
        site = Site(data, **variables)
        site.postgres, site.redis = postgres, redis
        yield stack.enter_context(site)


def results(site, path):
    """An experiment's export, times aside."""
    rows = list(csv.DictReader(io.StringIO(site.download(path, "runs.csv"))))
    files = ("definition.toml", "samples.csv", "individuals.csv")
    return {name: site.download(path, name) for name in files} | {
        "runs.csv": [row | {"cpu_seconds": None} for row in rows]
    }


class Saboteur:
    def __init__(self, site, seed):
        self._site = site
        self._random = random.Random(seed)
        self.done = Counter()
        self.faults = [
            self.kill_worker,
            self.freeze_worker,
            self.kill_server,
            self.drop_messages,
            self.double_messages,
        ]
        if site.postgres:
            self.faults += [self.restart_postgres, self.restart_redis]

    def disturb(self, definition):
        """Run an experiment under rounds of every fault in turn, and return its path."""
        path = self._site.launch(definition)
        while True:
            for fault in self._random.sample(self.faults, len(self.faults)):
                # Waiting for a commit makes sure that each fault meets work under way.
                self._await_progress(path)
                if self._site.status(path) not in {"queued", "running"}:
                    self._site.wait_until_finished(path)
                    return path
                time.sleep(self._random.random())
                fault()
                self.done[fault.__name__] += 1

    def _await_progress(self, path):
        state = partial(self._site.live_status, path)
        before = state()["fraction"]
        wait_for(lambda: (now := state())["fraction"] != before or "pause" not in now["actions"])

    def _worker(self):
        return self._random.choice(wait_for(lambda: children(self._site.process, "worker")))

    def kill_worker(self):
        self._worker().kill()

    def freeze_worker(self):
        """For longer than a lease, so that it wakes up holding a job that is no longer its own."""
        worker = self._worker()
        worker.suspend()
        time.sleep(LEASE_SECONDS * self._random.uniform(1.2, 2))
        worker.resume()

    def kill_server(self):
        everything = psutil.Process(self._site.process.pid).children(recursive=True)
        self._site.process.kill()
        for process in everything:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._site.process.wait()
        psutil.wait_procs(everything, timeout=1)
        self._site.start()

    def drop_messages(self):
        for _ in range(100):
            if self._site.redis:
                self._site.redis.client.delete(QUEUE)
            for message in self._site.data.glob("queue/*.msg"):
                message.unlink(missing_ok=True)
            time.sleep(0.01)

    def double_messages(self):
        for _ in range(3):
            if redis := self._site.redis:
                for message in redis.client.lrange(QUEUE, 0, -1):
                    redis.client.lpush(QUEUE, message)
            for message in list(self._site.data.glob("queue/*.msg")):
                with suppress(FileNotFoundError):
                    shutil.copy(message, message.with_name(f"{uuid.uuid4().hex}.{QUEUE}.msg"))
            time.sleep(0.1)

    def restart_postgres(self):
        self._restart(self._site.postgres)
        wait_for(lambda: self._site.client.get("/health").is_success)

    def restart_redis(self):
        self._restart(self._site.redis)

    def _restart(self, server):
        server.crash()
        time.sleep(self._random.uniform(0, 2))
        server.start()
