"""A gripper's replay as columns, with a row per environment. docs/python.md lists them."""

from ..core.records import Json
from ..core.showing import Replayed
from .gripper import OBJECTS


def read_replay(answer: Json) -> Replayed:
    description = answer["description"]
    attempts, discs = description["environments"], description["discs"]
    columns = {
        "environment": list(range(len(attempts))),
        "perturbation": [place // OBJECTS for place in range(len(attempts))],
        "object": [discs[attempt["disc"]]["name"] for attempt in attempts],
        "score": [attempt["score"] for attempt in attempts],
        "faults": [" ".join(attempt["faults"]) for attempt in attempts],
    }
    # The last headings are those of the pose that was scored.
    poses = [attempt["headings"][-1] for attempt in attempts]
    for segment in range(len(description["segments"])):
        columns[f"heading_{segment}"] = [pose[segment] * description["step"] for pose in poses]
    return Replayed(description["scores"], columns)
