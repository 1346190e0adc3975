import pytest
from playwright.sync_api import expect

from harness.programs import WAIT_TIMEOUT
from tests.clients.browser import chromium
from tests.clients.web.site import Site
from tests.support.replicas import API_KEY, Replica

DESKTOP = {"viewport": {"width": 1440, "height": 1000}, "locale": "en-GB"}


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=WAIT_TIMEOUT * 1000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own. A script error or a broken policy fails the test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def visit(link, **device):
        context = browser.new_context(**DESKTOP | device)
        contexts.append(context)
        context.set_default_timeout(WAIT_TIMEOUT * 1000)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("console", note)
        page = context.new_page()
        page.goto(link)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def keyless(tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("keyless")) as replica:
        yield Site(replica)


@pytest.fixture(scope="package")
def keyed(tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("keyed"), api_keys=API_KEY) as replica:
        yield Site(replica)
