"""Who is connected, what each does, and the queue; also the health check."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.db.models import Count
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ..access import signed_in, visible_to
from ..execution.wake import broker_answers
from ..lab import catalog
from ..models import Job, Run, WorkerStatus
from ..models.experiments import ACTIVE
from .responses import json_response


@require_safe
def workers(request: HttpRequest) -> HttpResponse:
    mine = visible_to(signed_in(request))
    held = Job.objects.filter(lease_until__gt=Now()).exclude(lease=None).defer("data")
    doing = {job.worker: job for job in held.select_related("run__condition", "experiment")}
    waiting = Run.objects.filter(status__in=ACTIVE).values("experiment").annotate(runs=Count("pk"))
    runs = {row["experiment"]: row["runs"] for row in waiting.order_by()}
    testing = Job.objects.filter(kind=Job.Kind.TRANSFER).values_list("experiment")
    champions = dict(testing.annotate(Count("pk")).order_by())
    queued = sorted({*runs, *champions})
    named = mine.filter(pk__in=[*queued, *(job.experiment_id for job in doing.values())]).in_bulk()
    context = {
        "workers": [(each, doing.get(each.name)) for each in WorkerStatus.objects.connected()],
        "visible": named,
        "queue": [
            (named[pk], runs.get(pk, 0), champions.get(pk, 0)) for pk in queued if pk in named
        ],
        "broken": catalog.broken(),
        "others": sum(count for pk, count in runs.items() if pk not in named),
        "others_champions": sum(count for pk, count in champions.items() if pk not in named),
    }
    return render(request, "workers.html", context)


@require_safe
@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        connected = WorkerStatus.objects.connected().count()
    except DatabaseError:
        connected = None
    report = {"database": connected is not None, "broker": broker_answers(), "workers": connected}
    return json_response(report, 200 if report["database"] and report["broker"] else 503)
