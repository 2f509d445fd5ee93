"""Home: my experiments, and those shared with me."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core.paginator import Paginator
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ..access import signed_in, visible_to
from ..execution.progress import overall_status
from ..forms.estimate import time_estimate
from ..lab import catalog
from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.definition import Definition
from ..models import Assignment, Experiment, Individual, Run
from ..models.experiments import ACTIVE
from ..reading import champions, robots

PAGE_SIZE = 24
MOST_ASSIGNMENTS = 4


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()[:200]
    user = signed_in(request)
    # A class's attempts would bury its lead's own work, so only a search finds them here.
    experiments = visible_to(user, as_lead=bool(query)).select_related("owner")
    for word in query.split()[:10]:
        experiments = experiments.filter(_mentions(word))
    best = Run.objects.filter(experiment=OuterRef("pk")).best_first()
    experiments = experiments.annotate(best_run=Subquery(best.values("pk")[:1]))
    listing = Paginator(experiments, PAGE_SIZE).get_page(request.GET.get("page"))
    cards = list(_cards(list(listing)))
    context = {
        "query": query,
        "listing": listing,
        "cards": cards,
        "is_busy": any(card["status"] in ACTIVE for card in cards),
        "assignments": [] if query else _newest_assignments(user),
        "presets": [] if cards or query else list(_quick_presets()),
    }
    return render(request, "home.html", context)


def _newest_assignments(user: User) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(group__members__user=user)
    return own.select_related("group").defer("start")[:MOST_ASSIGNMENTS]


def _mentions(word: str) -> Q:
    # Not `icontains`, which on SQLite minds the case of letters beyond ASCII.
    places = ("name", "notes", "study_name", "owner__username")
    matches = {f"{place}__iregex": re.escape(word) for place in places}
    studies = [each.name for each in catalog.studies() if word.casefold() in each.title.casefold()]
    return Q(**matches, study_name__in=studies, _connector=Q.OR)


def _best_run(experiment: Experiment) -> int | None:
    best: int | None = experiment.best_run  # type: ignore[attr-defined]
    with suppress(InputError), naming_plug_ins():  # its card says what is wrong
        if best and not champions.have_one_scale(experiment):
            return champions.ranked(experiment, experiment.runs.all())[0].pk
    return best


def _cards(experiments: Sequence[Experiment]) -> Iterator[Json]:
    groups = list(
        Run.objects.filter(experiment__in=experiments)
        .values("experiment", "status")
        .annotate(runs=Count("pk"), done=Sum("progress"))
        .order_by()
    )
    best_ids = list(filter(None, map(_best_run, experiments)))
    artefacts = champions.artefacts(best_ids)
    best = Individual.objects.filter(run__in=best_ids, number=F("run__champion"))
    by_experiment = {
        champion.run.experiment_id: champion
        for champion in best.select_related("run__condition__experiment").order_by()
    }
    for experiment in experiments:
        own = [group for group in groups if group["experiment"] == experiment.pk]
        runs = sum(group["runs"] for group in own)
        card = {
            "experiment": experiment,
            "status": overall_status(group["status"] for group in own),
            "runs": runs,
            "finished": sum(group["runs"] for group in own if group["status"] == Status.FINISHED),
            "fraction": sum(group["done"] for group in own) / max(runs, 1),
        }
        if champion := by_experiment.get(experiment.pk):
            try:
                card |= _about(champion)
            except InputError as error:
                card["problem"] = str(error)
            card["artefact"] = artefacts.get((champion.run_id, champion.number))
        yield card


@naming_plug_ins()
def _about(champion: Individual) -> Json:
    run, condition = champion.run, champion.run.condition
    return {
        "headline": robots.headline(run, champion.record),
        "condition": "" if champions.have_one_scale(condition.experiment) else condition.name,
        "picture": condition.experiment.study.picture(condition.settings, champion.record),
    }


def _quick_presets() -> Iterator[Json]:
    for key, preset in catalog.presets().items():
        if preset.quick:
            picture = f"pictures/{key}.svg"  # a plug-in's preset has none
            with suppress(InputError), naming_plug_ins():  # the form will say what is wrong with it
                yield {
                    "preset": preset,
                    "picture": picture if finders.find(picture) else "logo.svg",
                    "time": time_estimate(Definition.from_preset(key)),
                }
