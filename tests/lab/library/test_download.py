from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from experiments_app import lab


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (302, {"Location": "/elsewhere"}, "leads on to /elsewhere"),
        (502, {}, "the site answered 502"),
        (200, {"Content-Length": "999"}, "broke off"),
        (200, {}, "neither an export"),
    ],
)
def test_a_proxy_s_answer_is_explained_and_the_token_goes_no_further(status, headers, cause):
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Authorization"]))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"<html>")

    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(lab.InputError, match=cause):
            lab.load(f"http://127.0.0.1:{server.server_port}/lab/experiments/7", token="secret\n")
        server.shutdown()
    assert asked == [("/lab/api/experiments/7/files/export.zip", "Bearer secret")]
