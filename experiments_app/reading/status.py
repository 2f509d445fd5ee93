"""The true state of some runs, in words: progress, what is wrong, and what can be done."""

from collections.abc import Iterator

from django.db.models import Count, QuerySet

from ..execution import assignments, versions
from ..execution.progress import Progress, progress_of
from ..lab.core.missing import MissingStudy
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.core.words import counted, duration
from ..models import Experiment, Run
from ..models.experiments import ACTIVE, UNFINISHED

APPLIES_TO = {
    "pause": ACTIVE,
    "resume": (Status.PAUSED,),
    "cancel": UNFINISHED,
    "retry": (Status.FAILED, Status.CANCELLED),
}
MAX_CAUSES = 3
BLIND_OBJECTION = "needs other versions"  # a package may name its author
WITHOUT_STUDY = "{} Its results so far can be charted and exported."
STRANDED = (
    "This Evosite cannot continue runs that other versions began: it {}. "
    "Their results so far stay readable, or you can run them afresh."
)


def status_json(experiment: Experiment, runs: QuerySet[Run], blind: bool) -> Json:
    progress = progress_of(experiment, runs)
    actions = [name for name, on in APPLIES_TO.items() if any(progress.counts[s] for s in on)]
    notices = list(_stoppages(runs, blind)) if "retry" in actions else []
    if isinstance(experiment.study, MissingStudy):
        notices.append(("warning", WITHOUT_STUDY.format(experiment.study.cause)))
    elif "cancel" in actions and (stranded := versions.stranded(experiment, runs)):
        actions.append("afresh")
        causes = [BLIND_OBJECTION] if blind else stranded.values()
        notices += [("warning", STRANDED.format(cause)) for cause in causes]
    elif "pause" in actions:
        notices += _delays(runs, progress, blind)
    if "resume" in actions and _is_out_of_budget(experiment):
        actions.remove("resume")
        notices.append(("warning", assignments.SPENT))
    if progress.status != Status.FINISHED and experiment.extensions.exists():
        actions.append("take-back")
    cpu = f"{duration(progress.cpu_seconds)} of CPU" if progress.cpu_seconds else ""
    return {
        "revision": experiment.revision,
        "status": progress.status,
        "fraction": round(progress.fraction, 4),
        "summary": " · ".join(filter(None, [_summary(runs, progress), progress.time_left or cpu])),
        "actions": actions,
        "notices": notices,
    }


def _is_out_of_budget(experiment: Experiment) -> bool:
    allowance = assignments.allowance_of(experiment.pk)
    return bool(allowance and not allowance.seconds_left)


def _summary(runs: QuerySet[Run], progress: Progress) -> str:
    if progress.counts.total() != 1:
        return progress.summary
    run = runs.select_related("condition__experiment").get()
    return f"{run.generations:,} of {counted(run.condition.settings.generations, 'generation')}"


def _stoppages(runs: QuerySet[Run], blind: bool) -> Iterator[tuple[str, str]]:
    causes = runs.exclude(error="").values_list("status", "error").annotate(count=Count("pk"))
    for status, cause, count in causes.order_by("-count")[:MAX_CAUSES]:
        what = f"{counted(count, 'run')} {status}."
        # A cause may quote a path or a host.
        yield "error" if status == Status.FAILED else "info", what if blind else f"{what} {cause}"


def _delays(runs: QuerySet[Run], progress: Progress, blind: bool) -> list[tuple[str, str]]:
    if runs.filter(rewinding=True).exists():
        return [("info", "Removing the discarded results.")]
    if not progress.workers and progress.objections:
        cause = BLIND_OBJECTION if blind else progress.objections[0]
        return [("warning", f"No worker can take this work: one {cause}.")]
    if not progress.workers:
        return [("warning", "No worker is connected. Start one with the command: evosite worker")]
    if progress.counts.total() == 1:
        run = runs.select_related("source__condition").get()
        if run.source and run.source.status != Status.FINISHED:
            return [("info", f"Waiting for the champion of {run.source}.")]
    return []
