"""A class, from its invitation to its race, in two browsers."""

from playwright.sync_api import expect

from tests.support.chromium import make_patient
from tests.support.definitions import walkers
from tests.support.site import PASSWORD

SPIDERS = walkers(body="spider", population=3, offspring=1, generations=1, trial_seconds=1)


def test_a_class_joins_hands_in_races_and_is_sent_away(page, browser, site):
    page.goto("/groups/")
    page.get_by_label("Name").fill("Robotics")
    page.get_by_role("button", name="Create").dblclick()
    page.get_by_role("button", name="Invite").click()
    group, link = page.url, page.get_by_label("Invitation link").input_value()

    page.get_by_role("button", name="Set an assignment").click()
    page.get_by_label("Name", exact=True).fill("Week 1")
    page.get_by_text("Starting definition").click()
    page.locator("[name=toml]").fill(SPIDERS.to_toml())
    for label in ("Terrain", "Bump height"):
        page.get_by_label(label, exact=True).check()
    page.get_by_label("Members see the leaderboard").check()
    page.get_by_role("button", name="Set the assignment").click()
    expect(page.locator("#standings")).to_contain_text("Attempts appear here")

    with browser.new_context(reduced_motion="reduce") as elsewhere:
        make_patient(elsewhere)
        student = elsewhere.new_page()
        student.on("pageerror", lambda error: page.errors.append(str(error)))
        student.goto(link)
        student.get_by_label("Username").fill("pupil")
        for field in student.locator("[type=password]").all():
            field.fill(PASSWORD)
        student.get_by_role("button", name="Create account and join").click()
        student.get_by_role("link", name="Week 1").click()
        assignment = student.url
        student.get_by_role("button", name="New attempt").click()
        expect(student.locator("#who-sees")).to_contain_text("can open this attempt")
        bumps = student.locator("[name='settings.bump_height']")
        expect(bumps).to_be_hidden()
        student.locator("[name='settings.terrain']").select_option("rough")
        bumps.fill("99")
        expect(student.locator("#estimate")).to_contain_text("Bump height")
        bumps.fill("1")
        expect(student.locator("#estimate")).to_contain_text("Your budget has")
        student.get_by_role("button", name="Launch").dblclick()
        student.get_by_role("link", name="Week 1", exact=True).click()

        row = page.locator(".standings tbody tr")
        expect(row).to_contain_text("finished")
        expect(row).to_contain_text("Terrain: Rough, Bump height: 1 cm")
        expect(row.locator("svg")).to_be_visible()

        page.goto(f"{assignment}race/")
        expect(page.locator("#race table")).to_contain_text("pupil")

        page.get_by_role("link", name="Findings").click()
        expect(page.locator("#statistics")).to_contain_text("Terrain: Rough")
        expect(page.locator("[data-chart] .main-svg").first).to_be_visible()

        pooled = elsewhere.new_page()
        pooled.goto(f"{assignment}findings/")
        expect(pooled.locator("#statistics")).to_be_visible()

        page.goto(group)
        page.get_by_role("button", name="Remove pupil").click()
        page.get_by_role("button", name="Remove").click()
        expect(student.locator("main")).to_contain_text("no longer open to you")
        expect(student.locator(".standings")).to_have_count(0)
        expect(pooled.locator("main")).to_contain_text("no longer open to you")
        expect(pooled.locator("#statistics")).to_have_count(0)
