"""Places on the ground to visit in turn. Tasks score the progress, and steering follows it."""

Point = tuple[float, float]  # metres to the right of the start, and ahead of it
Course = tuple[Point, ...]

NEAR_ENOUGH = 0.1  # metres, along each axis


def reached_now(course: Course, reached: int, x: float, y: float) -> int:
    """How many points are reached once the core is here, when `reached` were before."""
    for point_x, point_y in course[reached:]:
        if max(abs(x - point_x), abs(y - point_y)) >= NEAR_ENOUGH:
            break
        reached += 1
    return reached
