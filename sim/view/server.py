"""The live page's server: for this computer alone, and for whoever has the printed address.

One thread does everything in turn, so nothing needs a lock. Between questions it simulates.
"""

import asyncio
import secrets
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from pydantic_core import from_json, to_json
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

import sim.report
from sim.errors import InputError, NeurosvmError
from sim.view.questions import answer
from sim.view.session import Session

_OWN, _SHARED = Path(__file__).with_name("static"), Path(sim.report.__file__).with_name("templates")
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_FILES = {f.name: f for folder in (_SHARED, _OWN) for f in folder.iterdir() if f.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LONGEST_QUESTION = 100_000
_IDLE = 0.2
"""Seconds without a question, after which the next stretch is made ready."""


class Server:
    """It listens from the moment that it is made. `serve` answers until Ctrl-C."""

    def __init__(self, session: Session, listener: socket.socket) -> None:
        self._session, self._listener, self._asked = session, listener, 0.0
        self._token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        self._hosts = {f"{host}:{port}".removesuffix(":80") for host in ("127.0.0.1", "localhost")}
        self.address = f"http://127.0.0.1:{port}/?token={self._token}"
        routes = [
            Route("/", self._page),
            Route("/{token}/{name}", self._file),
            Route("/{token}/ask/{name}", self._answer, methods=["POST"]),
        ]
        app = Starlette(routes=routes, middleware=[Middleware(self._guarded)], lifespan=self._life)
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False, ws="none")
        self.uvicorn = uvicorn.Server(config)

    def serve(self) -> None:
        with suppress(KeyboardInterrupt):
            self.uvicorn.run([self._listener])

    def _guarded(self, app: ASGIApp) -> ASGIApp:
        async def guard(scope: Scope, receive: Receive, send: Send) -> None:
            refusal = self._refusal(Request(scope)) if scope["type"] == "http" else ""
            await (PlainTextResponse(refusal, 403) if refusal else app)(scope, receive, send)

        return guard

    def _refusal(self, request: Request) -> str:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if host not in self._hosts or origin not in (None, f"http://{host}"):
            return "This page is served only to itself, at the address that neurosvm printed."
        token = request.scope["path"][1:].partition("/")[0] or request.query_params.get("token", "")
        if not secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return "Open the whole address that neurosvm printed, with its token."
        return ""

    async def _page(self, request: Request) -> Response:
        page = (_OWN / "page.html").read_text(encoding="utf-8")
        return HTMLResponse(page.replace("TOKEN", self._token), headers=_HEADERS)

    async def _file(self, request: Request) -> Response:
        if path := _FILES.get(request.path_params["name"]):
            return FileResponse(path, headers=_HEADERS, media_type=_TYPES[path.suffix])
        return PlainTextResponse("There is no such file.", 404)

    async def _answer(self, request: Request) -> Response:
        try:
            found, status = (
                answer(self._session, request.path_params["name"], await _read(request)),
                200,
            )
        except NeurosvmError as error:
            found, status = {"problem": str(error)}, 400
        except OSError as error:
            found, status = {"problem": f"{error.filename}: {error.strerror or error}."}, 400
        self._asked = time.monotonic()
        body = to_json(found, inf_nan_mode="null", fallback=lambda array: array.tolist())
        return Response(body, status, _HEADERS, "application/json")

    @asynccontextmanager
    async def _life(self, app: Starlette) -> AsyncIterator[None]:
        async def work() -> None:
            while True:
                await asyncio.sleep(0.005 if self._session.grow() else _IDLE / 2)
                if time.monotonic() > self._asked + _IDLE:
                    self._session.look_ahead()

        task = asyncio.create_task(work())
        yield
        task.cancel()


def listen(port: int) -> socket.socket:
    """On the loopback address. Port 0 is any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        problem = f"{port} cannot be used: {str(error.strerror).partition(' (')[0]}."
        raise InputError(f"{problem} Choose another, or leave it out.", "--port") from None
    # Otherwise each answer's body waits some 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _read(request: Request) -> Any:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LONGEST_QUESTION:
            raise InputError("the question is too long.")
    try:
        return from_json(body)
    except ValueError:
        raise InputError("the question is not JSON.") from None
