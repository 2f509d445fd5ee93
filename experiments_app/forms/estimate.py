"""What the form shows as it is filled in: the cost, advice, previews, and which fields apply."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from ..execution.estimates import Estimates
from ..lab.analysis.statistics import replicates_needed
from ..lab.core.records import Json, Preview
from ..lab.core.words import counted, duration
from ..lab.definition import Definition
from ..lab.definition.reading import row_numbers
from ..models import WorkerStatus
from .definition import DefinitionForm

REPLICATES_FOR_FACTORS = 3


def estimate_of(form: DefinitionForm) -> Json:
    draft = form.draft
    fields = {"inert": draft.inert, "defaults": draft.defaults, "idleChoices": draft.idle_choices}
    if not (definition := form.definition):
        return fields | {"problems": form.problems}
    runs = sum(condition.replicates for condition in definition.conditions)
    alternatives = definition.study.alternatives(definition.conditions[0].settings)
    return fields | {
        "size": f"{counted(len(definition.conditions), 'condition')}, {counted(runs, 'run')}",
        "time": time_estimate(definition),
        "alternatives": [
            f"{label}: {time_estimate(_with_settings(definition, changes))}"
            for label, changes in alternatives.items()
            if not changes.keys() & definition.factors.keys()
        ],
        "advice": " ".join([*_on_replicates(definition), *_on_idle_factors(definition)]),
        "cells": [each.name for each in definition.conditions if each.levels],
        "previews": _previews(definition),
    }


def time_estimate(definition: Definition) -> str:
    workers = WorkerStatus.objects.connected().filter(dedicated_to=None).count() or 1
    if not definition.study.runs_in_parallel:
        workers = min(workers, sum(condition.replicates for condition in definition.conditions))
    seconds = Estimates().of_definition(definition) / workers
    return f"about {duration(seconds)} on {counted(workers, 'worker')}"


def _on_replicates(definition: Definition) -> Iterator[str]:
    conditions = len(definition.conditions)
    fewest = min(condition.replicates for condition in definition.conditions)
    if conditions > 2 and any(len(levels) > 1 for levels in definition.factors.values()):
        if fewest < REPLICATES_FOR_FACTORS:
            yield (
                f"Give each condition at least {REPLICATES_FOR_FACTORS} replicates. With one, no "
                "factor can be tested, and two find only a very large effect."
            )
    elif fewest < (needed := replicates_needed(conditions)):
        yield (
            f"Comparing {conditions} conditions needs at least {needed} replicates of each. "
            "With fewer, even a clear difference may never be significant."
        )


def _on_idle_factors(definition: Definition) -> Iterator[str]:
    cells = (each for each in definition.conditions if each.levels)
    inert = [each.settings.inert(vars(each.settings)) for each in cells]
    for key, levels in definition.factors.items():
        if len(levels) > 1 and (idle := sum(key in each for each in inert)):
            label = definition.study.settings_model.model_fields[key].title
            yield f"{label} has no effect in {idle} of the conditions: they run alike."


def _previews(definition: Definition) -> list[Json]:
    """Each with the rows of `conditions` that it is true of, and its level if it has one."""
    found: dict[tuple[str, Preview, int | None], dict[int, None]] = {}
    for row, each in zip(row_numbers(definition.conditions), definition.conditions, strict=True):
        for key, preview in definition.study.previews(each.settings).items():
            level = definition.factors[key].index(each.levels[key]) if key in each.levels else None
            found.setdefault((key, preview, level), {})[row] = None
    return [
        {"key": key, "conditions": list(rows), "level": level, **asdict(preview)}
        for (key, preview, level), rows in found.items()
    ]


def _with_settings(definition: Definition, changes: Json) -> Definition:
    conditions = (
        replace(each, settings=each.settings.model_copy(update=changes))
        for each in definition.conditions
    )
    return replace(definition, conditions=tuple(conditions))
