"""A process finds its plug-ins as it starts, so the tests in installed/ get a new one."""

import os
import subprocess
import sys

from tests.plugins.packages import EXAMPLE, ROOT, install_example, install_test_parts, python_path


def test_all_that_needs_plug_ins(tmp_path):
    folders = install_example(tmp_path / "example"), install_test_parts(tmp_path / "others")
    files = [*sorted(ROOT.glob("tests/plugins/installed/*.py")), EXAMPLE / "tests/test_parts.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-n0", "--tb=short", "-pno:cacheprovider"]
    # Its database is its own, whichever this process uses.
    ours = {key: value for key, value in os.environ.items() if not key.startswith("EVOSITE_TEST")}
    outcome = subprocess.run(
        [*command, "-c", "pyproject.toml", *files],
        cwd=ROOT,
        env=ours | python_path(*folders),
        capture_output=True,
        text=True,
    )
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
