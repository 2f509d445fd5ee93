import logging
import os
import signal
import socket
import stat
import subprocess
import sys

import psutil
import pytest

from evosite.environment import Environment
from evosite.logs import MaskingFormatter
from tests.support.definitions import grippers
from tests.support.patience import PATIENCE_SECONDS, wait_for
from tests.support.site import Site, children, evosite, http_client


def all_gone(processes):
    def is_alive(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return wait_for(lambda: not any(map(is_alive, processes)))


def test_a_first_start_is_private_and_ctrl_c_stops_it_cleanly(tmp_path):
    with Site(tmp_path / "data", workers=1) as site:
        site.finish(grippers())
        stranger = http_client(site.url)
        assert "sign-in" in stranger.get("/experiments/1/").headers["location"]
        oversized = b"x" * 11_000_000
        assert site.client.post("/sign-in/", content=oversized).status_code == 413
        assert stranger.post("/new/archive", content=oversized).status_code == 413
        token = {"csrfmiddlewaretoken": site.cookie("csrftoken")[1]}
        upload = site.client.post("/new/archive", data=token, files={"archive": oversized})
        assert "not an Evosite archive" in upload.text
        for name in (".", "secret-key", "evosite.sqlite3"):
            assert not (site.data / name).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        everything = psutil.Process(site.process.pid).children()
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(PATIENCE_SECONDS) == 0
        assert all_gone(everything)
        assert not {"Traceback", "WARNING", "ERROR"} & set(site.log.read_text().split())

        site.start()
        assert "/join/" not in site.log.read_text()
        assert site.status("/experiments/1/") == "finished"
        everything = children(site.process, "web") + children(site.process, "worker")
        site.process.kill()
        assert all_gone(everything)


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = evosite(tmp_path, "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "already in use" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["serve", "--host", "0.0.0.0", "--port", "18999"], {}, "needs an HTTPS address"),
        (["worker"], {}, "start the site with this version first"),
        (["backup", "copy"], {}, "no database to copy"),
        (["serve"], {"DATABASE_URL": "postgres://me:a#b@localhost/db"}, "percent-encoded"),
        (["serve"], {"EVOSITE_DATA": f"{os.devnull}/data"}, "another folder in EVOSITE_DATA"),
        (["serve"], {"EVOSITE_URL": "example.org"}, "EVOSITE_URL should look like https://"),
    ],
)
def test_what_cannot_work_is_refused_in_one_line(tmp_path, arguments, variables, message):
    result = evosite(tmp_path, *arguments, **variables)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_the_migrations_match_the_models(tmp_path):
    assert evosite(tmp_path, "makemigrations", "--check", "--dry-run").returncode == 0


def test_the_site_s_address_is_read_as_a_browser_writes_it():
    assert Environment.parse({"evosite_url": "HTTPS://Lab.Example.org:443/"}).evosite_url == (
        "https://lab.example.org"
    )


def test_the_log_masks_secret_links():
    record = logging.makeLogRecord({"msg": "Forbidden: /shared/s3cr-et/runs/1/ /reset/MQ/s3cr-et/"})
    assert MaskingFormatter().format(record) == "Forbidden: /shared/…/runs/1/ /reset/MQ/…/"


def test_a_child_watches_its_supervisor_without_occupying_standard_input():
    program = """if True:
        import os, sys, time
        from evosite.children import _when_dismissed
        _when_dismissed(lambda: os._exit(7))
        print(repr(sys.stdin.read()), flush=True)
        time.sleep(600)
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as child:
        assert child.stdout.readline() == "''\n"
    assert child.returncode == 7
