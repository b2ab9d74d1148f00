"""Text that a reader sees, and that is not where the markup of a story usually is."""

import json
from html import escape

import pytest
from story_pages import (
    HEADING,
    STORY,
    TEXT,
    TITLE,
    among_story,
    page,
    paragraphs,
    read,
    shell,
)

from newsclip.options import METHODS

OPENING, REST = paragraphs(STORY[:2]), paragraphs(STORY[2:])
LOADING = "<p>Please wait a moment while we fetch the rest of this story from the newsroom for you.</p>"


def boundary(name, fallback=LOADING):
    return f'<!--$?--><template id="{name}"></template>{fallback}<!--/$-->'


PAGES = {
    "react boundary": page(
        OPENING + boundary("B:0"),
        end=f'<div hidden id="S:0">{REST}</div><script>$RC("B:0","S:0")</script>',
    ),
    "react ids that differ": page(
        boundary("B:0") + boundary("B:1", "Loading…"),
        end=f'<div hidden id="S:1">{OPENING}</div><div hidden id="S:a">{REST}</div><script>$RC("B:1","S:a");$RR("B:0","S:1",[])</script>',
    ),
    "react segments in a boundary": shell(
        boundary("app-B:0", f"<!--$--><div>Menu</div><!--/$-->{LOADING}"),
        end=f'<div hidden id="app-S:0"><article>{HEADING}{OPENING}<template id="app-P:1"></template></article></div>'
        f'<div hidden id="app-S:1">{REST}</div><script>$RS("app-S:1","app-P:1")</script>',
    ),
    "react without inline scripts": page(
        OPENING + boundary("B:0"),
        end=f'<div hidden id="S:3">{REST}</div><template data-rci="" data-bid="B:0" data-sid="S:3"></template>',
    ),
    "shadow root": page(
        f'<x-story><template shadowrootmode="closed">{paragraphs()}</template></x-story>'
    ),
    "shadow slots": page(
        f'<x-story><template shadowroot="open"><slot name="lead">{LOADING}</slot><slot></slot>'
        f'<slot name="end">{paragraphs(STORY[5:])}</slot></template>{paragraphs(STORY[1:5])}'
        f'<p slot="lead">{STORY[0]}</p><div slot="nowhere">{LOADING}</div></x-story>'
    ),
    "shadow styles stay in their root": page(
        f'<x-a><template shadowrootmode="open"><style>.t{{display:none}}</style><div class="t">{LOADING}</div><slot></slot></template>'
        + paragraphs(STORY[:2], ' class="t"')
        + "</x-a>"
        + paragraphs(STORY[2:], ' class="t"')
    ),
    "nested shadow roots": page(
        f'<x-a><template shadowrootmode="open"><x-b><template shadowrootmode="open">{OPENING}<slot></slot></template>'
        f"<slot></slot></x-b></template>{REST}</x-a>"
    ),
    "noscript": page(f'<div id="app"></div><noscript>{paragraphs()}</noscript>'),
    "noscript that repeats the opening": page(
        f"{OPENING}<noscript>{paragraphs()}</noscript>"
    ),
    "noscript with a notice": among_story(
        "<noscript><p>This site works best with JavaScript. Please turn it on in your settings, and then load the page again to see our maps and our videos.</p></noscript>"
    ),
    "noscript in place of a video": among_story(
        '<noscript>Watch the latest video at <a href="/">courier.example</a></noscript>'
    ),
    "noscript with a German notice": among_story(
        "<noscript><div>Diese Karte erscheint nur, wenn Sie Skripte zulassen. Dabei können Ihre Daten an den Anbieter der Karte und an dessen Partner übermittelt werden.</div></noscript>"
    ),
    "noscript for the whole page": shell(
        "", end=f"<noscript><article>{HEADING}{paragraphs()}</article></noscript>"
    ),
    "unclosed iframe": page(
        paragraphs(),
        start='<noscript><iframe src="https://tags.example/ns"></noscript>',
    ),
    "unclosed iframe before another": among_story(
        '<iframe src="https://ads.example/1"></iframe>',
        start='<NOSCRIPT><iframe src="https://tags.example/ns">\n</NOSCRIPT>',
    ),
    "unclosed iframe in the head": page(
        paragraphs(), head='<noscript><iframe src="https://tags.example/ns"></noscript>'
    ),
    "unclosed div in noscript": page(
        paragraphs(), start='<noscript><div><img src="/pixel.gif"></noscript>'
    ),
    "fold before its button": page(
        f'{OPENING}<div hidden>{REST}</div><div class="row"><button>Lue lisää</button></div>'
    ),
    "fold after its link": page(
        f'{paragraphs(STORY[:5])}<p><a href="javascript:void(0)">Continue reading</a></p><div style="display:none">{paragraphs(STORY[5:])}</div>'
    ),
    "fold by a style rule": page(
        paragraphs(STORY[:4])
        + paragraphs(STORY[4:], ' class="x9"')
        + "<button>展开全文</button>",
        head="<style>.x9{display:none}</style>",
    ),
    "fold with its button outside": shell(
        f'<article>{HEADING}<div>{paragraphs(STORY[:4])}<div hidden>{paragraphs(STORY[4:])}</div></div><a href="#rest">Read more</a></article>'
    ),
    "fold with its button named for it": shell(
        f'<article>{HEADING}<div>{paragraphs(STORY[:4])}<button aria-controls="rest">Show all</button><div class="ad"></div>'
        f'<div id="rest" hidden>{paragraphs(STORY[4:])}</div></div></article>'
    ),
    "fold inside a paragraph": page(
        f'{paragraphs(STORY[:5])}<p>{STORY[5][:44]}<span id="dots">…</span><span id="more" style="display:none">{STORY[5][44:]}</span></p><button>More</button>'
    ),
    "fold of wrapped paragraphs": page(
        "".join(f"<div><div><p>{text}</p></div></div>" for text in STORY[:3])
        + "<div><button>Read more</button></div>"
        + "".join(f"<div hidden><div><p>{text}</p></div></div>" for text in STORY[3:])
    ),
    "fold past an advert": page(
        f'{paragraphs(STORY[:4])}<div class="read-more">Mehr</div><div class="ad"><script>ad()</script></div>'
        f'<div style="display:none">{paragraphs(STORY[4:])}</div>'
    ),
    "fold with a span that takes clicks": page(
        f'{OPENING}<div hidden>{REST}</div><span onclick="show()">Weiterlesen</span>'
    ),
    "fold in a conditional template": page(
        f'{OPENING}<div @click="open=true">Mehr</div><template x-if="open"><div>{REST}</div></template>'
    ),
    "conditional template with no control": among_story(
        f'<template x-if="busy">{LOADING}</template>'
    ),
    "noscript that opens with a request": page(
        f"<noscript><p>Please enable JavaScript for the best view.</p>{paragraphs()}</noscript>"
    ),
    "hidden form beside a button": among_story(
        f'<button>Report a mistake</button><div hidden>{LOADING}<form><input name="mail"></form></div>'
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_story_is_read_whole_and_once(name):
    article = read(PAGES[name])
    assert (article.title, article.text, article.is_article) == (TITLE, TEXT, True)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gains(method):
    assert STORY[3] in read(PAGES["shadow root"], method=method).text


def halves(text):
    return text[:30], text[30:]


BODIES = {
    "html": paragraphs(),
    "escaped html": paragraphs().replace("<", "&lt;").replace(">", "&gt;"),
    "lines": "\n\n".join(STORY),
    "markdown": TEXT.replace("ferry timetable", "[ferry](/ferry) **timetable**"),
    "strings": STORY,
    "wordpress": {"rendered": paragraphs(), "protected": False},
    "arc": [
        {"type": "image", "content": "A ferry at the pier"},
        *({"type": "text", "content": text} for text in STORY),
        {"type": "interstitial_link", "content": "Bus fares to rise"},
    ],
    "sanity": [
        {
            "_type": "block",
            "style": "normal",
            "children": [{"_type": "span", "text": half} for half in halves(text)],
        }
        for text in STORY
    ],
    "contentful": {
        "json": {
            "nodeType": "document",
            "content": [
                {
                    "nodeType": "paragraph",
                    "content": [
                        {"nodeType": "text", "value": text[:30]},
                        {
                            "nodeType": "hyperlink",
                            "data": {"uri": "/a"},
                            "content": [{"nodeType": "text", "value": text[30:]}],
                        },
                    ],
                }
                for text in STORY
            ],
        }
    },
    "slate": [
        {"children": [{"text": half} for half in halves(text)]} for text in STORY
    ],
    "editor.js": {
        "blocks": [{"type": "paragraph", "data": {"text": text}} for text in STORY]
    },
    "gutenberg": [
        {"name": "core/paragraph", "attributes": {"content": text}} for text in STORY
    ],
    "draft.js": {
        "blocks": [{"type": "unstyled", "text": text} for text in STORY],
        "entityMap": {},
    },
}
OTHER = {"title": "Bakery on the quay wins the county prize", "body": LOADING * 20}


def script(code):
    return "<script>" + code.replace("</", r"<\/") + "</script>"


def next_data(story):
    state = json.dumps({"props": {"pageProps": {"related": [OTHER], "story": story}}})
    return script(state).replace(
        "<script", '<script id="__NEXT_DATA__" type="application/json"', 1
    )


@pytest.mark.parametrize("name", BODIES)
def test_a_body_in_the_state_is_read_in_any_format(name):
    article = read(
        shell("<div></div>", end=next_data({"headline": TITLE, "body": BODIES[name]}))
    )
    assert (article.title, article.text, article.is_article) == (TITLE, TEXT, True)


STATE = json.dumps({"article": {"title": TITLE, "content": paragraphs()}})


def payload(*pieces):
    pushes = (f"self.__next_f.push([1,{json.dumps(piece)}])" for piece in pieces)
    return "".join(map(script, pushes))


def assigned(state):
    return f"window.state={json.dumps(state)}"


SCRIPTS = {
    "single quotes": f"window.data={{story:{{title:'{TITLE}',content:'{paragraphs()}'}}}}",
    "undefined": f"window.data={STATE}".replace('"content"', '"x":undefined,"content"'),
    "stored response": assigned({"status": 200, "body": STATE}),
    "assignment": f"window.a=function(){{return 'it\"s'}};window.__INITIAL_STATE__ = {STATE};start()",
    "JSON.parse": f"window.__STATE__=JSON.parse({json.dumps(STATE)})",
    "nuxt 2": f"window.__NUXT__=(function(a){{return {{data:[{{title:{json.dumps(TITLE)},body:{json.dumps(paragraphs())},id:a}}]}}}}(7))",
    "nuxt 3": json.dumps(
        [["Reactive", 1], {"title": 2, "body": 3}, TITLE, paragraphs()]
    ),
    "title apart from the body": "window.state="
    + json.dumps(
        {
            "page": {
                "meta": {"seo": {"title": TITLE}},
                "article": {"bodyHtml": paragraphs()},
            }
        }
    ),
}


@pytest.mark.parametrize("name", SCRIPTS)
@pytest.mark.parametrize("shown", ["", OPENING])
def test_the_state_is_found_in_any_script(name, shown):
    article = read(page(shown, end=script(SCRIPTS[name])))
    assert (article.text, list(article.authors)) == (TEXT, ["Tova Renwick"])


ROW = "4:" + json.dumps({"post": {"title": TITLE, "body": "$5"}}) + "\n"
ELEMENTS = [["$", "p", None, {"children": text}] for text in STORY]
TEASER = '<div><a href="/n/1">Pier repairs are late</a><p>' + "The work goes on. " * 20
STATES = {
    "text row": payload(ROW, f"5:T{len(paragraphs()):x},", paragraphs() + "6:[]"),
    "payload in pieces": payload(f"4:{STATE}"[:400], f"4:{STATE}"[400:]),
    "react elements": payload(
        "4:" + json.dumps({"title": TITLE, "children": ELEMENTS})
    ),
    "keys in Spanish": script(assigned({"titulo": TITLE, "cuerpo": STORY})),
    "no title": next_data({"id": 4, "body": paragraphs()}),
    "attribute": f'<div data-page="{escape(STATE)}"></div>',
    "below long teasers": f"{TEASER}</p></div>" * 8 + script(f"s={STATE}"),
}


@pytest.mark.parametrize("name", STATES)
def test_a_page_with_no_prose_is_filled_from_its_state(name):
    assert read(page("", end=STATES[name])).text == TEXT


def test_an_opening_that_is_cut_short_gives_way_to_the_state():
    shown = f"<p>{STORY[0][:100]}…</p>"
    assert read(page(shown, end=script(SCRIPTS["assignment"]))).text == TEXT


def test_untitled_state_on_another_matter_is_not_read():
    assert read(page("", end=next_data({"text": LOADING * 5}))).text == ""


def test_a_bare_shell_is_matched_to_its_state_by_its_address():
    story = {
        "title": TITLE,
        "slug": "ferry-timetable-to-change-in-may",
        "body": paragraphs(),
    }
    article = read(f"<title>Courier</title><div id='app'></div>{next_data(story)}")
    assert (article.title, article.text) == (TITLE, TEXT)


def test_the_state_of_another_story_is_not_read():
    assert "Please wait" not in read(page("", end=next_data(OTHER))).text


def test_the_state_does_not_lift_a_paywall():
    declared = '<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>'
    article = read(page(OPENING, head=declared, end=script(SCRIPTS["assignment"])))
    assert (article.text, article.paywalled) == ("\n\n".join(STORY[:2]), True)


@pytest.mark.parametrize(
    "site", ["_海港网", "_本地新闻_新闻中心_海港新闻网", " - 海港网"]
)
def test_a_short_chinese_story_is_read_from_the_state(site):
    title = "渡轮五月起调整班次"
    story = [
        "记者从港务局获悉，渡轮将于五月起调整班次，首班船提前二十分钟开航，方便岛上居民换乘早班火车。",
        "港务局负责人表示，每周五还将增开一班夜航，票价在明年年底之前保持不变，船员已同意延长工时。",
        "新的时刻表将试行六个月，港务局计划在十一月征求乘客意见，再决定冬季是否继续执行。",
    ]
    state = assigned({"title": title, "content": paragraphs(story)})
    article = read(f"<title>{title}{site}</title><div id='app'></div>{script(state)}")
    assert article.text == "\n\n".join(story)


@pytest.mark.parametrize("panel", ["<div>", "<div hidden>"])
@pytest.mark.parametrize("line", ["{}", "<h3>{}</h3>"])
def test_an_accordion_s_questions_are_headings(line, panel):
    questions = ["What changes?", "Who will pay?"]
    sections = "".join(
        line.format(f'<button class="q" aria-expanded="false">{question}</button>')
        + f"{panel}<p>{answer}</p></div>"
        for question, answer in zip(questions, STORY[2:4], strict=True)
    )
    article = read(page(paragraphs(STORY[:2]) + sections + paragraphs(STORY[4:])))
    assert (
        f"{questions[0]}\n\n{STORY[2]}\n\n{questions[1]}\n\n{STORY[3]}" in article.text
    )
