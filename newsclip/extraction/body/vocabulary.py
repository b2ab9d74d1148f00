"""What the names that sites give to elements and files usually mean."""

import re

# Words in class names, ids, roles and tags.
NAME_GROUPS = {
    "body": """article articlebody body bodytext content entry post story text txt prose
        richtext rich paragraph maintext contenido cuerpo texto texte testo tresc inhalt
        artikel articulo noticia markdown wysiwyg""",
    "comments": """comment comments commentlist commentbody commenter commentaire
        commentaires comentario comentarios commenti kommentar kommentare komentarz
        komentarze koment comm cmt disqus respond reply replies discussion forum pinglun
        trackback pingback""",
    "related": """related relatedposts recommend recommended recommendations recirc
        recirculation popular trending more readmore also similar latest recent most
        mostread next prev previous outbrain taboola crosslink relacionadas relacionados
        correlati verwandt xgxw yarpp suggested other hot rank ranking""",
    "teaser": """teaser teasers card cards excerpt tile thumb thumbnail preview item
        items feed stream""",
    "promotion": """ad ads adv advert advertisement advertising adsense banner sponsor
        sponsored promo promotion cta newsletter subscribe subscription signup optin
        piano offer donate donation support werbung anzeige publicidad pub
        reklama affiliate disclosure disclaimer upsell membership""",
    "sharing": """share sharing sharedaddy social follow like likes tools toolbar print
        actions rating vote bookmark""",
    "author": """author authors autor auteur byline bio biography profile contributor
        writer about vcard""",
    "meta": """meta metadata postmeta postmetadata date time timestamp dateline
        published updated info tags tag category categories topics keywords source
        credit credits copyright editor""",
    "caption": """caption figure image img photo foto picture media gallery slideshow
        slider carousel video player playlist audio listen podcast tts""",
    "navigation": """nav navigation navbar menu breadcrumb breadcrumbs pagination pager
        toc skip tabs search""",
    "sidebar": """sidebar side aside rail widget widgets secondary complementary""",
    "footer": """footer foot bottom colophon legal contentinfo""",
    "overlay": """modal popup overlay dialog cookie cookies consent gdpr""",
    "control": """login tooltip dropdown hidden hide sr alert notice form""",
    "paid": """paywall paywalled premium paid gated locked metered restricted""",
    "quotation": """quote blockquote tweet twitter instagram embed""",
    "pullquote": """pullquote pull factbox infobox box callout""",
    "notes": """footnote footnotes references reference bibliography citation faq""",
}
# What these name is written by readers, or is about something else, however long it is.
FOREIGN_GROUPS = ("comments", "related", "teaser", "overlay")

# One of these, alone or before one of the endings, names a box that is never body.
BOX_NAMES = """aside footer ad ads advert advertisement advertising werbung
    anzeige publicidad sponsor sponsored promo promotion newsletter subscribe
    subscription disclaimer disclosure related recommended share sharing cookie cookies
    author-bio author-box author-description author-info about-author
    about-the-author"""
BOX_ENDINGS = """box banner slot unit block container wrapper form signup sign-up promo
    notice consent articles posts stories news links buttons"""
BOXES = frozenset(
    (name + ending).replace("-", "")
    for name in BOX_NAMES.split()
    for ending in ("", *BOX_ENDINGS.split())
)

# Stems that count inside longer words, each with the word that it counts as.
NAME_STEMS = {
    "commentary": "story", "comment": "comment", "coment": "comment",
    "koment": "comment", "komment": "comment", "relat": "related", "recomm": "related",
    "share": "share", "social": "share", "newsletter": "newsletter", "advert": "advert",
    "promo": "promo", "sidebar": "sidebar", "footer": "footer", "caption": "caption",
    "image": "image", "img": "image", "bild": "image", "photo": "image",
    "author": "author", "popup": "popup",
}  # fmt: skip

# Publishing systems copy a post's tags and categories into its class names.
TAXONOMY = re.compile(
    "(?:tag|category|topic|has|no|with)-(?!list|links|cloud|item|title)"
)
# These two are matched without hyphens and underscores.
NOTE_NAME = re.compile("correction|editors?note|korrektur|rectificatif|erratum")
FACT_BOX_NAME = re.compile("fa[ck]t(?:s|en|a)?(?:box|file|ruta|boks)|(?:key|fast)facts")
TIME_NAME = re.compile(r"timestamp|timeago|(?<![a-z])time(?![a-z])")
TIME_ATTRIBUTES = ("datetime", "data-timestamp", "data-time", "data-datetime")
# Embeds that carry the post's words. Others hold a stand-in, such as "View this post".
POST_NAME = re.compile(r"twitter-(?:tweet|video)|bluesky-embed")

STANDFIRST_NAME = re.compile(
    r"stand-?first|sub-?title|sub-?headline|(?<![a-z])(?:dek|deck|chapo|chapeau)(?![a-z])"
    r"|bajada|entradilla|subtitulo|sottotitolo|sommario|unterzeile|vorspann"
)
# These serve for an opening paragraph as well as for a standfirst.
INTRODUCTION_NAME = re.compile(
    r"lead|lede|intro|summary|excerpt|teaser|descri|abstract|ingress|perex|sub-?head"
)
NO_STANDFIRST_NAME = re.compile(
    r"author|byline|avatar|paywall|gallery|img|image|photo|media-|shar(?:e|ing)"
    r"|newsletter"
)

CAPTION_NAME = re.compile(
    r"(?<!no-)(?<!has-)(?<!with-)caption|bildunterschrift|legende|didascalia"
)
FRAME_NAME = re.compile(r"image|img|photo|foto|picture|bild|media-")
# Wrappers of pictures that are no part of the story.
FOREIGN_NAME = re.compile(
    r"related|recommend|promo|teaser|avatar|author|byline|share|social|newsletter"
    r"|sponsor|advert|banner|logo|emoji|smiley|(?<![a-z])(?:icon|ads?)(?![a-z])"
)
LAZY_SOURCES = """data-src data-lazy-src data-original data-original-src data-lazy
    data-url data-actualsrc""".split()
PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?![a-z])", re.IGNORECASE)
ORNAMENT_FILE = re.compile(
    r"\.svg$|(?:(?<![a-zA-Z])(?:icon|logo)|Icon|Logo)s?(?![a-z])"
)
# An outlet's stand-in for a lead picture.
HOUSE_FILE = re.compile(
    r"logo|default|placeholder|fallback|favicon|blank", re.IGNORECASE
)
