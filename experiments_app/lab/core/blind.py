"""Results for a reviewer, less the fitness function and package that may name their author."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .errors import InputError
from .results import ConditionResult, Results
from .settings import Settings
from .study import Study

PROBLEM = "This cannot be shown. It may need a plug-in that is missing or has failed."


def problem_text(error: InputError, is_blind: bool) -> str:
    """A reviewer is told no cause, since that may name a plug-in."""
    return PROBLEM if is_blind else str(error)


def software(study: Study[Any], settings: Settings, used: Mapping[str, str]) -> dict[str, str]:
    """The versions of only what the study itself needs. `settings` are anonymous ones."""
    public = {study.name, *study.packages(settings)}
    return {name: version for name, version in used.items() if name in public}


def results(whole: Results) -> Results:
    return replace(whole, conditions=[_condition(whole.study, each) for each in whole.conditions])


def _condition(study: Study[Any], whole: ConditionResult) -> ConditionResult:
    settings = study.anonymous(whole.settings)
    runs = [replace(run, software=software(study, settings, run.software)) for run in whole.runs]
    return replace(whole, settings=settings, runs=runs)
