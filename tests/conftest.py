import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner", password="owner's password")


@pytest.fixture
def signed_in(client, owner):
    client.force_login(owner)
    return client
