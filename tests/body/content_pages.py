"""Pages of our own writing, with the furniture that news sites put around a story."""

URL = "https://gazette.example/news/2024/ferry-returns"
TITLE = "Harbour ferry returns after a winter in dry dock"

STORY = [
    "The harbour ferry made its first crossing in five months on Tuesday, carrying 140 passengers, two dogs "
    "and a piano to the north quay.",
    "Engineers replaced the propeller shaft, which had cracked in a November storm. The work took twice as "
    "long as planned, because the part had to be cast abroad.",
    "Commuters, who had faced a 40-minute bus ride around the bay, queued from six in the morning. Some "
    "brought flowers for the crew; one brought a cake shaped like a funnel.",
    "The council says that fares will not rise this year. It has, however, put off the purchase of a second "
    "boat until the cost of the repair is known.",
    "A fuller timetable starts in May, when evening sailings resume. Bicycles travel free, as before.",
    "The old shaft is to go on show at the maritime museum, next to the bell of the first ferry, which sank "
    "at its moorings in 1921 with nobody aboard.",
]
OTHER = [
    "Growers on the eastern slopes expect the smallest plum harvest in a decade, after frost struck the "
    "orchards twice in April and once, unusually, in May.",
    "Prices at the wholesale market have already doubled. Jam makers say they will buy from abroad, or make "
    "less, and that shoppers will notice by the autumn.",
    "The growers' union has asked for emergency loans, and for help with wind machines, which stir warmer "
    "air down among the trees on still nights.",
    "A decision is expected next month, although officials warn that the fund was nearly emptied by last "
    "year's floods in the lower valley.",
]
FURNITURE = ["Weather", "Most read", "Library roof", "All rights reserved"]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def news_page(body, *, title=TITLE, head="", after="", lang="en"):
    return f"""<!doctype html><html lang="{lang}"><head><meta charset="utf-8">
<title>{title} | Bay Gazette</title>{head}</head><body>
<header><a href="/">Bay Gazette</a><nav><ul><li><a href="/news">News</a></li><li><a href="/sport">Sport</a></li>
<li><a href="/weather">Weather</a></li><li><a href="/arts">Arts</a></li></ul></nav></header>
<main><article><h1>{title}</h1><div class="story">{body}</div></article>{after}</main>
<aside><h3>Most read</h3><ul><li><a href="/a">Library roof to be mended at last</a></li>
<li><a href="/b">Rowers win the regatta by a length</a></li><li><a href="/c">New hours for the market</a></li></ul></aside>
<footer><p>© 2024 Bay Gazette. All rights reserved.</p></footer></body></html>"""
