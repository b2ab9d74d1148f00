"""Text that is no part of any story: walls, and lines that change by themselves."""

from random import Random

# Language, heading, paragraphs, button.
KNOWN_WALLS = [
    (
        "en",
        "We value your privacy",
        "We and our partners use cookies to store and access information on your "
        "device, for personalised advertising and audience measurement.|"
        "Select Accept all to consent, or manage your preferences. You can withdraw "
        "your consent at any time in our privacy settings.",
        "Accept all",
    ),
    (
        "en",
        "Checking your browser",
        "Please verify that you are human. This site needs to review the security of "
        "your connection before proceeding.|"
        "Enable JavaScript and cookies to continue. Reference: {reference}",
        "",
    ),
    (
        "en",
        "This content is not available in your region",
        "Unfortunately, our website is currently unavailable in your country for "
        "legal reasons.|We are looking at options that would let us offer our "
        "journalism to readers in your region, and apologise for the inconvenience.",
        "",
    ),
]
# Welsh, Swahili and Basque, for which newsclip has no words.
FOREIGN_WALLS = [
    (
        "cy",
        "Mae eich preifatrwydd yn bwysig i ni",
        "Rydym ni a'n partneriaid yn defnyddio briwsion i gadw gwybodaeth ar eich "
        "dyfais, er mwyn dangos hysbysebion a mesur ein cynulleidfa.|"
        "Drwy barhau, rydych yn cytuno i ni brosesu eich data personol at y dibenion "
        "hyn. Gallwch newid eich meddwl ar unrhyw adeg yn y gosodiadau.|"
        "Os byddwch yn gwrthod, ni fydd rhai rhannau o'r wefan yn gweithio, ac ni "
        "fyddwch yn gallu darllen ein herthyglau heb danysgrifio.",
        "Derbyn y cyfan",
    ),
    (
        "sw",
        "Tunakagua kivinjari chako kabla ya kuendelea",
        "Tafadhali subiri kidogo tunapothibitisha kwamba wewe ni binadamu. Ukaguzi "
        "huu unalinda tovuti yetu dhidi ya maombi ya kiotomatiki.|"
        "Ikiwa ukurasa huu hautabadilika baada ya sekunde chache, washa hati katika "
        "kivinjari chako kisha ujaribu tena baadaye.|"
        "Tatizo likiendelea, wasiliana na wahudumu wetu na utaje nambari hii ya "
        "kumbukumbu: {reference}.",
        "",
    ),
    (
        "eu",
        "Eduki hau ez dago eskuragarri zure herrialdean",
        "Sentitzen dugu, baina lege arrazoiengatik gure webgunea ezin da une honetan "
        "zure herrialdetik irakurri, ezta harpidetzarekin ere.|"
        "Irtenbide bat bilatzen ari gara, gure kazetaritza irakurle guztiei lehenbailehen "
        "eskaini ahal izateko, edonon daudela ere.|"
        "Akats bat dela uste baduzu, idatzi gure arreta zerbitzura, eta ahalik eta "
        "azkarren erantzungo dizugu. Eskerrik asko zure pazientziagatik.",
        "",
    ),
]

CLOSING_LINE = "The Post's reporters follow the editors' code, and check each figure with two sources."
# Heading and text.
REMOVAL_NOTICES = [
    (
        "This article has been removed",
        "This article was removed because it did not meet our editorial standards.",
    ),
    (
        "Article no longer available",
        "The story that was at this address has been taken down for legal reasons.",
    ),
]

_COUNTERS = [
    "{:,} views",
    "This article has been read {:,} times.",
    "Darllenwyd {} o weithiau",
]
_UPDATES = ["Updated {} ago", "This story was last updated {} ago.", "Posted {} ago"]
_PROMOTIONS = [
    "Get the morning briefing in your inbox every weekday, free of charge.",
    "Our spring offer ends soon: three months of unlimited reading for the price of one.",
    "Listen to this week's podcast, in which our reporters take you behind the news.",
    "Independent local journalism depends on readers like you, so please chip in today.",
    "Tickets for our food and drink weekend are on sale now, and children go free.",
    "Have you tried our puzzles? A new crossword appears each day at six.",
]


def line(kind: str, variant: int, age: int, random: Random) -> str | None:
    """The paragraph that an outlet of this kind slips into a story's body."""
    if kind == "view_counter":
        return _COUNTERS[variant % len(_COUNTERS)].format(17 + age // 97)
    if kind == "updated_ago":
        return _UPDATES[variant % len(_UPDATES)].format(_span(age))
    return random.choice(_PROMOTIONS) if kind == "promotion" else None


def _span(seconds: int) -> str:
    for unit, length in ("day", 86400), ("hour", 3600), ("minute", 60):
        if count := seconds // length:
            return f"{count} {unit}{'s' * (count > 1)}"
    return "a moment"
