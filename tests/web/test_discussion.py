import pytest

from experiments_app.execution.launch import launch
from experiments_app.models import Role
from experiments_app.reading.discussion import MAX_COMMENT, stamp
from tests.support.definitions import grippers
from tests.support.people import person


@pytest.fixture
def experiment(owner):
    return launch(grippers(), owner)


@pytest.fixture
def base(experiment):
    return experiment.get_absolute_url()


def test_a_link_shows_the_notes_but_not_the_comments(signed_in, experiment, base):
    signed_in.post(f"{base}notes/", {"notes": "For the thesis"})
    signed_in.post(f"{base}comments", {"text": "Between us"})
    link = experiment.links.create().get_absolute_url()
    for path in ("", "discussion"):
        assert "Between us" in signed_in.get(base + path).text
        assert "For the thesis" in signed_in.get(link + path).text
        assert "Between us" not in signed_in.get(link + path).text


def test_two_editors_do_not_overwrite_each_other_unawares(signed_in, experiment, base):
    signed_in.post(f"{base}notes/", {"notes": "First\r\nline", "before": ""})
    late = person("bo", experiment, Role.EDITOR)
    page = late.post(f"{base}notes/", {"notes": "Second", "before": ""})
    assert all(words in page.text for words in ("changed the notes meanwhile", "First", "Second"))
    late.post(
        f"{base}notes/", {"notes": "Second", "before": page.context["form"]["before"].value()}
    )
    experiment.refresh_from_db()
    assert experiment.notes == "Second"


def test_a_comment_that_is_too_long_comes_back_to_its_writer(signed_in, experiment, base):
    page = signed_in.post(f"{base}comments", {"text": "x" * (MAX_COMMENT + 1)})
    assert "at most 5000 characters" in page.text
    assert "x" * (MAX_COMMENT + 1) in page.text
    assert not experiment.comments.exists()


def test_a_comment_outlives_its_author_s_account(signed_in, experiment, base):
    viewer = person("departed", experiment, Role.VIEWER)
    viewer.post(f"{base}comments", {"text": "Looks right"})
    viewer.user.delete()
    assert "departed" in signed_in.get(base).text


def test_open_pages_hear_of_every_change(signed_in, experiment, base):
    seen = set()
    for path, fields in [("comments", {"text": "a"}), ("notes/", {"notes": "b"})]:
        seen |= {stamp(experiment), experiment.revision}
        signed_in.post(base + path, fields)
        experiment.refresh_from_db()
        assert not seen & {stamp(experiment), experiment.revision}
