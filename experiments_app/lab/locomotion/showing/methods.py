"""Settings and mutations, put into words."""

from collections import Counter

from ...core.records import Individual
from ...physics.engine import ENGINES
from ..encodings.lsystem.genotype import Rule, read_genotype
from ..settings import LocomotionSettings


def methods(settings: LocomotionSettings) -> str:
    parts = (_robots, _evolution, _learning, _trials)
    return " ".join(filter(None, (part(settings) for part in parts)))


def _robots(settings: LocomotionSettings) -> str:
    feedback = "with touch-sensor feedback" if settings.feedback else "running open-loop"
    control = f"Each hinge was driven by an oscillator, {feedback}."
    if settings.body != "evolved":
        body = "read from a robot file" if settings.body == "file" else f"Evosite's {settings.body}"
        return f"The body was fixed ({body}), and only its oscillators evolved. {control}"
    origin = "a given genotype and its mutants" if settings.genotype_file else "random genotypes"
    return (
        f"Bodies of up to {settings.max_modules} modules and their controllers grew from "
        f"L-system grammars (Miras et al. 2020), starting from {origin}. {control}"
    )


def _evolution(settings: LocomotionSettings) -> str:
    selection = (
        "Parents were drawn uniformly, one child of each generation was random, and survivors were "
        "chosen by age-fitness Pareto ranking (Schmidt and Lipson 2011)."
        if settings.selection == "afpo"
        else f"Parents and survivors were chosen by tournaments of {settings.tournament_size}."
    )
    return (
        f"A population of {settings.population:,} evolved for {settings.generations:,} "
        f"generations, counting the first, with {settings.offspring:,} children in each later one "
        f"(crossover rate {settings.crossover_rate:g}, mutation rate {settings.mutation_rate:g}). "
        f"{selection}"
    )


def _learning(settings: LocomotionSettings) -> str:
    if not settings.learning_trials:
        return ""
    inheritance = (
        "Inherited hinges started from their parent's learned values, and that starting gait "
        "counted as a candidate (Lamarckian inheritance)."
        if settings.inheritance == "lamarckian"
        else "Learned values were not passed on."
    )
    return (
        f"Each new robot tuned its oscillators by CMA-ES (σ = {settings.learning_sigma:g}, from "
        f"{settings.learning_start} values) for {settings.learning_trials:,} trials, and "
        f"kept the best. {inheritance}"
    )


def _trials(settings: LocomotionSettings) -> str:
    ground = {
        "flat": "flat ground",
        "tilted": f"ground tilted by {settings.tilt_degrees:g}°",
        "rough": f"rough ground (bumps of up to {settings.bump_height:g} cm, "
        f"seed {settings.terrain_seed})",
    }[settings.terrain]
    return (
        f"A trial lasted {settings.trial_seconds:g} s in {ENGINES[settings.engine].label}, on "
        f"{ground} with friction {settings.friction:g}. Fitness was {fitness(settings)}. Robots "
        "whose parts overlapped at rest, or whose simulation failed, got none."
    )


def fitness(settings: LocomotionSettings) -> str:
    point = "the core" if settings.tracked_point == "core" else "the centre of mass"
    task = {
        "any": f"the speed of {point} in any direction",
        "forward": f"the forward velocity of {point}, a tenth of it if negative",
        "target": f"the rate at which {point} neared a target at "
        f"({settings.target_x:g} m, {settings.target_y:g} m)",
    }[settings.task]
    if settings.fitness_function:
        return f"given by the function “{settings.fitness_function}”, which was told {task}"
    return task


def changes(parent: Individual, child: Individual) -> str:
    if "genotype" in child.genome:
        old, new = (read_genotype(robot.genome["genotype"]) for robot in (parent, child))
        differing = [name for name in new if new[name] != old[name]]
        edits = {name: _edit(old[name], new[name]) for name in differing}
        found = [f"{edit} rule {name}" for name, edit in edits.items() if edit]
        if crossed := [name for name, edit in edits.items() if not edit]:
            rules = "rule" if len(crossed) == 1 else "rules"
            found.insert(0, f"{rules} {', '.join(crossed)} from the other parent")
        if growth := (child.metrics["size"] or 0) - (parent.metrics["size"] or 0):
            found.append(f"{_count(abs(growth), 'module')} {'more' if growth > 0 else 'fewer'}")
    else:
        pairs = zip(parent.genome["oscillators"], child.genome["oscillators"], strict=True)
        changed = sum(before != after for before, after in pairs)
        found = [f"{_count(changed, 'oscillator')} changed"] if changed else []
    return "; ".join(found) or "the same genome"


def _edit(old: Rule, new: Rule) -> str:
    """The one mutation that leads from a rule to another, if there is one."""
    gained, lost = (Counter(new) - Counter(old)), (Counter(old) - Counter(new))
    if (gained + lost).total() > 1:
        return ""
    if gained or lost:
        return f"{next(iter(gained or lost)).name} {'added to' if gained else 'dropped from'}"
    return "symbols swapped in"


def _count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"
