"""Serves the marking page on loopback, to those who have its token."""

import asyncio
import json
import re
import secrets
import socket
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from ridgemark.graders.errors import UsageError
from ridgemark.graders.stored import read_json
from ridgemark.templates.loader import environment

from .desk import Desk, Place, Refused, Step
from .marks import Decision, RubricItem
from .publisher import Publisher
from .view import Looks, view

LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 2**20
_LONGEST_NAME = 60
# Any port, since a tunnel may have another at its near end.
_OUR_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; sandbox",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _RubricEdit(NamedTuple):
    key: str
    line: RubricItem
    seen: RubricItem | None = None


class _Request(NamedTuple):
    """What the page asks: at most one change at its place, and then a step from there."""

    marker: str
    item: str = ""
    handle: str = ""
    step: Step = "stay"
    looks: Looks = Looks()
    decision: Decision | None = None
    alone: bool = False
    stamp: str = ""
    rubric: _RubricEdit | None = None
    undo: bool = False


class MarkingSite:
    """The page and its requests. They are served one at a time, so the desk needs no lock."""

    def __init__(self, desk: Desk, publisher: Publisher, export: Callable[[], str]) -> None:
        self._desk, self._publisher, self._export = desk, publisher, export
        self.token = secrets.token_urlsafe(24)
        self.app = Starlette(
            routes=[
                Route("/", self._page),
                Route("/step", self._step, methods=["POST"]),
                Route("/status", self._status),
                Route("/marks.csv", self._marks),
                Route("/similar.html", self._similar),
            ],
            middleware=[Middleware(BaseHTTPMiddleware, dispatch=self._guard)],
            lifespan=self._lifespan,
        )

    def serve(self, listener: socket.socket) -> None:
        """Answer requests until the process is interrupted."""
        # The access log would hold the token.
        config = uvicorn.Config(
            self.app, log_level="error", access_log=False, ws="none", timeout_graceful_shutdown=3
        )
        uvicorn.Server(config).run([listener])

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(self._publisher.keep_up())
        yield
        task.cancel()

    async def _guard(
        self, request: Request, respond: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        host = request.headers.get("host", "")
        token = request.query_params.get("token", "")
        response: Response
        if not _OUR_HOST.fullmatch(host):
            response = PlainTextResponse("This page answers only as 127.0.0.1 or localhost.", 403)
        elif request.headers.get("origin", f"http://{host}") != f"http://{host}":
            response = PlainTextResponse("Requests from other pages are refused.", 403)
        elif not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            response = PlainTextResponse("Open the address that `grade mark` last printed.", 403)
        else:
            try:
                response = await respond(request)
            except sqlite3.Error as error:
                response = PlainTextResponse(f"The marks cannot be stored or read: {error}.", 503)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    async def _page(self, request: Request) -> Response:
        nonce = secrets.token_urlsafe(16)
        page = environment().get_template("marking/page.html.j2").render(nonce=nonce)
        policy = f"{_POLICY}; script-src 'nonce-{nonce}'; connect-src 'self'"
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    async def _step(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_REQUEST:
                return PlainTextResponse("The request is over 1 MB.", 413)
        try:
            asked = read_json(_Request, body)
            if not (0 < len(asked.marker) <= _LONGEST_NAME and asked.marker.isprintable()):
                raise ValueError(f"a marker's name has 1 to {_LONGEST_NAME} plain characters")
        except ValueError as error:
            return PlainTextResponse(f"The request cannot be read: {error}.", 400)
        desk = self._desk
        desk.catch_up()
        place, step, is_refused = desk.place(asked.item, asked.handle), asked.step, False
        try:
            place, message = self._change(asked, place)
        except Refused as refusal:
            place = desk.place(asked.item, asked.handle)
            message, step, is_refused = str(refusal), "stay", True
        shown = view(desk, asked.marker, desk.move(asked.marker, place, step), asked.looks)
        outcome = {"message": message, "isRefused": is_refused, **self._progress()}
        return _json({**shown, **outcome}, 409 if is_refused else 200)

    def _change(self, asked: _Request, place: Place) -> tuple[Place, str]:
        if asked.undo:
            return self._desk.undo(asked.marker, place)
        if asked.rubric:
            self._desk.set_rubric_item(asked.marker, place.item, *asked.rubric)
            return place, "The rubric is saved, for every mark that uses it."
        if asked.decision is not None:
            self._desk.mark(asked.marker, place, asked.decision, asked.alone, asked.stamp)
            return place, "Saved."
        return place, ""

    def _progress(self) -> dict[str, object]:
        return {"isBehind": self._publisher.is_behind(), "problem": self._publisher.problem}

    async def _status(self, request: Request) -> Response:
        return _json(self._progress())

    async def _marks(self, request: Request) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="marks.csv"'}
        return Response(self._export().encode(errors="replace"), 200, headers, "text/csv")

    async def _similar(self, request: Request) -> Response:
        with suppress(FileNotFoundError):
            return HTMLResponse((self._desk.out / "similar.html").read_bytes())
        return PlainTextResponse("The class run wrote no similar.html.", 404)


def listen(port: int) -> socket.socket:
    """Return a socket that listens on loopback. Port 0 takes any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(f"Port {port} cannot be used: {error.strerror}.") from None
    # Otherwise each reply waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _json(content: object, status: int = 200) -> Response:
    """Return JSON in ASCII, which can also carry the broken characters of a damaged notebook."""
    return Response(json.dumps(content), status, media_type="application/json")
