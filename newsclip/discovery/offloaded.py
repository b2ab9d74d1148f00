"""The part of a harvest that runs in a worker process, apart from the reading of pages."""

from typing import Any

from newsclip.discovery.feeds import Listing, ListingRefused, read_listing


def listing_or_refusal(
    body: bytes, url: str, **limits: Any
) -> Listing | tuple[str, str] | None:
    """A refusal comes back as its reason and message, since an exception would count as a fault of ours."""
    try:
        return read_listing(body, url, **limits)
    except ListingRefused as refusal:
        return refusal.reason, str(refusal)
