"""The backup CronJob's script, around a stand-in for `rulekeeper backup`."""

import os
import re
import subprocess
import sys
import time

import pytest

from harness.programs import WAIT_TIMEOUT, wait_for
from tests.helm.chart import CHART

SUCCEEDS = "Path(sys.argv[2]).write_text('new')"
OLD = ["games-20240101T040000Z.gz", "games-20240102T040000Z.gz", "games-20240103T040000Z.gz"]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    return folder


def add(folder, *names, age=0):
    for name in names:
        (folder / name).touch()
        os.utime(folder / name, (time.time() - age,) * 2)


def start(folder, stand_in=SUCCEEDS, keep=2):
    command = folder.with_name("rulekeeper")
    command.write_text(f"#!{sys.executable}\nfrom pathlib import Path\nimport sys\n{stand_in}")
    command.chmod(0o755)
    flags = [f"--folder={folder}", "--prefix=games", f"--keep={keep}", "--stale-seconds=600"]
    script = (CHART / "files/backup.py").read_text()
    return subprocess.Popen([sys.executable, "-c", script, *flags], env={"PATH": command.parent})


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def survivors_of_a_backup(folder, **options):
    assert start(folder, **options).wait(WAIT_TIMEOUT) == 0
    (new,) = [name for name, text in contents(folder).items() if text == "new"]
    assert re.fullmatch(r"games-\d{8}T\d{6}Z\.gz", new)
    return sorted(contents(folder).keys() - {new})


@pytest.mark.parametrize(("keep", "kept"), [(1, []), (3, OLD[1:]), (9, OLD)])
def test_only_the_newest_backups_are_kept(folder, keep, kept):
    add(folder, *OLD)
    assert survivors_of_a_backup(folder, keep=keep) == kept


def test_the_new_backup_outlives_one_that_is_dated_in_the_future(folder):
    add(folder, "games-29990101T040000Z.gz")
    assert survivors_of_a_backup(folder, keep=1) == []


def test_files_that_are_not_this_releases_are_left_alone(folder):
    others = ["games-beta-20240101T040000Z.gz", "games-before-upgrade.gz", f"{OLD[0]}.keep"]
    add(folder, *others, age=10**6)
    assert survivors_of_a_backup(folder, keep=1) == sorted(others)


def test_a_partial_file_is_deleted_only_once_no_backup_can_be_writing_it(folder):
    add(folder, "abandoned.partial", age=700)
    add(folder, "growing.partial", age=60)
    assert survivors_of_a_backup(folder) == ["growing.partial"]


@pytest.mark.parametrize("failure", ["sys.exit(1)", "import os; os.kill(os.getpid(), 9)"])
def test_a_failed_backup_fails_the_job_and_deletes_nothing(folder, failure):
    add(folder, *OLD, "abandoned.partial", age=700)
    before = contents(folder)
    assert start(folder, failure, keep=1).wait(WAIT_TIMEOUT) == 1
    assert contents(folder) == before


def test_a_backup_that_is_stopped_can_delete_its_partial_file(folder):
    stand_in = f"""
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
partial = Path(sys.argv[2] + ".partial")
try:
    partial.touch()
    time.sleep({WAIT_TIMEOUT})
finally:
    partial.unlink()"""
    add(folder, *OLD)
    job = start(folder, stand_in, keep=1)
    wait_for(lambda: list(folder.glob("*.partial")), "the backup to begin")
    job.terminate()
    assert job.wait(WAIT_TIMEOUT) == 1
    assert sorted(contents(folder)) == OLD
