"""What the newsroom wrote is kept, and what the site adds is not."""

import pytest
from content_pages import OTHER, STORY, URL, news_page, paragraphs
from w3lib.html import remove_tags

from newsclip import extract


def blocks(body, after=""):
    page = news_page(body).replace("</article>", f"{after}</article>")
    return extract(page, URL).text.split("\n\n")


def in_the_middle(insert):
    return blocks(paragraphs(STORY[:3]) + insert + paragraphs(STORY[3:]))


NOTES = [
    "Correction: The ferry carried 140 passengers, not 410.",
    "Correction, March 6, 2024: The storm was in November.",
    "This article was amended on 6 March 2024 to give the year of the sinking.",
    "An earlier version of this story misspelled the name of the quay.",
    "Editor’s note: The writer's aunt is the ferry's engineer.",
    "Update: The council has since said that it will review the fares.",
    "Korrektur: In einer früheren Version stand eine falsche Zahl.",
    "更正：本文此前误将乘客人数写为四百一十人，应为一百四十人。",
]
BUTTONS = (
    '<ul class="share"><li><a href="/f">Facebook</a><li><a href="/m">Email</a></ul>'
)


@pytest.mark.parametrize("note", NOTES)
def test_a_note_is_kept_wherever_it_stands(note):
    markup = f"<p><em>{note}</em></p>"
    assert blocks(paragraphs(STORY) + markup) == [*STORY, note]
    assert blocks(markup + paragraphs(STORY)) == [note, *STORY]
    assert blocks(paragraphs(STORY), f"{BUTTONS}<footer>{markup}</footer>") == [
        *STORY,
        note,
    ]


def test_a_note_is_known_by_its_heading_or_its_name():
    note = "The ferry carried 140 passengers, and not 410."
    headed = f"<aside><h4>Correction</h4><p>{note}</p></aside>"
    assert blocks(paragraphs(STORY), headed) == [*STORY, "Correction", note]
    named = f'<aside class="article-correction"><p>{note}</p></aside>'
    assert blocks(paragraphs(STORY), named) == [*STORY, note]


@pytest.mark.parametrize(
    "after",
    [
        "<footer>Updated: March 5, 2024, 9:25 p.m.</footer>",
        '<footer><a href="/corrections">Corrections and clarifications</a></footer>',
        "<footer>Corrections: If you spot an error, please let us know.</footer>",
        f'<div class="comments"><p>{NOTES[0]}</p></div>',
        f"<p hidden>{NOTES[0]}</p>",
    ],
)
def test_what_only_looks_like_a_note(after):
    assert blocks(paragraphs(STORY), after) == STORY


@pytest.mark.parametrize(
    "insert",
    [
        '<p><a href="/a"><strong>PLUM HARVEST FAILS AFTER 2 FROSTS</strong></a></p>',
        '<p><b>READ ALSO: <a href="/a">Plum harvest fails after a frost</a></b></p>',
        '<p><b>ELSEWHERE:</b> <a href="/a">Plum harvest fails after a frost</a></p>',
        f'<div><h3><a href="/a">Plum harvest fails</a></h3><p>{OTHER[0]}</p></div>',
        "<div><h4>Newsletter</h4><p>Get the Gazette in your inbox at seven each day."
        '</p><a href="/n">Sign up</a></div>',
    ],
)
def test_pointers_and_promotions_go_and_the_story_goes_on(insert):
    assert in_the_middle(insert) == STORY


@pytest.mark.parametrize(
    "line",
    [
        "“NO MORE BUSES,” SAID A BANNER ON THE QUAY.",
        'The engineers <a href="/r">published their report on the shaft</a> in May.',
        "The views expressed in this meeting were strong, and all rights reserved to "
        "the harbour board were questioned.",
    ],
)
def test_prose_that_resembles_them_stays(line):
    assert in_the_middle(f"<p>{line}</p>") == [
        *STORY[:3],
        remove_tags(line),
        *STORY[3:],
    ]


@pytest.mark.parametrize(
    "closing",
    [
        "<p>The views expressed in this article are the writer's own.</p>",
        "<p>Subscribe now to read the rest of this story, and all our others.</p>",
        "<p>La suite est réservée aux abonnés.</p>",
        "<p>特别声明：本文由入驻账号上传，仅代表作者本人观点。</p>",
        "<p>a.roy@gazette.example</p>",
        "<h2>More from the harbour</h2>",
    ],
)
def test_small_print_at_the_end(closing):
    assert blocks(paragraphs(STORY) + closing) == STORY


@pytest.mark.parametrize("tag", ["aside", "div"])
def test_a_fact_box_is_kept_whole(tag):
    box = f'<{tag} class="fact-box"><h3>The ferry</h3><ul><li>Built: 1974<li>Length: 31 m</ul></{tag}>'
    facts = ["The ferry", "Built: 1974\nLength: 31 m"]
    assert in_the_middle(box) == [*STORY[:3], *facts, *STORY[3:]]


def test_a_promotion_in_the_frame_of_a_fact_box_is_not():
    box = '<aside class="factbox"><h3>Sign up for our newsletter</h3><p>It is free.</p></aside>'
    assert in_the_middle(box) == STORY
