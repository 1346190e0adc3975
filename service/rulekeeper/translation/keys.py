"""The store keys of translations. None of it expires.

It all shares one shard, so that a change and its history, or a validation and its credit,
are one transaction on Redis Cluster too. People type slowly, and no move reads any of it.
"""

from rulekeeper.store.interface import Key

SHARD = 0
PREFIX = "translation:"

TRANSLATORS = Key(SHARD, "translation:translators")
"""A TranslatorRecord by player id."""

DUE = Key(SHARD, "translation:due")
"""An index of "<language> <key>", dated by when each may be validated."""

UNPUBLISHED = Key(SHARD, "translation:unpublished")
"""An index of "<language> <key> <revision>", dated by when each was made."""

PUBLICATION = Key(SHARD, "translation:publication")
LATEST = "latest"
"""The field that holds the PublicationRecord."""

PUBLISHED = Key(SHARD, "translation:live")
"""A PublishedLanguage in each field "language <tag>", a FrontendRecord in "frontend <name>"."""

DIGESTS = Key(SHARD, "translation:digests")
"""The digest of each field of PUBLISHED, which is all that a replica reads until one changes."""


def records(language: str) -> Key:
    """A TranslationRecord by message key."""
    return Key(SHARD, f"translation:records:{language}")


def revisions(language: str) -> Key:
    """A RevisionRecord in each `numbered` field."""
    return Key(SHARD, f"translation:revisions:{language}")


def comments(language: str) -> Key:
    """A CommentRecord in each `numbered` field."""
    return Key(SHARD, f"translation:comments:{language}")


def comment_requests(language: str) -> Key:
    """Idempotency records: the field of the comment that a request made, by its digest."""
    return Key(SHARD, f"translation:receipts:{language}")


def contributions(translator_id: str) -> Key:
    """An index of "<revision or comment> <language> <number> <key>", for erasing a translator."""
    return Key(SHARD, f"translation:works:{translator_id}")


def numbered(key: str, number: int) -> str:
    return f"{key} {number}"
