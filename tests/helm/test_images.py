"""The server's image, and one with a plug-in game, built from their Dockerfiles."""

import shutil

import pytest

from tests.helm.images import BASE, Builder
from tests.helm.releases import call, pass_helm_test, release
from tests.support.sources import fresh_copy

pytestmark = [pytest.mark.integration, pytest.mark.timeout(900)]

SERVER = "localhost/rulekeeper"
GAMES = "localhost/games"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return fresh_copy(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def builder(tmp_path_factory, source):
    folder = tmp_path_factory.mktemp("images")
    builder = Builder(folder)
    done = builder.build(source, SERVER, BASE_IMAGE=BASE)
    assert done.returncode == 0, done.stdout + done.stderr
    yield builder
    shutil.rmtree(folder)


def test_the_chart_serves_a_plug_in_from_an_image_built_on_ours(builder, source, namespace, node):
    done = builder.build(source / "examples/pig", GAMES, RULEKEEPER_IMAGE=SERVER)
    assert done.returncode == 0, done.stdout + done.stderr
    assert builder.user_of(GAMES) == builder.user_of(SERVER) == "10001:10001"
    image = builder.root_of(GAMES)

    release(namespace, "install", {"image": {"repository": GAMES, "tag": "1"}})
    node.start(namespace.pod("redis")).become_ready()
    server = node.start(namespace.pod("server"), image).become_ready()
    assert "Games: injawara, lits, pig, tenpenny\n" in pass_helm_test(node, image)

    table = call(node, server, "/v1/tables", "-d", '{"game": "pig"}')["table"]
    move = '{"move": {"notation": "roll"}}'
    played = call(node, server, f"/v1/tables/{table['id']}:playMove", "-d", move)
    assert played["table"]["version"] == 2


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"protobuf>=7.37"', '"protobuf<7"', "conflicting dependencies"),
        ("pig.game:Pig", "pig.missing:Pig", "pig.missing"),
    ],
    ids=["needs another protobuf", "does not load"],
)
def test_a_game_that_would_break_the_server_fails_the_build(
    builder, source, tmp_path, old, new, complaint
):
    game = shutil.copytree(source / "examples/pig", tmp_path / "pig")
    project = game / "pyproject.toml"
    project.write_text(project.read_text().replace(old, new))
    done = builder.build(game, "localhost/broken", RULEKEEPER_IMAGE=SERVER)
    assert done.returncode != 0
    assert complaint in done.stdout + done.stderr
