"""The names that sites use in URLs and in classes, whatever their language."""

import re

# In a URL's path or query.
PAGE_NAME = re.compile(
    "pag(?!.{0,9}size)|seite|suite|stron|stran|sayfa|halaman|sivu|oldal"
    "|^(?:p|(?:cur)?pg|pn|pgno?|p(?:num|idx|index)|str|sida|side|trang|start|limitstart)$"
    "|^offset$"
)
COMMENT_NAME = re.compile(
    "[ck]omm?ent(?!ary)|repl(?:y|ies)|dis[qk]us|discuss|talkback|(?<!cor)respond"
    "|reacties|yorum|pinglun|forum|^(?:cpage|cp)$"
)
ASIDE_NAME = re.compile(
    "photo|foto|image|img|bild|galler|galer|video|print|share|attach|teaser|related"
    "|review|vot|rating|sort|lang|month|slide|font|size|answer|poll|question"
    "|^(?:pic|figure|table|amp|tab|day|d|week|v|rate|stars?)$"
    "|^(?:per.?page|e-page.*|query-.*page|[0-9a-f]{8}_page)$"
)
IDENTITY_NAME = re.compile(
    "id$|^(?:art|story|news|post|item|doc|title|slug|name)|^(?:no|nr|idx|idxno|seq)$"
)
NOISE_NAME = re.compile("^chash$|sess")  # changes from link to link
# A number after one of these counts stories, not pages.
SERIES_NAME = re.compile(
    "archives|blog|entry|node|post|id|no|nr|issue|vol|episode|ep|week|day|round|part"
)
OFFER_NAME = re.compile(
    "subscri|s[iu]gn-?in|log+[-_]?in|regist|abonn|/abo\\b|abbona|suscri|assin|prenum"
)
VIEW_NAMES = {"all", "full", "fullstory", "single", "print", "true"}
VIEW_QUERY = re.compile(
    r"[?&](?:(?:load|show|view)_?all|full|display=1|\w+=(?:all|full))\b"
)
SILENT_NAMES = set(
    "index default html htm shtml xhtml php asp aspx jsp cfm cms".split()
)

# In an element's class or id.
NEXT_LABEL = re.compile("next|forward|(?:arrow|chevron|angle)[-_]?right")
PREVIOUS_LABEL = re.compile("prev(?!iew)|(?:arrow|chevron|angle)[-_]?left")
PAGER_LABEL = re.compile(
    "pag(?:er|ina|ing|ebreak)|page[-_]?(?:nav|num|link)|pages|next[-_]?page"
    "|lapoz|blaetter|stronic|sayfalama|fenye"
)
STORY_PAGER_LABEL = re.compile("(?:article|post|entry|story)[-_]{0,2}pag|page-links")
# These describe a story, and do not make the element one of its comments.
COMMENT_STATE_LABEL = re.compile(
    "(?:has|with|no)[-_]comments?|comments?[-_](?:open|closed|enabled|disabled)"
)
ASIDE_LABEL = re.compile("sidebar|related|recommend|calendar|teaser|rating|score|stars")
GALLERY_LABEL = re.compile("photo|carousel|slider|slideshow|galler|swiper")
CURRENT_LABEL = re.compile(r"current|(?<!in)active|selected|(?<!\S)(?:on|cur)(?!\S)")
GATE_LABEL = re.compile(r"(?:pay|reg)-?wall|piano|barrier|locked|(?<![a-z])gate")
# Lists of stories as Drupal, Webflow and WordPress name them.
LIST_LABEL = re.compile("view-id-|w-dyn-list|wp-block-query|posts-navigation")
NEIGHBOUR_LABEL = re.compile(
    "(?:next|prev|previous)[-_]?(?:post|article|story|entry)|post-navigation"
    "|(?:post|article|story)[-_]?(?:next|prev)|nav-(?:next|previous)|blog-pager"
)
