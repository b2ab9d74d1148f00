"""What is kept when the model's probabilities are wrong."""

import numpy as np
import pytest
from content_pages import OTHER, STORY, TITLE, URL, paragraphs

from newsclip import Options
from newsclip.extraction.body.learned.corrections import LIKELY, correct
from newsclip.extraction.body.learned.layout import lay_out
from newsclip.extraction.dom import parse


def kept(markup, likely, doubted=()):
    page = parse(f"<h1>{TITLE}</h1>{markup}", URL, Options())
    predicted = np.array([0.9 if x.text in likely else 0.1 for x in page.blocks])
    predicted[[x.index for x in page.blocks if x.text in doubted]] = 0.6
    corrected = correct(page, lay_out(page), predicted, start=1)
    return [x.text for x in page.blocks if corrected[x.index] > LIKELY]


@pytest.mark.parametrize(("between", "are_own"), [(0, True), (9, False)])
def test_a_row_of_cards_is_the_story_s_only_next_to_it(between, are_own):
    menu = "".join(f"<p><a href=/{n}>Section {n}</a></p>" for n in range(between))
    cards = "".join(
        f"<div class=card><h3><a href=/s>Plums cost more</a></h3><p>{one}</p></div>"
        for one in OTHER
    )
    markup = f"<div><p>{STORY[0]}</p></div>{menu}<div>{cards}</div>"
    assert kept(markup, STORY + OTHER) == STORY[:1] + OTHER * are_own


SUMMARY = "Frost in April has halved the harvest, and growers expect no help this year."
TEASER = f"<p><a href=/s>Plums cost more</a></p><p>{SUMMARY}</p>"


def among_paragraphs(box):
    return f"<div>{paragraphs(STORY[:2])}{box}{paragraphs(STORY[2:])}</div>"


@pytest.mark.parametrize(
    ("box", "is_kept"),
    [
        (f"<div>{TEASER}</div>", False),
        (f"<div>{TEASER}</div>" * 4, True),
        (f"<blockquote>{TEASER}</blockquote>", True),
        (
            f"<table><tr><td><p><a href=/s>Plums and pears</a><td>{SUMMARY}</table>",
            True,
        ),
        (f"<div><p>{SUMMARY}</p><p><a href=/s>Plums cost more</a></p></div>", True),
        (f"<div><p>{SUMMARY}</p><p>Sign up</p></div>", False),
        (f"<div><p>{SUMMARY}</p><p>Prices rise</p></div>", True),
    ],
)
def test_a_doubted_box_is_dropped_if_it_is_a_teaser_or_a_promotion(box, is_kept):
    found = kept(among_paragraphs(box), STORY, doubted=[SUMMARY])
    assert found == STORY[:2] + [SUMMARY] * box.count(SUMMARY) * is_kept + STORY[2:]


def test_a_box_like_a_teaser_is_kept_if_the_model_is_sure():
    assert SUMMARY in kept(among_paragraphs(f"<div>{TEASER}</div>"), [*STORY, SUMMARY])
