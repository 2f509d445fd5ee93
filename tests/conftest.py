import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.warm_up import warm_up

MOST_PROCESSES = 8
UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}

settings.register_profile("seeded", derandomize=True, database=None, **UNTIMED)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the processes that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers(config):
    """One more than there are cores, since many tests wait. Chosen files need no such start-up."""
    if any(".py" in argument for argument in config.args) or config.option.keyword:
        return 0
    return min((os.cpu_count() or 1) + 1, MOST_PROCESSES)


def pytest_xdist_setupnodes():
    warm_up()


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner", password="owner's password")


@pytest.fixture
def signed_in(client, owner):
    client.force_login(owner)
    return client
