"""A robot of an experiment: its family, its files, its picture, and trials of it."""

import os
import warnings
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from .. import catalog
from ..analysis.figures import gait, pictures
from ..core.errors import InputError
from ..core.film import Film
from ..core.jobs import finish
from ..core.records import Individual, Json
from ..core.results import RunResult
from ..core.settings import Settings
from ..core.study import CHECK, REPLAY, Study
from ..core.words import listed, number
from ..files.blame import blaming
from .simulation import Simulation, simulate

PICTURE_SIZE = 'width="320" height="240"'


class VersionWarning(UserWarning):
    """A robot is tried under other versions than those that scored it."""


@dataclass(frozen=True, eq=False)
class Home:
    """The run that a robot was born in."""

    study: Study[Any]
    condition: str
    settings: Settings
    run: RunResult

    def __str__(self) -> str:
        return f"{self.condition!r}, replicate {self.run.replicate}"

    def robot(self, number: int) -> "EvolvedRobot":
        if not (kept := self.run.robots.get(number)):
            only = "" if self.study.keeps_every_robot else "; this study stores only champions"
            raise InputError(f"there is no robot {number!r} in {self}{only}")
        return EvolvedRobot(
            **{each.name: getattr(kept.robot, each.name) for each in fields(Individual)},
            died=kept.died,
            condition=self.condition,
            replicate=self.run.replicate,
            _home=self,
        )

    def warn_of_other_versions(self) -> None:
        changes = [
            f"{name} {then} (here: {now or 'none'})"
            for name, then in self.run.software.items()
            if (now := catalog.installed_version(name)) != then
        ]
        if changes or not self.run.software:
            versions = listed(changes) if changes else "versions that its export does not name"
            message = f"This run was made by {versions}, so a trial may not give the stored score."
            warnings.warn(message, VersionWarning, stacklevel=3)


@dataclass(frozen=True, kw_only=True, repr=False)
class EvolvedRobot(Individual):
    """It also has a `number`, `born`, `parents`, `score`, `metrics`, `genome` and `learned`."""

    condition: str
    replicate: int
    died: int | None  # generation
    _home: Home = field(compare=False)

    def __repr__(self) -> str:
        return f"<Robot {self.number} of {self._home}: score {number(self.score)}>"

    def __hash__(self) -> int:
        return hash((self.condition, self.replicate, self.number))

    def _repr_svg_(self) -> str | None:
        """What a notebook shows. Without a size, the picture would fill the page."""
        try:
            picture = self.picture()
        except InputError:
            return None
        return f'<svg xmlns="http://www.w3.org/2000/svg" {PICTURE_SIZE}>{picture}</svg>'

    @property
    def settings(self) -> Settings:
        """Those of its condition."""
        return self._home.settings

    def ancestors(self) -> list["EvolvedRobot"]:
        """Its parents, theirs, and so on, each once and the youngest first."""
        found: dict[int, EvolvedRobot] = {}
        waiting = list(self.parents)
        while waiting:
            parent = waiting.pop()
            if parent not in found and parent in self._home.run.robots:
                found[parent] = self._home.robot(parent)
                waiting += found[parent].parents
        return [found[each] for each in sorted(found, reverse=True)]

    def lineage(self) -> list["EvolvedRobot"]:
        """Its first parent, that one's first parent, and so on, as its page shows them."""
        line = [self]
        for ancestor in self.ancestors():
            if ancestor.number in line[-1].parents[:1]:
                line.append(ancestor)
        return line[1:]

    def simulate(self, **changes: Any) -> Simulation:
        """Try it as it was scored, or with changes to its settings or to itself."""
        study = self._checked_study()
        self._home.warn_of_other_versions()
        return simulate(study, self.settings, self._home.run.seed, self, changes)

    def check(self) -> Json:
        """The trust check, with its `verdict` and `summary`."""
        study = self._checked_study()
        self._home.warn_of_other_versions()
        return finish(study, study.question(self.settings, self._home.run.seed, self, CHECK, {}))

    def picture(self) -> str:
        """As SVG."""
        return self._checked_study().picture(self.settings, self)

    def filmstrip(
        self, start: float | None = None, end: float | None = None, frames: int = pictures.FRAMES
    ) -> Json:
        """A figure of its gait between two moments, by default of one cycle."""
        self._home.warn_of_other_versions()
        return pictures.filmstrip(self._film(), start, end, frames)

    def chart(self, kind: str) -> Json:
        """A figure of its walk's "path", its hinges' "angles" or its ground "contacts"."""
        self._home.warn_of_other_versions()
        return gait.gait_chart(self._film(), kind)

    def files(self) -> dict[str, str]:
        """What `text` and `save` can make of it: a label for each suffix."""
        downloads = self._checked_study().downloads(self.settings, self)
        return {each.suffix: each.label for each in downloads}

    def text(self, suffix: str) -> str:
        """One of its `files`, as in `robot.text(".urdf")`."""
        suffix = f".{suffix.lower().removeprefix('.')}"
        if suffix not in (offered := self.files()):
            raise InputError(f"this robot can be written as {', '.join(offered)}")
        return self._home.study.write(self.settings, self, suffix)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the one of its `files` that the path's suffix names."""
        path = Path(path).expanduser()
        path.write_text(self.text(path.suffix), encoding="utf-8", newline="")
        return path

    def _film(self) -> Film:
        study = self._checked_study()
        replay = finish(study, study.question(self.settings, self._home.run.seed, self, REPLAY, {}))
        return study.film(self.settings, self, replay)

    def _checked_study(self) -> Study[Any]:
        """The robot may come from anyone's file, and compiled code trusts its genome."""
        with blaming(f"robot {self.number} of {self._home}"):
            self._home.study.check_robot(self.settings, self)
        return self._home.study
