"""What an experiment found, in a few sentences. The first can stand alone. Every p is Holm's."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.records import Metric
from ..core.words import counted, either, listed, lowered, quantity
from .basis import unlike
from .effects import TOO_FEW, Effects, Term
from .notation import stated_p
from .runs import ALPHA
from .statistics import Comparison, Group, runs_needed

MOST_TOLD = 3  # terms of one kind, or conditions, that get words of their own


def in_words(effects: Effects, groups: Sequence[Group], tests: Sequence[Comparison]) -> list[str]:
    """By its factors if they are tested, or else by `tests`, which hold the highest group's."""
    if effects.terms and not effects.obstacle:
        return [*_of_factors(effects), *filter(None, [effects.note])]
    if effects.obstacle == TOO_FEW and any(group.n for group in groups):
        return [f"There are too few runs to say what matters for {lowered(effects.metric.label)}."]
    return _of_conditions(effects.metric, groups, tests)


def _of_factors(effects: Effects) -> list[str]:
    metric = lowered(effects.metric.label)
    strongest = sorted(effects.terms, key=lambda term: -term.effect_size)
    mains = [term for term in strongest if term.matters and len(term.factors) == 1]
    joint = [term for term in strongest if term.matters and len(term.factors) > 1]
    if not mains and not joint:
        only = effects.terms[0].label if len(effects.terms) == 1 else ""
        subject = f"{only} had no" if only else "No factor had a"
        return [f"{subject} significant effect on {metric}.", _nearest(effects)]
    sentences = []
    if mains:
        first, *others = (term.factors[0] for term in mains)
        names = listed([first.label, *(each.noun for each in others)])
        means = "; ".join(_means(term, effects.metric) for term in mains[:MOST_TOLD])
        sentences += [f"{names} mattered for {metric}.", f"It averaged {means}."]
    sentences += (_joint(term, metric) for term in joint[:MOST_TOLD])
    if len(joint) > MOST_TOLD:
        sentences.append(f"The table has {counted(len(joint) - MOST_TOLD, 'more interaction')}.")
    involved = {factor.key for term in (*mains, *joint) for factor in term.factors}
    singles = (term.factors[0] for term in effects.terms if len(term.factors) == 1)
    if idle := [factor.noun for factor in singles if factor.key not in involved]:
        sentences.append(f"No significant effect of {either(idle)} was found.")
    for term in mains:
        if (factor := term.factors[0]).brings:
            brought = listed([lowered(label) for label in factor.brings])
            sentences.append(f"Changing {factor.noun} also changed {brought}.")
    return sentences


def _means(term: Term, metric: Metric) -> str:
    high, low = (
        f"{quantity(term.means[place], metric)} with {term.factors[0].phrase(int(place))}"
        for place in (np.argmax(term.means), np.argmin(term.means))
    )
    means = f"{high} and {low}" if term.df == 1 else f"from {low} to {high}"
    return f"{means} ({stated_p(term.p_holm)})"


def _joint(term: Term, metric: str) -> str:
    *others, last = (factor.noun for factor in term.factors)
    subject = f"The effect of {last} on {metric} depended on {listed(others)}"
    return f"{subject}{' together' if len(others) > 1 else ''} ({stated_p(term.p_holm)})."


def _nearest(effects: Effects) -> str:
    term = min(effects.terms, key=lambda each: each.p)
    if len(effects.terms) > 1 and term.p < ALPHA:
        return f"{term.label} came nearest ({stated_p(term.p_holm)} after correcting)."
    return "That does not show that there is none: more replicates can find a smaller one."


def _of_conditions(
    metric: Metric, groups: Sequence[Group], tests: Sequence[Comparison]
) -> list[str]:
    noun, valued = lowered(metric.label), [group for group in groups if group.n]
    if not valued:
        return [f"No run has finished with a value of {noun}."]
    if difference := unlike(group.basis for group in valued):
        return [f"These conditions cannot all be ranked by {noun}: {difference}."]
    best = max(valued, key=lambda group: group.height)
    level = quantity(best.median.value, metric)
    if best.n > 1:
        level = f"a median of {level} over {counted(best.n, 'run')}"
    if len(valued) == 1:
        return [f"{metric.label} ended at {level}{f' in “{best.name}”' if groups[1:] else ''}."]
    if all(group.height == best.height for group in valued):
        return [f"All conditions ended alike in {noun}, at {quantity(best.median.value, metric)}."]
    return list(_ranking(metric, best, level, tests))


def _ranking(metric: Metric, best: Group, level: str, tests: Sequence[Comparison]) -> Iterator[str]:
    noun = lowered(metric.label)
    own = [test for test in tests if best in (test.first, test.second)]
    beaten = {
        test.second if test.first is best else test.first: test
        for test in own
        if test.higher is best
    }
    if not beaten:
        if not any(test.testable for test in tests):
            needed = runs_needed(tests[0].family)
            yield f"There are too few runs to compare {noun}: it takes {needed} of each condition."
        elif differing := [test for test in tests if test.higher]:
            yield f"{counted(len(differing), 'pair')} of conditions differed in {noun}."
        else:
            yield f"No significant difference in {noun} was found."
        yield f"“{best.name}” ended highest, at {level}, but that may be chance."
        return
    yield f"“{best.name}” ended highest in {noun}, at {level}."
    if len(beaten) > MOST_TOLD:
        share = "all" if len(beaten) == len(own) else f"{len(beaten)} of the"
        yield f"It is significantly above {share} {len(own)} others."
        return
    others = [
        f"“{group.name}” ({quantity(group.median.value, metric)}, {stated_p(test.p_holm)})"
        for group, test in beaten.items()
    ]
    rest = f", but not {counted(len(own) - len(beaten), 'other')}" if len(own) > len(beaten) else ""
    yield f"It is significantly above {listed(others)}{rest}."
