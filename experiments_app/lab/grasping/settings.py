"""The settings of a grasping condition."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from ..core.errors import InputError, Problem
from ..core.settings import Settings, When, setting
from .gripper import LONGEST, SEGMENTS, SHORTEST, Rules

Length = Annotated[float, Field(ge=SHORTEST, le=LONGEST)]


class GraspingSettings(Settings):
    generations: int = setting(
        1_000_000,
        "Generations",
        "Runs stay at two or three environments for a long time, so short ones show little.",
        group="Evolution",
        paper="1,000,000 (100,000 with the simple controller)",
        main=True,
        ge=1,
        le=1_000_000_000,
    )
    third_objective: Literal["none", "modularity", "conservatism"] = setting(
        "none",
        "Third objective",
        "What is selected for, beside grasping and low age.",
        group="Evolution",
        paper="each in turn",
        main=True,
        choices={
            "none": "None",
            "modularity": "Modularity: few edges between arm and hand",
            "conservatism": "Conservatism: reuse poses across environments",
        },
    )
    objective: Literal["grasping", "grasping-times-modularity"] = setting(
        "grasping",
        "Main objective",
        "The product rewards modularity only as far as it does not cost grasping.",
        group="Evolution",
        paper="grasping; it proposes the product as a follow-up",
        choices={"grasping": "Grasping", "grasping-times-modularity": "Grasping × modularity"},
    )
    population: int = setting(
        100,
        "Population",
        "The Pareto front, its children and one random newcomer.",
        group="Evolution",
        unit="robots",
        paper="100",
        ge=3,
        le=1_000,
    )
    front_limit: int = setting(
        25,
        "Front limit",
        "With modularity as third objective, the front is thinned to this to leave room for "
        "children.",
        group="Evolution",
        unit="robots",
        paper="25 in its program",
        counts=When("third_objective", ("modularity",)),
        ge=1,
        le=1_000,
    )
    rules: Literal["published", "as-written"] = setting(
        "published",
        "Rules",
        "The paper's text and the program behind its results differ in eleven ways.",
        group="Evolution",
        paper="published",
        choices={"published": "As in the authors' program", "as-written": "As in the paper's text"},
    )
    controller: Literal["network", "simple"] = setting(
        "network",
        "Controller",
        "A network faces 60 environments; the simple table faces the four objects.",
        group="Robot",
        paper="simple in set 1, network in sets 2 to 7",
        choices={"network": "Boolean network", "simple": "Simple: a pose per object"},
    )
    body_from: Annotated[str, StringConstraints(strip_whitespace=True)] = setting(
        "",
        "Fixed body from",
        "Replicate k keeps the body of that condition's champion k. Otherwise the body evolves.",
        group="Robot",
        paper="set 1, for sets 2, 4 and 6",
        main=True,
        widget="condition",
        max_length=200,
    )
    lengths: tuple[Length, ...] = setting(
        (),
        "Fixed lengths",
        f"Seven lengths from {SHORTEST} to {LONGEST}: the arm from its base, the left and right "
        "inner fingers, then the outer ones. Leave empty for the body to evolve.",
        group="Robot",
        unit="large disc radii",
        paper="evolved, or taken from set 1",
        max_length=SEGMENTS,
    )

    @model_validator(mode="after")
    def _refuse_impossible(self) -> Self:
        if problems := list(self._impossibilities()):
            raise InputError(problems)
        return self

    def _impossibilities(self) -> Iterator[Problem]:
        if len(self.lengths) not in (0, SEGMENTS):
            yield Problem(("lengths",), f"should be {SEGMENTS} numbers, not {len(self.lengths)}")
        if self.lengths and self.body_from:
            yield Problem(("lengths",), "the body cannot come from both lengths and body_from")
        if self.controller == "simple" and self.third_objective != "none":
            yield Problem(("third_objective",), "needs the network controller")
        if self.controller == "simple" and self.objective != "grasping":
            yield Problem(("objective",), "modularity needs the network controller")

    @property
    def founder_condition(self) -> str:
        return self.body_from

    @property
    def kernel_rules(self) -> Rules:
        return Rules(
            as_written=self.rules == "as-written",
            simple=self.controller == "simple",
            fixed_body=bool(self.lengths or self.body_from),
            times_modularity=self.objective == "grasping-times-modularity",
            for_modularity=self.third_objective == "modularity",
            for_conservatism=self.third_objective == "conservatism",
            front_limit=self.front_limit,
        )
