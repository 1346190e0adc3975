"""`rulekeeper translations`: PO files, and publishing."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rulekeeper.cli.credential import TOKEN_VARIABLE
from rulekeeper.cli.failure import fail
from rulekeeper.cli.po_report import PoReport
from rulekeeper.cli.translation_client import RefusedError, TranslationClient
from rulekeeper.translation.limits import MAX_REMARK_LENGTH
from rulekeeper.translation.po.reading import PoEntry
from rulekeeper.translation.po.writing import fingerprint_of, po_file
from rulekeeper.v1 import translation_pb2 as pb

app = typer.Typer(
    help="Translate in PO files, and publish.\n\n"
    f"All but check call a server, with the API key or player token in {TOKEN_VARIABLE}.",
    no_args_is_help=True,
)

DEFAULT_SERVER = "127.0.0.1:50051"

File = Annotated[Path, typer.Argument(help="The PO file.")]
Language = Annotated[str, typer.Option(help="Its language, if not the one in its header.")]
Server = Annotated[str, typer.Option(envvar="RULEKEEPER_SERVER", help="The gRPC address.")]
Tls = Annotated[bool, typer.Option("--tls", help="Connect over TLS.")]


@app.command()
def check(
    file: File,
    language: Language = "",
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
) -> None:
    """Check a PO file's syntax, markup and style, with no server."""
    report = PoReport(file, language)
    for entry in report.sound_entries():
        report.counts["translated"] += 1
        report.advise(entry)
    report.finish("translated", strict=strict)


@app.command()
def export(
    language: Annotated[str, typer.Argument(help="A tag, such as fr or pt-BR.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file to write.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    module: Annotated[str, typer.Option(help="Only this module, such as lits.")] = "",
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
) -> None:
    """Write a language's strings as a PO file. Stale translations are marked fuzzy."""
    with _refusal_being_fatal():
        strings = list(TranslationClient(server, tls=tls).strings(language, module))
    content = po_file(language.lower().replace("_", "-"), strings)
    if output is None:
        typer.echo(content, nl=False)
    else:
        try:
            with output.open("wb" if overwrite else "xb") as stream:
                stream.write(content)
        except FileExistsError:
            fail(f"{output} exists, and may hold work: choose another name, or pass --overwrite")
        except OSError as error:
            fail(f"cannot write {output}: {error.strerror}")
    if secrets := sum(string.secret for string in strings):
        typer.echo(
            f"{secrets} of these strings are a quiz's: keep the file from players.", err=True
        )


@app.command("import")
def import_(
    file: File,
    translator: Annotated[
        str, typer.Option(help="The player id to credit. A player token needs none.")
    ] = "",
    language: Language = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but change nothing.")] = False,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
) -> None:
    """Submit a PO file's translations. A bad entry is reported, and loses no other."""
    report = PoReport(file, language)
    client = TranslationClient(server, tls=tls)
    with _refusal_being_fatal("--translator: "):
        asked = pb.GetTranslatorRequest(translator_id=translator)
        translator = client.call("GetTranslator", asked).translator.id
    with _refusal_being_fatal():
        strings = {string.key: string for string in client.strings(report.language)}
    submitted = "to submit" if dry_run else "submitted"
    for entry in report.sound_entries():
        try:
            request = _request_for(entry, strings.get(entry.key), translator)
            if request:
                request.language, request.validate_only = report.language, dry_run
            if request and client.call("SubmitTranslation", request).changed:
                report.counts[submitted] += 1
                report.advise(entry)
            else:
                report.counts["unchanged"] += 1
        except RefusedError as error:
            report.error(entry, str(error))
    report.finish(submitted, "unchanged")


@app.command()
def publish(server: Server = DEFAULT_SERVER, tls: Tls = False) -> None:
    """Take every change live now, without waiting for the night. It needs an API key."""
    client = TranslationClient(server, tls=tls)
    response = client.call("PublishTranslations", pb.PublishTranslationsRequest())
    number, count = response.publication.number, response.publication.change_count
    done = f"Publication {number} took {count} {'change' if count == 1 else 'changes'} live."
    typer.echo(done if response.changed else "Nothing was waiting to be published.")


@contextmanager
def _refusal_being_fatal(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        fail(f"{prefix}{error}")


def _request_for(
    entry: PoEntry, string: pb.SourceString | None, translator: str
) -> pb.SubmitTranslationRequest | None:
    """None if the entry has nothing new. A file never undoes what others did after its export."""
    if string is None:
        raise RefusedError("The server has no such string, or none that you may see.")
    present = string.translation
    moved_on = entry.fingerprint not in ("", fingerprint_of(present.text)) and present.text
    if moved_on and entry.fingerprint == fingerprint_of(entry.text):
        return None
    if entry.source != unicodedata.normalize("NFC", string.source):
        raise RefusedError(f"The source is now “{string.source}”. Export the file again.")
    if entry.text == present.text and present.state != pb.TRANSLATION_STATE_STALE:
        return None
    if moved_on and present.revision and present.translator_id != translator:
        author = present.translator_id or "Somebody"
        raise RefusedError(f"{author} has changed this to “{present.text}”. Export the file again.")
    return pb.SubmitTranslationRequest(
        key=entry.key,
        translator_id=translator,
        text=entry.text,
        reason=entry.comment[:MAX_REMARK_LENGTH],
        expected_revision=present.revision,
        expected_source=string.source,
    )
