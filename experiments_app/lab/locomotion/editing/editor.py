"""The editing protocol, for walkers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal

import orjson

from ...core.editing import Edited, Editing, Opened, Sequel, Start
from ...core.errors import InputError
from ...core.records import Individual, Json, Preview
from ...core.settings import StrictModel
from ...core.text_files import is_kind
from ...core.words import counted
from ..body.kits import KITS
from ..body.modules import MAX_MODULES, Module, cells, is_flat, size_of
from ..body.phenotype import Phenotype
from ..classics import NAMED_BODIES
from ..design import Design
from ..encodings.brain_genes import Whole
from ..encodings.lsystem.develop import develop_file
from ..formats.walker_file import (
    WalkerFile,
    check_for_slips,
    from_document,
    read_walker,
    write_walker,
)
from ..settings import LocomotionSettings
from ..showing import files
from ..showing.picture import picture
from . import edits
from .edits import Change
from .paths import Path
from .sketch import Sketch
from .view import obstacle, view

LONGEST_TRIAL = 60  # seconds; someone is waiting for it
ROOM_TO_GROW = 8  # modules
# Both are small enough to wait for, and can be extended like any experiment.
LEARN = {"population": 2, "offspring": 2, "generations": 4, "learning_trials": 100}
EVOLVE = {"population": 30, "offspring": 30, "generations": 40}
SHARES_A_CELL = "Two modules are in one cell, and evolution starts only from bodies that have none."
OF_A_LIMB = {each.__name__: each for each in (edits.remove, edits.turn, edits.swivel, edits.mirror)}
ActionName: Any = Literal["show", "add", "kit", "gait", *OF_A_LIMB]
PieceName: Any = Literal[*edits.PIECES]
KitName: Any = Literal[*KITS]


class Edit(StrictModel):
    action: ActionName = "show"
    at: Path = ()
    piece: PieceName = "brick"  # to add
    kit: KitName = "robogen"  # to change to
    source: Json | None = None  # the document whose gait to take; with none, it forgets its own


class WalkerEditor(Editing[LocomotionSettings]):
    def starts(self) -> Mapping[str, Start]:
        return self._starts

    @cached_property
    def _starts(self) -> dict[str, Start]:
        found = {}
        for kit in KITS.values():
            bodies = {"core": Phenotype((Module("core"),), kit=kit), **NAMED_BODIES[kit.name]}
            for name, walker in bodies.items():
                document = Sketch.of_file(WalkerFile(walker))[0].document
                start = Start(name.capitalize(), f"{kit.title} kit", document, picture(walker))
                found[f"{kit.name}-{name}"] = start
        return found

    def read(self, text: str) -> Opened:
        if is_kind(text, "a genotype"):
            file = WalkerFile(develop_file(text, MAX_MODULES))
        else:
            file = read_walker(text)
            check_for_slips(text)
        sketch, notes = Sketch.of_file(file)
        own = file.walker.notes if sketch.controller_name else ()
        return Opened(sketch.document, [*own, *notes])

    def of_robot(self, settings: LocomotionSettings, robot: Individual) -> Opened:
        return self.read(files.write(Design(settings), robot, ".json"))

    def write(self, document: Json) -> str:
        return Sketch.of(document).text

    def preview(self, document: Json) -> Preview:
        walker = Sketch.of(document).walker
        size, hinges = counted(size_of(walker.body), "module"), len(walker.hinges)
        summary = f"{size}, {counted(hinges, 'hinge')} · {walker.kit.title} kit"
        return Preview(picture(walker), summary, obstacle(walker))

    def edit(self, document: Json, edit: Json) -> Edited:
        (sketch, notes), asked = Sketch.of_file(from_document(document)), Edit.parse(edit)
        cursor, words = asked.at if "at" in edit else None, ""
        if asked.action == "gait":
            sketch, words = _with_gait(sketch, asked.source)
        elif asked.action != "show":
            walker, cursor, words = _changed(sketch.walker, asked)
            sketch = sketch.with_body(walker)
        outcome = {"cursor": cursor, "words": " ".join(filter(None, [words, *notes]))}
        return Edited(sketch.document, view(sketch) | outcome)

    def trial(self, document: Json) -> tuple[LocomotionSettings, Individual]:
        sketch = Sketch.of(document)
        if cause := obstacle(walker := sketch.walking):
            raise InputError(cause)
        seconds = min(sketch.settings.trial_seconds, LONGEST_TRIAL)
        settings = sketch.settings.changed({"max_modules": MAX_MODULES, "trial_seconds": seconds})
        genome = Design(settings).encoding.to_json(Whole(walker, walker.parameters))
        number = int.from_bytes(blake2b(orjson.dumps(genome), digest_size=7).digest())
        return settings, Individual(number, 0, genome, None, {})

    def sequels(self, document: Json) -> Mapping[str, Sequel]:
        sketch = Sketch.of(document)
        walker, values = sketch.walking, sketch.values
        text, placed = (
            write_walker(walker, values["controller"], sketch.conditions),
            cells(walker.body),
        )
        fixed = {"body": "file", "robot_file": text} | LEARN
        evolving = EVOLVE | {
            "starting_robots": text,
            "max_modules": min(len(placed) + ROOM_TO_GROW, MAX_MODULES),
            **({} if is_flat(walker.body) else {"dimensions": 3}),
        }
        return {
            "learn": Sequel(
                "Learn a gait",
                "The body stays.",
                {key: value for key, value in values.items() if key != "encoding"} | fixed,
                obstacle(walker),
            ),
            "evolve": Sequel(
                "Evolve from here",
                "The body changes too.",
                values | evolving,
                obstacle(walker) or SHARES_A_CELL * (len(set(placed)) < len(placed)),
            ),
        }

    def settings_for_file(self, text: str) -> Json:
        blank = {"robot_file": "", "genotype_file": "", "starting_robots": ""}
        if is_kind(text, "a genotype"):
            grammar = {"body": "evolved", "kit": "robogen", "encoding": "lsystem"}
            return blank | grammar | {"genotype_file": text}
        implied = LocomotionSettings.implied({"robot_file": text})
        return blank | {"kit": implied.get("kit", "robogen"), "body": "file", "robot_file": text}


def _changed(walker: Phenotype, asked: Edit) -> Change:
    if asked.action == "add":
        return edits.add(walker, asked.at, asked.piece)
    if asked.action == "kit":
        return edits.in_kit(walker, asked.at, KITS[asked.kit])
    return OF_A_LIMB[asked.action](walker, asked.at)


def _with_gait(sketch: Sketch, source: Json | None) -> tuple[Sketch, str]:
    if source is None:
        return Sketch.of(replace(sketch, controller_name="").document), "Back to the starter gait."
    teacher = Sketch.of(source)
    if not (shared := len({*teacher.walker.hinge_ids} & {*sketch.walker.hinge_ids})):
        raise InputError("That gait is for hinges that this body no longer has.")
    walker = sketch.walking
    whole = "" if shared == len(walker.hinges) else f" for {shared} of {len(walker.hinges)} hinges"
    return teacher.with_body(walker), f"It now has the learned gait{whole}."
