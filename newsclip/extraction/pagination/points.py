"""A link's role, and the points that its text, URL and place give it."""

from typing import Literal

from newsclip.extraction.pagination.anchors import Anchor
from newsclip.extraction.pagination.steps import Step
from newsclip.extraction.pagination.surroundings import Place
from newsclip.extraction.pagination.url_parts import parts_of

Role = Literal["next", "earlier", "later", "single page", "off_site", "refused"]

# No one kind of evidence reaches the pass mark. Set on the development pages.
PASS_MARK = 4
_TEXT_POINTS = {"next page": 3, "number": 3, "next": 2, "previous": 2, "rest": 2}


def score(url: str, step: Step, anchor: Anchor, place: Place) -> tuple[Role, int, str]:
    """Return the link's role, its points, and the reason in words."""
    role = _role_claimed(step, anchor, place)
    if role == "refused":
        return role, 0, "its text and its address do not agree on a page"
    if role == "single page":
        return role, PASS_MARK, "its text offers the story on one page"
    counter, is_silent = place.counter, anchor.says == "nothing"
    is_heading = place.at_story and not place.in_pager and parts_of(url).is_story
    is_hinted = anchor.hints != "nothing" or (is_heading and anchor.text[:1].isalnum())
    is_rest = place.at_end and (anchor.says == "rest" or place.after_ellipsis)
    skips = role == "next" and step.kind == "numbered" and not step.is_forward
    # Themes put a story's own pager in the box for the next story, too.
    is_between = place.between_stories and (step.strength < 3 or is_silent)
    evidence = {
        f"{step.kind} address": max(step.strength, 0) if counter else step.strength,
        "not the next number": -1 * (skips and not counter),
        f"text says {anchor.says}": _TEXT_POINTS.get(anchor.says, 0),
        "arrow, class, rel or heading": 1 * (is_silent and is_hinted),
        "page counter": 2 * bool(counter),
        "in the counter's box": 1 * place.with_counter,
        "in a pager": 1 * (place.in_pager and not (counter or place.in_aside)),
        "offers the rest, where the text ends": 2 * (is_rest and step.is_variant),
        "after an ellipsis": 2 * (place.after_ellipsis and step.is_variant),
        "a number in a sentence": -3 * (place.in_sentence and not counter),
        "in a side box or a link between stories": -2 * (place.in_aside or is_between),
    }
    points = sum(evidence.values())
    reason = ", ".join(f"{name} {value:+}" for name, value in evidence.items() if value)
    if points < PASS_MARK:
        return "refused", points, f"too little evidence: {reason}"
    return role, points, reason


def _role_claimed(step: Step, anchor: Anchor, place: Place) -> Role:
    """Return the role that a link's text claims, by the counter or else by its URL."""
    says = anchor.hints if anchor.says == "nothing" else anchor.says
    if says == "single page":
        return "refused" if step.kind in ("similar", "unlike") else "single page"
    leads_on = says in ("next", "next page") or (
        says == "rest" and step.kind != "unlike"
    )
    if counter := place.counter:
        if (number := anchor.number) is not None:
            number = counter.last + 1 - number if counter.counts_down else number
            ahead = number - counter.number
            return "earlier" if ahead < 0 else "next" if ahead == 1 else "later"
        # A story may open at its highest number, and count down from there.
        if leads_on:
            counts_down = step.before is None and step.after == counter.number - 1
            return "next" if counter.number < counter.last or counts_down else "refused"
        if says == "previous":
            counts_down = (step.before, step.after) == (1, 2)
            return "earlier" if counter.number > 1 or counts_down else "refused"
    if anchor.number is not None:
        if step.after is step.before or anchor.number - (step.after or 1) not in (0, 1):
            return "refused"
        if step.is_backward:
            return "earlier"
        is_next = step.is_forward and (step.before is not None or anchor.number == 2)
        return "next" if is_next else "later"
    if says == "previous":
        return "earlier" if step.is_backward else "refused"
    is_sure = step.strength == 3 and (step.before, step.after) != (None, 1)
    is_rest = place.after_ellipsis and step.is_variant
    return "next" if leads_on or is_rest or (is_sure and step.is_forward) else "refused"
