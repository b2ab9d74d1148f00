"""One story, to be written out in the ways that sites write theirs."""

import newsclip

URL = "https://courier.example/news/ferry-timetable-to-change-in-may"
TITLE = "Ferry timetable to change in May after a winter of complaints"
STORY = [
    "The harbour authority will change the ferry timetable in May, after a winter in which commuters from the islands often missed the first train to the city.",
    "The first boat will leave twenty minutes earlier, and a late crossing will be added on Fridays. Fares are to stay as they are until the end of next year.",
    "Passengers have been asking for this since the railway moved its morning service, said the head of the authority, who apologised for taking so long over it.",
    "The crews were consulted in the autumn and agreed to the longer day, provided that two more deckhands are hired before the summer visitors start to arrive.",
    "Some islanders wanted a second boat instead, but the authority says that it could not pay for one without closing the small pier on the northern shore.",
    "The new times will be tried for six months. A survey of the passengers in November will then decide whether they are kept through the following winter.",
]
HEADING = f'<h1>{TITLE}</h1><p class="byline">By Tova Renwick</p>'
TEXT = "\n\n".join(STORY)


def paragraphs(texts=STORY, attributes=""):
    return "".join(f"<p{attributes}>{text}</p>" for text in texts)


def shell(main, head="", end="", start=""):
    return (
        f'<!doctype html><html lang="en"><head><title>{TITLE} | Courier</title>{head}</head><body>{start}'
        '<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/sport">Sport</a></nav>'
        f'<main>{main}</main><footer><a href="/about">About us</a></footer>{end}</body></html>'
    )


def page(body, **around):
    return shell(
        f'<article>{HEADING}<div class="text">{body}</div></article>', **around
    )


def among_story(markup, **around):
    """The story, with more markup after its third paragraph."""
    return page(paragraphs(STORY[:3]) + markup + paragraphs(STORY[3:]), **around)


def read(html, **arguments):
    return newsclip.extract(html, URL, **arguments)


def line_from(markup, **around):
    """What becomes of one paragraph in the middle of the story."""
    lines = read(among_story(f"<p>{markup}</p>", **around)).text.split("\n\n")
    return " / ".join(line for line in lines if line not in STORY)
