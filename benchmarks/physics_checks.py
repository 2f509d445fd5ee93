"""Is the physics right? Runs every check, and exits with 1 if one fails.

uv run python -m benchmarks.physics_checks [ENGINE ...]
"""

import sys
from itertools import islice

from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.physics.engine import installed_engines
from tests.lab.physics.checks import (
    LONE_CORE,
    WORLDS,
    frozen_check,
    random_check,
    turning_check,
    walker_checks,
)
from tests.lab.physics.robots import random_robots


def main() -> int:
    passed = True
    for engine in sys.argv[1:] or installed_engines():
        checks = [*walker_checks(engine), random_check(engine, False), random_check(engine, True)]
        bodies = [LONE_CORE, *CLASSICS.values(), *islice(random_robots(), 4)]
        checks.append(frozen_check(engine, bodies, WORLDS))
        checks += [turning_check()] if engine == "mujoco" else []
        for check in checks:
            outcome = f"{check.value:6.3f}  {'ok' if check.passed else 'FAILED'}"
            print(f"{engine:9}{check.name:42}{outcome}  ({check.low} to {check.high})", flush=True)
            passed &= check.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
