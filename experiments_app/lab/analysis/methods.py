"""A paragraph for a paper's methods section."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import metadata
from math import prod
from re import split

from ..core.results import Results
from ..core.words import counted, listed, lowered
from ..files.sources import Source, as_results
from . import versions
from .crossing import Factor, factors_of, is_more_than_a_pair, label_of
from .merged_text import in_order, merged
from .runs import finished, left_out

MOST_LISTED = 12  # levels of a sweep, or conditions with runs of their own to tell of

PAIRS = (
    "We compared the final values of finished runs with exact two-sided Mann-Whitney U tests, with "
    "tied values sharing their ranks, corrected by Holm's method over the pairs of conditions, and "
    "give effect sizes as Cliff's delta with Newcombe's 95% interval."
)
TERMS = (
    "We tested each main effect and interaction on the means of the conditions, by an ANOVA with "
    "type III sums of squares and by the ANOVA-type statistic for unequal variances of Brunner, "
    "Dette and Munk (1997). We report the larger p, corrected by Holm's method over the terms, and "
    "partial eta squared."
)


def methods(results: Source) -> str:
    """What was run and how it was analysed, with the seed and the versions."""
    results = as_results(results)
    study, factors = results.study, factors_of(results)
    has_design = is_more_than_a_pair(factors)
    follows = f", which follows doi:{study.paper.doi}" if study.paper.doi else ""
    texts = [split(r"(?<=\.)\s+(?=[A-Z])", study.methods(c.settings)) for c in results.conditions]
    sentences = [
        f"We used Evosite {metadata.version('evosite')} and its {study.name} study{follows}.",
        *([_design(factors), *merged(factors, texts)] if has_design else _by_name(results, texts)),
        *_runs(results),
        _seeds(results),
        *_versions(results),
    ]
    if len(results.conditions) > 1:
        sentences += ["The unit of analysis is the run.", *([TERMS] if has_design else []), PAIRS]
    return " ".join(sentences)


def _design(factors: Sequence[Factor]) -> str:
    def with_levels(factor: Factor) -> str:
        levels = ", ".join(factor.texts)
        if factor.numbers and len(factor) > MOST_LISTED:
            levels = f"{len(factor)} levels from {factor.texts[0]} to {factor.texts[-1]}"
        return f"{factor.noun} ({levels}{f' {factor.unit}' if factor.unit else ''})"

    if len(factors) == 1:
        return f"We varied {with_levels(factors[0])}."
    shape, cells = " × ".join(str(len(each)) for each in factors), prod(map(len, factors))
    crossed = listed([with_levels(each) for each in factors])
    return f"We crossed {crossed} in a full {shape} design of {cells} conditions."


def _by_name(results: Results, texts: list[list[str]]) -> Iterator[str]:
    """Each of the study's sentences once, under the conditions that it describes."""
    if len(texts) > MOST_LISTED:
        yield from _as_ranges(results, texts)
        return
    for sentence in in_order(texts):
        pairs = zip(results.conditions, texts, strict=True)
        names = [f"“{condition.name}”" for condition, text in pairs if sentence in text]
        yield sentence if len(names) == len(texts) else f"In {listed(names)}, {lowered(sentence)}"


def _as_ranges(results: Results, texts: list[list[str]]) -> Iterator[str]:
    names = tuple(condition.name for condition in results.conditions)
    if labels := [lowered(label_of(results, key)) for key in results.differences]:
        yield f"The {len(names)} conditions differed in {listed(labels)}."
    every = Factor("", "Condition", names, names, tuple(range(len(names))))
    yield from merged([every], texts, lead="In")


def _runs(results: Results) -> Iterator[str]:
    by_count = defaultdict(list)
    for condition in results.conditions:
        by_count[len(condition.runs)].append(f"“{condition.name}”")
    if len(by_count) == 1 and len(results.conditions) > 1:
        by_count[len(results.conditions[0].runs)] = ["each condition"]

    def which(names: list[str]) -> str:
        some = f"{len(names)} conditions" if len(names) > MOST_LISTED else listed(names)
        return f"each of {some}" if len(names) > 1 else some

    counts = [
        f"{counted(count, 'independent run' if count > 1 else 'run')} of {which(names)}"
        for count, names in by_count.items()
    ]
    yield f"We made {listed(counts)}."
    missing = [
        f"{words} of “{condition.name}”"
        for condition in results.conditions
        if (words := left_out(condition.runs, finished(condition.runs)))
    ]
    if len(missing) > MOST_LISTED:
        runs = [run for condition in results.conditions for run in condition.runs]
        missing = [f"{left_out(runs, finished(runs))}, in {len(missing)} conditions"]
    if missing:
        yield f"The analysis leaves out these runs: {'; '.join(missing)}."


def _seeds(results: Results) -> str:
    if results.seed is None:
        return "The runs come from several experiments, each with a seed of its own."
    return (
        f"Each run's seed derives from the experiment's seed, {results.seed}, its condition and "
        "its replicate, through NumPy's SeedSequence."
    )


def _versions(results: Results) -> Iterator[str]:
    study = results.study
    used = versions.used(run for each in results.conditions for run in each.runs)
    own = used.pop(study.name, None)
    names = [f"{study.name} study version {versions.spoken(own)}"] if own else []
    names += (f"{name} {versions.spoken(counts)}" for name, counts in used.items())
    if names:
        yield f"Runs used {listed(names)}."
    if own and len(own) > 1:
        yield "Runs of different study versions were neither pooled nor tested against each other."
    if own and set(own) != {str(study.version)}:
        yield f"This description is of study version {study.version}; others differ from it."
