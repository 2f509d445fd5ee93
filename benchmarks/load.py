"""A class watching the 700-run study: `uv run python -m benchmarks.load [--deployment servers]`.

The site has two workers, and the viewers run on the same machine.
"""

import argparse
import asyncio
import json
import socket
import time
from bisect import bisect_left
from typing import Any

import httpx
import numpy as np
from websockets.asyncio.client import connect

from experiments_app.lab.definition import Definition
from tests.support.definitions import walkers
from tests.support.faults import DEPLOYMENTS
from tests.support.site import Site, children, evosite

from .sites import cpu_seconds, query, stopwatch, throwaway, warm_up

VIEWERS, STUDENTS, WATCH_SECONDS, PATIENCE_SECONDS = 200, 30, 25, 180
OVERVIEW = {"status": {}, "runs": {}, "champion": {}, "curves": {"metric": "environments_passed"}}
ENROL = f"""
from django.test import Client
for number in range({STUDENTS}):
    client = Client()
    client.force_login(User.objects.create_user(f"student{{number}}"))
    print("session", client.session.session_key)
"""


def socket_to(site: Site, path: str, session: str = "", **options: Any) -> Any:
    name, own_session = site.cookie("sessionid")
    cookie = {"Cookie": f"{name}={session or own_session}"}
    url = f"ws://127.0.0.1:{site.port}{path}live"
    settings = {"origin": site.url, "max_size": None, "open_timeout": 60, "ping_interval": None}
    return connect(url, additional_headers=cookie, **settings, **options)


async def subscribe(websocket: Any, subjects: dict[str, dict[str, str]]) -> None:
    for subject, options in subjects.items():
        await websocket.send(json.dumps({"slot": subject, "subject": subject, "options": options}))


async def view(site: Site, path: str, seen: list[tuple[int, float]]) -> None:
    async with socket_to(site, path) as websocket:
        await subscribe(websocket, OVERVIEW)
        while True:
            message = await websocket.recv(decode=False)
            if message.startswith(b'{"slot":"status"'):
                seen.append((json.loads(message)["update"]["data"]["revision"], time.monotonic()))


async def stall(site: Site, path: str) -> None:
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", site.port))
    async with socket_to(site, path, sock=narrow, close_timeout=0) as websocket:
        await subscribe(websocket, OVERVIEW)
        websocket.transport.pause_reading()
        await asyncio.Event().wait()


def note_commits(site: Site, experiment: str) -> dict[int, float]:
    """When each revision became visible in the database."""
    commits: dict[int, float] = {}
    end = time.monotonic() + WATCH_SECONDS
    while (now := time.monotonic()) < end:
        ((revision,),) = query(site, f"SELECT revision FROM @experiment WHERE id = {experiment}")
        commits.setdefault(revision, now)
        time.sleep(0.02)
    return dict(list(commits.items())[1:])


def time_pages(site: Site, path: str) -> None:
    ((run, champion),) = query(
        site, "SELECT id, champion FROM @run WHERE step > 0 ORDER BY -id LIMIT 1"
    )
    of_run = f"{path}runs/{run}/"
    pages = {"home": "/", "new": "/new/", "workers": "/workers/", "experiment": path}
    pages |= {"findings": f"{path}findings/", "run": of_run, "robot": f"{of_run}robots/{champion}/"}
    for name, page in pages.items():
        times = [
            site.client.get(page).raise_for_status().elapsed.total_seconds() for _ in range(20)
        ]
        middle, high = np.percentile(times, [50, 95]) * 1000
        print(f"  {name} page: median {middle:.0f} ms, 95th percentile {high:.0f} ms")


async def watch_together(site: Site, path: str) -> None:
    records: list[list[tuple[int, float]]] = [[] for _ in range(VIEWERS)]
    tasks = [asyncio.create_task(view(site, path, seen)) for seen in records]
    tasks += [asyncio.create_task(stall(site, path)) for _ in range(10)]
    while not all(records):
        await asyncio.sleep(0.2)
    (web,) = children(site.process, "web")
    memory, cpu = web.memory_info().rss, cpu_seconds(site, "web")
    commits = await asyncio.to_thread(note_commits, site, path.split("/")[2])
    share = (cpu_seconds(site, "web") - cpu) / WATCH_SECONDS
    growth = (web.memory_info().rss - memory) / 1e6
    print(f"{VIEWERS} viewers and 10 stalled ones: web process {share:.0%} CPU, {growth:+.0f} MB")
    await asyncio.to_thread(time_pages, site, path)
    await asyncio.sleep(2)
    delays = [
        seen[bisect_left(seen, (revision, 0))][1] - committed
        for seen in records
        for revision, committed in commits.items()
    ]
    middle, high = np.percentile(delays, [50, 95]) * 1000
    print(f"  from {len(commits)} commits: median {middle:.0f} ms, 95th percentile {high:.0f} ms")
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def first_robot(site: Site, preset: str, session: str = "") -> tuple[float, str]:
    """Seconds from the click until a robot that can be played arrives, and the page's path."""
    (name, own_session), (token_name, token) = site.cookie("sessionid"), site.cookie("csrftoken")
    cookies = {name: session or own_session, token_name: token}
    async with httpx.AsyncClient(
        base_url=site.url, cookies=cookies, timeout=60, verify=False
    ) as web:
        started = time.monotonic()
        fields = {"preset": preset, "csrfmiddlewaretoken": token}
        path = (await web.post("/new/", data=fields, follow_redirects=True)).url.path
    async with socket_to(site, path, session) as websocket:
        await subscribe(websocket, {"champion": {}})
        while not json.loads(await websocket.recv())["update"]["data"]:
            pass
    return time.monotonic() - started, path


def what_if(site: Site, path: str) -> None:
    ((run, champion),) = query(
        site, f"SELECT id, champion FROM @run WHERE experiment_id = {path.split('/')[2]}"
    )
    headers = {"X-CSRFToken": site.cookie("csrftoken")[1]}
    for friction in (0.4, 0.5, 0.6):
        with stopwatch("a what-if on the spider in PyBullet"):
            question = {"kind": "what-if", "options": {"friction": friction}}
            url = f"{path}runs/{run}/robots/{champion}/ask"
            reply = site.client.post(url, json=question, headers=headers).json()
            while "answer" not in reply:
                time.sleep(0.15)
                reply = site.client.get(reply["poll"]).json()


async def main(site: Site) -> None:
    warm_up(site)
    sizes = {"population": 2, "offspring": 1, "generations": 1, "trial_seconds": 30}
    spider = site.finish(walkers(**sizes, body="spider", engine="pybullet"))
    enrolled = evosite(site.data, "shell", "-c", ENROL, **site.variables).stdout.splitlines()
    sessions = [line.split()[1] for line in enrolled if line.startswith("session")]
    with stopwatch("launching 700 runs"):
        path = site.launch(Definition.from_preset("grippers-paper"))
    await asyncio.sleep(5)
    await watch_together(site, path)
    what_if(site, spider)
    for preset in ("grippers-quick", "walkers-quick", "learning-quick"):
        seconds, quick = await first_robot(site, preset)
        print(f"first robot of {preset}, launched behind them: {seconds:.1f} s")
        site.submit(f"{quick}act", action="cancel")
    launches = (first_robot(site, "walkers-quick", session) for session in sessions)
    waits = [s for s, _ in await asyncio.wait_for(asyncio.gather(*launches), PATIENCE_SECONDS)]
    print(f"{len(waits)} first robots: median {np.median(waits):.0f} s, last {max(waits):.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployment", choices=DEPLOYMENTS, default="embedded")
    with throwaway(parser.parse_args().deployment) as running:
        asyncio.run(main(running))
