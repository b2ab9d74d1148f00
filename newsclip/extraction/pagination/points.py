"""The role that a link's caption, address and place claim for it, and the points behind that claim."""

from typing import Literal

from newsclip.extraction.pagination.addresses import read_address
from newsclip.extraction.pagination.captions import Caption
from newsclip.extraction.pagination.steps import Step
from newsclip.extraction.pagination.surroundings import Place

Role = Literal["next", "earlier", "later", "single page", "loop", "off_site", "refused"]

# A link needs PASS_MARK points, which no one kind of evidence can give. Set on the development pages.
PASS_MARK = 4
_CAPTION_POINTS = {"next page": 3, "number": 3, "next": 2, "previous": 2}
_HINT_POINTS = 1
_UNNUMBERED_POINTS = {"extended": 0, "similar": -1}
_PAGER_POINTS, _COUNTER_POINTS, _ASIDE_POINTS = 1, 2, -2


def score(
    url: str, step: Step, caption: Caption, place: Place
) -> tuple[Role, int, str]:
    """The link's role, its points, and the reason in words."""
    role = _role_claimed(step, caption, place)
    if role == "refused":
        return role, 0, "its caption and its address do not agree on a page"
    if role == "single page":
        return role, PASS_MARK, "its caption offers the story on one page"
    is_numbered = step.kind not in _UNNUMBERED_POINTS
    is_heading = caption.says == caption.hints == "nothing" and any(
        map(str.isalpha, caption.text)
    )
    heads_next_page = is_heading and place.at_story and read_address(url).names_a_story
    counts_pages = (
        bool(place.counter) and not place.in_aside
    )  # and not a gallery's pictures
    # Themes put a story's own pager in the box for the next story, too.
    is_between_stories = place.between_stories and (
        step.strength < 3 or caption.says == "nothing"
    )
    evidence = {
        f"{step.kind} address": step.strength
        if is_numbered
        else _UNNUMBERED_POINTS[step.kind],
        f"caption says {caption.says}": _CAPTION_POINTS.get(caption.says, 0),
        "arrow, class or rel": _HINT_POINTS
        * (caption.says == "nothing" != caption.hints),
        "page counter": _COUNTER_POINTS * counts_pages,
        "in a pager": _PAGER_POINTS * (place.in_pager and not place.counter),
        "a heading, by the story's text": _HINT_POINTS
        * (heads_next_page and not place.in_pager),
        "in a side box or a link between stories": _ASIDE_POINTS
        * (place.in_aside or is_between_stories),
    }
    points = sum(evidence.values())
    reason = ", ".join(f"{name} {value:+}" for name, value in evidence.items() if value)
    if points < PASS_MARK:
        return "refused", points, f"too little evidence: {reason}"
    return role, points, reason


def _role_claimed(step: Step, caption: Caption, place: Place) -> Role:
    """The role on which a link's caption and its address agree."""
    says = caption.hints if caption.says == "nothing" else caption.says
    if says == "single page":
        return (
            "refused"
            if step.kind == "similar" or ((step.after or 0) > 1 and step.strength < 3)
            else "single page"
        )
    if step.kind in _UNNUMBERED_POINTS:
        if caption.says in ("next", "next page") and not (
            place.counter and len(set(place.counter)) == 1
        ):
            return "next"
        return (
            "earlier"
            if caption.says == "previous" and place.counter and place.counter[0] > 1
            else "refused"
        )
    if caption.number is not None:
        if caption.number - (step.after or 1) not in (0, 1) and (
            caption.number,
            step.after,
        ) != (1, 0):
            return "refused"
        if step.is_backward:
            return "earlier"
        is_next = step.is_forward and (step.before is not None or caption.number == 2)
        return "next" if is_next else "later"
    if says == "previous":
        return "earlier" if step.is_backward else "refused"
    if step.is_backward and caption.says in ("next", "next page"):
        return "loop"
    if says == "nothing" and (
        step.strength < 3 or (step.before, step.after) == (None, 1)
    ):
        return "refused"
    return "next" if step.is_forward else "refused"
