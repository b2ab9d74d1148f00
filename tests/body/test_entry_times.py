"""A live blog's entries get their absolute times."""

import json

import pytest
from content_pages import STORY, URL, news_page, paragraphs

from newsclip import extract

TIMES = [f"2026-03-10T1{hour}:05:00+00:00" for hour in range(len(STORY))]
FIRST_UNIX_TIME = 1773137100


def live_blog(entry, head=""):
    entries = (
        entry.format(
            iso=TIMES[n], unix=FIRST_UNIX_TIME + 3600 * n, n=n, ago=9 - n, text=text
        )
        for n, text in enumerate(STORY)
    )
    return extract(news_page("".join(entries), head=head), URL)


def interleaved(stamps):
    return [block for pair in zip(stamps, STORY, strict=True) for block in pair]


@pytest.mark.parametrize(
    "entry",
    [
        '<div><time datetime="{iso}">{ago} hours ago</time><p>{text}</p></div>',
        '<div><time datetime="{iso}"><b>A while</b> ago</time><p>{text}</p></div>',
        '<div><time datetime="{iso}">1{n}:05</time><p>{text}</p></div>',
        '<div><span data-timestamp="{unix}000">{ago}h</span><p>{text}</p></div>',
        '<div data-time="{unix}"><p class="time">{ago}h ago</p><p>{text}</p></div>',
    ],
)
def test_a_time_in_the_markup(entry):
    article = live_blog(entry)
    assert article.text.split("\n\n") == interleaved(TIMES)
    assert TIMES[0] in article.html


def test_a_time_in_json_ld():
    updates = [
        {"articleBody": text, "datePublished": time}
        for text, time in zip(STORY, TIMES, strict=True)
    ]
    data = {"@type": "LiveBlogPosting", "liveBlogUpdate": [None, *updates[::-1]]}
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    article = live_blog("<div><time>{ago} hours ago</time><p>{text}</p></div>", head)
    assert article.text.split("\n\n") == interleaved(TIMES)


def test_a_time_shown_in_another_zone_stays():
    article = live_blog('<div><time datetime="{iso}">{n}:05 ET</time><p>{text}</div>')
    assert article.text.startswith(f"0:05 ET ({TIMES[0]})\n\n{STORY[0]}")


def test_an_empty_time_that_a_script_would_fill():
    article = live_blog('<div><time datetime="{iso}"></time><p>{text}</p></div>')
    assert article.text.startswith(f"{TIMES[0]} {STORY[0]}\n\n{TIMES[1]} ")


def test_no_time_is_invented():
    article = live_blog(
        '<div><time datetime="soon">{ago} hours ago</time><p>{text}</div>'
    )
    assert article.text.startswith(f"9 hours ago\n\n{STORY[0]}")


def test_a_time_in_a_sentence_is_left_alone():
    lines = [
        f'<time datetime="{TIMES[0]}">On Tuesday</time> {STORY[0]}',
        f'{STORY[1]} It ended <time datetime="{TIMES[1]}">at noon</time>.',
        f'{STORY[2]} They left <time datetime="{TIMES[2]}">at one</time>.',
    ]
    assert "2026" not in extract(news_page(paragraphs(lines)), URL).text
