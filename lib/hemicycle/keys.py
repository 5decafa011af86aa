"""Keys and seeds that depend on values alone, never on order of work, machine or hash seed."""

import hashlib
import json


def key_of(*parts: object) -> str:
    """A short digest of bytes and of values that JSON can hold."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes | memoryview) else json.dumps(part, sort_keys=True).encode()
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.hexdigest()[:20]


def seed_of(*parts: object) -> int:
    """A seed for one piece of work, from the study's seed and the piece's name."""
    return int(key_of(*parts)[:7], 16)
