"""Creating, listing, controlling and deleting experiments."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Body, Field, File, Query, Router, Schema, Status
from ninja.files import UploadedFile
from ninja.pagination import LimitOffsetPagination, paginate

from ..access import Access, require, signed_in, visible_to
from ..exchange.archive import import_archive
from ..execution import control, launch, plans
from ..execution.progress import overall_status
from ..lab import catalog
from ..lab.core import results
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.definition import MAX_REPLICATES, Definition
from ..models import Condition, Experiment, Role
from ..reading.status import status_json
from .definitions import reference

router = Router(tags=["Experiments"])

Action = StrEnum("Action", list(control.ACTIONS))  # type: ignore[misc]


class Pages(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=1_000)
        offset: int = Field(0, ge=0, le=10**9)


class Listed(Schema):
    id: int
    name: str
    study: str = Field(validation_alias="study_name")
    owner: str | None = Field(None, validation_alias="owner.username")
    created: datetime
    status: results.Status

    @staticmethod
    def resolve_status(experiment: Experiment) -> results.Status:
        statuses = experiment.runs.order_by().values_list("status", flat=True)
        return overall_status(statuses.distinct())


class Detail(Schema):
    id: int
    name: str
    study: str
    url: str = Field(description="Its page.")
    role: str = Field(description="Yours: owner, editor or viewer.")
    status: results.Status
    fraction: float = Field(description="Of the work, from 0 to 1.")
    summary: str
    notices: list[str] = Field(description="Why runs have failed, or are waiting.")
    actions: list[str] = Field(description="Those that would change something now.")
    notes: str
    definition: Json


class Selection(Schema, extra="forbid"):
    conditions: list[str] = Field([], description="Their names; all if left out.")

    def of(self, experiment: Experiment) -> QuerySet[Condition]:
        every = experiment.conditions.all()
        known = {condition.name for condition in every}
        if unknown := [name for name in self.conditions if name not in known]:
            raise InputError(f"conditions: there is none called “{unknown[0][:200]}”")
        return every.filter(name__in=set(self.conditions) or known)


class Growth(Selection):
    replicates: int | None = Field(None, ge=1, le=MAX_REPLICATES, description="How many to add.")
    generations: int | None = Field(None, ge=1, description="How many to reach, in all.")


class Extension(Growth):
    levels: dict[str, list[Any]] = Field({}, description="Further levels of factors, by key.")


class Shortening(Selection):
    generations: int = Field(ge=1, description="How many to end with.")


class Proposal(Growth):
    level: list[str] = Field([], description="Further levels of factors, each as KEY=VALUE.")
    take_back: bool = Field(False, description="Ask about taking the last extension back instead.")


class Cost(Schema):
    cpu_seconds: float = Field(description="What the changed conditions would then still need.")
    seconds: float | None = Field(description="The same on the clock, if a worker is connected.")
    notes: list[str]
    warnings: list[str] = Field(description="What would be deleted, or run under other versions.")
    definition: Json = Field(description="As it would be.")

    @staticmethod
    def resolve_definition(plan: plans.Plan) -> Json:
        return plan.target.to_dict()


class Preset(Schema):
    key: str
    title: str
    summary: str
    definition: Json


def access_to(request: HttpRequest, experiment_id: int, role: Role = Role.VIEWER) -> Access:
    return require(role, request.user, experiment_id=experiment_id)


def _detail(request: HttpRequest, experiment_id: int) -> Json:
    access = access_to(request, experiment_id)
    experiment = access.experiment
    status = status_json(experiment, experiment.runs.all(), access.blind)
    return status | {
        "id": experiment.pk,
        "name": experiment.name,
        "study": experiment.study_name,
        "url": request.build_absolute_uri(access.url("overview")),
        "role": access.role.label.lower(),
        "notices": [text for _, text in status["notices"]],
        "notes": experiment.notes,
        "definition": access.definition().to_dict(),
    }


@router.get("/presets", response=list[Preset])
def list_presets(request: HttpRequest) -> Any:
    """Ready definitions, to launch as they are or with changes."""
    return list(catalog.presets().values())


@router.get("/experiments", response=list[Listed])
@paginate(Pages)
def list_experiments(request: HttpRequest) -> QuerySet[Experiment]:
    """Yours and those shared with you, newest first."""
    return visible_to(signed_in(request)).select_related("owner")


@router.post(
    "/experiments",
    response={201: Detail},
    openapi_extra={
        "requestBody": {"content": {"application/json": {"schema": reference("Definition")}}}
    },
)
def create_experiment(request: HttpRequest, definition: Body[Json]) -> Status[Json]:
    """Launch a definition. It has the keys of a definition file."""
    experiment = launch.launch(Definition.parse(definition), signed_in(request))
    return Status(201, _detail(request, experiment.pk))


@router.post("/archives", response={201: Detail})
def import_experiment(request: HttpRequest, archive: File[UploadedFile]) -> Status[Json]:
    """Import an archive, as your own private experiment."""
    return Status(201, _detail(request, import_archive(archive, signed_in(request)).pk))


@router.get("/experiments/{int:experiment_id}", response=Detail)
def read_experiment(request: HttpRequest, experiment_id: int) -> Json:
    """Its status and its whole definition."""
    return _detail(request, experiment_id)


@router.delete("/experiments/{int:experiment_id}", response={204: None})
def delete_experiment(request: HttpRequest, experiment_id: int) -> Status[None]:
    """For good, with all its results. Only its owner may."""
    control.delete(access_to(request, experiment_id, Role.OWNER).experiment)
    return Status(204, None)


@router.post("/experiments/{int:experiment_id}/grow", response=Detail)
def grow_experiment(request: HttpRequest, experiment_id: int, growth: Extension) -> Json:
    """Add replicates, generations or levels, with results as if asked for at the start."""
    experiment = access_to(request, experiment_id, Role.EDITOR).experiment
    chosen = growth.of(experiment)
    plan = launch.grow(experiment, chosen, growth.replicates, growth.generations, growth.levels)
    detail = _detail(request, experiment_id)
    return detail | {"notices": [*detail["notices"], *plan.warnings]}


@router.post("/experiments/{int:experiment_id}/shorten", response=Detail)
def shorten_experiment(request: HttpRequest, experiment_id: int, shortening: Shortening) -> Json:
    """End sooner, with the same results as if asked for at the start. Later ones are deleted."""
    experiment = access_to(request, experiment_id, Role.EDITOR).experiment
    launch.shorten(experiment, shortening.of(experiment), shortening.generations)
    return _detail(request, experiment_id)


@router.get("/experiments/{int:experiment_id}/cost", response=Cost)
def read_cost(request: HttpRequest, experiment_id: int, proposal: Query[Proposal]) -> plans.Plan:
    """What growing, shortening or taking back would cost and delete. It changes nothing."""
    experiment = access_to(request, experiment_id, Role.EDITOR).experiment
    if proposal.take_back:
        return plans.take_back(experiment)
    chosen = proposal.of(experiment)
    levels: Json = {}
    for key, _, value in (each.partition("=") for each in proposal.level):
        levels.setdefault(key, []).append(value)
    return plans.change(experiment, chosen, proposal.replicates, proposal.generations, levels)


@router.post("/experiments/{int:experiment_id}/actions/take-back", response=Detail)
def take_back_extension(request: HttpRequest, experiment_id: int) -> Json:
    """Return to the replicates, generations and results from before the last extension."""
    launch.take_back(access_to(request, experiment_id, Role.EDITOR).experiment)
    return _detail(request, experiment_id)


@router.post("/experiments/{int:experiment_id}/actions/{action}", response=Detail)
def control_experiment(
    request: HttpRequest,
    experiment_id: int,
    action: Action,
    run: Annotated[int | None, Field(description="A run's id, to act on it alone.")] = None,
) -> Json:
    """Pause, resume, cancel, retry, or run afresh what an upgrade has stranded."""
    access = access_to(request, experiment_id, Role.EDITOR)
    runs = access.experiment.runs.all()
    chosen = runs if run is None else runs.filter(pk=access.run(run).pk)
    control.ACTIONS[action](access.experiment, chosen)
    return _detail(request, experiment_id)
