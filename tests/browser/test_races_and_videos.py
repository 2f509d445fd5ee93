"""Races, and the videos that are made of them and of single walkers."""

import base64
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.definitions import walkers
from tests.support.patience import wait_for
from tests.support.people import copyable, unpacked

SCRIPTS = "/static/js/studies/locomotion"
AWKWARD = "<b>Rough</b>"

# How far the feet that touch are from the facets under them, both as a lane draws them.
GAPS = """async ([scripts, address]) => {
  const THREE = await import("three");
  const { Runner } = await import(`${scripts}/race/runner.js`);
  const { createLane } = await import(`${scripts}/race/lane.js`);
  const { layOut } = await import(`${scripts}/race/layout.js`);
  const replay = (await (await fetch(`${address}data`)).json()).answers.replay;
  const runner = new Runner({ label: "", colour: "#000" }, replay);
  const lane = createLane(runner, layOut([runner], 700, 200), 176, () => new THREE.Color());
  const ground = lane.scene.getObjectByProperty("receiveShadow", true);
  const { recording, skeleton } = runner.take;
  const signs = [...Array(8).keys()].map((n) => [1, 2, 4].map((bit) => (n & bit ? 0.5 : -0.5)));
  const down = new THREE.Vector3(0, 0, -1);
  return [15, 25, 35].flatMap((frame) => {
    lane.seek(frame * recording.frameSeconds);
    return replay.boxes.flatMap(({ size, module, type }, index) => {
      if (type !== "brick" || !recording.touches(frame, module)) return [];
      return Math.min(...signs.map((sign) => {
        const corner = new THREE.Vector3(...size).multiply(new THREE.Vector3(...sign));
        const above = skeleton.parts[index].localToWorld(corner).sub(down);
        return new THREE.Raycaster(above, down).intersectObject(ground)[0].distance - 1;
      }));
    });
  });
}"""

# The browser's own player, which shares nothing with the muxer.
PLAYED = """(base64) => new Promise((resolve, onerror) => {
  const src = `data:video/mp4;base64,${base64}`;
  const video = Object.assign(document.createElement("video"), { src, onerror });
  video.onloadeddata = () => resolve([video.videoWidth, video.duration]);
})"""

# Each frame takes longer to make than it lasts.
SLOW_ENCODER = """() => {
  const { encode } = VideoEncoder.prototype;
  window.framesMade = 0;
  VideoEncoder.prototype.encode = function (...values) {
    for (const until = performance.now() + 40; performance.now() < until; );
    framesMade++;
    return encode.apply(this, values);
  };
}"""

# Shaders compiled for a second robot, and the places flagged for a target and for waypoints.
SHOWN_AGAIN = """async (scripts) => {
  const { Take } = await import(`${scripts}/scene/take.js`);
  const viewer = await (await import("/static/js/stage.js")).viewer;
  const robot = await (await fetch("data")).json();
  let compiled = 0;
  WebGL2RenderingContext.prototype.linkProgram = () => compiled++;
  viewer.show(robot);
  viewer.screen.draw();
  const goals = (task) => new Take({ ...robot.answers.replay, ...task }).goals;
  return [compiled, goals({ target: [1, 2], waypoints: [] }), goals({ waypoints: [[3, 4]] })];
}"""

OWN_RACE = """async (scripts) => {
  const { createRace } = await import(`${scripts}/race.js`);
  document.querySelector("main").innerHTML = '<div id="race"></div>';
  window.showRace = createRace(document.getElementById("race"));
}"""


@pytest.fixture(scope="module")
def experiment(site):
    conditions = [
        {"name": "Flat"},
        {"name": AWKWARD, "terrain": "rough"},
        {"name": "Brief", "terrain": "tilted", "trial_seconds": 1},
    ]
    small = {"population": 2, "offspring": 1, "generations": 1, "trial_seconds": 2}
    path = site.finish(walkers(*conditions, body="spider", **small))
    wait_for(
        lambda: r"unanswered\":[\"" not in unpacked(site.client.get(f"{path}offline.html").text)
    )
    return path


def open_race(page, address):
    page.goto(address)
    race = page.locator("#race")
    race.scroll_into_view_if_needed()
    race.get_by_text("Standings").click()
    return race


def champions(page, experiment):
    """The address of each, by its condition."""
    links = open_race(page, experiment).get_by_role("link")
    expect(links).to_have_count(3)
    return {link.text_content(): link.get_attribute("href") for link in links.all()}


def saved_video(page, scope):
    """Its width and its length in frames."""
    scope.get_by_label("Playback speed").select_option("8")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save a video").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    player = page.context.new_page()
    encoded = base64.b64encode(download.value.path().read_bytes()).decode()
    width, seconds = player.evaluate(PLAYED, encoded)
    player.close()
    return width, round(30 * seconds)


def test_a_shared_race_ends_at_the_scored_speeds_each_on_its_own_ground(visitor, site, experiment):
    visitor.set_viewport_size({"width": 360, "height": 700})
    visitor.emulate_media(color_scheme="dark")
    addresses = champions(visitor, copyable(site.submit(f"{experiment}share/links", blind="on")))
    speeds = [visitor.request.get(f"{each}data").json()["score"] for each in addresses.values()]
    assert speeds == sorted(speeds, reverse=True)
    race = visitor.locator("#race")
    shown = [float(text.split()[0]) for text in race.locator("td:last-child").all_text_contents()]
    assert shown == pytest.approx(speeds, abs=0.011)
    expect(race.locator("tbody")).to_contain_text("a 5° slope · 1 s")
    expect(race.locator(".help")).to_contain_text("places go by average speed")

    gaps = visitor.evaluate(GAPS, [SCRIPTS, addresses[AWKWARD]])
    assert gaps and max(map(abs, gaps)) < 0.002
    report = Axe().run(visitor, context="#race")
    assert report.violations_count == 0, report.generate_report()
    assert visitor.evaluate("document.documentElement.scrollWidth") <= 360


def test_newcomers_and_late_replays_wait_for_the_next_race(page, experiment):
    flat, rough, brief = (
        {"label": label, "colour": "#0072b2", "address": address}
        for label, address in sorted(champions(page, experiment).items())
    )
    page.evaluate(OWN_RACE, SCRIPTS)
    race, held = page.locator("#race"), []
    page.route(f"**{brief['address']}ask", lambda route: held.append(route))
    page.route("**/gone/ask", lambda route: route.fulfill(json={"error": "It is gone."}))
    entrants = [flat, rough | {"artefact": "It slides."}, brief, flat | {"address": "/gone/"}]
    page.evaluate("entrants => showRace({ entrants })", entrants)
    expect(race.locator("td:first-child")).to_have_text(["1st", "artefact"])
    expect(race.locator(".help")).to_contain_text(re.compile("being simulated.*It is gone"))

    race.get_by_label("Time").fill("1")
    held[0].continue_()
    expect(race.get_by_text("join the next race")).to_be_visible()
    expect(race.locator("tbody tr")).to_have_count(2)
    race.get_by_role("button", name="Start now").press("Enter")
    expect(race.locator("tbody tr")).to_have_count(3)
    expect(race.get_by_role("button", name="Pause")).to_be_focused()

    page.evaluate("entrants => showRace({ entrants })", [flat])
    expect(race.locator("tbody tr")).to_have_count(1)


def test_the_offline_page_saves_its_race_as_a_video(visitor, site, experiment, tmp_path):
    file = tmp_path / "page.html"
    file.write_bytes(site.client.get(f"{experiment}offline.html").content)
    visitor.context.set_offline(True)
    race = open_race(visitor, file.as_uri())
    expect(race.get_by_role("link")).to_have_count(3)
    assert saved_video(visitor, race) == (1920, 9)  # 2 s at 8×, with both ends
    race.get_by_role("link", name="Brief").click()
    expect(visitor.locator("[data-caption]")).to_contain_text("Brief")


def test_a_walker_s_video_has_every_frame_or_is_not_saved(page, experiment):
    run = champions(page, experiment)["Brief"].partition("robots")[0]
    open_race(page, run).get_by_role("link", name="Generation 0").click()
    save, dialog, downloads = page.get_by_text("Save a video"), page.get_by_role("dialog"), []
    expect(page.get_by_role("heading", name="Path from above")).to_be_visible()
    page.on("download", lambda download: downloads.append(download))
    page.evaluate(SLOW_ENCODER)
    assert saved_video(page, page.locator("#stage")) == (1280, 5)
    assert page.evaluate("framesMade") == 5
    assert page.evaluate(SHOWN_AGAIN, SCRIPTS) == [0, [[1, 2]], [[3, 4]]]

    page.evaluate("""() => {
      VideoEncoder.prototype.encode = () => document.querySelector("dialog button")?.click();
    }""")
    save.click()
    expect(dialog).to_have_count(0)
    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
    save.click()
    expect(dialog.get_by_role("alert")).to_contain_text("only on https://")
    assert len(downloads) == 1
