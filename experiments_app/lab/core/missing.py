"""A stand-in for a study whose plug-in is gone, so that what it found can still be read."""

from collections.abc import Iterable
from typing import Any, NoReturn

from pydantic import create_model

from .errors import InputError
from .records import Metric
from .settings import Settings
from .study import Study


class MissingStudy(Study[Settings]):
    """It knows settings and metrics by their keys alone. All else raises an `InputError`."""

    cause: str
    summary = ""
    version = 0
    presets = ()

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise InputError(self.cause)

    start = jobs = work = absorb = read_state = check_robot = _refuse
    describe = picture = question = downloads = write = evaluate = _refuse
    # Nobody can say any more which of its conditions may be tested against each other.
    methods = _refuse

    def estimate(self, settings: Settings) -> float:
        return 1.0  # so that its runs weigh the same in its progress

    def headline(self, settings: Settings) -> tuple[str, str]:
        return self.metrics[0].key, self.robot_metrics[0].key

    def anonymous(self, settings: Settings) -> Settings:
        """Any text may be a file, or a function's name."""
        numbers = bool | int | float
        return settings.model_copy(
            update={key: "withheld" for key, value in settings if not isinstance(value, numbers)}
        )


def missing_study(
    name: str,
    cause: str,
    setting_keys: Iterable[str],
    metric_keys: Iterable[str],
    robot_metric_keys: Iterable[str],
) -> MissingStudy:
    fields: dict[str, Any] = dict.fromkeys(setting_keys, (Any, ""))
    fields["generations"] = (int, 1)
    attributes = {
        "name": name,
        "title": name,
        "cause": cause,
        "settings_model": create_model("StoredSettings", __base__=Settings, **fields),
        "metrics": _metrics(metric_keys),
        "robot_metrics": _metrics(robot_metric_keys),
    }
    return type("MissingStudy", (MissingStudy,), attributes)()


def _metrics(keys: Iterable[str]) -> list[Metric]:
    """At least one, since pages show the first."""
    return [Metric(key, key) for key in dict.fromkeys(keys)] or [Metric("none", "No metric")]
