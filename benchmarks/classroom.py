"""A class launches an assignment together: `uv run python -m benchmarks.classroom`.

The site has two workers. Each member waits for a robot and then watches the leaderboard, while the
lead reloads the table of attempts. They all run on the same machine.
"""

import argparse
import asyncio
import json
import re
import time
from html import unescape

import httpx
import numpy as np

from tests.support.faults import DEPLOYMENTS
from tests.support.site import PASSWORD, Site

from .load import socket_to, subscribe
from .sites import query, throwaway, warm_up

LEAD_SECONDS, MEMBER_SECONDS = 2, 5  # between refreshes, as on their pages


def set_assignment(site: Site, preset: str, members: int) -> tuple[str, str]:
    """The paths of the assignment and of the class's invitation."""
    group = site.submit("/groups/", name="Robotics").url.path
    link = re.findall(r"/join/[^/]+/", site.submit(f"{group}invitations", uses_left=members).text)
    form = f"{group}assignments/new/?from={preset}"
    toml = unescape(re.findall(r'name="toml"[^>]*>([^<]*)', site.client.get(form).text)[0])
    fields = {"name": "Week 1", "toml": toml, "budget_minutes": 600, "has_leaderboard": "on"}
    return site.submit(form, **fields).url.path, link[0]


async def send(browser: httpx.AsyncClient, path: str, **fields: str) -> str:
    """Fill in a page's form, and return the path that it leads to."""
    page = await browser.get(path)
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[0]
    answer = await browser.post(path, data=fields | {"csrfmiddlewaretoken": token})
    return answer.raise_for_status().url.path


async def join(site: Site, invitation: str, name: str) -> httpx.AsyncClient:
    browser = httpx.AsyncClient(base_url=site.url, follow_redirects=True, timeout=120, verify=False)
    await send(browser, invitation, username=name, password1=PASSWORD, password2=PASSWORD)
    return browser


async def first_robot(site: Site, browser: httpx.AsyncClient, assignment: str) -> float:
    """Seconds from opening the form until a robot that can be played arrives."""
    started = time.monotonic()
    path = await send(browser, f"{assignment}attempt/", name="First try")
    async with socket_to(site, path, browser.cookies[site.cookie("sessionid")[0]]) as websocket:
        await subscribe(websocket, {"champion": {}})
        while not json.loads(await websocket.recv())["update"]["data"]:
            pass
    return time.monotonic() - started


async def keep_open(
    browser: httpx.AsyncClient,
    path: str,
    times: list[float],
    every: float = LEAD_SECONDS,
    wait: float = 0,
) -> None:
    await asyncio.sleep(wait)
    while True:
        times.append((await browser.get(path)).raise_for_status().elapsed.total_seconds())
        await asyncio.sleep(every)


def report(label: str, times: list[float]) -> None:
    middle, high, most = np.percentile(times, [50, 95, 100]) * 1000
    print(
        f"{label}, {len(times)} loads: median {middle:.0f} ms, "
        f"95th percentile {high:.0f} ms, slowest {most:.0f} ms"
    )


async def main(site: Site, preset: str, members: int, watch_seconds: float) -> None:
    warm_up(site)
    assignment, invitation = set_assignment(site, preset, members)
    browsers = [await join(site, invitation, f"student{number}") for number in range(members)]
    lead = httpx.AsyncClient(base_url=site.url, cookies=site.client.cookies, verify=False)
    launching: list[float] = []
    reloading = asyncio.create_task(keep_open(lead, assignment, launching))
    waits = await asyncio.gather(*(first_robot(site, each, assignment) for each in browsers))
    reloading.cancel()
    print(f"{members} first robots: median {np.median(waits):.0f} s, last {max(waits):.0f} s")
    report("the lead's page meanwhile", launching)

    of_lead: list[float] = []
    of_members: list[float] = []
    tasks = [asyncio.create_task(keep_open(lead, assignment, of_lead))]
    for place, browser in enumerate(browsers):
        wait = MEMBER_SECONDS * place / members
        tasks.append(
            asyncio.create_task(keep_open(browser, assignment, of_members, MEMBER_SECONDS, wait))
        )
    await asyncio.wait(tasks, timeout=watch_seconds)
    for task in tasks:
        if not task.cancel():
            task.result()
    report("the lead's page while all watch the leaderboard", of_lead)
    report("their leaderboards", of_members)

    results = query(
        site,
        "SELECT r.seed, i.genome, r.score FROM @run r JOIN @attempt USING (experiment_id)"
        " JOIN @individual i ON i.run_id = r.id AND i.number = r.champion",
    )
    seeds, genomes, scores = (len(set(column)) for column in zip(*results, strict=True))
    print(
        f"{len(results)} runs: {seeds} seeds, {genomes} champions and {scores} scores that differ"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployment", choices=DEPLOYMENTS, default="embedded")
    parser.add_argument("--preset", default="walkers-quick")
    parser.add_argument("--members", type=int, default=30)
    parser.add_argument("--watch-seconds", type=float, default=30)
    asked = parser.parse_args()
    with throwaway(asked.deployment) as running:
        asyncio.run(main(running, asked.preset, asked.members, asked.watch_seconds))
