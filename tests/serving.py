"""The live page's server in a thread of this process, and questions put to it over HTTP."""

import http.client
import json
import threading
import time
from contextlib import closing, contextmanager
from urllib.parse import parse_qs, urlsplit

import sim
from sim.view.server import Server, listen
from sim.view.session import Session


class RefusedError(Exception):
    pass


class Client:
    def __init__(self, address):
        parts = urlsplit(address)
        self.address, self.port, (self.token,) = address, parts.port, parse_qs(parts.query)["token"]

    def request(self, path, body=None, **headers):
        """The status and the body."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as link:
            link.request("GET" if body is None else "POST", path, body, headers)
            response = link.getresponse()
            return response.status, response.read()

    def ask(self, name, /, **question):
        status, body = self.request(f"/{self.token}/ask/{name}", json.dumps(question))
        assert status in (200, 400), body
        if status == 400:
            raise RefusedError(json.loads(body)["problem"])
        return json.loads(body)

    def finished(self, **question):
        while (outline := self.ask("outline", **question))["growing"]:
            time.sleep(0.1)
        return outline


@contextmanager
def served(subject):
    with listen(0) as listener, closing(Session(subject, sim.Run)) as session:
        server = Server(session, listener)
        thread = threading.Thread(target=server.serve)
        thread.start()
        try:
            yield Client(server.address)
        finally:
            server.uvicorn.should_exit = True
            thread.join()
