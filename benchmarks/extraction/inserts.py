"""What is kept of notes, pointers and notices that are set into real English pages.

The wordings are model-written, and differ from those that the model is trained on.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import cycle
from statistics import fmean

from lxml import html

from benchmarks.extraction.systems import Answer
from benchmarks.extraction.tables import print_table
from training.corpus import Row
from training.seeding import body_paragraphs, insert_after, markup_of

MIN_SHARE_OF_THE = 0.025  # English prose has twice as much

NOTES = (
    "Correction, 4 March 2026: An earlier version of this article misstated the cost "
    "of the bridge. It is $4 million, not $4 billion.",
    "This article was amended on 9 May 2026 to remove a picture of the wrong school.",
    "Editor’s note: This story has been updated with comment from the hospital.",
    "Clarification: The company disputes the figure given in the third paragraph.",
    "A previous version of this report misspelled the surname of the coach. It is "
    'Ostrow. See our <a href="/standards">standards</a>.',
    "Because of an editing error, this story gave the wrong day for the hearing.",
    "UPDATE: The ministry replied after publication, and denied the claim.",
    "(This story has been refiled to fix a typo in paragraph 6)",
    "The headline was changed to reflect that the talks have not yet ended.",
    "We have removed a quotation that we could not verify.",
)
POINTERS = (
    '{p}<strong>READ ALSO: <a href="/a">Pilot boat sold after ten years</a></strong>',
    '{p}<a href="/a"><strong>PILOT BOAT SOLD AFTER TEN YEARS IN SERVICE</strong></a>',
    '{p}DON’T MISS THIS: <a href="/a">Pilot boat sold after ten years in service</a>',
    '{p}<b>Earlier:</b> <a href="/a">Pilot boat sold after ten years in service</a>',
    '{p}<a href="/a">Pilot boat sold after ten years in service</a>',
)
FOREIGN_POINTERS = (
    '{p}<b><a href="/a">Losbåten er solgt etter ti år i tjeneste</a></b>',
    '{p}<a href="/a"><strong>Лоцманський катер продали після десяти років</strong></a>',
    '{p}<strong>Soma pia: <a href="/a">Boti ya rubani yauzwa ugenini</a></strong>',
    '{p}<b><a href="/a">引航船服役十年后出售给外国买家</a></b>',
)
INVITATIONS = (
    '{p}<em>Like what you read? We are on <a href="https://t.example/">Telegram</a> '
    'and <a href="https://w.example/">WhatsApp</a> too.</em>',
    '{p}Our <a href="/n">newsletter</a> brings the best of the week to your inbox.',
    '{p}<b>Segui la Gazzetta anche su <a href="https://f.example/">Facebook</a></b>',
    "{p}▶ Seen something? Our reporters want to hear.<br>Mail: desk@bay.example",
)
PLAYERS = (
    '<div class="audio-wrap"><p>Press play to hear this story, read by a machine.</p>'
    '<audio src="/a.mp3"></audio>',
    '<div class="c-playlist">'
    + "<div><p>Pilot boat leaves the harbour for good</p><span>2:05</span></div>" * 4,
)
TEASERS = (
    '<div><h3><a href="/a">Pilot boat sold after ten years</a></h3><p>The harbour\'s '
    "oldest vessel goes to a buyer abroad, to the sorrow of those who sailed her.",
    '<div class="tout"><span>Recommended</span><p><a href="/a"><b>Pilot boat sold</b>'
    "</a></p><p>The harbour's oldest vessel goes to a buyer abroad after ten years.",
)
PROMOTIONS = (
    "<div><h4>The Morning Dispatch</h4><p>All that you need to know, in your inbox by "
    'seven. Our editors choose the stories that matter.</p><a href="/n">Sign up</a>',
    '<div class="module"><p>Support us</p><p>For the price of a coffee each week you '
    "can subscribe, and help us hold power to account.</p><p>Subscribe now</p>",
)
NOTICES = (
    "{p}You have read all your free articles this month. Subscribe for full access.",
    "<div><p>The rest of this story is available to subscribers. Log in to read it.",
    "{p}<em>The views expressed in this column are the author's own.</em>",
    "<div><p>Disclaimer: This content was supplied by a third party, and the platform "
    "accepts no liability for it.",
)
# Each kind, and whether it closes the story or stands in the middle of it.
KINDS = {
    "A correction in italics": ([f"{{p}}<em>{note}</em>" for note in NOTES], True),
    "A pointer to another story": (POINTERS, False),
    "A pointer in another language": (FOREIGN_POINTERS, False),
    "An invitation": (INVITATIONS, True),
    "A player": (PLAYERS, False),
    "A teaser": (TEASERS, False),
    "A promotion": (PROMOTIONS, False),
    "A paywall notice or a disclaimer": (NOTICES, True),
}


def print_inserts(rows: list[Row], run: Callable[[Row], Answer]) -> None:
    rows, table = [row for row in rows if _is_english(row["text"].split())], {}
    for kind, (markups, closes) in KINDS.items():
        marks = defaultdict(list)
        for row, markup in zip(rows, cycle(markups)):
            if not (paragraphs := body_paragraphs(row)):
                continue
            middle = len(paragraphs) // 2
            rest = [_text(one) for one in paragraphs[middle:]]
            insert_after(paragraphs[-1 if closes else middle - 1], markup)
            text = run({**row, "html": markup_of(paragraphs[0])}).text
            lines = html.fromstring(markup.replace("{p}", "<p>")).iter("p")
            marks["Insert kept"].append(max(map(_text, lines), key=len) in text)
            marks["Second half kept"].append(fmean(one[:30] in text for one in rest))
        table[kind] = {name: fmean(values) for name, values in marks.items()}
    print_table(f"Set into {len(marks['Insert kept'])} pages", table)


def _is_english(words: list[str]) -> bool:
    return words.count("the") > MIN_SHARE_OF_THE * len(words)


def _text(element: html.HtmlElement) -> str:
    return " ".join("".join(element.itertext()).split())
