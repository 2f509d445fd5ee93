"""Two web processes of one site, which share nothing but the database and the secret key."""

import re
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from evosite.environment import SQLITE_FILE
from tests.support.patience import wait_for
from tests.support.people import copyable
from tests.support.site import PASSWORD, Site, evosite, http_client


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    data = tmp_path_factory.mktemp("site") / "data"
    with Site(data, workers=0) as first, Site(data, workers=0) as second:
        yield first, second


def filled_in(client, address, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(address).text)[1]
    return fields | {"csrfmiddlewaretoken": token}


def test_a_form_that_reaches_both_at_once_acts_once(sites):
    client = sites[0].client
    form = filled_in(client, "/tokens/", name="At once")
    with ThreadPoolExecutor(6) as pool:
        pages = pool.map(lambda site: client.post(f"{site.url}/tokens/", data=form), sites * 3)
        assert len({copyable(page) for page in pages}) == 1
    assert client.get("/tokens/").text.count("<strong>At once") == 1


def test_a_first_request_that_the_browser_drops_still_answers_the_second(sites):
    first, second = sites
    invitation = httpx.URL(copyable(first.submit("/people/invitations", uses_left=1))).path
    with http_client(second.url, follow_redirects=True) as client:
        form = filled_in(
            client, invitation, username="hasty", password1=PASSWORD, password2=PASSWORD
        )
        request = client.build_request("POST", invitation, data=form)
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        with socket.create_connection(("127.0.0.1", first.port)) as dropped:
            dropped.sendall(f"POST {invitation} HTTP/1.1\r\n{head}\r\n".encode() + request.read())
            wait_for(lambda: is_at_work(first) or "hasty" in first.client.get("/people/").text)
        assert "<summary>hasty" in client.post(invitation, data=form).text


def is_at_work(site):
    """On a form. Hashing a password takes long enough to be seen."""
    with closing(sqlite3.connect(site.data / SQLITE_FILE)) as database:
        unanswered = "SELECT 1 FROM experiments_app_submission WHERE length(answer) = 0"
        return database.execute(unanswered).fetchone()


def test_another_site_on_this_computer_has_other_cookies(sites, tmp_path):
    assert sites[0].cookie("sessionid")[0] == sites[1].cookie("sessionid")[0]
    other = evosite(tmp_path, "diffsettings").stdout
    names = re.findall(r"(?:SESSION|CSRF)_COOKIE_NAME = '(.*)'", other)
    assert len(names) == 2
    assert not set(names) & set(sites[0].client.cookies)


def test_the_api_refuses_an_oversized_body_in_json(sites):
    refusal = sites[0].client.post("/api/experiments", content=b"x" * 11_000_000)
    assert refusal.status_code == 413
    assert "10,000,000 bytes" in refusal.json()["detail"]
