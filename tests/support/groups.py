"""Groups, assignments and attempts."""

from experiments_app.models import Experiment, Group


def group_of(lead, *members, name="Robotics"):
    """They are browsers, from `person`."""
    group = Group.objects.create(name=name)
    group.members.create(user=lead.user, is_lead=True)
    for each in members:
        group.members.create(user=each.user)
    return group


def assign(group, definition, *changeable, **fields):
    defaults = {"name": "Homework", "budget_seconds": 10_000}
    start = {"start": definition.to_dict(), "changeable": changeable}
    return group.assignments.create(**defaults | start | fields)


def send_attempt(browser, assignment, name="Try", **changes):
    fields = {k if k == "replicates" else f"settings.{k}": value for k, value in changes.items()}
    return browser.post(f"{assignment.get_absolute_url()}attempt/", fields | {"name": name})


def attempt(browser, assignment, name="Try", **changes):
    response = send_attempt(browser, assignment, name, **changes)
    assert response.status_code == 302, response.context["problems"]
    return Experiment.objects.get(pk=response.url.split("/")[2])
