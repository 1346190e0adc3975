"""Serves the files of clients/web. They are read once, so no request ever names a file."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path

from rulekeeper.api.rest.app import Page
from rulekeeper.api.rest.connection import Header
from rulekeeper.api.rest.proto_json.messages import to_json
from rulekeeper.api.rest.responses import JSON
from rulekeeper.engine.catalogue import Catalogue

MODULE = "web"

_HERE = Path(__file__).parent
_CONTENT_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".svg": b"image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS: tuple[Header, ...] = (
    (b"content-security-policy", "; ".join(_POLICY).encode()),
    (b"referrer-policy", b"same-origin"),
)


def web_pages(catalogue: Catalogue) -> dict[str, Callable[[], Page]]:
    pages = {"/web/texts.json": _page(JSON, _bundled_texts(catalogue))}
    for name, file in _files():
        path = "/" if name == "index.html" else f"/web/{name}"
        pages[path] = _page(_CONTENT_TYPES[file.suffix], file.read_bytes())
    return pages


def _files() -> Iterator[tuple[str, Path]]:
    """A wheel carries a copy of the client. An editable install uses the checkout's own."""
    copy = _HERE / "files"
    folder = copy if copy.is_dir() else _HERE.parents[3] / "clients" / "web"
    for file in folder.rglob("*"):
        if file.suffix in _CONTENT_TYPES and file.is_file():
            yield file.relative_to(folder).as_posix(), file


def _bundled_texts(catalogue: Catalogue) -> bytes:
    """By language and key, for a visitor who has no credential to call GetCatalogue with."""
    languages: dict[str, dict[str, str]] = {}
    for key, versions in sorted(catalogue.texts.items()):
        if key.startswith(f"{MODULE}."):
            for language, text in sorted(versions.items()):
                languages.setdefault(language, {})[key] = text
    return to_json(languages)


def _page(content_type: bytes, body: bytes) -> Callable[[], Page]:
    page = Page(200, content_type, body, _HEADERS, sha256(body).hexdigest()[:32])
    return lambda: page
