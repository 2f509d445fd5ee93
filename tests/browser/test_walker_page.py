"""The walker's 3D view and the cards of its page."""

import re
from itertools import count

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype
from experiments_app.lab.locomotion.showing.picture import COLOURS
from tests.support.definitions import walkers

# Hinges 1 and 2 grow from two symbols of the rule for C, and hinge 6 from the rule for AJ2.
CRAWLER = """\
C C addl AJ2_0.5|2|0|3 moveb moveb addr AJ2_0.5|2|0.3|3 addf AJ1_0.5|1.5|0|4 addf B addf ST_-0.6
B B
AJ1 AJ1_0.5|1.5|0.2|4
AJ2 AJ2_0.5|2|0|3
ST ST_-0.6
"""
BARE_CORE = "C C\nB B\nAJ1 B\nAJ2 B\nST B\n"
SCRIPTS = "/static/js/studies/locomotion"

# Every box's centre and its lowest corner's height above the ground, in each frame, as drawn.
POSES = """async (scripts) => {
  const { Vector3 } = await import("three");
  const { Take } = await import(`${scripts}/scene/take.js`);
  const { groundHeight } = await import(`${scripts}/scene/ground.js`);
  const take = new Take((await (await fetch("data")).json()).answers.replay);
  const { recording, scene } = take;
  const signs = [...Array(8).keys()].map((n) => [1, 2, 4].map((bit) => (n & bit ? 0.5 : -0.5)));
  return recording.path.map((centreOfMass, frame) => {
    take.seek(frame * recording.frameSeconds);
    const boxes = take.skeleton.parts.map((part, index) => {
      const { size, module } = scene.boxes[index];
      const centre = part.getWorldPosition(new Vector3()).toArray();
      const gaps = signs.map((sign) => {
        const { x, y, z } = part.localToWorld(new Vector3(...size).multiply(new Vector3(...sign)));
        return z - groundHeight(scene.terrain, x, y);
      });
      return { centre, module, gap: Math.min(...gaps), touches: recording.touches(frame, module) };
    });
    return { centreOfMass: [...centreOfMass], boxes };
  });
}"""

COUNT_WEBGL_CALLS = """
window.calls = {};
for (const name of ["createBuffer", "deleteBuffer", "createTexture", "deleteTexture", "clear"]) {
  const original = WebGL2RenderingContext.prototype[name];
  calls[name] = 0;
  WebGL2RenderingContext.prototype[name] = function (...values) {
    calls[name]++;
    return original.apply(this, values);
  };
}"""

# How many buffers and textures are alive after each of three robots.
SHOW_THRICE = """async () => {
  const viewer = await (await import("/static/js/stage.js")).viewer;
  const robot = await (await fetch("data")).json();
  return [1, 2, 3].map(() => {
    viewer.show(robot);
    viewer.screen.draw();
    return [calls.createBuffer - calls.deleteBuffer, calls.createTexture - calls.deleteTexture];
  });
}"""


@pytest.fixture(scope="module")
def robots(site):
    """The page of the first robot of each condition."""
    conditions = {
        "learner": {"genotype_file": CRAWLER, "learning_trials": 20},
        "rough": {"genotype_file": CRAWLER, "terrain": "rough", "feedback": False},
        "core": {"genotype_file": BARE_CORE},
        "spider": {"body": "spider", "terrain": "tilted", "task": "target"},
    }
    named = ({"name": name} | settings for name, settings in conditions.items())
    path = site.finish(walkers(*named, population=2, offspring=1, generations=1))
    first = next(run for run in count(1) if site.client.get(f"{path}runs/{run}/").is_success)
    return {name: f"{path}runs/{first + i}/robots/0/" for i, name in enumerate(conditions)}


@pytest.fixture
def visit(page, robots):
    def open_robot(name):
        page.goto(robots[name])
        expect(page.get_by_role("heading", name="Path from above")).to_be_visible()
        return page

    return open_robot


def slot(page, name):
    return page.locator(f'[data-slot="{name}"]')


def open_runner_up(page, first):
    """Only a run's champion has been checked."""
    both = [first, first.replace("/robots/0/", "/robots/1/")]
    page.goto(min(both[::-1], key=lambda path: page.request.get(f"{path}data").json()["score"]))


def saved_picture(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save a picture").click()
    return download.value.path().read_bytes()


@pytest.mark.parametrize("name", ["learner", "rough"])
def test_the_drawn_pose_is_the_simulated_one(visit, name):
    frames = visit(name).evaluate(POSES, SCRIPTS)
    masses = [box.mass for box in develop(read_genotype(CRAWLER)).robot.boxes]
    touching, clear = [], []
    for frame in frames:
        drawn = np.average([box["centre"] for box in frame["boxes"]], axis=0, weights=masses)
        assert drawn == pytest.approx(frame["centreOfMass"], abs=3e-4)
        for index in {box["module"] for box in frame["boxes"]}:
            own = [box for box in frame["boxes"] if box["module"] == index]
            (touching if own[0]["touches"] else clear).append(min(box["gap"] for box in own))
    assert np.abs(touching).max() < 0.002
    # MuJoCo finds contacts before a step moves the robot, so a landing shows up one step late.
    assert np.mean(np.array(clear) > -0.001) > 0.98


def test_a_new_robot_frees_what_the_last_one_held(page, visit):
    page.add_init_script(COUNT_WEBGL_CALLS)
    first, second, third = visit("spider").evaluate(SHOW_THRICE)
    assert first == second == third
    assert min(first) > 0


def test_a_view_that_is_out_of_sight_is_not_drawn(page, visit):
    page.add_init_script(COUNT_WEBGL_CALLS)
    visit("core").get_by_role("heading", name="Measures").scroll_into_view_if_needed()
    expect(page.locator("#stage canvas")).not_to_be_in_viewport()
    drawn = page.evaluate("calls.clear")
    page.get_by_role("button", name="Play").dispatch_event("click")
    expect(page.locator("#stage .player span")).to_have_text(re.compile("^[123]"))
    assert page.evaluate("calls.clear") == drawn
    page.locator("#stage canvas").scroll_into_view_if_needed()
    page.wait_for_function("drawn => calls.clear > drawn", arg=drawn)


def test_modules_have_the_colours_of_the_picture(visit):
    page = visit("core")
    read = "name => getComputedStyle(document.body).getPropertyValue(`--walker-${name}`)"
    shown = {
        kind: (page.evaluate(read, kind), page.evaluate(read, f"{kind}-outline"))
        for kind in COLOURS
    }
    assert shown == COLOURS


def test_clicking_a_timeline_moves_the_replay_and_the_path(visit):
    page = visit("learner")
    dot, angle = page.locator(".walker-path .now"), page.locator(".walker-row > :last-child").first
    start = dot.get_attribute("cx")
    expect(angle).to_have_text("0°")
    track = page.locator(".walker-track").first
    track.click(position={"x": 0.375 * track.bounding_box()["width"], "y": 5})
    expect(page.locator("#stage .player span")).to_have_text("1.5 s")
    expect(angle).not_to_have_text("0°")
    assert dot.get_attribute("cx") != start


def test_a_module_and_the_symbol_that_grew_it_light_each_other(visit):
    page = visit("rough")
    slot(page, "body").get_by_role("img", name="Hinge 2").hover()
    lit = slot(page, "grammar").locator(".lit")
    expect(lit).to_have_accessible_name("AJ2, which grew Hinge 2")
    expect(slot(page, "body-help")).to_contain_text("symbol 7 of rule C")
    page.mouse.move(0, 0)
    expect(lit).to_have_count(0)
    slot(page, "grammar").locator("dt:text('AJ2') + dd > *").focus()
    expect(slot(page, "body").locator(".lit")).to_have_text(["6"])


def test_pointing_at_the_3d_view_lights_the_module_there(visit):
    page = visit("core")
    page.locator("#stage canvas").hover()
    expect(slot(page, "grammar").locator(".lit")).to_have_text("C")


def test_the_wheel_scrolls_the_page_and_the_keys_turn_the_view(visit):
    page = visit("core")
    before = saved_picture(page)
    assert before.startswith(b"\x89PNG")
    page.locator("#stage canvas").press("ArrowLeft")
    assert saved_picture(page) != before
    page.locator("#stage canvas").hover()
    top = page.evaluate("scrollY")
    page.mouse.wheel(0, 100)
    page.wait_for_function("top => scrollY > top", arg=top)


def test_a_learner_is_shown_before_and_after_learning(visit):
    page = visit("learner")
    metrics = page.request.get(f"{page.url}data").json()["metrics"]
    page.get_by_role("heading", name="What it learned").scroll_into_view_if_needed()
    speeds = [f"{metrics[key]:.2f} cm/s" for key in ("speed_before", "speed")]
    expect(slot(page, "learning").locator(".score")).to_have_text(speeds)
    expect(slot(page, "values").locator("tbody td").first).to_contain_text("2.00 → ")
    expect(slot(page, "curve").locator(".legendtext").first).to_have_text("Best so far")
    best = slot(page, "curve").evaluate("chart => chart.data[0].y.at(-1)")
    assert best == pytest.approx(metrics["fitness"], rel=1e-5)


def test_what_ifs_show_both_scores(visit):
    page = visit("learner")
    metrics = page.request.get(f"{page.url}data").json()["metrics"]
    titles, scores = (slot(page, "what-if").locator(part) for part in ("strong", ".score"))
    page.get_by_role("button", name="Undo learning").click()
    expect(scores).to_have_text([f"{metrics[key]:.2f} cm/s" for key in ("speed", "speed_before")])
    page.get_by_role("button", name="Freeze hinge 1").click()
    expect(titles).to_have_text(["As it is", "Hinge 1 frozen"])
    page.get_by_label("Cut a limb").check()
    page.get_by_role("button", name="Cut off hinge 2").press("Enter")
    expect(slot(page, "surgery").locator(".lit")).to_have_count(5)
    expect(titles.last).to_have_text("Cut at module 2")
    for button, title in {"Sensors off": "Sensors off", "Rough": "Rough ground"}.items():
        page.get_by_role("button", name=button).click()
        expect(titles.last).to_have_text(title)


@pytest.mark.parametrize("width", [700, 1100])
def test_pointing_at_a_module_moves_nothing(page, visit, width):
    page.set_viewport_size({"width": width, "height": 800})
    drawing = slot(visit("rough"), "surgery")
    top = "drawing => drawing.getBoundingClientRect().top + scrollY"
    before = drawing.evaluate(top)
    drawing.get_by_role("button", name="Freeze hinge 1").hover()
    expect(slot(page, "brain-help")).to_contain_text("Hinge 1: period")
    assert drawing.evaluate(top) == before


@pytest.mark.parametrize(
    ("probes", "shown"),
    [
        ([{"speed": 2}, {"speed": None}], ["2.00 cm/s", "failed"]),  # stored with no fitness
        ([{"speed": 2, "fitness": 2}, {"speed": 1, "fitness": None}], ["2.00 cm/s", "no fitness"]),
        (
            [{"speed": 2, "fitness": 1}, {"speed": 4, "fitness": -3}],
            ["fitness 1.00", "fitness −3.00"],
        ),
    ],
)
def test_the_trust_check_shows_what_was_judged(page, robots, probes, shown):
    open_runner_up(page, robots["rough"])
    expect(page.get_by_role("heading", name="Path from above")).to_be_visible()
    speeds = [{"key": "probe", "label": "A probe"} | probe for probe in probes]
    check = {"verdict": "artefact", "summary": "It slides.", "speeds": speeds}
    page.route("**/ask", lambda route: route.fulfill(json={"answer": check}))
    page.get_by_role("button", name="Run the check").click()
    expect(page.locator("[data-probe]")).to_have_text(shown)
    expect(page.locator("[data-own-verdict]").first).to_have_text("artefact")


def test_a_replay_that_misses_the_scored_speed_says_so(visit):
    page = visit("rough")
    expect(page.locator("#stage .notice")).to_be_hidden()
    page.evaluate("""async () => {
      const robot = await (await fetch("data")).json();
      robot.metrics.speed = 99;
      (await (await import("/static/js/stage.js")).viewer).show(robot);
    }""")
    expect(page.locator("#stage .notice")).to_contain_text("where the run measured 99.00 cm/s")


def test_a_refused_what_if_says_why(visit):
    page = visit("core")
    page.route("**/ask", lambda route: route.fulfill(json={"error": "No worker is connected."}))
    page.get_by_role("button", name="Friction 0.1").click()
    expect(slot(page, "what-if-status")).to_have_text("No worker is connected.")


def test_any_robot_can_be_given_the_trust_check(page, robots):
    open_runner_up(page, robots["spider"])
    page.get_by_role("button", name="Run the check").click()
    expect(page.locator("#panels [data-verdict]")).to_be_visible()
    score = page.request.get(f"{page.url}data").json()["score"]
    judged = f"fitness {score:.2f}".replace("-", "−")
    expect(page.locator('[data-probe="original"]')).to_have_text(judged)


def test_cards_that_do_not_apply_are_left_out(visit):
    page = visit("spider")
    cards = ["The walk", "Body", "Brain", "Trust check", "What if"]
    expect(page.locator("#panels h2")).to_have_text(cards)
    page = visit("core")
    expect(slot(page, "notes")).to_contain_text("no hinges")
    expect(page.get_by_label("Freeze a hinge")).to_be_disabled()


def test_without_webgl_the_page_says_so_and_keeps_its_cards(page, visit):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    expect(visit("rough").locator("#stage")).to_contain_text("needs WebGL")
    expect(page.get_by_role("heading", name="Hinge angles")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 360)])
def test_the_cards_are_accessible_and_fit_the_window(page, visit, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    visit("learner").get_by_role("button", name="Sensors off").click()
    expect(slot(page, "what-if").locator(".score")).to_have_count(2)
    report = Axe().run(page, context="#stage, #panels")
    assert report.violations_count == 0, report.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
