"""Keeps the game on disk as it is played, without ever writing over anything else."""

import errno
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from rulekeeper.cli.play.screen import Screen
from rulekeeper.records.recorder import Recorder
from rulekeeper.records.writer import write_record

_OWNER_ONLY = 0o600  # a record holds every secret


class Autosaver:
    """Saves the game atomically, and falls back on a new file if it cannot.

    A file is replaced only while it holds exactly what was last written or resumed from.
    """

    def __init__(self, screen: Screen, recorder: Recorder) -> None:
        self.file: Path | None = None
        self._screen = screen
        self._saved = _content(recorder)
        """A game that has not changed since it was dealt or resumed needs no file."""
        self._failing = False

    def adopt(self, file: Path) -> None:
        """Go on saving to a resumed file, unless that would lose something, such as a comment."""
        if _holds(file, self._saved):
            self.file = file

    def save_as(self, file: Path, recorder: Recorder) -> str | None:
        """Save to a new file from now on, or else return what is wrong with it."""
        with suppress(RuntimeError):  # no such home folder, so the name is meant as it is
            file = file.expanduser()
        if file == self.file:
            self.save(recorder, asked=True)
            return None
        content = _content(recorder)
        try:
            _create(file, content)
        except FileExistsError:
            return self._screen.words("file_exists", file=file)
        except (OSError, ValueError) as error:
            return self._error_text(file, error)
        self._switch_to(file, content)
        return None

    def save(self, recorder: Recorder, *, asked: bool = False) -> bool:
        """Save any change: to the game's own file or, failing that, to a new one elsewhere."""
        content = _content(recorder)
        if content == self._saved and not asked and self._file_is_intact():
            return True
        if asked:
            self._failing = False
        if not self.file:
            return self._save_elsewhere(recorder.header.game, content, [])
        try:
            _replace(self.file, self._saved, content)
        except OSError as error:
            error_text = self._error_text(self.file, error)
            return self._save_elsewhere(recorder.header.game, content, [error_text])
        self._saved, self._failing = content, False
        if asked:
            self._screen.tell("saved", file=self.file)
        return True

    def finish(self, recorder: Recorder) -> bool:
        """Say where the game is. If no file would take it, print it."""
        if not self.save(recorder):
            self._screen.warn(self._screen.words("printed"))
            sys.stdout.write(write_record(recorder.record()))
            return False
        if self.file:
            command = "replay" if recorder.over else "play --resume"
            self._screen.tell(
                "kept_result" if recorder.over else "kept_game",
                command=f"rulekeeper {command} {shlex.quote(str(self.file))}",
            )
        return True

    def _save_elsewhere(self, game_id: str, content: bytes, error_texts: list[str]) -> bool:
        """While every place fails, say so once and not at every move."""
        created = None
        for folder in _folders():
            try:
                created = _create_in(folder, game_id, content)
                break
            except OSError as error:
                error_texts.append(self._error_text(Path(error.filename or folder), error))
        if created or not self._failing:
            for error_text in error_texts:
                self._screen.warn(error_text)
        self._failing = not created
        if created:
            self._switch_to(created, content)
        return bool(created)

    def _file_is_intact(self) -> bool:
        return self.file is None or _holds(self.file, self._saved)

    def _switch_to(self, file: Path, content: bytes) -> None:
        self.file, self._saved, self._failing = file, content, False
        self._screen.write(self._screen.words("saved", file=file), "dim")

    def _error_text(self, file: Path, error: Exception) -> str:
        if isinstance(error, FileExistsError):
            return self._screen.words("file_changed", file=file)
        return self._screen.words("cannot_save", file=file, cause=getattr(error, "strerror", error))


def _content(recorder: Recorder) -> bytes:
    return write_record(recorder.record()).encode()


def _holds(file: Path, content: bytes) -> bool:
    try:
        return file.is_file() and file.read_bytes() == content
    except OSError:
        return False


def _folders() -> Iterator[Path]:
    yield Path()
    with suppress(FileNotFoundError):  # none of the usual places can be written to
        yield Path(tempfile.gettempdir())


def _create_in(folder: Path, game_id: str, content: bytes) -> Path:
    for number in count(1):
        file = folder / f"{game_id}-{number}.txt"
        with suppress(FileExistsError):
            _create(file, content)
            break
    return file


def _create(file: Path, content: bytes) -> None:
    """Write a file that does not exist yet, whole or not at all."""
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _OWNER_ONLY)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
    except BaseException:
        file.unlink()
        raise


def _replace(file: Path, expected: bytes, content: bytes) -> None:
    """Swap a file's content in one step, so that a failure leaves the old."""
    file = file.resolve()
    if file.read_bytes() != expected:
        raise FileExistsError
    if not os.access(file, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = file.with_name(f".rulekeeper-{os.urandom(8).hex()}")
    _create(temporary, content)
    try:
        shutil.copymode(file, temporary)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
