"""Django's test client, made to send forms as a browser does."""

import re
from copy import deepcopy
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

TOKEN = "csrfmiddlewaretoken"


class Browser(Client):
    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
        if user:
            self.force_login(user)

    def twin(self):
        """This browser as it is now, which will not learn of later answers."""
        twin = Browser()
        twin.cookies = deepcopy(self.cookies)
        return twin

    def fresh_token(self):
        return re.search(rf'name="{TOKEN}" value="(\w+)"', self.get("/sign-in/").text)[1]

    def send(self, address, token, fields, **options):
        """Bytes stand for a file."""
        data = {
            name: SimpleUploadedFile(name, value) if isinstance(value, bytes) else value
            for name, value in fields.items()
        }
        return self.post(address, data | {TOKEN: token}, **options)

    def submit(self, page, **typed):
        """Send the page's last form."""
        form = LastForm()
        form.feed(page.text)
        return self.post(form.action, form.fields | typed)


class LastForm(HTMLParser):
    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.action, self.fields = attributes["action"], {}
        elif tag == "input":
            self.fields.setdefault(attributes["name"], []).append(attributes.get("value") or "")
