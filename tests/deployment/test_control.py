"""Pausing, restarting, extending and taking back, on several real workers."""

import pytest

from experiments_app.lab import runner
from experiments_app.lab.files.export.write import table_csv
from tests.support.definitions import grippers, walkers
from tests.support.faults import DEPLOYMENTS, deployed, results
from tests.support.patience import wait_for
from tests.support.site import SLOW_WORKERS

# Each with a length that it never reaches, so that it is at work however slow the test is.
STUDIES = [(walkers, 2, 4, 10_000), (grippers, 1234, 2500, 10**9)]


def samples_of(definition):
    """From the plain loop, which knows no workers."""
    return "".join(table_csv(runner.run(definition), "samples.csv"))


def await_work(site, path):
    before = site.download(path, "samples.csv")
    wait_for(lambda: len(site.download(path, "samples.csv")) > len(before))


def settled_results(site, path):
    site.wait_until_finished(path)
    return results(site, path)


@pytest.mark.parametrize("deployment", DEPLOYMENTS)
def test_pause_restart_extension_and_taking_back_change_no_result(deployment, tmp_path):
    with deployed(deployment, tmp_path / "data", workers=3, **SLOW_WORKERS) as site:
        paths = [site.launch(make(generations=first, replicates=3)) for make, first, *_ in STUDIES]
        original = [settled_results(site, path) for path in paths]

        site.slow_down(10)
        for path, (*_, endless) in zip(paths, STUDIES, strict=True):
            site.confirm(path, generations=endless, replicates=1)
            await_work(site, path)
            site.submit(f"{path}act", action="pause")
        site.stop()
        if site.redis:
            site.redis.crash()  # workers need none of its messages
        site.start()

        for path, before, (make, _, longer, _) in zip(paths, original, STUDIES, strict=True):
            assert site.status(path) == "paused"
            site.slow_down(10)
            site.submit(f"{path}act", action="resume")
            await_work(site, path)
            site.confirm(path, generations=longer)
            site.slow_down(1)
            expected = samples_of(make(generations=longer, replicates=4))
            assert settled_results(site, path)["samples.csv"] == expected
            site.confirm(path, action="take-back")
            assert settled_results(site, path) == before
