"""Every route that the site has, and addresses that follow them."""

import re

from django.urls import URLResolver, get_resolver

MEMBERS, SHARED = "experiments/<int:experiment_id>/", "shared/<slug:token>/"
FILES = {
    "download/<str:name>": (
        "export.zip",
        "definition.toml",
        "runs.csv",
        "samples.csv",
        "individuals.csv",
    ),
    "tables/<str:name>": ("tests.csv",),
    "findings/<str:name>": ("summary.csv", "tests.csv", "tests.tex", "claims.csv", "curves.csv"),
}
FILES["files/<name>"] = FILES["download/<str:name>"]


def routes(patterns=None, prefix=""):
    found = set()
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        found |= routes(each.url_patterns, route) if isinstance(each, URLResolver) else {route}
    return found


def addresses(route, **values):
    """One address, or one for each file if the route serves several."""
    names = next((names for ending, names in FILES.items() if route.endswith(ending)), [""])
    parameter = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
    for name in names:
        known = values | {"name": name}
        path = parameter.sub(lambda match, known=known: str(known[match[1] or match[2]]), route)
        yield "/" + re.sub(r"[$^]", "", path)
