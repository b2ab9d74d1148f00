"""Story text that looks like something else, and house text that looks like story."""

import pytest
from content_pages import OTHER, STORY, TITLE, URL, news_page, paragraphs

from newsclip import extract

DECK = "The island is linked to the mainland again, after a winter without any boats."


def lines(html):
    return extract(html, URL).text.split("\n\n")


@pytest.mark.parametrize("name", ["paywall", "article-paywall", "js-paywall-content"])
@pytest.mark.parametrize("free", [0, 1, len(STORY) - 2])
def test_text_that_is_named_for_a_paywall_and_shown(name, free):
    opening, rest = paragraphs(STORY[:free]), paragraphs(STORY[free:])
    assert lines(news_page(f'{opening}<div class="{name}">{rest}</div>')) == STORY
    marked = rest.replace("<p>", f'<p class="{name}">')
    assert lines(news_page(opening + marked)) == STORY


@pytest.mark.parametrize("name", ["promo", "newsletter", "sponsored", "share"])
def test_a_name_does_not_count_against_the_bulk_of_the_prose(name):
    marked = paragraphs(STORY[1:]).replace("<p>", f'<p class="{name}">')
    assert lines(news_page(paragraphs(STORY[:1]) + marked)) == STORY


@pytest.mark.parametrize("tag", ["article", "div"])
@pytest.mark.parametrize("head", ["header", "div"])
def test_a_story_below_its_headline_and_standfirst(head, tag):
    html = f"""<main><{head}><h1>{TITLE}</h1><p>{DECK}</p></{head}>
        <{tag}>{paragraphs(STORY)}</{tag}></main>"""
    assert lines(html) == STORY


def test_an_abstract_that_repeats_a_paragraph():
    html = f"""<h1>{TITLE}</h1><div class="intro">In brief: {STORY[1]}</div>
        <div>{paragraphs(STORY)}</div>"""
    assert lines(html) == STORY


@pytest.mark.parametrize("href", ["https://ferries.example/boats", "#section"])
def test_headings_that_are_links(href):
    headings = [f"The boats of pier {letter}" for letter in "ABCDEFGH"[: len(STORY)]]
    sections = [*zip(headings, STORY, strict=True)]
    body = "".join(f'<h2><a href="{href}">{a}</a></h2><p>{b}</p>' for a, b in sections)
    assert lines(news_page(body)) == [line for pair in sections for line in pair]


@pytest.mark.parametrize(
    "after",
    [
        "".join(
            f'<div><h3><a href="/s">Plums will cost more this year</a></h3><p>{one}</p></div>'
            for one in OTHER
        ),
        f'<div role="dialog"><div>{paragraphs(OTHER)}</div></div>',
    ],
    ids=["excerpts", "dialog"],
)
def test_longer_texts_after_a_short_story(after):
    html = news_page(paragraphs(STORY[:2]), after=f"<div>{after}</div>")
    assert lines(html) == STORY[:2]


@pytest.mark.parametrize(
    "insert",
    [
        '<p><b><a href="/a">Biblioteket får endelig nytt tak til høsten</a></b></p>',
        '<p><a href="/a"><strong>Крышу библиотеки наконец починят</strong></a></p>',
        '<p><b>Soma pia: <a href="/a">Paa la maktaba kukarabatiwa hatimaye</a></b></p>',
        '<div class="playlist">'
        + "<div><div>Watch the rowers win the regatta by a length</div><div>01:20</div></div>"
        * 3
        + "</div>",
    ],
)
def test_house_text_between_paragraphs(insert):
    html = news_page(paragraphs(STORY[:2]) + insert + paragraphs(STORY[2:]))
    assert lines(html) == STORY


def test_an_invitation_after_the_story():
    invitation = '<p><em>We are on <a href="https://t.example/">Telegram</a>, so join us there.</em></p>'
    assert lines(news_page(paragraphs(STORY) + invitation)) == STORY


def test_short_paragraphs_in_the_story_s_own_style():
    tips = ["★ Book early", "★ Bring a coat", "★ Dogs travel free on the lower deck"]
    assert lines(news_page(paragraphs([*STORY, *tips]))) == [*STORY, *tips]


def test_a_story_inside_a_link():
    text = [*STORY, *OTHER]
    assert lines(news_page(f'<a href="/ferry">{"<br><br>".join(text)}</a>')) == text


def test_an_agency_s_note_in_brackets_needs_no_full_stop():
    note = "(This story has been corrected to say May, not June)"
    html = news_page(f"{paragraphs(STORY)}<div><small>{note}</small></div>")
    assert lines(html) == [*STORY, note]
