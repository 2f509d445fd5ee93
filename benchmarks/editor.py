"""What the editor's requests cost: `uv run python -m benchmarks.editor`.

It prints the median CPU time of each, for four legs and for a body of the largest size.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

from .in_process import empty_site

ROUNDS = 9


def milliseconds(action: Callable[[], object]) -> str:
    def once() -> float:
        started = time.process_time()
        action()
        return time.process_time() - started

    return f"{1000 * statistics.median(once() for _ in range(ROUNDS)):.0f} ms"


def four_legs(pairs: int) -> list[list[Any]]:
    """Each is so many pairs of a hinge and a brick, as far as the limit allows."""
    rows: list[list[Any]] = [["core", None, None, 0]]
    for slot in range(4):
        for pair in range(pairs):
            rows.append(["hinge", len(rows) - 1 if pair else 0, 1 if pair else slot, 0])
            rows.append(["brick", len(rows) - 1, 1, 0])
    return rows[:120]


def measure(client: Any, body: list[list[Any]]) -> None:
    from experiments_app.models import Answer
    from tests.support.work import drain

    def send(call: str, sent: dict[str, Any]) -> Any:
        answer = client.post(f"/design/{call}", sent, "application/json").json()
        assert "error" not in answer or "worker" in answer["error"], answer
        return answer

    def edit() -> None:
        sent = {key: design[key] for key in ("id", "revision", "document")}
        design.update(send("change", sent | {"edit": {"action": "swivel", "at": [1]}}))

    def trial() -> None:
        Answer.objects.all().delete()
        send("try", {"document": design["document"]})
        drain()

    design = send("change", {"document": {"body": body}})
    costs = {"edit": edit, "page": lambda: client.get(design["url"]), "trial": trial}
    print(len(body), "modules:", *(f"{name} {milliseconds(each)}" for name, each in costs.items()))


def main() -> None:

    from tests.support.people import person

    client = person("designer")
    client.defaults["HTTP_HOST"] = "localhost"
    for pairs in (2, 15):
        measure(client, four_legs(pairs))


if __name__ == "__main__":
    with empty_site():
        main()
