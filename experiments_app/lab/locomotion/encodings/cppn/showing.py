"""CPPNs for a robot's page: their graphs, what they were asked, and how they changed."""

from collections.abc import Sequence

from ....core.records import Json
from ....core.words import counted
from ...body.modules import Body, indices
from . import brain, growth
from .network import Network


def of_body(network: Network, decisions: Sequence[growth.Decision]) -> Json:
    """A question's `values` are those of the `nodes`, and its `winners` are places among them."""
    questions = [
        {
            "modules": [] if module is None else [module],
            "parent": parent,
            "slot": slot,
            "values": _values(network, inputs),
            "winners": [network.inputs + each for each in winners[: 1 if module is None else 2]],
        }
        for parent, slot, inputs, winners, module in decisions
    ]
    return _graph(network, [*growth.INPUTS, *growth.OUTPUTS]) | {"questions": questions}


def of_brain(network: Network, body: Body, queries: Sequence[brain.Query]) -> Json:
    hinges = indices(body, "hinge")
    names: dict[int, str] = {}
    questions: dict[tuple[int, ...], Json] = {}
    for parameter, inputs, output in queries:
        names.setdefault(output, parameter.name)
        modules = [hinges[hinge] for hinge in parameter.hinges]
        question = {"modules": modules, "values": _values(network, inputs), "winners": []}
        questions.setdefault(inputs, question)["winners"].append(network.inputs + output)
    outputs = [names.get(output, "unused") for output in range(network.outputs)]
    return _graph(network, [*brain.INPUTS, *outputs]) | {"questions": list(questions.values())}


def change(old: Network, new: Network) -> str:
    """A few words, or none if they are the same."""
    for noun, gain in (
        ("node", len(new.hidden) - len(old.hidden)),
        ("link", len(new.links) - len(old.links)),
    ):
        if gain:
            return f"{counted(abs(gain), noun)} {'added' if gain > 0 else 'removed'}"
    if old.hidden != new.hidden:
        return "another function in a node"
    changed = len(set(new.links) - set(old.links))
    return f"{counted(changed, 'weight')} changed" if changed else ""


def _ids(network: Network) -> list[int]:
    return [*range(network.output_ids.stop), *(node.id for node in network.hidden)]


def _values(network: Network, inputs: Sequence[float]) -> list[float]:
    activity = network.activity(inputs)
    return [float(f"{activity[node]:.4g}") for node in _ids(network)]


def _graph(network: Network, ends: list[str]) -> Json:
    """The inputs, the outputs and the hidden nodes, each in a column beyond all that feed it."""
    columns = dict.fromkeys(range(network.inputs), 0)
    for node, links in network.steps:
        columns[node.id] = 1 + max(columns[link.source] for link in links)
    columns |= dict.fromkeys(network.output_ids, max(columns.values()))
    ids, names = _ids(network), [*ends, *(node.function for node in network.hidden)]
    return {
        "nodes": [{"name": name, "column": columns[n]} for n, name in zip(ids, names, strict=True)],
        "links": [
            {"source": ids.index(source), "target": ids.index(target), "weight": weight}
            for source, target, weight in network.links
        ],
    }
