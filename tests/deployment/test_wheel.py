import subprocess
from pathlib import Path

from tests.support.definitions import walkers
from tests.support.needs import program
from tests.support.site import Site, evosite
from tests.support.tour import first_live_update

ROOT = Path(__file__).parent.parent.parent


def test_the_wheel_alone_serves_the_site_and_runs_an_experiment(tmp_path):
    uv, installed = program("uv"), tmp_path / "installed"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(
        [uv, "pip", "install", "-q", "--no-deps", "--target", installed, wheel], check=True
    )
    variables = {"PYTHONPATH": str(installed), "PYTHONSAFEPATH": "1"}
    assert str(installed) in evosite(tmp_path / "data", "diffsettings", **variables).stdout
    with Site(tmp_path / "data", workers=1, **variables) as site:
        assert first_live_update(site, site.finish(walkers()))["status"] == "finished"
        assert site.client.get("/static/js/studies/locomotion/viewer.js").is_success
