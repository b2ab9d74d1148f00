import json

from newsroom import paragraphs, story

from newsclip import Options, extract
from newsclip.extraction.analysis import analyse
from newsclip.extraction.pagination import Chain

URL = "https://tide.example/news/sea-wall-vote"
PROSE = paragraphs("wall", 6)
WHOLE_BODY = 'NEWSCLIP_OVERRIDES={"*": {"body": ".story-body"}}'  # so that no test leans on the model's choices

EVERY_KIND = story(
    "wall", text=["BODY"], published="2025-03-03T07:30:00+01:00"
).replace(
    "<p>BODY</p>",
    f"""<p>{PROSE[0]}</p>
<p>The <a href="/board">board</a> voted <b>9 to 2</b> for *more* stone &amp; &lt;less&gt; talk.</p>
<figure><img src="/wall.jpg" width="800" height="600" alt="The wall"><figcaption>The wall at dusk</figcaption></figure>
<h2>What it costs</h2>
<table><tr><th>Item</th><th>Cost</th></tr><tr><td>Stone</td><td>40</td></tr></table>
<ul><li>Dredge the basin</li><li>Raise the quay</li></ul>
<pre>tide = 4

wall = 5</pre>
<blockquote><p>防波堤は町を守る。</p></blockquote>
<p>{PROSE[1]}</p>""",
)

APPEAL = "Readers like you keep this paper going, and a gift of any size will help us to report on the town."
CORRECTION = "Corrected on Tuesday: the wall is five metres high."
# `candidates` takes all of a container and nothing outside it, so it gets both of these wrong.
MISREAD = story(
    "wall", text=["BODY"], aside=f'<p class="correction">{CORRECTION}</p>'
).replace(
    "<p>BODY</p>",
    "".join(f"<p>{one}</p>" for one in PROSE) + f'<p class="appeal">{APPEAL}</p>',
)

_RECORD = extract(story("wall"), URL).to_dict()


def record(name, **fields):
    own = {
        "id": name,
        "url": f"https://tide.example/{name}",
        "title": f"Story {name}",
        "published": "2025-03-03",
        "outlet": None,
    }
    return json.dumps(_RECORD | own | {"confidence": 0.95} | fields) + "\n"


def stitched(pages, options=None):
    """Return the article that a crawl of these pages, by URL, would give."""
    options = options or Options()

    def read(url):
        return analyse(pages[url], url, "auto", options).result

    chain = Chain(read(next(iter(pages))), options)
    while chain.wanted:
        chain.add(read(chain.wanted))
    return chain.merge()


def is_firefox(page):
    """Its driver tells of no downloads or policy refusals, and has no dark mode."""
    return "Firefox" in page.evaluate("navigator.userAgent")


def overflow(page):
    """Return the pixels by which a page, or its dialog or dock, is too wide."""
    return page.evaluate(
        """Math.max(...[...document.querySelectorAll("html, dialog[open], .dock")]
            .map((one) => one.scrollWidth - one.clientWidth))"""
    )
