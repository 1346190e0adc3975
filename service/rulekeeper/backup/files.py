"""The backup file: gzipped lines of JSON. A header, an entry for each key, and a trailer."""

import gzip
import zlib
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

from rulekeeper.backup.entries import BackupError, Digest, Entry

VERSION = 2
"""Format 1 also held the indexes that a restore now rebuilds, and no archive."""

_GZIP_MAGIC = b"\x1f\x8b"
_MAX_HEADER_LENGTH = 4096


class _Signature(BaseModel):
    """The part of the header that no version may change."""

    format: Literal["rulekeeper-backup"]
    version: int


class Header(_Signature):
    create_time: datetime
    tables: bool


class _Trailer(BaseModel):
    keys: int
    digest: str


async def write(
    file: IO[bytes], entries: AsyncIterator[Entry], create_time: datetime, *, tables: bool
) -> Digest:
    """Replace whatever the file holds."""
    file.seek(0)
    file.truncate()
    header = Header(
        format="rulekeeper-backup", version=VERSION, create_time=create_time, tables=tables
    )
    digest = Digest()
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as lines:
        lines.write(_line(header))
        async for entry in entries:
            digest.add(entry)
            lines.write(_line(entry))
        lines.write(_line(_Trailer(keys=digest.keys, digest=str(digest))))
    return digest


class Reader:
    """Reads a backup as often as asked, even one that a browser has unzipped on the way."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file = file
        self._name = name
        first = next(self._lines(), b"")
        try:
            if (version := _Signature.model_validate_json(first).version) > VERSION:
                raise BackupError(f"{name} is in format {version}, so it needs a newer Rulekeeper")
            self.header = Header.model_validate_json(first)
        except ValidationError:
            raise BackupError(f"{name} is not a Rulekeeper backup") from None

    def entries(self) -> Iterator[Entry]:
        """Damage may be found only at the end, so read to the end before using any."""
        digest = Digest()
        trailer = None
        for number, line in enumerate(self._lines(), 1):
            if number == 1 or line.isspace():
                continue
            if trailer:
                raise self._damaged(f"it goes on past its end, at line {number}")
            try:
                entry = Entry.model_validate_json(line)
            except ValidationError:
                trailer = self._trailer(line, number)
            else:
                digest.add(entry)
                yield entry
        if trailer is None:
            raise self._damaged("it is cut short")
        if (trailer.keys, trailer.digest) != (digest.keys, str(digest)):
            raise self._damaged("its contents do not match its checksum")

    def _trailer(self, line: bytes, number: int) -> _Trailer:
        try:
            return _Trailer.model_validate_json(line)
        except ValidationError:
            fault = f"line {number} cannot be read" if line.endswith(b"\n") else "it is cut short"
            raise self._damaged(fault) from None

    def _lines(self) -> Iterator[bytes]:
        self._file.seek(0)
        zipped = self._file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
        self._file.seek(0)
        lines = gzip.GzipFile(fileobj=self._file, mode="rb") if zipped else self._file
        try:
            yield lines.readline(_MAX_HEADER_LENGTH).removeprefix(b"\xef\xbb\xbf")
            while line := lines.readline():
                yield line
        except EOFError:
            raise self._damaged("it is cut short") from None
        except (gzip.BadGzipFile, zlib.error):
            raise self._damaged("its compressed data is corrupt") from None

    def _damaged(self, fault: str) -> BackupError:
        return BackupError(f"{self._name} is damaged: {fault}")


def _line(model: BaseModel) -> bytes:
    return model.model_dump_json(exclude_defaults=True).encode() + b"\n"
