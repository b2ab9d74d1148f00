import json

from newsroom import paragraphs, story

from newsclip import extract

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

_RECORD = extract(story("wall"), URL).to_dict()


def record(name, **fields):
    own = {
        "id": name,
        "url": f"https://tide.example/{name}",
        "title": f"Story {name}",
        "published": "2025-03-03",
    }
    return json.dumps(_RECORD | own | {"confidence": 0.95} | fields) + "\n"
