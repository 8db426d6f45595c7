"""Small servers on loopback, for what stands between the SDK and Holdpoint or behind a framework."""

import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@contextmanager
def local_server(answer):
    """`answer(request, body)` returns a status, headers and a body, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def handle_request(self):
            reply = answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            if reply is None:
                return
            status, headers, body = reply
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_POST = do_PUT = handle_request

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Relay:
    """Passes requests on to Holdpoint. `fault(path, forward)` may answer in its place, or lose its reply."""

    def __init__(self, target):
        self.url = None
        self.fault = lambda path, forward: forward()
        self._target = urlsplit(target).netloc

    def __call__(self, request, body):
        def forward():
            with closing(HTTPConnection(self._target)) as connection:
                connection.request(request.command, request.path, body, {**request.headers, "Host": self._target})
                reply = connection.getresponse()
                return reply.status, {}, reply.read()

        return self.fault(request.path, forward)

    def answer(self, part_of_path, reply):
        self.fault = lambda path, forward: reply if part_of_path in path else forward()
