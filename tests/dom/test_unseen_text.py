"""Text that is in the markup, and that no reader sees."""

import codecs
import random
import re
import string
from html import escape

import pytest
from story_pages import STORY, TEXT, URL, among_story, line_from, page, paragraphs, read

import newsclip

DECOY = "The ferry company is also said to be planning a tunnel under the sound, which would open in ten years."


def with_style(css, attributes='class="a"', media=""):
    return read(
        among_story(f"<p {attributes}>{DECOY}</p>", head=f"<style{media}>{css}</style>")
    ).text


@pytest.mark.parametrize(
    "css",
    [
        ".a{display:none}",
        "/* } */ h2, p.a {\n color: red;\n display : none !important }",
        "#b{visibility:hidden}",
        "main .text > .a{display:none}",
        ".a[data-v-1]{display:none}",
        "@media screen{.z{color:red}.a{display:none}}",
        "@import url(x.css);.a{display:none}@media print{.a{display:block}}",
        "@media (max-width:9px){.z{color:red}}.a{display:none}",
        ".a{display:block}.a{display:none}.a.open{display:block}",
        ".a{position:absolute;left:-9999px}",
        ".a{position:absolute;clip:rect(1px, 1px, 1px, 1px)}",
        ".a{opacity:0;position:absolute;top:-9999px}",
        ".a { DISPLAY: none }",
        ".a{height:0;overflow:hidden}",
        ".a{font-size:0}",
        ".a{max-height:0;overflow:hidden}",
        ".a{text-indent:-9999px}",
        "[data-v-1]{display:none}",
        "<!-- .a{display:none} -->",
    ],
)
def test_a_style_rule_hides(css):
    assert with_style(css, 'class="a" id="b" data-v-1') == TEXT


@pytest.mark.parametrize(
    "css",
    [
        "@media print{.z{color:red}.a{display:none}}",
        "@media (max-width:600px){.a{display:none}}",
        ".a{display:none}@media (min-width:600px){.md\\:block{display:block}}",
        ".a{display:none}.text .a{display:block}",
        ".a::after,.a:empty,div.a,aside .a,.a.b,.a + .c{display:none}",
        ".a{backface-visibility:hidden;margin-left:-9999px;font-size:0.9em}",
        "/* .a{display:none} */",
        "main{display:none}",
        ".a{min-height:0;line-height:0;overflow:hidden}",
    ],
)
def test_a_style_rule_that_does_not_apply_hides_nothing(css):
    assert DECOY in with_style(css, 'class="a md:block"')


@pytest.mark.parametrize("name", ["hidden", "update-notice"])
def test_a_paragraph_is_hidden_by_its_class(name):
    assert with_style(".update-notice{display:none}", f'class="{name}"') == TEXT


def test_a_mark_that_a_rule_raises_stays_apart_from_a_number():
    style = "<style>.k{vertical-align:super}</style>"
    line = line_from(
        f'{BEFORE}class of 1911<span class="k">1</span>{AFTER}', head=style
    )
    assert line == f"{BEFORE}class of 1911[1]{AFTER}"


def test_a_sheet_for_print_hides_nothing():
    assert DECOY in with_style(".a{display:none}", media=' media="print"')


def test_the_answers_in_an_accordion_are_kept():
    assert DECOY in with_style(
        ".accordion-body{display:none}", 'class="accordion-body"'
    )


BEFORE, AFTER = (
    "The plan was drawn up with the ",
    " and will be put to the islanders at a meeting next month.",
)
CARD = '<a href="/n/1">Pier repairs are late</a> A body of nine members.'


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/c">council<span class="sr-only"> (opens in a new tab)</span></a>',
        '<a href="/c">council<span class="css-1f3-VisuallyHidden e16">, external</span></a>',
        '<a href="/c"><span class="screen-reader-text">Link to </span>council</a>',
        '<a href="/c">council<span class="k2">External link</span></a>',
        '<a href="/c">council<span style="position: absolute; left: -10000px">New window</span></a>',
        '<a href="/c">council<span style="position:absolute;width:1px;height:1px;overflow:hidden">New window</span></a>',
        '<a href="/c">council<span class="d-none">New window</span></a>',
        '<span class="hidden md:inline">council</span>',
        '<span><b>council</b><span class="invisible group-hover:visible">nine members</span></span>',
        '<span><b>council</b><span class="k3">a body of nine members</span></span>',
        f'<a href="/c">council</a><span class="c7">{CARD}</span>',
        f'<a href="/c" aria-describedby="c">council</a><span id="c"> {CARD}</span>',
        f'<button>council</button><span role="dialog">{CARD}</span>',
        f'<button>council<span role="tooltip">{CARD * 3}</span></button>',
        '<span class="sr-only md:not-sr-only">council</span>',
        f'<a href="/c">council</a><span role="tooltip">{CARD}</span>',
        f'<span class="tooltip">council <span class="tooltiptext">{CARD}</span></span>',
        f'<a href="/c">council</a><span class="hovercard">{CARD}</span>',
        f'<span><button popovertarget="c">council</button><span id="c" popover>{CARD}</span></span>',
        f'<span class="rollover-people"><a href="/c">council</a><span class="rollover-people-block"><div>{CARD}</div></span></span>',
        '<span class="tooltip" title="Nine members">council</span>',
        '<span class="tooltip-wrap"><i class="icon"></i><span class="tooltip-text">council</span></span>',
        '<button class="glossary"><span>council</span><svg><title>Info</title></svg></button>',
    ],
)
def test_a_sentence_reads_as_it_is_shown(markup):
    style = "<style>.k2{clip-path:inset(50%)}.k3{opacity:0;position:absolute}</style>"
    assert line_from(BEFORE + markup + AFTER, head=style) == f"{BEFORE}council{AFTER}"


def test_a_sentence_goes_on_after_a_link():
    markup = f'{BEFORE}<a href="/c">council </a><span>Of The Four Isles</span>{AFTER}'
    assert line_from(markup) == f"{BEFORE}council Of The Four Isles{AFTER}"


def test_a_link_keeps_its_only_words():
    pager = f'<div class="pager"><a href="{URL}?page=2"><svg></svg><span class="sr-only">Next page</span></a></div>'
    assert newsclip.find_next_page(page(paragraphs() + pager), URL) == f"{URL}?page=2"


@pytest.mark.parametrize(
    "opening",
    [
        '<span aria-hidden="true"><b>T</b>he</span><span class="visually-hidden">The</span>',
        '<span class="sr-only">The</span><span aria-hidden="true">T</span><span aria-hidden="true">he</span>',
        '<span aria-hidden="true">T</span><span class="sr-only">T</span>he',
        '<span class="sr-only">T</span><span aria-hidden="true">T</span>he',
        '<span aria-hidden="true"><span>T</span>he</span><span class="css-9q">The</span>',
        '<span aria-hidden="true">T</span>he',
        '<span aria-hidden="true">T</span>The',
        '<img src="/t.svg" alt=""><span class="sr-only">T</span>he',
    ],
)
def test_a_drop_cap_is_read_once(opening):
    assert read(page(paragraphs([opening + STORY[0][3:], *STORY[1:]]))).text == TEXT


MATHML = "<math><semantics><mrow><mi>v</mi><mo>=</mo><mfrac><mn>41</mn><mn>2</mn></mfrac></mrow><annotation>v=41/2</annotation></semantics></math>"


@pytest.mark.parametrize(
    "formula",
    [
        MATHML,
        f'<span class="katex"><span class="katex-mathml">{MATHML}</span><span class="katex-html" aria-hidden="true">v=241</span></span>',
        f'<mjx-container><mjx-math aria-hidden="true">v=412</mjx-math><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>',
        f'<span class="MathJax_Preview">v=41/2</span><span class="MathJax"><nobr aria-hidden="true">v=412</nobr><span class="MJX_Assistive_MathML">{MATHML}</span></span><script type="math/tex">v=41/2</script>',
        f'<span><span style="display: none;">{MATHML}</span><img src="/v.svg" aria-hidden="true" alt="v=41/2"></span>',
        '<script type="math/tex">v=41/2</script>',
    ],
)
def test_a_formula_is_read_once(formula):
    style = "<style>.katex .katex-mathml{clip:rect(1px,1px,1px,1px)}</style>"
    assert line_from(BEFORE + formula + AFTER, head=style) == f"{BEFORE}v=41/2{AFTER}"


def shifted(text, by):
    lower = string.ascii_lowercase
    moved = lower[by:] + lower[:by]
    return text.translate(str.maketrans(lower + lower.upper(), moved + moved.upper()))


def scrambled(text, how):
    chance = random.Random(text)
    return {
        "shift by 1": shifted(text, 1),
        "shift by 3": shifted(text, 3),
        "rot13": codecs.encode(text, "rot13"),
        "rot47": escape(
            re.sub("[!-~]", lambda m: chr(33 + (ord(m[0]) + 14) % 94), text)
        ),
        "next code": escape("".join(chr(ord(one) + 1) for one in text)),
        "bars": re.sub(r"\w", "█", text),
        "shuffle": re.sub(
            r"\w+", lambda word: "".join(chance.sample(word[0], len(word[0]))), text
        ),
        "random": re.sub(
            "[a-z]", lambda _: chance.choice(string.ascii_lowercase), text
        ),
    }[how]


@pytest.mark.parametrize(
    "how", ["shift by 1", "shift by 3", "rot13", "shuffle", "random"]
)
@pytest.mark.parametrize("name", ["", ' class="is-blurred"'])
@pytest.mark.parametrize("clear", [1, 2])
def test_scrambled_text_is_left_out_and_tells_of_a_paywall(how, name, clear):
    hidden = [
        scrambled(text, how)
        for text in (*STORY[clear:4], "What comes next", *STORY[4:])
    ]
    article = read(page(paragraphs(STORY[:clear]) + paragraphs(hidden, name)))
    assert (article.text, article.paywalled) == ("\n\n".join(STORY[:clear]), True)


@pytest.mark.parametrize("how", ["rot13", "rot47", "next code", "bars"])
def test_one_paragraph_in_a_known_cipher_is_enough(how):
    article = read(page(paragraphs([*STORY[:2], scrambled(STORY[2], how)])))
    assert (article.text, article.paywalled) == ("\n\n".join(STORY[:2]), True)


def test_capitals_are_not_taken_for_a_cipher():
    text = "JUST LOOK AT THAT FERRY TIMETABLE! WHO ON EARTH THOUGHT IT UP? NOBODY WHO EVER SET FOOT ON OUR ISLES, SURELY!"
    article = read(page(paragraphs([*STORY[:2], text, *STORY[2:]])))
    assert not article.paywalled


@pytest.mark.parametrize(
    "text",
    [
        "Zarząd portu zmieni w maju rozkład rejsów, ponieważ przez całą zimę mieszkańcy wysp spóźniali się na pierwszy pociąg, który odjeżdża wczesnym rankiem.",
        "Bydd awdurdod yr harbwr yn newid amserlen y fferi ym mis Mai, wedi gaeaf pan fyddai teithwyr o'r ynysoedd yn aml yn colli'r trên cyntaf i'r ddinas fawr.",
        "Управление порта изменит расписание парома весной, потому что всю зиму жители островов часто опаздывали утром, когда уходил первый поезд.",
    ],
)
def test_another_language_is_not_taken_for_a_cipher(text):
    reordered = " ".join(reversed(text.split()))
    article = read(page(paragraphs([*STORY[:2], text, reordered])))
    assert text in article.text and not article.paywalled


RUSSIAN = [
    "Управление порта изменит расписание парома весной, потому что всю зиму жители островов часто опаздывали утром, когда уходил первый поезд. Об этом сообщили вчера после долгого заседания городского совета.",
    "Последний рейс будет отправляться позже обычного, стоимость билетов останется прежней до конца следующего года, пообещал начальник пристани местным пассажирам.",
    "Команды судов согласились работать дольше, если летом наймут ещё двоих матросов, однако профсоюз пока ждёт письменного ответа руководства компании.",
]


@pytest.mark.parametrize(
    "name", ["post tag-encrypted-chat", "tag-scrambled-eggs", "encrypted", "blurred-bg"]
)
@pytest.mark.parametrize("story", [STORY[1:], RUSSIAN])
def test_a_name_alone_does_not_make_a_story_scrambled(name, story):
    article = read(page(f'<div class="{name}">{paragraphs(story)}</div>'))
    assert (article.text, article.paywalled) == ("\n\n".join(story), False)


def test_a_blurred_picture_is_no_paywall():
    figure = f'<figure class="blurred"><img src="/a.jpg"><figcaption>{RUSSIAN[1]}</figcaption></figure>'
    assert not read(among_story(figure)).paywalled


def test_a_cipher_is_found_in_another_alphabet():
    hidden = [re.sub("[а-я]", lambda m: chr(ord(m[0]) + 1), one) for one in RUSSIAN[1:]]
    article = read(page(paragraphs([RUSSIAN[0], *hidden])))
    assert (article.text, article.paywalled) == (RUSSIAN[0], True)


@pytest.mark.parametrize("rule", ["filter", "backdrop-filter"])
def test_filler_under_a_blur_tells_of_a_paywall(rule):
    filler = paragraphs(["Lorem ipsum dolor sit amet, sed diam nonumy. " * 3] * 2)
    body = f'{paragraphs(STORY[:2])}<div class="k">{filler}</div>'
    article = read(page(body, head=f"<style>.k{{{rule}:blur(5px)}}</style>"))
    is_left_out = article.text == "\n\n".join(STORY[:2])
    assert (article.paywalled and is_left_out) == (rule == "filter")
