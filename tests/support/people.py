"""Other people, and what they get to see."""

import io
import re
import zipfile
from base64 import b64decode
from gzip import decompress

from django.contrib.auth.models import User
from django.test import Client

from experiments_app.models import ApiToken

PASSWORD = "a long pass phrase"
AWKWARD = "=1+1 機械 רובוט </script><img src=x onerror=alert(1)> \"a\", 'b'\n%{y} \\input{c} &amp;"


def person(name, experiment=None, role=None, **fields):
    """A browser signed in to a new account, which is its `user`."""
    user = User.objects.create_user(name, password=PASSWORD, **fields)
    if role:
        experiment.memberships.create(user=user, role=role)
    client = Client()
    client.force_login(user)
    client.user = user
    return client


def administrator():
    return person("administrator", is_staff=True, is_superuser=True)


def bearer(user):
    return {"Authorization": f"Bearer {ApiToken.issue(user, 'Tests')}"}


def copyable(response):
    """The link or token that a page offers for copying."""
    return re.search(r'<input readonly value="([^"]+)"', response.text)[1]


def unpacked(offline_page):
    """The JSON text that an offline page carries."""
    return decompress(b64decode(re.search(r'id="packed">([^<]*)', offline_page)[1])).decode()


def everything_in(response):
    """All the text that a response gives away: headers, body, and whatever is packed in it."""
    body = response.getvalue()
    if zipfile.is_zipfile(io.BytesIO(body)):
        archive = zipfile.ZipFile(io.BytesIO(body))
        body = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    text = body.decode()
    packed = unpacked(text) if 'id="packed"' in text else ""
    return f"{response.headers}{text}{packed}"
