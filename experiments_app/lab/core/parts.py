"""Replaceable parts, and the registry that finds them. Ours and a plug-in's come the same way."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from .errors import InputError
from .settings import StrictModel, When

T = TypeVar("T")
OURS = "experiments_app."


class Need(NamedTuple):
    """What a part asks of another setting."""

    when: When
    because: str


class Part(StrictModel):
    """Its fields, declared with `setting`, are its own settings. Its entry point names it."""

    title: ClassVar[str]
    # Raise it whenever the same settings and seed would give another result.
    version: ClassVar[int] = 1
    packages: ClassVar[Sequence[str]] = ()  # other distributions that its results depend on
    needs: ClassVar[Sequence[Need]] = ()

    def methods(self) -> str:
        """A sentence for a paper's methods section."""
        return f"{self.title} was used."

    def fault(self, what: str) -> InputError:
        """For when it has broken its contract."""
        return InputError(f"“{self.title}” {what}")


class Registry(Generic[T]):
    """What installed packages offer under one group of entry points. Each is loaded once."""

    all: ClassVar[list["Registry[Any]"]] = []

    def __init__(self, kind: str, objection: Callable[[str, Any], str]) -> None:
        """`objection` says what is wrong with an entry's name and object, if anything."""
        self.kind = kind
        self.group = f"evosite.{'studies' if kind == 'study' else kind + 's'}"
        self._objection = objection
        self._loaded: dict[str, T] = {}
        self._faults: dict[str, str] = {}
        Registry.all.append(self)

    @cached_property
    def entries(self) -> dict[str, EntryPoint]:
        """By name, ours first. No plug-in can take one of our names, or another plug-in's."""
        found: dict[str, EntryPoint] = {}
        offers = _entry_points().select(group=self.group)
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
                in_package = module.partition(".")[0] == entry.module.partition(".")[0]
                clues.append(
                    (in_package + (module == entry.module) + isinstance(owner, kind), name)
                )
        return max(clues)

    def _import(self, name: str) -> None:
        entry = self.entries[name]
        try:
            loaded = entry.load()
            objection = self._objection(name, loaded)
        except (Exception, SystemExit) as error:
            if _is_ours(entry):
                raise
            objection = f"importing it raised {error!r}"
        if objection:
            self.reject(name, objection)
        else:
            self._loaded[name] = loaded

    def _worded(self, entry: EntryPoint, cause: str) -> str:
        return f"the {self.kind} “{entry.name}” of {_package(entry)} cannot be used: {cause}"


def registry_of(kind: str, base: type[T]) -> Registry[type[T]]:
    """For the subclasses of one kind of part."""
    return Registry(kind, lambda _, part: objection_to(part, (base,)))


def objection_to(part: Any, bases: tuple[type, ...]) -> str:
    if not (inspect.isclass(part) and issubclass(part, Part) and issubclass(part, bases)):
        return f"it is no subclass of {' or '.join(base.__name__ for base in bases)}"
    missing = sorted(part.__abstractmethods__) + ([] if hasattr(part, "title") else ["title"])
    missing += [f"a default for {key}" for key, f in part.model_fields.items() if f.is_required()]
    return f"it lacks {', '.join(missing)}" if missing else ""


@contextmanager
def naming_plug_ins() -> Iterator[None]:
    """Turn an exception from within a plug-in into a message that names it."""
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
def _entry_points() -> Any:
    return entry_points()  # once for all groups, since it reads every installed package


def _is_ours(entry: EntryPoint) -> bool:
    return entry.module.startswith(OURS)


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
