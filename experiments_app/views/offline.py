"""The offline page: an experiment's findings and champions in one HTML file."""

import secrets
import threading
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import TTLCache, cached
from django.http import HttpRequest, HttpResponseBase
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe
from orjson import Fragment

from ..access import Access, needs
from ..exchange import bundle, export
from ..exchange.downloads import download, file_stem
from ..execution.progress import progress_of
from ..findings.charts import EACH
from ..findings.compute import Findings, Origin, Query
from ..findings.files import file_text
from ..findings.maps import saved_maps
from ..findings.transfer import TransferPage
from ..guards.costly import costly
from ..lab.analysis import figures, statistics
from ..lab.core.records import Json
from ..lab.core.study import CHECK
from ..models import Individual, Role, Run
from ..models.experiments import ACTIVE
from ..reading import champions, robots
from ..reading.looks import look_of
from ..reading.races import Races
from ..reading.transfers import StoredTest
from .findings import claim_tables, statistics_tables

ENTRY = "js/pages/offline.js"
PLOTLY = "vendor/plotly-*/plotly-*.min.js"
MUXER = "vendor/mediabunny-*/mediabunny.min.mjs"
OWN_STYLES = ("theme", "site", "findings", "sharing", "race", "map", "transfer")
STYLES = ("vendor/pico-*/pico.min.css", *(f"css/{name}.css" for name in OWN_STYLES))
TABLES = [f"{name}.{kind}" for name in ("summary", "tests", "effects") for kind in ("csv", "tex")]
CHAMPION_BYTES = 20_000_000  # before packing; the lesser champions beyond it are left out
CACHE_BYTES = 60_000_000


@dataclass(frozen=True)
class Reader(Access):
    """Whoever will open the file. It holds no address of the site's, so no link's token."""

    is_blind: bool = False

    @property
    def blind(self) -> bool:
        return self.is_blind

    def url(self, name: str, *arguments: object) -> str:
        """The page's script answers these: a file's name, or a run's path."""
        return "#" + "".join(map(str, arguments))


class SavedChampion(NamedTuple):
    run: int
    label: str
    json: Fragment


class SavedFindings(Findings):
    """Every pair of many conditions, for every metric, would be most of the page."""

    @property
    def all_tests(self) -> list[statistics.Comparison]:
        return self.tests or statistics.readable_tests(self.groups)


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def offline(request: HttpRequest, access: Access) -> HttpResponseBase:
    is_blind = access.blind or "blind" in request.GET
    reader = Reader(access.experiment, Role.LINK_HOLDER, is_blind=is_blind)
    return download(request, [_shared_page(reader)], reader.name, ".html")


def _state(reader: Reader) -> Hashable:
    it = reader.experiment
    return it.pk, it.created, it.revision, it.name, it.notes, it.owner_id, reader.blind


# The condition makes those who ask during a build wait for that build.
@cached(TTLCache(CACHE_BYTES, ttl=300, getsizeof=len), key=_state, condition=threading.Condition())
def _shared_page(reader: Reader) -> bytes:
    return offline_page(reader).encode()


def offline_page(reader: Reader) -> str:
    experiment, study = reader.experiment, reader.experiment.study
    definition, is_live = reader.definition(), experiment.runs.filter(status__in=ACTIVE).exists()
    by_metric = {
        metric.key: SavedFindings(
            Origin.of(experiment),
            Query(metric.key, figures.View(), is_blind=reader.blind, colour=EACH),
            is_live,
        )
        for metric in experiment.metrics
    }
    metric, look = experiment.first_metric, look_of(study.name)
    found = by_metric[metric]
    cited = {f.example.run_id for claim in found.paper.claims for f in claim.findings if f.example}
    ranked = _ranked_runs(reader)
    saved = _champions(reader, ranked, cited)
    maps, elites = saved_maps(experiment, reader.blind)
    race = Races(experiment)
    scripts = ["js/*.js", f"{look.scripts}**/*.js", *([MUXER] if race else [])]
    page = {
        "base": reader.url("overview"),
        "scripts": look.scripts,
        "fileName": file_stem(reader.name),
        "champions": {run: each.json for run, each in saved.items()},
        "maps": maps,
        "elites": elites,
        "races": {who: race.line_up(who) for who in race.choices} if race else {},
        "charts": {name: chart for _, each in found.paper_figures for name, chart in each.items()},
        "metrics": {
            key: Fragment(bundle.as_json(_of_metric(each))) for key, each in by_metric.items()
        },
        "files": {
            **{name: file_text(found, name) for name in ("claims.csv", "claims.tex")},
            "definition.toml": definition.to_toml(),
            "runs.csv": "".join(export.files(experiment, definition, reader.blind)["runs.csv"]),
        },
    }
    content = {
        "plotly": bundle.text_of(PLOTLY),
        "modules": bundle.modules(ENTRY, *scripts),
        "entry": ENTRY,
    }
    context = {
        "offline": True,
        "access": reader,
        "experiment": experiment,
        "study": study,
        "look": look,
        "race": race,
        "transfers": [
            TransferPage(StoredTest(t, reader.blind)) for t in experiment.transfers.all()
        ],
        "progress": progress_of(experiment),
        "metric": metric,
        "found": found,
        "statistics": [statistics_tables(each) | {"found": each} for each in by_metric.values()],
        **claim_tables(found, reader.url("overview"), {}),
        "champions": [saved[str(run.pk)] for run in ranked if str(run.pk) in saved],
        "left_out": len(ranked) - len(saved),
        "toml": definition.to_toml(),
        "styles": bundle.text_of(*STYLES, look.styles),
        "logo": bundle.text_of("logo.svg"),
        "unpack": bundle.text_of("js/unpack.js"),
        "packed": bundle.packed(page, content),
        "nonce": secrets.token_hex(16),
    }
    # A blank request, so that nothing of the visitor's session can get in.
    return render_to_string("offline/page.html", context, HttpRequest())


def _of_metric(found: Findings) -> Json:
    return {
        "curves": found.curves["curves"],
        "finals": found.finals,
        "files": {name: file_text(found, name) for name in TABLES},
    }


def _ranked_runs(reader: Reader) -> list[Run]:
    runs = champions.ranked(reader.experiment, reader.experiment.runs.all())
    return list(runs.prefetch_related("condition__experiment"))


def _champions(
    reader: Reader, ranked: list[Run], cited: Collection[int]
) -> dict[str, SavedChampion]:
    """By run: those that claims cite, then each condition's best, second best, and so on."""
    saved, size = {}, 0
    for run in sorted(champions.in_turn(ranked), key=lambda run: run.pk not in cited):
        if size > CHAMPION_BYTES:
            break
        if robot := Individual.find(run.pk, run.champion):
            shown = robots.robot_json(run, robot, reader.blind)
            is_artefact = shown["answers"].get(CHECK, {}).get("verdict") == "artefact"
            label = f"{shown['origin']} · {shown['headline']}{' · artefact' * is_artefact}"
            size += len(data := bundle.as_json(shown))
            saved[str(run.pk)] = SavedChampion(run.pk, label, Fragment(data))
    return saved
