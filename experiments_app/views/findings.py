"""An experiment's findings: the results section of a paper."""

from collections.abc import Callable, Iterator
from functools import partial

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ..access import Access, needs
from ..exchange.downloads import download, file_stem
from ..findings.compute import Findings, Query, findings_of
from ..findings.files import file_name, file_text
from ..findings.form import FindingsForm, ViewForm
from ..findings.gallery import best_bodies
from ..guards.costly import costly
from ..lab.analysis import notation, versions
from ..lab.analysis.verdicts import SMALL_EFFECT
from ..lab.core.records import Json
from ..models import Role
from ..reading import champions, robots
from .responses import experiment_page, with_status

MOST_OPEN_ROWS = 12  # a longer table is folded
MOST_TERMS = 15  # of more, interactions of three or more factors are listed only if they matter
MOST_CANDIDATES = 300  # conditions offered for comparison, from the newest experiments
GALLERY_RUNS = 12


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def findings(request: HttpRequest, access: Access) -> HttpResponse:
    experiment, form = access.experiment, FindingsForm(request, access)
    query = form.query()
    found = findings_of(experiment, query)
    run_bases = {
        run.id: other.get_absolute_url()
        for other, results in found.elsewhere.items()
        for condition in results.conditions
        for run in condition.runs
    }
    data = with_status(access) | findings_data(found, access.name, run_bases)
    offered = {*form.candidates[:MOST_CANDIDATES], *query.others}
    return experiment_page(
        request,
        access,
        "findings/page.html",
        data,
        offered=sorted(offered, key=lambda each: (-each.experiment_id, each.position)),
        **findings_context(found, form, access.url("overview"), run_bases),
    )


def findings_data(found: Findings, name: str, run_bases: dict[int, str]) -> Json:
    """What findings.js needs, here and for an assignment's pooled findings."""
    return {
        "charts": found.charts,
        "isLive": found.is_live,
        "runBases": run_bases,
        "fileName": file_stem(name),
    }


def findings_context(found: Findings, form: ViewForm, base: str, run_bases: dict[int, str]) -> Json:
    """Likewise for findings/page.html. `base` is where the addresses of its own runs begin."""
    claims = claim_tables(found, base, run_bases)
    return {"form": form, "query": form.query(), "found": found} | statistics_tables(found) | claims


def statistics_tables(found: Findings) -> Json:
    """What findings/statistics.html needs beside `found`, here and on the offline page."""
    summaries, tests = list(_summaries(found)), list(_tests(found))
    return {
        "summaries": summaries,
        "tests": tests,
        "terms": _terms(found),
        "folds_summaries": len(summaries) > MOST_OPEN_ROWS,
        "folds_tests": len(tests) > MOST_OPEN_ROWS or len(found.factors) > 1,
    }


def claim_tables(found: Findings, base: str, run_bases: dict[int, str]) -> Json:
    return {"claims": list(_claims(found, base, run_bases)), "small_effect": SMALL_EFFECT}


def _summaries(found: Findings) -> Iterator[Json]:
    layout = found.layout
    for place, colour in zip(layout.order, layout.colours, strict=True):
        group = found.groups[place]
        median, mean = notation.within(*group.median), notation.within(*group.mean)
        yield {"group": group, "median": median, "mean": mean, "colour": colour}


def _terms(found: Findings) -> list[Json]:
    terms = [] if found.effects.obstacle else found.effects.terms
    return [
        {
            "term": term,
            "difference": notation.within(*term.difference),
            "p": notation.p_value(term.p),
            "p_holm": notation.p_value(term.p_holm),
        }
        for term in terms
        if len(terms) <= MOST_TERMS or len(term.factors) < 3 or term.matters
    ]


def _tests(found: Findings) -> Iterator[Json]:
    for test in found.tests:
        p, p_holm = notation.p_value(test.p), notation.p_value(test.p_holm)
        yield {"test": test, "effect": notation.effect(*test.effect), "p": p, "p_holm": p_holm}


def _claims(found: Findings, own_base: str, run_bases: dict[int, str]) -> Iterator[Json]:
    for result in found.paper.claims:
        claim = {"claim": result.claim, "findings": result.findings, "tally": result.tally}
        for finding in result.findings:
            if example := finding.example:
                base = run_bases.get(example.run_id, own_base)
                claim["address"] = f"{base}runs/{example.run_id}/robots/{example.robot.number}/"
                claim["picture"] = robots.picture(
                    found.results.study, example.settings, example.robot
                )
                artefacts = champions.artefacts([example.run_id])
                claim["artefact"] = artefacts.get((example.run_id, example.robot.number))
        yield claim


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def findings_file(request: HttpRequest, access: Access, name: str) -> HttpResponseBase:
    find = partial(findings_of, access.experiment)
    return file_of(request, FindingsForm(request, access), find, access.name, name)


def file_of(
    request: HttpRequest, form: ViewForm, find: Callable[[Query], Findings], title: str, name: str
) -> HttpResponseBase:
    if problems := form.problems():
        return HttpResponseBadRequest("\n".join(problems), "text/plain; charset=utf-8")
    found = find(form.query())
    if (text := file_text(found, name)) is None:
        raise Http404
    return download(request, [text], title, f"-{file_name(found, name)}")


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def gallery(request: HttpRequest, access: Access) -> HttpResponse:
    """A part of the findings page, in order of replicate so that conditions stand together."""
    runs = access.experiment.runs.exclude(score=None).order_by("replicate", "condition__position")
    paginator = Paginator(runs.prefetch_related("condition__experiment"), GALLERY_RUNS)
    listing = paginator.get_page(request.GET.get("gallery"))
    colours = _run_colours(findings_of(access.experiment, FindingsForm(request, access).query()))
    shown = best_bodies(access.experiment, list(listing))
    context = {
        "access": access,
        "listing": listing,
        "runs": [(run, colours.get(run.pk), bodies) for run, bodies in shown],
    }
    return render(request, "findings/gallery.html", context)


def _run_colours(found: Findings) -> dict[int, str]:
    """By id, as the charts have them."""
    layout, conditions = found.layout, versions.apart(found.results).conditions
    return {
        run.id: colour
        for place, colour in zip(layout.order, layout.colours, strict=True)
        for run in conditions[place].runs
    }
