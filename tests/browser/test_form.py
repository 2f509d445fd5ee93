"""The New experiment form, with a real pointer and keyboard."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.formats.robot_file import write_robot
from tests.lab.locomotion.runs import WALKERS
from tests.support.definitions import grippers


def control(page, name):
    return page.locator(f"#definition [name='{name}']")


def unfold(page, group):
    page.locator("#definition summary", has_text=re.compile(f"^{group}")).click()


def choose(picker, name, text):
    picker.set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_tilted_ground_proposes_the_forward_task_and_takes_that_back(page):
    page.goto("/new/")
    unfold(page, "Ground")
    control(page, "settings.terrain").select_option("tilted")
    expect(control(page, "settings.task")).to_have_value("forward")
    expect(page.locator(".proposed")).to_contain_text("rolling downhill")
    control(page, "settings.terrain").select_option("flat")
    expect(control(page, "settings.task")).to_have_value("any")


def test_a_file_shows_its_robot_and_chooses_its_body(page):
    page.goto("/new/")
    unfold(page, "Robots")
    genotype = page.get_by_label("File for Starting genotype")
    choose(genotype, "champion.txt", WALKERS[-1]["genotype"])
    expect(page.locator(".previews svg")).to_be_visible()
    expect(page.locator("#estimate")).to_contain_text("stops it at 20")

    spider = write_robot(CLASSICS["spider"], "spider")
    choose(genotype, "spider.yaml", spider)
    expect(page.locator("#estimate")).to_contain_text("looks like a robot file, not a genotype")
    control(page, "settings.genotype_file").fill("")
    choose(page.get_by_label("File for Robot file"), "spider.yaml", spider)
    expect(control(page, "settings.body")).to_have_value("file")
    expect(page.locator(".previews figcaption")).to_contain_text("Hinges: 8")


def test_keys_browse_the_settings_of_a_condition_until_enter_chooses_one(page):
    page.goto("/new/")
    page.locator("[data-override]").focus()
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    added = page.locator("[data-overrides] .field")
    expect(added).to_have_count(0)
    label = page.locator("[data-override] option:checked").inner_text()
    page.keyboard.press("Enter")
    expect(added.locator(".label")).to_have_text([re.compile(label)])


def test_a_faulty_file_keeps_what_was_typed(page):
    page.goto("/new/")
    control(page, "name").fill("Half an hour of typing")
    choose(page.get_by_label("A definition"), "mine.toml", "study = “grasping”")
    expect(page.get_by_text("straight quotation marks")).to_be_visible()
    expect(control(page, "name")).to_have_value("Half an hour of typing")
    assert all("400" in error for error in page.errors)
    page.errors.clear()
    choose(page.get_by_label("A definition"), "mine.toml", replace(grippers(), seed=7).to_toml())
    expect(control(page, "seed")).to_have_value("7")


def test_a_clone_has_a_fresh_seed_unless_asked_to_keep_the_old_one(page, site):
    page.goto(site.launch(replace(grippers({"name": "A"}, {"name": "B"}), seed=7)) + "clone/")
    expect(control(page, "seed")).not_to_have_value("7")
    expect(page.locator("#estimate")).to_contain_text("at least 4 replicates")
    page.get_by_role("button", name="Keep the original").click()
    expect(control(page, "seed")).to_have_value("7")


def test_a_setting_shows_only_where_it_counts_and_is_not_sent_otherwise(page):
    page.goto("/new/")
    unfold(page, "Ground")
    tilt = control(page, "settings.tilt_degrees")
    expect(tilt).to_be_hidden()
    expect(page.locator("#definition summary", has_text="Learning")).to_be_hidden()
    control(page, "settings.learning_trials").fill("5")
    unfold(page, "Learning")
    expect(control(page, "settings.inheritance")).to_be_visible()

    control(page, "settings.terrain").select_option("tilted")
    tilt.fill("10")
    control(page, "settings.terrain").select_option("flat")
    expect(tilt).to_be_hidden()
    expect(page.locator("#estimate")).to_contain_text("1 condition, 1 run")

    page.locator("[data-override]").select_option("terrain")
    control(page, "conditions.0.terrain").select_option("tilted")
    expect(tilt).to_have_value("10")
    expect(tilt).to_be_visible()


def test_a_file_with_a_setting_that_does_not_count_shows_it_with_the_cure(page):
    page.goto("/new/")
    text = 'study = "locomotion"\n[settings]\ntilt_degrees = 10'
    choose(page.get_by_label("A definition"), "mine.toml", text)
    field = page.locator("#definition [data-key=tilt_degrees]")
    expect(field).to_contain_text("counts only when terrain is “tilted”")
    expect(field).to_be_visible()
    control(page, "settings.terrain").select_option("tilted")
    expect(page.locator("#estimate")).to_contain_text("1 condition, 1 run")


def test_a_field_with_the_focus_is_never_behind_the_launch_bar(page):
    page.set_viewport_size({"width": 1100, "height": 500})
    page.goto("/new/")
    control(page, "name").focus()
    for _ in range(7):
        page.keyboard.press("Tab")
        field, bar = (page.locator(each).bounding_box() for each in (":focus", ".launch"))
        assert field["y"] + field["height"] <= bar["y"]
