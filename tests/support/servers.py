"""Real HTTP servers on loopback."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


@contextmanager
def http_server(handler, host="127.0.0.1"):
    """Serve with a `BaseHTTPRequestHandler` class. Yields the address, which ends in a slash."""
    with _Server((host, 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}/"
        finally:
            server.shutdown()


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def folder_server(folder):
    """Serve a folder as a static host would."""
    return http_server(partial(_Files, directory=folder))
