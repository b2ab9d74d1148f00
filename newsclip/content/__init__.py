"""The principal content of a page: methods select blocks, and one renderer rewrites them."""

from newsclip.content.body import Body, Part, Picture
from newsclip.content.declared import DECLARED_CONFIDENCE, body_in_place_of
from newsclip.content.selecting import select
from newsclip.content.writing import with_lead_picture, write_body

__all__ = [
    "DECLARED_CONFIDENCE",
    "Body",
    "Part",
    "Picture",
    "body_in_place_of",
    "select",
    "with_lead_picture",
    "write_body",
]
