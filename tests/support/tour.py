"""A user's first visit to another installation, such as one with the lowest declared versions.

python -m tests.support.tour PATH/TO/evosite
"""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

from .definitions import grippers, walkers
from .patience import PATIENCE_SECONDS
from .site import Site, http_client

DEFINITIONS = [
    walkers({"name": "Plain"}, {"name": "Learning", "learning_trials": 12}, replicates=2),
    grippers({"name": "Plain"}, {"name": "Modular", "third_objective": "modularity"}, replicates=3),
]
PAGES = ["/", "/new/", "/workers/", "/people/", "/admin/", "/health", "/api/openapi.json"]
FILES = ["/static/js/studies/locomotion/viewer.js", "/api/docs"]
OF_EXPERIMENT = ["", "findings/", "findings/gallery", "definition/", "share/", "offline.html"]


def tour(site):
    token = re.search(r'value="(evosite_[^"]+)', site.submit("/tokens/", name="Tour").text)[1]
    headers = {"Authorization": f"Bearer {token}"}
    with http_client(f"{site.url}/api", headers=headers) as api:
        for definition in DEFINITIONS:
            made = api.post("/experiments", json=definition.to_dict()).raise_for_status().json()
            path = f"/experiments/{made['id']}/"
            site.wait_until_finished(path)
            for page in OF_EXPERIMENT:
                site.client.get(path + page).raise_for_status()
            assert first_live_update(site, path)["status"] == "finished"
            assert api.get(f"{path}statistics").raise_for_status().json()["tests"]
            api.get(f"{path}files/export.zip").raise_for_status()
            archive = api.get(f"{path}archive").raise_for_status().content
            api.post("/archives", files={"archive": archive}).raise_for_status()
    for page in PAGES + FILES:
        site.client.get(page).raise_for_status()
    assert "Traceback" not in site.log.read_text()


def first_live_update(site, path):
    cookie = {"Cookie": "=".join(site.cookie("sessionid"))}
    address = f"ws://127.0.0.1:{site.port}{path}live"
    with connect(
        address, origin=site.url, additional_headers=cookie, open_timeout=PATIENCE_SECONDS
    ) as socket:
        socket.send(json.dumps({"slot": "status", "subject": "status", "options": {}}))
        return json.loads(socket.recv(PATIENCE_SECONDS))["update"]["data"]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        site = Site(Path(folder, "data"), workers=1, command=sys.argv[1:])
        try:
            with site:
                tour(site)
        finally:
            print(site.log.read_text())
