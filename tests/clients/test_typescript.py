"""Packs the TypeScript client, installs it in a new project, and uses it from there."""

import json
import shutil
from importlib.metadata import version

import pytest
import trustme

from harness.programs import ROOT, program
from tests.clients.browser import chromium, static_site
from tests.clients.examples import check_promises, examples, run
from tests.support.replicas import API_KEY, RULEKEEPER, Replica

pytestmark = [pytest.mark.integration, pytest.mark.timeout(900)]

PACKAGE = ROOT / "clients/typescript"


@pytest.fixture(scope="module")
def project(tmp_path_factory, server):
    npm, folder = program("npm"), tmp_path_factory.mktemp("typescript")
    source, project = folder / "source", folder / "project"
    shutil.copytree(PACKAGE, source, ignore=shutil.ignore_patterns("node_modules", "dist", "*.tgz"))
    run(npm, "ci", "--no-audit", folder=source)
    run(npm, "pack", folder=source)
    [packed] = source.glob("*.tgz")

    shutil.copytree(PACKAGE / "test", project)
    (project / "package.json").write_text('{"type": "module"}')
    [example] = examples("ts", server)
    (project / "example.ts").write_text(example, encoding="utf-8")
    run(npm, "install", "--no-audit", "--offline", packed, folder=project)
    tools = source / "node_modules"
    run(tools / ".bin/tsc", "--typeRoots", tools / "@types", folder=project)
    return project


def run_suite(project, suite, flag):
    command = (program("node"), flag, "--test-reporter=tap", f"out/{suite}.js")
    return run(*command, folder=project, RULEKEEPER=RULEKEEPER)


@pytest.mark.parametrize("suite", sorted(path.stem for path in PACKAGE.glob("test/*.test.ts")))
def test_the_suite_passes_on_node(project, suite):
    assert "\n# fail 0\n" in run_suite(project, suite, "--experimental-websocket")


@pytest.mark.parametrize("suite", ["calls", "failures"])
def test_the_suite_passes_where_there_is_no_websocket(project, suite):
    without = "--import=data:text/javascript,delete globalThis.WebSocket"
    assert "\n# fail 0\n" in run_suite(project, f"{suite}.test", without)


def test_the_example_prints_what_it_promises(project):
    output = run(program("node"), "out/example.js", folder=project)
    check_promises((project / "example.ts").read_text("utf-8"), output)


def test_node_trusts_an_authority_that_it_is_given(project, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with Replica(tmp_path, tls_cert_file=pem, tls_key_file=pem, api_keys=API_KEY) as replica:
        script = f"""
            import {{ Client }} from "rulekeeper-client";
            const client = new Client("{replica.http}", {{ token: "{API_KEY}" }});
            console.log((await client.getGame({{ game: "lits" }})).game.id);
        """
        command = (program("node"), "--input-type=module", "--eval", script)
        assert run(*command, folder=project, NODE_EXTRA_CA_CERTS=tmp_path / "ca.pem") == "lits\n"


@pytest.fixture
def page_and_replica(project, tmp_path):
    """A page that can import the package, and a server at another origin that allows it."""
    imports = {"imports": {"rulekeeper-client": "/node_modules/rulekeeper-client/dist/index.js"}}
    (project / "index.html").write_text(f'<script type="importmap">{json.dumps(imports)}</script>')
    with (
        static_site(project) as origin,
        Replica(tmp_path, cors_origins=origin) as replica,
        chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(origin)
        yield page, replica


def test_the_example_runs_in_a_browser_from_another_origin(project, server, page_and_replica):
    (page, replica), printed = page_and_replica, []
    script = (project / "out/example.js").read_text("utf-8")
    (project / "page.js").write_text(script.replace(server.http, replica.http), "utf-8")
    page.on("console", lambda message: printed.append(message.text))
    page.evaluate("import('/page.js').then(() => {})")
    check_promises(script, "\n".join(printed))


def test_a_browser_plays_more_tables_than_it_has_connections_on_one_socket(page_and_replica):
    (page, replica), sockets, fetched = page_and_replica, [], []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    page.on("request", lambda request: fetched.append(request.url))
    script = """async (url) => {
        const { Client } = await import("rulekeeper-client");
        const client = new Client(url);
        const seen = [];
        for (let count = 0; count < 20; count++) {
            const tableId = (await client.createTable({ game: "lits" })).table.id;
            const watch = client.watchTable({ tableId });
            await watch.next();
            await client.sendMove({ tableId, move: { notation: "I a1 b1 c1 d1" } });
            seen.push((await watch.next()).value.move.notation);
        }
        return seen;
    }"""
    assert page.evaluate(script, replica.http) == ["I a1 b1 c1 d1"] * 20
    assert sockets == [f"{replica.http.replace('http', 'ws')}/v1/tables:play"]
    assert [url for url in fetched if "/v1/tables/" in url] == []


def test_the_package_has_the_servers_version_and_its_lock_names_no_registry():
    assert json.loads((PACKAGE / "package.json").read_text())["version"] == version("rulekeeper")
    assert '"resolved"' not in (PACKAGE / "package-lock.json").read_text()
