"""The product's settings, with a data folder that is thrown away."""

import atexit
import os
import shutil
import sys
import tempfile

from evosite.cli import configure

configure()
# The tests start hundreds of processes, each of which would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ["EVOSITE_DATA"] = tempfile.mkdtemp(prefix="evosite-tests-")
atexit.register(shutil.rmtree, os.environ["EVOSITE_DATA"], ignore_errors=True)
# A developer's own site must stay out of reach; `tests.support.services` starts servers to test on.
for variable in ("DATABASE_URL", "BROKER_URL"):
    os.environ[variable] = os.environ.get(f"EVOSITE_TEST_{variable}", "")
os.environ.pop("EVOSITE_URL", None)

from evosite.settings import *  # noqa: E402, F403
from evosite.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

ALLOWED_HOSTS = ["testserver", "localhost"]
# It would cost each request of the test client an event loop. Tests fetch files from real sites.
MIDDLEWARE = [each for each in MIDDLEWARE if not each.startswith("servestatic.")]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, since threads and locks behave differently on a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
