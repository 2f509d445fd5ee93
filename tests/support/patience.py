"""How long a test waits. No limit says how fast something should be: each only ends a hang."""

import time

# For one step, such as a page or a commit, on a machine that is very busy with other work.
PATIENCE_SECONDS = 300


def wait_for(condition, seconds=PATIENCE_SECONDS, progress=lambda: None):
    """The condition's first true value. The time starts again whenever `progress` changes."""
    seen, deadline, pause = progress(), time.monotonic() + seconds, 0.02
    while True:
        asked = time.monotonic()
        if result := condition():
            return result
        # Asking takes time from what is awaited, so a costly question is put less often.
        rest = min(10 * (time.monotonic() - asked), 1)
        if time.monotonic() > deadline:
            before, seen, deadline = seen, progress(), time.monotonic() + seconds
            assert seen != before, f"no progress in {seconds} s"
        time.sleep(max(pause, rest))
        pause = min(pause * 1.3, 0.25)
