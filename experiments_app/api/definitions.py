"""The schema of a definition, from the same models that check it."""

from typing import Any

from ..lab import catalog
from ..lab.core.records import Json
from ..lab.core.study import Study
from ..lab.definition import Outline

EXAMPLE = {
    "name": "Does modularity help?",
    "study": "grasping",
    "replicates": 5,
    "settings": {"generations": 20_000},
    "conditions": [{"name": "Plain"}, {"name": "Modular", "third_objective": "modularity"}],
}


def reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def definition_schemas() -> dict[str, Json]:
    by_study = {f"{study.name.title()}Definition": _schema(study) for study in catalog.studies()}
    return by_study | {"Definition": {"oneOf": [*map(reference, by_study)], "example": EXAMPLE}}


def _schema(study: Study[Any]) -> Json:
    outline = Outline.model_json_schema()
    top, settings = outline["properties"], study.settings_model.model_json_schema()
    own = {"name": top["name"], "replicates": top["replicates"], **settings["properties"]}
    top["study"]["const"] = study.name
    top["settings"] |= {"properties": settings["properties"], "additionalProperties": False}
    levels = {
        key: {"type": "array", "items": each, "minItems": 1, "uniqueItems": True}
        for key, each in settings["properties"].items()
    }
    top["factors"] |= {"properties": levels, "additionalProperties": False}
    for table in ("conditions", "cells"):
        top[table]["items"] = settings | {"properties": own, "required": ["name"]}
    return outline | {"title": study.title, "description": study.summary}
