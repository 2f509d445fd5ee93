"""Replaceable parts, and the registry that finds them. Ours and a plug-in's come the same way."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from .errors import InputError
from .settings import StrictModel, When
from .vetting import flaws, vetted

T = TypeVar("T")
OURS = "experiments_app."


class Need(NamedTuple):
    """What a part asks of another setting."""

    when: When
    because: str


class PartError(InputError):
    """A part has failed or broken its contract. The message names it."""


class Part(StrictModel):
    """Its fields, declared with `setting`, are its own settings. Its entry point names it."""

    title: ClassVar[str]
    # Raise it whenever the same settings and seed would give another result.
    version: ClassVar[int] = 1
    packages: ClassVar[Sequence[str]] = ()  # other distributions that its results depend on
    needs: ClassVar[Sequence[Need]] = ()
    _called: ClassVar[str] = ""  # a plug-in's kind and name, which its registry fills in

    def methods(self) -> str:
        """A sentence for a paper's methods section."""
        return f"{self.title} was used."

    @classmethod
    def is_plug_in(cls) -> bool:
        return bool(cls._called)

    @classmethod
    def fault(cls, what: str) -> PartError:
        return PartError(f"{cls._called or f'“{cls.title}”'} {what}")

    @classmethod
    @contextmanager
    def blamed(cls) -> Iterator[None]:
        """Whatever goes wrong in here is a plug-in's fault. Our own faults stay what they are."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if isinstance(error, PartError) or not cls.is_plug_in():
                raise
            raise cls.fault(f"failed: {error!r}{_last_line_in(cls.__module__, error)}") from error


P = TypeVar("P", bound=Part)


class Registry(Generic[T]):
    """What installed packages offer under one group of entry points. Each is loaded once."""

    all: ClassVar[list["Registry[Any]"]] = []

    def __init__(self, kind: str, objection: Callable[[str, Any], str]) -> None:
        """`objection` says what is wrong with an entry's name and object, if anything."""
        self.kind = kind
        self.group = f"evosite.{'studies' if kind == 'study' else kind + 's'}"
        self.objection = objection
        self._loaded: dict[str, T] = {}
        self._faults: dict[str, str] = {}
        Registry.all.append(self)

    @cached_property
    def entries(self) -> dict[str, EntryPoint]:
        """By name, ours first. No plug-in can take one of our names, or another plug-in's."""
        found: dict[str, EntryPoint] = {}
        offers = installed_entry_points().select(group=self.group)
        for entry in sorted(offers, key=lambda each: (not _is_ours(each), each.name, each.value)):
            first = found.setdefault(name := entry.name.lower(), entry)
            if first is not entry:
                key = f"{name} of {_package(entry)}" if _is_ours(first) else name
                self._faults[key] = self._worded(entry, f"{_package(first)} has that name too")
        return found

    def load(self, name: str) -> T:
        if name not in self.entries:
            offer = ", ".join(self.entries)
            rest = f"those installed are {offer}" if offer else "none is"
            raise InputError(f"no {self.kind} “{name[:40]}” is installed; {rest}")
        if name not in self._loaded and name not in self._faults:
            self._import(name)
        if name in self._faults:
            raise InputError(self._faults[name])
        return self._loaded[name]

    def working(self) -> dict[str, T]:
        for name in self.entries:
            if name not in self._loaded and name not in self._faults:
                self._import(name)
        return {name: self._loaded[name] for name in self.entries if name not in self._faults}

    def faults(self) -> list[str]:
        self.working()
        return list(self._faults.values())

    def reject(self, name: str, cause: str) -> None:
        self._faults[name] = self._worded(self.entries[name], cause)

    def screen(self, objection: Callable[[str, T], str]) -> None:
        """Reject those that there is a further objection to."""
        for name, loaded in self.working().items():
            if cause := objection(name, loaded):
                self.reject(name, cause)

    def package(self, name: str) -> str:
        """The distribution that a plug-in came in; "" for what is ours."""
        entry = self.entries[name]
        return "" if _is_ours(entry) else _package(entry)

    def culprit(self, frames: Sequence[tuple[str, Any]]) -> tuple[int, str]:
        """How surely one of the plug-ins ran in these modules and objects, and which."""
        clues = [(0, "")]
        for name, loaded in self._loaded.items():
            entry, kind = self.entries[name], loaded if inspect.isclass(loaded) else type(loaded)
            for module, owner in () if _is_ours(entry) else frames:
                in_package = _top(module) == _top(entry.module)
                clues.append(
                    (in_package + (module == entry.module) + isinstance(owner, kind), name)
                )
        return max(clues)

    def _import(self, name: str) -> None:
        entry = self.entries[name]
        try:
            loaded = entry.load()
            if not (objection := self.objection(name, loaded)):
                self._loaded[name] = self._for_use(name, loaded)
        except (Exception, SystemExit) as error:
            if _is_ours(entry):
                raise
            objection = f"importing it raised {error!r}"
        if objection:
            self.reject(name, objection)

    def _for_use(self, name: str, loaded: Any) -> T:
        return loaded

    def _worded(self, entry: EntryPoint, cause: str) -> str:
        return f"the {self.kind} “{entry.name}” of {_package(entry)} cannot be used: {cause}"


class PartRegistry(Registry[type[P]]):
    """For one kind of part, each of which is a subclass of one of the `protocols`."""

    def __init__(self, kind: str, *protocols: type) -> None:
        super().__init__(kind, self._first_flaw)
        self._protocols = protocols

    def vetted(self, name: str, part: type[P]) -> type[P]:
        """The class as the lab uses a plug-in's."""
        return vetted(part, self._protocol_of(part), f"the {self.kind} “{name}”")

    def _for_use(self, name: str, loaded: type[P]) -> type[P]:
        return self.vetted(name, loaded) if self.package(name) else loaded

    def _first_flaw(self, name: str, part: Any) -> str:
        if not (inspect.isclass(part) and issubclass(part, self._protocols)):
            return f"it is no subclass of {' or '.join(each.__name__ for each in self._protocols)}"
        return next(flaws(part, self._protocol_of(part)), "")

    def _protocol_of(self, part: type) -> type:
        return next(each for each in self._protocols if issubclass(part, each))


@contextmanager
def naming_plug_ins() -> Iterator[None]:
    """Turn an exception from within a plug-in, such as a study, into a message that names it."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = [
            (frame.f_globals.get("__name__", ""), frame.f_locals.get("self"))
            for frame, _ in traceback.walk_tb(error.__traceback__)
        ]
        sureness, name, kind = max((*each.culprit(frames), each.kind) for each in Registry.all)
        if not sureness:
            raise
        raise InputError(f"the {kind} “{name}” failed: {error!r}") from error


@cache
def installed_entry_points() -> Any:
    return entry_points()  # once for all groups, since it reads every installed package


def _last_line_in(module: str, error: BaseException) -> str:
    """Where in that module's package an error arose, for its author."""
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _top(frame.f_globals.get("__name__", "")) == _top(module)
    ]
    return places[-1] if places else ""


def _top(module: str) -> str:
    return module.partition(".")[0]


def _is_ours(entry: EntryPoint) -> bool:
    return entry.module.startswith(OURS)


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
