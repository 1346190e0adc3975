"""Who wrote what, and forgetting it."""

from collections.abc import Sequence

from rulekeeper.storage.v1.translation_pb2 import CommentRecord, RevisionRecord, TranslationRecord
from rulekeeper.store.interface import Store, Transaction
from rulekeeper.translation import keys

_AT_ONCE = 100


def note_work(
    transaction: Transaction, language: str, key: str, work: RevisionRecord | CommentRecord
) -> None:
    kind = "revision" if isinstance(work, RevisionRecord) else "comment"
    transaction.add(keys.works(work.translator_id), f"{kind} {language} {work.number} {key}")


async def erase_translator(store: Store, translator_id: str) -> None:
    """Take a translator's name off all that they wrote, and drop their credits.

    The credits go last: by then nothing bears the name, so nothing can earn another.
    """
    while works := await store.members(keys.works(translator_id), limit=_AT_ONCE):
        await store.commit(await _unsigning(works, store, translator_id))
    transaction = Transaction(keys.SHARD)
    transaction.unset(keys.TRANSLATORS, translator_id)
    await store.commit(transaction)


async def _unsigning(works: Sequence[str], store: Store, translator_id: str) -> Transaction:
    transaction = Transaction(keys.SHARD)
    for member in works:
        transaction.remove(keys.works(translator_id), member)
        kind, language, number, key = member.split(" ", 3)
        work = RevisionRecord() if kind == "revision" else CommentRecord()
        document = keys.revisions(language) if kind == "revision" else keys.comments(language)
        field = keys.numbered(key, int(number))
        [stored] = await store.read(document, field)
        if stored:
            work.ParseFromString(stored)
            work.translator_id = ""
            transaction.put(document, field, work.SerializeToString())

        [stored] = await store.read(keys.records(language), key)
        record = TranslationRecord.FromString(stored or b"")
        if record.latest.translator_id == translator_id:
            record.latest.translator_id = ""
            transaction.expect(keys.records(language), key, stored)
            transaction.put(keys.records(language), key, record.SerializeToString())
    return transaction
