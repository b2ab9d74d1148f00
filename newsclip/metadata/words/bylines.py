"""The words around names in a byline."""

# Each may open a byline on its own.
BY = """by,written by,posted by,words by,story by,reporting by,reported by,text by,analysis by,published by
,von,text von,ein beitrag von,ein artikel von,ein kommentar von,ein gastbeitrag von,geschrieben von
,verfasst von,veröffentlicht von,erstellt von,gepostet von,interview von,par,écrit par,publié par,rédigé par
,propos recueillis par,por,escrito por,publicado por,di,a cura di,scritto da,door,av,af,przez,oleh,από,bởi
,بقلم,מאת""".replace("\n", "").split(",")
# These need a colon or a slash after them.
AUTHOR = ["author", "authors", "autor", "autorin", "autoren", "autora", "auteur", "autore", "text", "texte", "texto", "tekst", "words", "yazar", "penulis", "reporter", "interview", "автор", "авторы", "текст", "作者", "记者", "記者", "文", "撰文", "著者", "글"]
AND = ["and", "und", "et", "y", "e", "en", "og", "och", "i", "ve", "dan", "и", "та", "και", "with", "mit", "avec"]

# A part of a byline with one of these words describes a person and is not a name.
ROLES = frozenset(
    ["editor", "editors", "correspondent", "reporter", "reporters", "writer", "writers", "columnist", "contributor", "journalist", "analyst", "producer", "critic", "chief", "senior", "director", "manager", "founder", "ceo", "president", "professor", "expert", "specialist", "photographer", "intern", "presenter", "bureau", "contributing", "freelance", "redakteur", "redakteurin", "korrespondent", "korrespondentin", "reporterin", "chefredakteur", "chefredakteurin", "journalistin", "autor", "autorin", "journaliste", "correspondant", "correspondante", "rédacteur", "rédactrice", "corresponsal", "periodista", "redactor", "redactora", "giornalista", "inviato", "корреспондент", "обозреватель", "редактор", "phd", "ph.d", "md", "m.d", "mba", "rd", "cpa", "author"]
)
# Written straight before or after a name in Chinese, Japanese and Korean.
JOINED_ROLES = ["本报记者", "本報記者", "记者", "記者", "特派員", "通讯员", "报道", "報導", "기자", "특파원"]
# What a template writes when it has no name, and the controls that stand beside names.
NOT_NAMES = frozenset(
    ["admin", "administrator", "webmaster", "unknown", "anonymous", "none", "null", "undefined", "n/a", "user", "guest", "share", "follow", "subscribe", "comments", "comment", "email", "e-mail", "twitter", "facebook", "linkedin", "instagram", "print", "contact", "about", "more", "profile", "bio", "teilen", "kommentare", "kommentar", "drucken", "home", "by", "von", "the", "read", "min", "updated", "published"]
)
# Lower-case words that names do hold.
PARTICLES = frozenset(
    ["von", "van", "vom", "der", "den", "de", "del", "della", "di", "da", "do", "dos", "das", "du", "la", "le", "el", "al", "bin", "ibn", "ben", "ter", "ten", "zu", "y", "e", "i", "of", "the", "for", "für"]
)
# Where a byline goes on after the names.
AFTER_NAMES = """on,am,le,in,at,for,from,für,aus,pour,para,via,updated,published,posted,last,aktualisiert
,veröffentlicht,publié""".replace("\n", "").split(",")
