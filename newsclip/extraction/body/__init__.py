"""The article's body: methods select blocks, and one renderer rewrites them."""

from newsclip.extraction.body.body import Body, Part, Picture
from newsclip.extraction.body.declared import DECLARED_CONFIDENCE, body_in_place_of
from newsclip.extraction.body.entry_times import with_absolute_times
from newsclip.extraction.body.selecting import select
from newsclip.extraction.body.writing import with_lead_picture, write_body

__all__ = [
    "DECLARED_CONFIDENCE",
    "Body",
    "Part",
    "Picture",
    "body_in_place_of",
    "select",
    "with_absolute_times",
    "with_lead_picture",
    "write_body",
]
