"""gRPC-Web in Chromium, from a page at another origin."""

import pytest
from playwright.sync_api import Error

from tests.clients.browser import chromium, static_site
from tests.clients.examples import check_promises
from tests.clients.stock.guide import Section, shell
from tests.clients.stock.test_edges import OVER_GRPC
from tests.support.observing import complaints
from tests.support.replicas import API_KEY, Replica

pytestmark = pytest.mark.integration

RUN_EDGES = """
    import { createGrpcWebTransport } from "@connectrpc/connect-web";
    import { edges } from "./edges.js";
    export const run = (options, key) => edges(createGrpcWebTransport(options), key);
"""


@pytest.fixture(scope="module")
def origin(node_project):
    (node_project / "over-grpc-web.js").write_text(RUN_EDGES)
    flags = "--bundle --format=esm --outdir=site"
    shell(
        f"node_modules/.bin/esbuild over-grpc-web.js text-format.js {flags}", node_project, "node"
    )
    with static_site(node_project / "site") as origin:
        yield origin


@pytest.fixture
def page():
    with chromium() as browser:
        yield browser.new_page()


def test_the_guides_page_plays_a_game(node_project, origin, page, tmp_path):
    printed = []
    page.on("console", lambda message: printed.append(message.text))
    with Replica(tmp_path, cors_origins=origin) as replica:
        section = Section("Browsers, Flutter and Unity", replica)
        section.follow(node_project, "buf", "node")
        page.goto(origin)
        page.evaluate("import('/page.js').then(() => {})")  # waits for the page's own script
    check_promises(section.code, "\n".join(printed))


@pytest.fixture(scope="module")
def keyed(origin, tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("keyed"), cors_origins=origin, api_keys=API_KEY) as it:
        yield it
        assert complaints(it) == []


def run_in(page, url, replica):
    page.goto(url)
    script = "async (given) => (await import(location.href)).run(...given)"
    return page.evaluate(script, [{"baseUrl": replica.http}, API_KEY])


def test_connect_reads_every_answer(origin, page, keyed):
    outcomes = run_in(page, f"{origin}/over-grpc-web.js", keyed)
    assert outcomes == OVER_GRPC | {"too large": "ResourceExhausted REQUEST_TOO_LARGE"}


def test_googles_client_plays_a_game_in_the_text_format(origin, page, keyed):
    assert run_in(page, f"{origin}/text-format.js", keyed) == ["NOT_A_PIECE", "COMPLETED"]


def test_a_page_from_an_origin_that_is_not_listed_cannot_call(server, origin, page):
    with pytest.raises(Error, match="Failed to fetch"):
        run_in(page, f"{origin}/over-grpc-web.js", server)
