"""Commenting on a string."""

import json
from hashlib import sha256

from rulekeeper.storage.v1.translation_pb2 import CommentRecord
from rulekeeper.store.interface import Store, Transaction
from rulekeeper.translation import keys, reasons
from rulekeeper.translation.authorship import index_contribution
from rulekeeper.translation.entries import read_entry
from rulekeeper.translation.sources import Source


async def add_comment(
    store: Store, language: str, source: Source, comment: CommentRecord, request_id: str
) -> CommentRecord:
    """Number a comment and store it. A request id makes this idempotent."""
    request = json.dumps([source.key, comment.translator_id, request_id])
    idempotency_key = sha256(request.encode()).hexdigest()[:32]
    while True:
        # The entry is read first: a duplicate request that commits after this fails our save.
        entry = await read_entry(store, language, source)
        if request_id and (earlier := await _earlier_comment(idempotency_key, store, language)):
            if earlier.text != comment.text:
                raise reasons.COMMENT_ID_REUSED()
            field = keys.numbered(source.key, earlier.number)
            if await store.confirm(
                keys.comment_requests(language), idempotency_key, field.encode()
            ):
                return earlier
            continue
        entry.record.comment_count = comment.number = entry.record.comment_count + 1
        field = keys.numbered(source.key, comment.number)
        transaction = Transaction(keys.SHARD)
        entry.save(transaction)
        transaction.put(keys.comments(language), field, comment.SerializeToString())
        index_contribution(transaction, language, source.key, comment)
        if request_id:
            transaction.put(keys.comment_requests(language), idempotency_key, field.encode())
        if await store.commit(transaction):
            return comment


async def _earlier_comment(
    idempotency_key: str, store: Store, language: str
) -> CommentRecord | None:
    [field] = await store.read(keys.comment_requests(language), idempotency_key)
    if field is None:
        return None
    [stored] = await store.read(keys.comments(language), field.decode())
    return CommentRecord.FromString(stored or b"")
