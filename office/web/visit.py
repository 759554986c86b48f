"""One request from a browser: its language, its officer, its protection against forged forms, its page."""

import hashlib
import hmac
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from office.demo import is_simulated
from office.home import Office
from office.officers import logged_in_as, new_token
from office.web.wording import Wording
from rules.text import DEFAULT_LANG, Lang

TOKEN_COOKIE = "dhan_office"
LANG_COOKIE = "dhan_office_lang"
YEAR_S = 365 * 86_400
LANGS: dict[str | None, Lang] = {"bn": "bn", "en": "en"}


def link(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["link"] = link


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.office: Office = request.app.state.office
        asked = request.query_params.get("lang") or request.cookies.get(LANG_COOKIE)
        self.lang = LANGS.get(asked, DEFAULT_LANG)
        self.say = Wording(self.lang)
        # A stranger has a token too, for the log-in form. Logging in replaces it.
        self.token = request.cookies.get(TOKEN_COOKIE) or new_token()

    @property
    def officer(self) -> str:
        return getattr(self.request.state, "officer", "")

    @property
    def csrf(self) -> str:
        return hashlib.sha256(f"csrf {self.token}".encode()).hexdigest()

    def address(self, path: str = "", **changes: str | None) -> str:
        """`path` with this request's query. A change to None drops that part of it."""
        return link(path, **{**self.request.query_params, **changes})

    def in_language(self, lang: Lang) -> str:
        return self.address(lang=lang)

    def back_from_form(self) -> Response:
        """To the page that holds a form: /map for /map/alerts, and the overview for /logout."""
        section, within, _ = self.request.url.path.removeprefix("/").partition("/")
        return RedirectResponse(self.address(f"/{section}" if within else "/"), 303)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        values |= {"visit": self, "say": self.say, "simulated": is_simulated(self.office)}
        response = HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(values), status)
        if "lang" in self.request.query_params:
            response.set_cookie(LANG_COOKIE, self.lang, max_age=YEAR_S, httponly=True)
        return response

    def set_token(self, response: Response, token: str) -> Response:
        secure = self.request.url.scheme == "https"
        response.set_cookie(TOKEN_COOKIE, token, httponly=True, samesite="lax", secure=secure)
        return response


CurrentVisit = Annotated[Visit, Depends(Visit)]


def require_officer(visit: CurrentVisit) -> None:
    request = visit.request
    request.state.officer = logged_in_as(visit.office, visit.token)
    if not request.state.officer:
        # The language is left out of it, because the officer may choose another before logging in.
        wanted = visit.address(request.url.path, lang=None)
        address = link("/login", then=wanted, lang=LANGS.get(request.query_params.get("lang")))
        raise HTTPException(303, headers={"Location": address})


async def check_csrf(visit: CurrentVisit) -> None:
    request = visit.request
    if request.method in ("GET", "HEAD"):
        return
    sent = str((await request.form()).get("csrf", ""))
    # Cookies are shared between ports, so another server on this computer could plant a token.
    from_here = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if not (from_here and hmac.compare_digest(sent.encode(), visit.csrf.encode())):
        raise HTTPException(403)
