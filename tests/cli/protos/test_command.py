import shutil
import subprocess
import sys

import pytest
from typer import Typer
from typer.testing import CliRunner

from harness.programs import ROOT, program
from rulekeeper.cli.protos import command
from tests.cli.protos.compiling import compiled, names_in, without_layout
from tests.clients.examples import run
from tests.support.replicas import RULEKEEPER

GOOGLES = [
    *(f"google/api/{name}.proto" for name in ("annotations", "http")),
    *(f"google/rpc/{name}.proto" for name in ("code", "error_details", "status")),
]
OURS = [name for name in names_in(ROOT / "proto") if "/storage/" not in name]
TABLES, GAME = "rulekeeper/v1/tables.proto", "rulekeeper/v1/game.proto"


def protos(*arguments):
    app = Typer()
    app.command()(command.protos)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def contents(folder):
    return {name: (folder / name).read_bytes() for name in names_in(folder)}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written") / "new/protos"
    assert "its games: injawara, lits, tenpenny." in protos(folder).stdout
    return folder


@pytest.fixture
def folder(written, tmp_path):
    return shutil.copytree(written, tmp_path / "protos")


def test_it_writes_what_a_client_needs_and_no_storage_format(written):
    assert names_in(written) == [*GOOGLES, *OURS]
    assert "Apache License" in (written / "google/rpc/status.proto").read_text()


def test_buf_builds_the_folder_as_it_is(written):
    listed = subprocess.check_output([program("buf"), "ls-files"], cwd=written, text=True)
    assert listed.split() == names_in(written)
    subprocess.run([program("buf"), "build"], cwd=written, check=True)


def test_the_files_say_all_that_their_sources_say(written, folder):
    shutil.copytree(ROOT / "proto", folder, dirs_exist_ok=True)
    printed, sources = compiled(written), compiled(folder)
    for name in OURS:
        assert without_layout(printed[name]) == without_layout(sources[name])


def test_a_second_run_fills_in_what_is_missing_and_leaves_other_files(written, folder):
    (folder / TABLES).unlink()
    (folder / "rulekeeper/v1/mine.proto").write_text("mine")

    assert protos(folder).exit_code == 0
    assert contents(folder) == contents(written) | {"rulekeeper/v1/mine.proto": b"mine"}


def test_a_file_that_differs_stops_everything_unless_it_may_be_overwritten(written, folder):
    (folder / GAME).unlink()
    (folder / TABLES).write_text("edited")
    before = contents(folder)

    refused = protos(folder)
    assert (refused.exit_code, contents(folder)) == (1, before)
    assert f"{TABLES} has other content. To replace such files, pass --overwrite" in refused.stderr
    assert protos(folder, "--overwrite").exit_code == 0
    assert contents(folder) == contents(written)


def test_overwriting_a_link_spares_the_file_behind_it(written, folder, tmp_path):
    (tmp_path / "mine").write_text("mine")
    for name, target in ((TABLES, "mine"), (GAME, "absent")):
        (folder / name).unlink()
        (folder / name).symlink_to(tmp_path / target)

    assert "as do 1 more" in protos(folder).stderr
    assert protos(folder, "--overwrite").exit_code == 0
    assert contents(folder) == contents(written)
    assert (tmp_path / "mine").read_text() == "mine"
    assert not (tmp_path / "absent").exists()


def test_a_file_in_a_folders_place_is_reported_before_anything_is_written(tmp_path):
    (tmp_path / "google").write_text("mine")

    refused = protos(tmp_path, "--overwrite")
    assert (refused.exit_code, refused.stderr.count("\n")) == (1, 1)
    assert "Not a directory" in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["google"]


@pytest.mark.integration
def test_a_plug_in_that_ships_no_proto_source_is_included(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "examples/pig", source, ignore=shutil.ignore_patterns("*_pb2*"))
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "--target", site, source], check=True)
    for shipped in site.rglob("*.proto"):
        shipped.unlink()

    def pig_in(folder):
        output = run(RULEKEEPER, "protos", folder, folder=tmp_path, PYTHONPATH=site)
        assert "lits, pig, tenpenny" in output
        return without_layout(compiled(folder)["pig/v1/pig.proto"])

    definitions, comments = without_layout(compiled(source / "proto")["pig/v1/pig.proto"])
    assert pig_in(tmp_path / "commented") == (definitions, comments)
    (site / "pig/v1/pig_pb2.binpb").unlink()
    assert pig_in(tmp_path / "bare") == (definitions, {})
