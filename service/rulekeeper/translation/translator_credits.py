"""A translation that is unchanged for 30 days is validated, and earns its author a credit."""

from collections import Counter
from collections.abc import Sequence

from rulekeeper.storage.v1.translation_pb2 import TranslationRecord, TranslatorRecord
from rulekeeper.store.interface import Store, Transaction, dated, sortable, subject_of
from rulekeeper.translation import keys
from rulekeeper.translation.published import Snapshot

DAY_MS = 24 * 60 * 60 * 1000
OPEN_MS = 30 * DAY_MS
CREDITS_TO_CHANGE_VALIDATED = 100
CREDITS_PER_REWARD_MONTH = 100

_BATCH_SIZE = 200


async def credits_of(store: Store, translator_id: str) -> int:
    [stored] = await store.read(keys.TRANSLATORS, translator_id)
    return TranslatorRecord.FromString(stored or b"").validated_count


def set_due(
    transaction: Transaction, language: str, key: str, record: TranslationRecord, due_time: int
) -> None:
    """Move a record's place in the index of what is due. With 0, take it out."""
    if record.due_time:
        transaction.remove(keys.DUE, dated(record.due_time, f"{language} {key}"))
    if due_time:
        transaction.add(keys.DUE, dated(due_time, f"{language} {key}"))
    record.due_time = due_time


async def validate_due(store: Store, snapshot: Snapshot, now: int) -> None:
    """Validate every translation that is due. Of replicas that race, only one commits."""
    while due := await store.members(keys.DUE, before=sortable(now + 1), limit=_BATCH_SIZE):
        await store.commit(await _validation_of(due, store, snapshot, now))


async def _validation_of(
    due: Sequence[str], store: Store, snapshot: Snapshot, now: int
) -> Transaction:
    transaction = Transaction(keys.SHARD)
    earned: Counter[str] = Counter()
    for member in due:
        language, key = subject_of(member).split(" ", 1)
        [stored] = await store.read(keys.records(language), key)
        record = TranslationRecord.FromString(stored or b"")
        transaction.expect(keys.records(language), key, stored)
        if member != dated(record.due_time, f"{language} {key}"):
            transaction.remove(keys.DUE, member)
            continue
        source = snapshot.find(key)
        if source and source.text == record.latest.source:
            record.validate_time = record.due_time
            # An author who has been erased earns nothing.
            if not record.credited and record.latest.translator_id:
                earned[record.latest.translator_id] += 1
            record.credited = True
            set_due(transaction, language, key, record, 0)
        else:
            # The source may come back, as it does when a release is rolled back.
            set_due(transaction, language, key, record, now + DAY_MS)
        transaction.put(keys.records(language), key, record.SerializeToString())

    for translator_id, count in earned.items():
        [stored] = await store.read(keys.TRANSLATORS, translator_id)
        translator = TranslatorRecord.FromString(stored or b"")
        translator.validated_count += count
        transaction.expect(keys.TRANSLATORS, translator_id, stored)
        transaction.put(keys.TRANSLATORS, translator_id, translator.SerializeToString())
    return transaction
