"""Whether a text breaks off at a paywall, or only declares one and is whole."""

import re
from itertools import islice

from newsclip.extraction.dom import Block, Page, Selection
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.anchors import ends_in_ellipsis, short_label
from newsclip.text.languages import any_pattern

_MAX_LEAD_LENGTH = 300  # bytes of a text that is only a standfirst
_MAX_STUB_LENGTH = 2500  # after more, a notice must say that a rest is withheld
_BLOCKS_BEFORE, _BLOCKS_AFTER = 1, 8  # where the barrier stands
_NEXT_TO_TEXT = 3
_MAX_NOTICE_LENGTH = 300
_CUT_SHARE, _WHOLE_SHARE = 0.5, 0.9  # of the declared number of words
_FOR_SUBSCRIBERS = any_pattern("patterns.paywall")
_REST_WITHHELD = any_pattern("patterns.rest_withheld")
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\s\u0e00-\u0e7f\u3040-\u9fff]+")
_NOT_THE_STORY = re.compile(f"newsletter|{patterns.COMMENT_NAME.pattern}")


def breaks_off_at_paywall(page: Page, selection: Selection, metadata: Metadata) -> bool:
    if page.scrambled:
        return True
    if not (metadata.paywalled and metadata.is_article and selection.blocks):
        return False
    end = selection.blocks[-1]
    story = " ".join(page.blocks[index].text for index in selection.blocks)
    length, declared = len(story.encode()), metadata.declared_word_count
    share = len(_WORD.findall(story)) / declared if declared else _CUT_SHARE
    may_be_stub = length <= _MAX_STUB_LENGTH and share < _WHOLE_SHARE
    is_lead = may_be_stub and length < _MAX_LEAD_LENGTH
    if is_lead or share < _CUT_SHARE or ends_in_ellipsis(story):
        return True
    reach = _BLOCKS_AFTER if may_be_stub else _NEXT_TO_TEXT
    for block in page.blocks[max(0, end - _BLOCKS_BEFORE) : end + reach + 1]:
        text = block.text[:_MAX_NOTICE_LENGTH].lower()
        boxes = [*islice(block.node.lineage(), 4)]
        own = [box for box in boxes if end not in page.blocks_of(box)]
        labels = " ".join(map(short_label, own))
        is_apart = any(box.tag in ("nav", "aside", "footer") for box in own)
        if block.node.hidden or is_apart or _NOT_THE_STORY.search(f"{text} {labels}"):
            continue
        is_offer = patterns.GATE_LABEL.search(labels) or _links_to_offer(page, block)
        is_next = 0 < block.index - end <= _NEXT_TO_TEXT
        is_barrier = _FOR_SUBSCRIBERS.search(text) or (is_next and is_offer)
        if _REST_WITHHELD.search(text) or (may_be_stub and is_barrier):
            return True
    return False


def _links_to_offer(page: Page, block: Block) -> bool:
    nodes = page.run_nodes[block.start : block.end][:20]
    links = (one for node in nodes for one in islice(node.lineage(), 2))
    hrefs = " ".join(link.attributes.get("href", "")[:200] for link in links).lower()
    return bool(patterns.OFFER_NAME.search(hrefs) and not _NOT_THE_STORY.search(hrefs))
