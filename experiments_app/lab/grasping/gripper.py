"""What the kernels work on: a gripper as one flat record, and the rules of its run."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

SEGMENTS = 7
LEVELS = 4
NEURONS = 14
ARM_NEURONS = 6
OBJECTS = 4
ENVIRONMENTS = 60  # number 4r + o shows object o, with neuron r - 1 negated unless r is 0
SHORTEST, LONGEST = 0.5, 3.0

# A *state* has a hexadecimal digit per neuron, neuron 0 lowest: 1 for +1 and 0 for -1.
# A *pose* has a byte per joint, joint 0 lowest, which holds its level.
GRIPPER = np.dtype(
    [
        ("lengths", "f8", SEGMENTS),
        # For each object: the simple controller itself, or the network's unperturbed answer.
        ("poses", "i8", OBJECTS),
        ("settled", "u1", OBJECTS),
        # The result of its trial.
        ("passed", "i4"),  # environments
        ("grasping", "f8"),
        ("conservatism", "f8"),  # only if the rules ask for it
        # The network. Only `network.change_edge` changes these, which keeps them in step.
        ("votes", "i8", NEURONS),  # what each neuron adds to the tally when it is +1
        ("tally", "i8"),  # while all neurons are -1; see `network.update`
        ("sources", "u2", NEURONS),  # bit i of entry j: there is an edge from i to j
        ("inhibitors", "u2", NEURONS),  # the same, for negative edges only
        ("cohesion", "i4"),  # modularity's numerator, less 1, in 576ths
        ("coupling", "i4"),  # its denominator, likewise
        ("number", "i8"),
        ("born", "i8"),
    ],
    align=True,
)

# A network's answers in all environments, which only grippers that pass the first four need.
TRACE = np.dtype(
    [("poses", "i8", ENVIRONMENTS), ("settled", "u1", ENVIRONMENTS), ("grasps", "f8", OBJECTS)],
    align=True,
)

Gripper: TypeAlias = Any  # one record of GRIPPER
Grippers: TypeAlias = NDArray[Any]
Trace: TypeAlias = Any  # one record of TRACE
Queue: TypeAlias = NDArray[np.uint32]  # places in an array of grippers


class Rules(NamedTuple):
    """The settings as kernels take them."""

    as_written: bool
    simple: bool  # the controller is a table of poses
    fixed_body: bool
    times_modularity: bool  # the score is grasping × modularity
    for_modularity: bool  # the third objective
    for_conservatism: bool
    front_limit: int  # of thinning
