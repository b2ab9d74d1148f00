"""The words around names in a byline, parted by white space."""

BY = "by von par por di door av af przez oleh από του της bởi بقلم מאת"
# These are also the first word of a surname.
AMBIGUOUS_BY = "von di av af"
# What may come before "by": "Written by", "Ein Kommentar von", "A cura di".
BEFORE_BY = """written posted published words story reporting reported text analysis reviewed article all
    posts more ein eine beitrag gastbeitrag artikel kommentar kolumne interview bericht analyse reportage
    geschrieben verfasst veröffentlicht publiziert erstellt gepostet alle alles mehr beiträge écrit publié
    rédigé propos recueillis escrito publicado a cura scritto geschreven skrevet"""
# These need a colon or a slash after them.
AUTHOR = """author authors autor autorin autoren autora auteur autore text texte texto tekst words yazar
    penulis reporter interview redaktion автор авторы текст 作者 记者 記者 文 撰文 著者 글"""
AND = "and und et y e en og och i ve dan и та και with mit avec"
# Where a byline goes on after the names.
AFTER_NAMES = """on am le in at for from under für aus pour para via updated published posted last
    aktualisiert veröffentlicht publié Updated Published Posted Photo Photos Photographs Photography Foto
    Fotos Illustration Illustrations"""

# A part of a byline with one of these words describes a person and is not a name.
ROLES = """editor editors correspondent reporter reporters writer writers columnist contributor journalist
    analyst producer critic chief senior director manager founder ceo president professor expert specialist
    photographer intern presenter bureau contributing freelance redakteur redakteurin korrespondent
    korrespondentin reporterin chefredakteur chefredakteurin journalistin autor autorin journaliste
    correspondant correspondante rédacteur rédactrice corresponsal periodista redactor redactora giornalista
    inviato корреспондент обозреватель редактор phd ph.d ph.d. m.d. mba cpa author"""
# Written straight before or after a name in Chinese, Japanese and Korean.
JOINED_ROLES = "本报记者 本報記者 记者 記者 特派員 通讯员 报道 報導 기자 특파원"
# What a template writes when it has no name, and the controls that stand beside names.
NOT_NAMES = """admin administrator webmaster unknown anonymous none null undefined n/a user guest share
    follow subscribe comments comment email e-mail twitter facebook linkedin instagram print contact about
    more profile bio teilen kommentare drucken home read updated md agencies agenturen agences agencias"""
# Lower-case words that names do hold.
PARTICLES = "von van vom v. der den de del della di da do dos das du la le el al bin ibn ben ter ten zu of"
