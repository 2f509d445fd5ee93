"""How long a test waits. No limit says how fast something should be: each only ends a hang."""

import time

# For one step, such as a page or a commit, on a machine that is very busy with other work.
PATIENCE_SECONDS = 300


def wait_for(condition, seconds=PATIENCE_SECONDS, progress=lambda: None):
    """The condition's first true value. The time starts again whenever `progress` changes."""
    seen, deadline, pause = progress(), time.monotonic() + seconds, 0.02
    while not (result := condition()):
        if time.monotonic() > deadline:
            before, seen, deadline = seen, progress(), time.monotonic() + seconds
            assert seen != before, f"no progress in {seconds} s"
        time.sleep(pause)
        pause = min(pause * 1.3, 0.25)  # asking takes time from what is awaited
    return result
