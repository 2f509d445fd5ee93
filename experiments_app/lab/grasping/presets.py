"""The paper's seven sets of runs, whole and in parts."""

from ..core.records import Json, Preset

_SIMPLE = "Set 1: simple controller"
_SETS: dict[int, Json] = {
    1: {"name": _SIMPLE, "controller": "simple", "generations": 100_000},
    2: {"name": "Set 2: F(a,g)", "body_from": _SIMPLE},
    3: {"name": "Set 3: E(a,g)"},
    4: {"name": "Set 4: F(a,g,m)", "third_objective": "modularity", "body_from": _SIMPLE},
    5: {"name": "Set 5: E(a,g,m)", "third_objective": "modularity"},
    6: {"name": "Set 6: F(a,g,c)", "third_objective": "conservatism", "body_from": _SIMPLE},
    7: {"name": "Set 7: E(a,g,c)", "third_objective": "conservatism"},
}


def _preset(
    key: str, title: str, summary: str, *sets: int, replicates: int = 100, quick: bool = False
) -> Preset:
    definition = {
        "name": title,
        "study": "grasping",
        "seed": 1,
        "replicates": replicates,
        "conditions": [_SETS[number] for number in sets],
    }
    return Preset(key, title, summary, definition, quick)


PRESETS = (
    _preset(
        "grippers-quick",
        "Grippers: a quick look",
        "Does rewarding the reuse of poses make better grippers? Five full-length runs each of "
        "the paper's sets 3 and 7.",
        *(3, 7),
        replicates=5,
        quick=True,
    ),
    _preset(
        "grippers-paper",
        "Grippers: the whole paper",
        "All 700 runs of Bongard et al. (2015): fixed (F) and evolved (E) bodies, selected for age "
        "and grasping (a,g) alone, with modularity (m) or with conservatism (c).",
        *_SETS,
    ),
    _preset(
        "grippers-body",
        "Grippers: does evolving the body help?",
        "Fixed against evolved bodies, selected for grasping alone (the paper's Figure 4).",
        *(1, 2, 3),
    ),
    _preset(
        "grippers-modularity",
        "Grippers: selecting for modularity",
        "Fixed against evolved bodies, with modularity as third objective (Figure 5).",
        *(1, 4, 5),
    ),
    _preset(
        "grippers-conservatism",
        "Grippers: selecting for conservatism",
        "Fixed against evolved bodies, with conservatism as third objective (Figure 6).",
        *(1, 6, 7),
    ),
)
