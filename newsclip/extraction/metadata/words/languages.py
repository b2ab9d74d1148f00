"""What tells one language from another."""

# Frequent short words, for languages that share a script.
COMMON_WORDS = {
    "en": "the and of to that with was for have from this are is",
    "de": "der die und das nicht mit ist von den sich auf ein für",
    "fr": "le les des et est une dans pour qui du sur pas au",
    "es": "el los las y del una por con para que se su al",
    "pt": "os não uma com para que do da em foi ao dos é",
    "it": "il che di della per non una sono gli è con del nel",
    "nl": "het een van en dat niet zijn voor op met is ook te",
    "sv": "och att det som är för på inte med av till har ett",
    "da": "og at det som er for på ikke med af til har blev",
    "no": "og at det som er for på ikke med av til har ble",
    "fi": "ja on ei että oli myös mukaan hän ovat mutta kun sen",
    "pl": "się nie na jest że w z do przez oraz jak od po",
    "cs": "se na je že v z pro ale jako by podle také už",
    "ro": "și în de cu este că pentru din la pe care au mai",
    "hu": "az és hogy nem egy is meg volt már csak szerint",
    "tr": "ve bir bu için ile olarak daha olan çok sonra gibi",
    "id": "yang dan di dengan untuk dari ini itu tidak pada akan",
    "vi": "và của là có được trong cho không các người với những",
    "ru": "и что не на это по как из с для был также он",
    "uk": "і що не на це та як із з для був також він",
    "bg": "и че не на това за от се да са като ще е",
    "ar": "في من على أن إلى التي عن الذي مع هذا",
    "fa": "در از به که را این است با برای آن",
    "hi": "के में है की और से को का पर ने",
}

# For each script: its letters, the language it stands for alone (if any), and those usually written in it.
SCRIPTS = (
    ("\u3040-\u30ff", "ja", "ja"),
    ("\uac00-\ud7af", "ko", "ko"),
    ("\u4e00-\u9fff", "zh", "zh ja ko yue cmn"),
    ("\u0e00-\u0e7f", "th", "th"),
    ("\u0370-\u03ff", "el", "el"),
    ("\u0590-\u05ff", "he", "he yi iw"),
)

# Country codes and retired codes that pages give in place of a language.
MISNOMERS = {
    "jp": "ja",
    "cn": "zh",
    "gr": "el",
    "ua": "uk",
    "cz": "cs",
    "dk": "da",
    "iw": "he",
    "in": "id",
}
MISNOMERS |= {
    "eng": "en",
    "ger": "de",
    "deu": "de",
    "fra": "fr",
    "fre": "fr",
    "spa": "es",
    "rus": "ru",
}
MISNOMERS |= {
    "english": "en",
    "german": "de",
    "deutsch": "de",
    "french": "fr",
    "spanish": "es",
}
