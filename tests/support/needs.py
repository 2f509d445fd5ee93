import os
import shutil

import pytest


def program(name, search_path=None):
    """The program's path. Without it a test is skipped, but under CI it fails."""
    path = shutil.which(name, path=search_path)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
