"""A table's tokens, and the hashes that the store keeps in their place."""

import hmac
import re
from base64 import b32encode
from hashlib import blake2b

from rulekeeper.auth.callers import Caller, TableTokenHolder

TABLE_ID = re.compile(r"[a-z2-7]{20}")

INVITATION = -1
"""In place of a seat's number, for the token that is a table's invitation."""

_TABLE_TOKEN = re.compile(rf"rkt_({TABLE_ID.pattern})_[a-z2-7]{{32}}")


def hash_of(*parts: str) -> bytes:
    """A 128-bit hash. Tokens are long and random, so they need no slow one."""
    text = "".join([f"{len(part)}:{part}" for part in parts])
    return blake2b(text.encode(), digest_size=16).digest()


def base32(data: bytes) -> str:
    """Only lower-case letters and digits, which are safe in a URL or a shell."""
    return b32encode(data).decode().lower().rstrip("=")


def table_token(table_id: str, seat: int, caller: Caller, salt: bytes) -> str:
    """Derive a token from a random salt and the caller's own credential.

    A retried call can then be given the same token, from the salt in its receipt, while
    whoever reads the store learns nothing.
    """
    proof = hmac.digest(caller.secret.encode(), salt + f"{table_id} {seat}".encode(), "sha256")
    return f"rkt_{table_id}_{base32(proof[:20])}"


def holder_of_table_token(token: str, digest: bytes) -> TableTokenHolder | None:
    found = _TABLE_TOKEN.fullmatch(token)
    return TableTokenHolder(token, found[1], digest) if found else None
