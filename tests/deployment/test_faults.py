"""Short versions of `benchmarks.faults`, on both deployments."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.definitions import grippers, walkers
from tests.support.faults import DEPLOYMENTS, LEASE_SECONDS, Saboteur, deployed, results
from tests.support.needs import program
from tests.support.patience import wait_for
from tests.support.site import SLOW_WORKERS, Site, children, evosite

LEARNERS = walkers(population=6, generations=12, trial_seconds=1, learning_trials=30)
GRIPPERS = grippers(generations=100_000, third_objective="conservatism")
SLOW_WITH_SHORT_LEASE = SLOW_WORKERS | {"EVOSITE_LEASE_SECONDS": str(LEASE_SECONDS)}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("undisturbed") / "data", workers=1) as site:
        return {each.name: results(site, site.finish(each)) for each in (LEARNERS, GRIPPERS)}


def slow_grippers_under_way(site):
    site.slow_down(50)
    path = site.launch(GRIPPERS)
    wait_for(lambda: site.live_status(path)["fraction"] > 0)
    return path


@pytest.mark.parametrize("deployment", DEPLOYMENTS)
def test_faults_change_no_result(deployment, undisturbed, tmp_path):
    with deployed(deployment, tmp_path / "data", **SLOW_WITH_SHORT_LEASE) as site:
        site.slow_down(12)
        saboteur = Saboteur(site, seed=1)
        while len(saboteur.done) < len(saboteur.faults):
            assert results(site, saboteur.disturb(LEARNERS)) == undisturbed[LEARNERS.name]


@pytest.mark.parametrize("deployment", DEPLOYMENTS)
def test_a_backup_taken_during_a_run_finishes_identically(deployment, undisturbed, tmp_path):
    backup, elsewhere = tmp_path / "backup", tmp_path / "restored"
    with deployed(deployment, tmp_path / "data", workers=1, **SLOW_WITH_SHORT_LEASE) as site:
        path = slow_grippers_under_way(site)
        (worker,) = children(site.process, "worker")
        with ThreadPoolExecutor() as pool:
            copying = pool.submit(evosite, site.data, "backup", backup, **site.variables)
            # On a busy machine the run could otherwise end before the copy begins.
            wait_for(lambda: copying.done() or site.live_status(path)["fraction"] > 0.5)
            worker.suspend()
        worker.resume()
        assert copying.result().returncode == 0
        site.stop()

        variables = dict(site.variables)
        if site.postgres:
            variables["DATABASE_URL"] = url = site.postgres.new_database()
            subprocess.run([program("pg_restore"), "--no-owner", "-d", url, backup], check=True)
        else:
            elsewhere.mkdir()
            backup.rename(elsewhere / "evosite.sqlite3")
        with Site(elsewhere, workers=1, **variables) as restored:
            restored.wait_until_finished(path)
            assert results(restored, path) == undisturbed[GRIPPERS.name]
            wait_for(lambda: "run 1 finished" in restored.log.read_text())  # not before the copy


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's prlimit")
def test_a_worker_that_cannot_write_waits_and_loses_nothing(undisturbed, tmp_path):
    with Site(tmp_path / "data", workers=1, **SLOW_WITH_SHORT_LEASE) as site:
        path = slow_grippers_under_way(site)
        (worker,) = children(site.process, "worker")
        unlimited = worker.rlimit(psutil.RLIMIT_FSIZE)
        # Room for its log, but for no page of the database.
        worker.rlimit(psutil.RLIMIT_FSIZE, (site.log.stat().st_size + 3000, unlimited[1]))
        wait_for(lambda: "waiting for the database" in site.log.read_text())
        time.sleep(LEASE_SECONDS)
        assert site.status(path) == "running"
        worker.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        site.slow_down(1)
        site.wait_until_finished(path)
        assert results(site, path) == undisturbed[GRIPPERS.name]
