"""What is kept when the model's probabilities are wrong."""

import numpy as np
import pytest
from content_pages import OTHER, STORY, TITLE, URL

from newsclip import Options
from newsclip.extraction.body.learned.corrections import LIKELY, correct
from newsclip.extraction.body.learned.layout import lay_out
from newsclip.extraction.dom import parse


def kept(markup, likely):
    page = parse(f"<h1>{TITLE}</h1>{markup}", URL, Options())
    predicted = np.array([0.9 if x.text in likely else 0.1 for x in page.blocks])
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
