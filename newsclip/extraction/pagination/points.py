"""A link's role, and the points that its text, URL and place give it."""

from typing import Literal

from newsclip.extraction.pagination.anchors import Anchor, is_plain_next
from newsclip.extraction.pagination.steps import Step
from newsclip.extraction.pagination.surroundings import Place
from newsclip.extraction.pagination.url_parts import parts_of

Role = Literal["next", "earlier", "later", "single page", "loop", "off_site", "refused"]

# No one kind of evidence reaches the pass mark. Set on the development pages.
PASS_MARK = 4
_TEXT_POINTS = {"next page": 3, "number": 3, "next": 2, "previous": 2}
_HINT_POINTS = 1
_UNNUMBERED_POINTS = {"extended": 0, "similar": -1}
_PAGER_POINTS, _COUNTER_POINTS, _ASIDE_POINTS = 1, 2, -2


def score(url: str, step: Step, anchor: Anchor, place: Place) -> tuple[Role, int, str]:
    """Return the link's role, its points, and the reason in words."""
    role = _role_claimed(step, anchor, place)
    if role == "refused":
        return role, 0, "its text and its address do not agree on a page"
    if role == "single page":
        return role, PASS_MARK, "its text offers the story on one page"
    is_silent, is_hinted = anchor.says == "nothing", anchor.hints != "nothing"
    is_heading = is_silent and not is_hinted and any(map(str.isalpha, anchor.text))
    is_heading &= place.at_story and not place.in_pager and parts_of(url).is_story
    # Themes put a story's own pager in the box for the next story, too.
    is_beside = place.between_stories and (step.strength < 3 or is_silent)
    is_beside |= place.in_aside
    is_lone = step.in_query and step.strength == 1 and anchor.says == "next"
    is_lone &= place.at_story and not place.in_pager and is_plain_next(anchor.text)
    evidence = {
        f"{step.kind} address": _UNNUMBERED_POINTS.get(step.kind, step.strength),
        f"text says {anchor.says}": _TEXT_POINTS.get(anchor.says, 0),
        "arrow, class or rel": _HINT_POINTS * (is_silent and is_hinted),
        "page counter": _COUNTER_POINTS * bool(place.counter and not place.in_aside),
        "in a pager": _PAGER_POINTS * (place.in_pager and not place.counter),
        "a heading, by the story's text": _HINT_POINTS * is_heading,
        "the same path, by the story's text": _HINT_POINTS * is_lone,
        "in a side box or a link between stories": _ASIDE_POINTS * is_beside,
    }
    points = sum(evidence.values())
    reason = ", ".join(f"{name} {value:+}" for name, value in evidence.items() if value)
    if points < PASS_MARK:
        return "refused", points, f"too little evidence: {reason}"
    return role, points, reason


def _role_claimed(step: Step, anchor: Anchor, place: Place) -> Role:
    """Return the role on which a link's text and its URL agree."""
    says = anchor.hints if anchor.says == "nothing" else anchor.says
    if says == "single page":
        is_other = step.kind == "similar" or (
            (step.after or 0) > 1 and step.strength < 3
        )
        return "refused" if is_other else "single page"
    if step.kind in _UNNUMBERED_POINTS:
        number, last = place.counter or (0, None)
        if anchor.says in ("next", "next page") and number != last:
            return "next"
        return "earlier" if anchor.says == "previous" and number > 1 else "refused"
    if anchor.number is not None:
        if anchor.number - (step.after or 1) not in (0, 1):
            return "refused"
        if step.is_backward:
            return "earlier"
        is_next = step.is_forward and (step.before is not None or anchor.number == 2)
        return "next" if is_next else "later"
    if says == "previous":
        return "earlier" if step.is_backward else "refused"
    if step.is_backward and anchor.says in ("next", "next page"):
        return "loop"
    is_sure = step.strength == 3 and (step.before, step.after) != (None, 1)
    return "next" if step.is_forward and (is_sure or says != "nothing") else "refused"
