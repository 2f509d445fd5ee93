import asyncio

import pytest
from asgiref.sync import async_to_sync, sync_to_async

from experiments_app.execution import control
from experiments_app.execution.launch import launch
from experiments_app.live.consumer import ACCESS_ENDED, BAD_MESSAGE
from experiments_app.live.hub import hub
from tests.support.definitions import grippers, walkers
from tests.support.sockets import Page
from tests.support.work import drain, finished

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_page_gets_curves_and_the_champion_s_trajectory_as_they_come(signed_in, owner):
    experiment = launch(walkers(), owner)

    async def visit():
        async with Page(signed_in, experiment) as chart, Page(signed_in, experiment) as stage:
            await chart.watch("curves", metric="speed_mean")
            await stage.watch("champion")
            empty = await chart.update()
            assert await stage.update() == {"data": {}}
            await sync_to_async(drain)()
            assert (await chart.update())["data"]["data"] != empty["data"]["data"]
            assert (await stage.update())["data"]["answers"]["replay"]["recording"]["frames"] > 50

    async_to_sync(visit)()


def test_a_page_that_connects_late_catches_up(signed_in, owner):
    run = finished(grippers(), owner).runs.get()

    async def visit():
        async with Page(signed_in, run.experiment) as page:
            await page.watch("timeline", run=str(run.pk))
            assert (await page.update())["data"][-1] == [1499, run.champion]
            await page.watch("population", run=str(run.pk), x="age", y="grasping")
            assert (await page.update())["data"]["data"]

    async_to_sync(visit)()


def test_viewers_of_one_part_share_one_feed_which_ends_with_the_last(signed_in, owner):
    experiment = launch(grippers(), owner)

    async def visit():
        async with Page(signed_in, experiment) as first, Page(signed_in, experiment) as second:
            for page in (first, second):
                await page.watch("status")
                assert "No worker is connected" in str(await page.update())
            assert len(hub._feeds) == 1
        await asyncio.sleep(0)
        assert not hub._feeds

    async_to_sync(visit)()


def test_a_page_cannot_watch_another_experiment_s_run(signed_in, owner):
    mine, foreign = launch(grippers(), owner), finished(grippers()).runs.get()

    async def visit():
        async with Page(signed_in, mine) as page:
            await page.watch("timeline", run=str(foreign.pk))
            assert await page.update() == {"error": "There is no such run."}

    async_to_sync(visit)()


@pytest.mark.parametrize("origin", ["http://elsewhere", "http://testserver:81", "null", ""])
def test_a_page_from_another_origin_is_turned_away(signed_in, owner, origin):
    experiment = launch(grippers(), owner)

    async def visit():
        async with Page(signed_in, experiment, origin) as page:
            assert not page.is_open

    async_to_sync(visit)()


@pytest.mark.parametrize("text", ["{", '{"slot": "a", "subject": "secrets"}', '{"slot": "\\""}'])
def test_a_bad_message_ends_the_connection(signed_in, owner, text):
    experiment = launch(grippers(), owner)

    async def visit():
        async with Page(signed_in, experiment) as page:
            await page.send_to(text)
            assert await page.closing_code() == BAD_MESSAGE

    async_to_sync(visit)()


def test_deleting_an_experiment_tells_its_viewers(signed_in, owner):
    experiment = launch(grippers(), owner)

    async def visit():
        async with Page(signed_in, experiment) as page:
            await page.watch("runs")
            await page.update()
            await sync_to_async(control.delete)(experiment)
            assert await page.closing_code() == ACCESS_ENDED

    async_to_sync(visit)()
