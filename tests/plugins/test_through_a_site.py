"""A real site and worker, as plug-ins fail, are upgraded and are removed."""

import html
import io
import shutil

import httpx
import pandas as pd
import pytest

from tests.plugins.packages import install_test_parts, python_path
from tests.support.definitions import walkers
from tests.support.patience import wait_for
from tests.support.site import Site

TINY = {"population": 3, "offspring": 2, "generations": 2, "trial_seconds": 1}
SEARCH = {
    **{"learning_trials": 2, "learner": "climber", "selection": "thrifty", "thrift": 5},
    "metrics": "variety, span",
}
PAGES = ("", "definition/", "findings/", "clone/", "archive", "download/export.zip")


def launch(site, **settings):
    """This process has none of the plug-ins, so it cannot make their definition."""
    fields = {f"settings.{key}": value for key, value in (TINY | settings).items()}
    return site.submit(
        "/new/", study="locomotion", **{"settings.engine": "mujoco"}, **fields
    ).url.path


def text_of(site, path):
    return html.unescape(site.client.get(path).raise_for_status().text)


def champion_of(site, path):
    """Its address, and its score."""
    robots = pd.read_csv(io.StringIO(site.download(path, "individuals.csv")), dtype={"score": str})
    best = robots.loc[robots["score"].astype(float).idxmax()]
    run = path.split("/")[2]  # every experiment has one run
    return f"{path}runs/{run}/robots/{best['number']}/", float(best["score"])


def ask(site, robot, kind, **options):
    headers = {"X-CSRFToken": site.cookie("csrftoken")[1]}
    question = {"kind": kind, "options": options}

    def answered():
        reply = site.client.post(f"{robot}ask", json=question, headers=headers).json()
        return None if "poll" in reply else reply

    return wait_for(answered)


def test_the_life_of_a_plug_in(tmp_path):
    folder = install_test_parts(tmp_path / "plug-ins")
    with Site(tmp_path / "data", workers=1, **python_path(folder)) as site:
        failing = launch(site, learning_trials=2, learner="stumbler")
        searched, built = launch(site, **SEARCH), launch(site, encoding="legs", controller="wave")
        plain = site.finish(walkers(**TINY))
        for path in (searched, built):
            site.wait_until_finished(path)
        wait_for(lambda: site.status(failing) == "failed")
        assert "learner “stumbler” failed: ZeroDivisionError" in str(site.live_status(failing))
        assert "“absent” of unsound-parts cannot be used" in text_of(site, "/workers/")
        samples = site.download(searched, "samples.csv")
        robot, score = champion_of(site, searched)

        def all_is_still_there(**no_change):
            for page in (path + page for path in (plain, searched, built) for page in PAGES):
                site.client.get(page).raise_for_status()
            for page in ("/", "/new/", "/workers/", robot):
                site.client.get(page).raise_for_status()
            assert site.download(searched, "samples.csv") == samples
            assert "thrift = 5" in site.download(searched, "definition.toml")
            # Each question is new, so a worker of this very site answers it.
            assert ask(site, robot, "what-if", **no_change)["answer"]["fitness"] == score
            site.finish(walkers(**TINY))

        site.stop()
        shutil.rmtree(folder)
        install_test_parts(folder, version="2.0")
        site.variables["TELLTALE_UPGRADED"] = "yes"
        site.start()
        all_is_still_there(friction=1.0)
        assert "thrift" in refusal_of_more_replicates(site, searched)

        site.stop()
        shutil.rmtree(folder)
        site.start()
        all_is_still_there(terrain="flat")
        assert "no selection “thrifty” is installed" in refusal_of_more_replicates(site, searched)
        unbuildable = site.client.get(f"{champion_of(site, built)[0]}data").json()
        assert "no controller “wave” is installed" in unbuildable["problem"]
        with pytest.raises(httpx.HTTPStatusError) as refused:
            launch(site, learning_trials=2, learner="climber")
        assert "learner “climber” is installed" in refused.value.response.text


def refusal_of_more_replicates(site, path):
    query = {"replicates": 1, "conditions": path.split("/")[2]}
    page = html.unescape(site.client.get(f"{path}grow", params=query).text)
    assert 'id="plan"' not in page
    return page
