"""One id for a story, whichever of its addresses it was met under."""

import hashlib

from w3lib.url import canonicalize_url


def story_id(url: str | None, canonical_url: str | None, content_hash: str) -> str:
    address = url or canonical_url
    key = canonicalize_url(address) if address else content_hash
    return hashlib.sha256(key.encode()).hexdigest()[:32]
