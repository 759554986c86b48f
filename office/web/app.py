"""The office's web application: the boxes' sync address and the officers' pages."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware

from office.home import Office
from office.sync.router import router as sync_router
from office.web.pages import boxes, case, cases, learning, login, outbreaks, overview
from office.web.throttle import LoginThrottle
from office.web.visit import Visit, check_csrf, require_officer
from office.web.wording import TEXTS

MAX_FORM_BYTES = 32_000
CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
SAFE_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(office: Office) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.include_router(sync_router(office))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.mount("/", _pages(office))
    return app


def _pages(office: Office) -> FastAPI:
    """The guards are set here, so that a new page cannot forget them."""
    pages = FastAPI(openapi_url=None)
    pages.state.office = office
    pages.state.throttle = LoginThrottle()
    pages.state.learning = learning.Learning(office)
    pages.include_router(login.router, dependencies=[Depends(check_csrf)])
    for page in (overview, outbreaks, cases, case, boxes, learning):
        pages.include_router(page.router, dependencies=[Depends(require_officer), Depends(check_csrf)])
    pages.exception_handler(HTTPException)(_explain_refusal)
    pages.exception_handler(RequestValidationError)(_explain_bad_value)
    pages.add_middleware(GZipMiddleware, compresslevel=3)
    pages.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_FORM_BYTES)
    pages.middleware("http")(_add_safe_headers)
    return pages


async def _add_safe_headers(
    request: Request, call_next: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await call_next(request)
    for name, value in SAFE_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _explain_refusal(request: Request, error: HTTPException) -> Response:
    visit = Visit(request)
    # Changing language on a refused form, or logging in again from one, asks for the form's address.
    if (request.method, error.status_code) == ("GET", 405):
        return visit.back_from_form()
    message = (
        visit.say(f"error_{error.status_code}") if f"error_{error.status_code}" in TEXTS else error.detail
    )
    response = visit.page("error", error.status_code, message=message)
    response.headers.update(error.headers or {})
    return response


def _explain_bad_value(request: Request, error: RequestValidationError) -> Response:
    visit = Visit(request)
    return visit.page("error", 422, message=visit.say("bad_value", name=str(error.errors()[0]["loc"][-1])))
