"""Hides which part of the class's handout is whose, from anyone who does not know the id.

Ids are short, so this only makes guessing slow. An id is hashed with scrypt together with one of
256 numbers, and the handout does not say which. Writing an id costs one hash, and trying one 256.
"""

import hashlib
import hmac
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_CHOICES = 256


class Lock(NamedTuple):
    """What an id gives: the name of its entry, and the mask that hides its student's key."""

    name: str
    mask: bytes


def plain_id(id: str) -> str:
    """Return an id without its spaces, and in one spelling of each letter and digit."""
    letters = unicodedata.normalize("NFKC", id)
    return "".join(letter for letter in letters if letter.isprintable() and not letter.isspace())


def lock_for(id: str, salt: bytes, secret: bytes) -> Lock:
    """Return the lock that the handout stores for an id. `secret` picks its hidden number."""
    return _lock(id, salt, hmac.digest(secret, _folded(id), "sha256")[0] % _CHOICES)


def possible_locks(id: str, salt: bytes) -> Iterator[Lock]:
    """Yield every lock that a handout could hold for this id."""
    return (_lock(id, salt, choice) for choice in range(_CHOICES))


def masked(content: bytes, key: bytes) -> bytes:
    """Encrypt content with a stream that is drawn from the key, or decrypt it again."""
    stream = hashlib.shake_256(key).digest(len(content))
    mixed = int.from_bytes(content, "little") ^ int.from_bytes(stream, "little")
    return mixed.to_bytes(len(content), "little")


def _lock(id: str, salt: bytes, choice: int) -> Lock:
    digest = hashlib.scrypt(_folded(id), salt=salt + bytes([choice]), n=2**11, r=8, p=1, dklen=48)
    return Lock(digest[:16].hex(), digest[16:])


def _folded(id: str) -> bytes:
    return plain_id(id).casefold().encode()
