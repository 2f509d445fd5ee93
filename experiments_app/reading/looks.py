"""The scripts, template and styles with which pages show a study's robots."""

from functools import cache
from typing import NamedTuple

from django.contrib.staticfiles import finders

PLAIN = "plain"


class Look(NamedTuple):
    name: str

    @property
    def is_plain(self) -> bool:
        return self.name == PLAIN

    @property
    def scripts(self) -> str:
        """The folder of its viewer.js and panels.js."""
        return f"js/studies/{self.name}/"

    @property
    def has_race(self) -> bool:
        return bool(finders.find(f"{self.scripts}race.js"))

    @property
    def panels(self) -> str:
        return f"studies/{self.name}/panels.html"

    @property
    def styles(self) -> str:
        return f"css/{self.name}.css"


@cache
def look_of(study_name: str) -> Look:
    """A study that has none of its own, as a plug-in's has not, gets the plain one."""
    own = Look(study_name)
    return own if finders.find(f"{own.scripts}viewer.js") else Look(PLAIN)
