"""How the experiment and findings pages, and the export, bear a large experiment.

    uv run python -m benchmarks.pages [--replicates 100] [--export]

It fills a throwaway site with finished runs of the grasping paper's seven sets, whose samples are
random walks of full length. With --export it also downloads the zip, at that size and ten times it.
"""

import argparse
import os
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import django
import numpy as np
import psutil

from evosite.cli import configure
from tests.lab.analysis.made_up import grid
from tests.support.site import Site, children

ROBOTS_PER_RUN = 10
REPEATS = 5
PAGES = {"experiment": "", "findings": "findings/"}
IS_DRAWN = """() => [...document.querySelectorAll(".chart")].slice(0, 2)
    .every((chart) => chart.querySelector(".scatterlayer .trace"))"""


def generate(replicates: int) -> str:
    """Store a finished experiment, and return its path."""
    from django.contrib.auth.models import User

    from experiments_app.execution.launch import launch
    from experiments_app.lab import runner
    from experiments_app.lab.core.results import COUNTERS, History, Status
    from experiments_app.lab.definition import Definition
    from experiments_app.models import Individual, Samples

    values = Definition.from_preset("grippers-paper").to_dict() | {"replicates": replicates}
    experiment = launch(Definition.parse(values), User.objects.get())
    experiment.jobs.all().delete()
    study, random = experiment.study, np.random.default_rng(1)
    columns = (*COUNTERS, *(metric.key for metric in study.metrics))
    for condition in experiment.conditions.all():
        short = condition.settings.model_copy(update={"generations": 5_000, "body_from": ""})
        steps = runner.steps(study, study.start(short, 1, None))
        robots = [robot for step in steps for robot in step.individuals][-ROBOTS_PER_RUN:]
        robots = [replace(robot, number=number) for number, robot in enumerate(robots)]
        at = grid(condition.settings.generations)
        counters = [at, 100 * at + 100, 100 * at + 100, np.full(len(at), len(robots) - 1)]
        for run in condition.runs.all():
            walks = random.random((len(study.metrics), len(at))).cumsum(axis=1) * random.random()
            Samples.holding(run.pk, History(columns, np.column_stack([*counters, *walks]))).save()
            body = {"lengths": random.uniform(0.5, 3, 7).tolist()}  # no two champions are equal
            own = (replace(robot, genome=robot.genome | body) for robot in robots)
            Individual.objects.bulk_create(Individual.holding(run.pk, robot) for robot in own)
        condition.runs.update(
            status=Status.FINISHED,
            step=1,
            progress=1,
            generations=condition.settings.generations,
            champion=robots[-1].number,
            score=robots[-1].score,
            headline=1,
        )
    return experiment.get_absolute_url()


def count_queries(path: str) -> int:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get())
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries)


def answer(site: Site, paths: list[str]) -> str:
    """The mean time that the server takes over these pages, by the clock and in CPU time."""
    server = children(site.process, "web")[0]
    clock, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
    for path in paths:
        site.client.get(path).raise_for_status()
    clock, cpu = time.perf_counter() - clock, sum(server.cpu_times()[:2]) - cpu
    return f"{1000 * clock / len(paths):.0f} ms ({1000 * cpu / len(paths):.0f} of CPU)"


def draw(browser: Any, site: Site, path: str) -> tuple[float, int]:
    """With an empty browser cache: ms until the first charts show, and bytes of data sent."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    name, session = site.cookie("sessionid")
    context.add_cookies([{"name": name, "value": session, "url": site.url}])
    page, responses, frames = context.new_page(), [], []
    page.on("response", lambda response: responses.append(response))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.goto(site.url + path, wait_until="commit")
    page.wait_for_selector(".chart", state="attached")
    drawn_ms = page.wait_for_function(f"() => ({IS_DRAWN})() && performance.now()").json_value()
    page.keyboard.press("End")  # for what loads only when it is in sight
    page.wait_for_timeout(1000)
    bodies = [response.body() for response in responses if "/static/" not in response.url]
    context.close()
    return drawn_ms, sum(map(len, bodies + frames))


def measure_pages(site: Site, small: str, large: str) -> None:
    from playwright.sync_api import sync_playwright

    for name, page in PAGES.items():
        site.client.get(small + page)  # the server's imports are not the page's cost
        first = answer(site, [large + page])
        # Nobody has asked for these addresses yet, so their figures must be built.
        fresh = answer(site, [f"{large}{page}?robot_hours={5 + k}" for k in range(REPEATS)])
        again = answer(site, [large + page] * REPEATS)
        print(
            f"{name}: answers in {first} at first, {fresh} for a new view, {again} again; "
            f"{count_queries(large + page)} queries ({count_queries(small + page)} with 14 runs)"
        )
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for name, page in PAGES.items():
            drawn_ms, size = np.median(
                [draw(browser, site, large + page) for _ in range(3)], axis=0
            )
            print(f"{name}: drawn in {drawn_ms:.0f} ms, with {size / 1000:.0f} kB of data")


def measure_export(site: Site, path: str, runs: int) -> None:
    server: psutil.Process = children(site.process, "web")[0]
    before = peak = server.memory_info().rss
    started, size = time.perf_counter(), 0
    with site.client.stream("GET", f"{path}download/export.zip") as response:
        for chunk in response.raise_for_status().iter_bytes(2**18):
            size, peak = size + len(chunk), max(peak, server.memory_info().rss)
    print(
        f"export of {runs:,} runs: {size / 1e6:.0f} MB in {time.perf_counter() - started:.1f} s; "
        f"the server's memory grew by {(peak - before) / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=100)
    parser.add_argument("--export", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data", workers=0) as site:
        os.environ.update(EVOSITE_DATA=str(site.data), DATABASE_URL="", BROKER_URL="")
        configure()
        django.setup()
        from django.db import transaction

        with transaction.atomic():
            small, large = generate(2), generate(options.replicates)
        print(f"{7 * options.replicates:,} finished runs")
        measure_pages(site, small, large)
        if options.export:
            with transaction.atomic():
                largest = generate(10 * options.replicates)
            site.stop()
            site.start()  # so that memory freed by the pages cannot hide any growth
            site.client.get(f"{small}findings/")  # and its imports cannot pass for growth
            measure_export(site, large, 7 * options.replicates)
            measure_export(site, largest, 70 * options.replicates)


if __name__ == "__main__":
    main()
