"""A real Evosite in processes of its own, driven as a user would."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil

from .patience import PATIENCE_SECONDS, wait_for

USERNAME, PASSWORD = "founder", "a long pass phrase"
EVOSITE = (sys.executable, "-m", "evosite")
SLOW_WORKERS = {"PYTHONPATH": str(Path(__file__).with_name("slow_workers"))}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def http_client(base_url, **options):
    """It keeps no idle connection, which a server on a busy machine may close as it is reused."""
    limits = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(base_url=base_url, timeout=PATIENCE_SECONDS, limits=limits, **options)


def environment(data, **variables):
    ours = {key: value for key, value in os.environ.items() if key != "DJANGO_SETTINGS_MODULE"}
    return ours | {"EVOSITE_DATA": str(data), "DATABASE_URL": "", "BROKER_URL": ""} | variables


def evosite(data, *arguments, **variables):
    """Run a command to its end."""
    command = [*EVOSITE, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(data, **variables), capture_output=True, text=True
    )


def slow_down(data, times):
    """From their next job on, `SLOW_WORKERS` take that many times as long, mostly asleep."""
    data.mkdir(exist_ok=True)
    (data / "slowness").write_text(str(times))


def children(process, kind):
    """The supervisor's live children of one kind."""
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        try:
            if "evosite.children" in child.cmdline() and kind in child.cmdline():
                found.append(child)
        except psutil.Error:
            continue
    return found


def confirmation(page):
    """The fields of the form under a plan's cost."""
    fields = {}
    form = page.partition('id="plan"')[2].partition("</form>")[0]
    for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form):
        fields.setdefault(name, []).append(value)
    assert fields, page
    return fields


class Site:
    def __init__(self, data, workers=2, command=EVOSITE, **variables):
        self.data, self.variables = data, variables
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data.with_name(f"{data.name}.log")
        self.client = http_client(self.url, follow_redirects=True)
        options = ["--no-browser", f"--port={self.port}", f"--workers={workers}"]
        self._command = [*command, "serve", *options]

    def __enter__(self):
        with ExitStack() as unless_all_goes_well:
            unless_all_goes_well.push(self)
            self.start()
            if link := re.search(r"/join/\S+", self.log.read_text()):
                self.submit(link[0], username=USERNAME, password1=PASSWORD, password2=PASSWORD)
            else:
                self.submit("/sign-in/", username=USERNAME, password=PASSWORD)
            unless_all_goes_well.pop_all()
        return self

    def __exit__(self, *exception):
        self.stop()
        self.client.close()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self._command,
                env=environment(self.data, **self.variables),
                cwd=self.data.parent,
                stdout=log,
                stderr=log,
            )
        wait_for(
            lambda: "Its data is in" in self.log.read_text() or self.process.poll() is not None
        )
        assert self.process.poll() is None, self.log.read_text()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(PATIENCE_SECONDS)

    def slow_down(self, times):
        slow_down(self.data, times)

    def cookie(self, kind):
        """The name and value of "sessionid" or "csrftoken", to whose name each site adds."""
        return next((each for each in self.client.cookies.items() if kind in each[0]), None)

    def submit(self, path, **fields):
        if not self.cookie("csrftoken"):
            self.client.get(path)
        token = {"csrfmiddlewaretoken": self.cookie("csrftoken")[1]}
        return self.client.post(path, data=fields | token).raise_for_status()

    def launch(self, definition):
        """Fill in the form, and return the experiment's path."""
        values = definition.to_dict()
        fields = {f"settings.{key}": value for key, value in values.pop("settings").items()}
        for index, condition in enumerate(values.pop("conditions")):
            fields |= {f"conditions.{index}.{key}": value for key, value in condition.items()}
        typed = {
            name: " ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in (values | fields).items()
        }
        return self.submit("/new/", **typed).url.path

    def confirm(self, path, **query):
        """Ask for the cost of going further, or of taking that back, and agree to it."""
        conditions = re.findall(
            r'name="conditions" value="(\d+)"', self.client.get(f"{path}grow").text
        )
        page = self.client.get(f"{path}grow", params=query | {"conditions": conditions})
        self.submit(f"{path}grow", **confirmation(page.text))

    def download(self, path, name):
        return self.client.get(f"{path}download/{name}").raise_for_status().text

    def live_status(self, path):
        page = self.client.get(path).raise_for_status().text
        return json.loads(re.search(r'<script id="page"[^>]*>(.*?)</script>', page)[1])["status"]

    def status(self, path):
        return self.live_status(path)["status"]

    def finish(self, definition, seconds=PATIENCE_SECONDS):
        path = self.launch(definition)
        self.wait_until_finished(path, seconds)
        return path

    def wait_until_finished(self, path, seconds=PATIENCE_SECONDS):
        wait_for(
            lambda: self.status(path) not in {"queued", "running"},
            seconds,
            progress=lambda: self.live_status(path)["fraction"],
        )
        assert self.status(path) == "finished", self.log.read_text()
