"""A run's family tree: who descends from whom, generation by generation."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...core.errors import InputError
from ...core.records import Individual, Json, Metric
from ...files.sources import Source, as_results
from . import style
from .pictures import headline_metric
from .robots import SCALE, STAR_SIZE

MOST_BRANCHES = 70
NO_FAMILY = "this study stores only champions, so a run has no family tree"
X_TITLE = "Generation"
CHAMPION = style.colour(5)

Place = tuple[int, int]  # a generation and a row
Branch = list[Individual]  # each is the first parent of the next


def family_tree(results: Source, condition: str, replicate: int) -> Json:
    """Of one run. Only a study that keeps every robot has one."""
    results = as_results(results)
    if not results.study.keeps_every_robot:
        raise InputError(NO_FAMILY)
    for each in results.conditions:
        for run in each.runs:
            if (each.name, run.replicate) == (condition, replicate):
                robots = [kept.robot for kept in run.robots.values()]
                metric = headline_metric(results.study, each.settings)
                figure = draw_family(robots, metric, run_id=run.id, champion=run.champion)
                return style.with_runs(figure, results)
    raise InputError(f"there is no replicate {replicate!r} of “{condition}”")


def draw_family(
    robots: Sequence[Individual], metric: Metric, *, run_id: int, champion: int | None = None
) -> Json:
    """Each robot hangs from its first parent. Of a large tree, the longest branches are drawn."""
    by_number = {robot.number: robot for robot in robots}
    if not by_number:
        return style.empty(X_TITLE, "", "No robots yet.")
    parents = {
        robot.number: by_number[robot.parents[0]]
        for robot in robots
        if robot.parents and robot.parents[0] in by_number and robot.parents[0] < robot.number
    }
    every = _branches(by_number, parents, champion)
    branches = every[:MOST_BRANCHES]
    rows = _rows(branches, parents)
    drawn = [robot for branch in branches for robot in branch]
    line = branches[0] if champion in by_number else []

    def stem(branch: Branch) -> list[Place]:
        row, parent = rows[branch[0].number], parents.get(branch[0].number)
        fork = [(parent.born, rows[parent.number]), (parent.born, row)] if parent else []
        return [*fork, (branch[0].born, row), (branch[-1].born, row)]

    crossings = [
        [(by_number[mate].born, rows[mate]), (robot.born, rows[robot.number])]
        for robot in line
        for mate in robot.parents[1:]
        if mate in rows
    ]
    traces = [_lines("Descent", map(stem, branches), style.NEUTRAL, 1)]
    if line:
        traces.append(_lines("The champion's line", [stem(line)], CHAMPION, 3))
    if crossings:
        traces.append(_lines("Its other parents", crossings, CHAMPION, 1, "dot"))
    size = 8 if len(drawn) < 150 and len(branches) < 40 else 5
    traces.append(_points("Robot", drawn, rows, run_id) | _shaded(drawn, metric, size))
    notes = ["Each robot hangs from its first parent."]
    if line:
        star = {"symbol": "star", "size": STAR_SIZE, "color": CHAMPION}
        traces.append(_points("Champion", line[-1:], rows, run_id) | {"marker": star})
        notes.append("The star is the champion.")
    if len(drawn) < len(by_number):
        kept = f"{len(drawn):,} of {len(by_number):,} robots"
        notes.append(f"The {len(branches)} longest branches: {kept}.")
    last = max(robot.born for robot in drawn)
    return style.figure(
        traces,
        style.titled(X_TITLE, showgrid=False, **({"dtick": 1} if last < 8 else {})),
        {"visible": False},
        notes,
        showlegend=True,
        uirevision="family",
        meta={"subject": "Family tree"},
    )


def _lines(
    name: str, paths: Iterable[Sequence[Place]], colour: str, width: int, dash: str = "solid"
) -> Json:
    corners = [corner for path in paths for corner in (*path, (None, None))]
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": [x for x, _ in corners],
        "y": [y for _, y in corners],
        "line": {"color": colour, "width": width, "dash": dash},
        "hoverinfo": "skip",
    }


def _points(name: str, robots: Sequence[Individual], rows: Mapping[int, int], run_id: int) -> Json:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [robot.born for robot in robots],
        "y": [rows[robot.number] for robot in robots],
        "customdata": [[run_id, robot.number] for robot in robots],
        "hovertemplate": f"{name} %{{customdata[1]}}<br>Generation %{{x}}<extra></extra>",
        "showlegend": False,
    }


def _shaded(robots: Sequence[Individual], metric: Metric, size: int) -> Json:
    values = style.numbers([robot.metrics.get(metric.key) for robot in robots])
    title = style.plain(style.axis_title(metric))
    columns = {
        title: values,
        X_TITLE: [robot.born for robot in robots],
        "parents": [" ".join(map(str, robot.parents)) for robot in robots],
    }
    marker = {
        "size": size,
        "color": [style.NEUTRAL if value is None else value for value in values],
        "colorscale": SCALE,
        "colorbar": {"title": {"text": title, "side": "right"}, "thickness": 10, "outlinewidth": 0},
    }
    return {"marker": marker, "meta": style.tag("Robot", "robot") | {"values": columns}}


def _branches(
    by_number: Mapping[int, Individual], parents: Mapping[int, Individual], champion: int | None
) -> list[Branch]:
    """The champion's line, then the longest first. A branch comes after the one that it leaves."""
    found, taken = [], set()

    def urgency(robot: Individual) -> tuple[bool, int, float]:
        return robot.number == champion, robot.born, robot.score or 0

    for tip in sorted(by_number.values(), key=urgency, reverse=True):
        branch: Branch = []
        robot: Individual | None = tip
        while robot and robot.number not in taken:
            taken.add(robot.number)
            branch.append(robot)
            robot = parents.get(robot.number)
        if branch:
            found.append((branch[::-1], tip.born - (robot or branch[-1]).born))
    first, *others = found
    return [branch for branch, _ in (first, *sorted(others, key=lambda pair: -pair[1]))]


def _rows(branches: Sequence[Branch], parents: Mapping[int, Individual]) -> dict[int, int]:
    """Each robot's row. Later forks lie nearer to their stem, so no two lines cross."""
    stem_of = {robot.number: place for place, branch in enumerate(branches) for robot in branch}
    forks = defaultdict(list)
    for place, branch in enumerate(branches):
        parent = parents.get(branch[0].number)
        stem = stem_of.get(parent.number) if parent else None
        forks[stem].append((parent.born if parent else 0, -place))

    def order(stem: int | None) -> list[int]:
        rows = [] if stem is None else [stem]
        for turn, (_, place) in enumerate(sorted(forks[stem], reverse=True)):
            rows = order(-place) + rows if turn % 2 else rows + order(-place)
        return rows

    row_of = {place: row for row, place in enumerate(order(None))}
    return {number: row_of[place] for number, place in stem_of.items()}
