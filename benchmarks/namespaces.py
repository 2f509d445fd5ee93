"""Workers that share no disk or network stack with the site, as on other machines.

    sudo .venv/bin/python -m benchmarks.namespaces

It needs Linux and iproute2. Each of two workers gets a network namespace and an empty data folder,
and reaches PostgreSQL and Redis over a veth pair. Two web processes serve the site. One worker's
link is cut mid-run, and the export must equal an embedded site's.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.definitions import walkers
from tests.support.faults import results
from tests.support.patience import wait_for
from tests.support.services import Postgres, Redis
from tests.support.site import EVOSITE, Site, environment

from .sites import query, throwaway

DEFINITION = walkers(population=8, generations=10, trial_seconds=15, learning_trials=30)
HOSTS = {f"evosite{number}": f"10.213.{number}" for number in (1, 2)}  # namespace → its network


def ip(command: str) -> None:
    subprocess.run(["ip", *command.split()], check=True)


def add_host(name: str, network: str, stack: ExitStack) -> None:
    ip(f"netns add {name}")
    stack.callback(ip, f"netns delete {name}")
    ip(f"link add {name} type veth peer name eth0 netns {name}")
    for where, device, number in (("", name, 1), (f"-n {name}", "eth0", 2)):
        ip(f"{where} address add {network}.{number}/30 dev {device}")
        ip(f"{where} link set {device} up")


def main(stack: ExitStack) -> bool:
    with throwaway() as embedded:
        expected = results(embedded, embedded.finish(DEFINITION, 600))
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    for name, network in HOSTS.items():
        add_host(name, network, stack)
    gateways = [f"{network}.1" for network in HOSTS.values()]
    postgres, redis = (
        stack.enter_context(Postgres(*gateways)),
        stack.enter_context(Redis(*gateways)),
    )
    urls = {"DATABASE_URL": postgres.new_database(), "BROKER_URL": redis.url}
    first, second = (
        stack.enter_context(Site(folder / name, workers=0, EVOSITE_SECRET_KEY="k" * 50, **urls))
        for name in ("web1", "web2")
    )
    for name, gateway in zip(HOSTS, gateways, strict=True):
        remote = {key: url.replace("127.0.0.1", gateway) for key, url in urls.items()}
        command = ["ip", "netns", "exec", name, *EVOSITE, "worker", "--workers=1"]
        worker = stack.enter_context(
            subprocess.Popen(command, env=environment(folder / name, **remote))
        )
        stack.callback(worker.terminate)

    wait_for(lambda: second.client.get("/health").json()["workers"] == len(HOSTS))
    path = first.launch(DEFINITION)
    wait_for(lambda: len(query(first, "SELECT DISTINCT worker FROM @job WHERE worker != ''")) == 2)
    ip("link set evosite1 down")
    wait_for(lambda: second.client.get("/health").json()["workers"] == 1)
    second.wait_until_finished(path, 600)
    ip("link set evosite1 up")
    mended = time.monotonic()
    wait_for(lambda: second.client.get("/health").json()["workers"] == len(HOSTS), 180)
    print(f"The worker that was cut off rejoined in {time.monotonic() - mended:.0f} s.")
    return results(second, path) == expected


if __name__ == "__main__":
    with ExitStack() as resources:
        identical = main(resources)
    print("The export is identical." if identical else "The export differs.")
    sys.exit(not identical)
