"""Set phrases of the text around a story, in lower case."""


def _listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",")]


# Before a colon or alone on a line, these point to another story, credit or advert.
LABELS = _listed("""
    read more, read also, also read, read next, read too, must read,
    related, related story, related stories, related article,
    related articles, related content, related coverage, see also,
    also see, see more, don't miss, don’t miss, you may also like,
    you might also like, more on this story, icymi, photo, photo credit,
    image credit, featured image, advertisement, story continues below,
    story continues below advertisement, article continues below,
    article continues after advertisement, lesen sie auch,
    lesen sie hier, lesen sie mehr, lies auch, auch interessant,
    auch lesenswert, mehr zum thema, mehr dazu, lesetipp, foto, fotos,
    beitragsbild, titelbild, anzeige, empfohlener redaktioneller inhalt,
    empfohlener externer inhalt, externer inhalt, lire aussi,
    à lire aussi, a lire aussi, à lire également, voir aussi,
    à voir aussi, sur le même sujet, publicité, lee también,
    lea también, leer también, lee más, leer más, lea además,
    ver también, mira también, te puede interesar, le puede interesar,
    también te puede interesar, puedes ver, publicidad, leggi anche,
    ti potrebbe interessare, pubblicità, leia também, leia mais,
    veja também, publicidade, lees ook, lees meer, läs också, läs mer,
    les også, læs også, lue myös, lue lisää, czytaj także, czytaj też,
    czytaj również, czytaj więcej, zobacz także, zobacz też,
    zobacz również, přečtěte si také, čtěte také, citește și,
    olvassa el, читайте также, читайте ещё, читайте також, фото,
    διαβάστε επίσης, διαβάστε ακόμα, ilgili haber, baca juga, xem thêm,
    اقرأ أيضا, اقرأ أيضًا, اقرأ أيضاً, यह भी पढ़ें, ये भी पढ़ें, 延伸阅读,
    延伸閱讀, 相关阅读, 推荐阅读, 责任编辑, 責任編輯, 関連記事, 관련기사
""")

# An appeal opens with one of these, and names a channel.
APPEALS = _listed("""
    subscribe, sign up, follow, like us, join our, join us, click here,
    download, get the latest, get our, never miss, stay up to date,
    stay updated, for more news, for more stories, for the latest,
    for all the latest, catch all the, abonnieren sie, abonniere,
    folgen sie, folge uns, folgt uns, melden sie sich, abonnez-vous,
    suivez, inscrivez-vous, suscríbete, suscríbase, síguenos, sigue a,
    únete, iscriviti, segui, assine, siga, inscreva-se, volg ons,
    obserwuj, zapisz się, подписывайтесь, подпишитесь, ακολουθήστε
""")
CHANNELS = _listed("""
    newsletter, inbox, news app, our app, edition, news alert, twitter,
    facebook, instagram, whatsapp, telegram, google news,
    google actualités, youtube, tiktok, boletín, телеграм, канал
""")

# How a paywall's or a cookie banner's notice opens.
NOTICES = _listed("""
    this article is for subscribers, this article is only available,
    this content is for subscribers, to continue reading,
    to keep reading, to read the full, to view the full,
    subscribe to continue, subscribe to keep reading,
    already a subscriber, already have an account,
    support local journalism, support independent journalism,
    support our journalism, we use cookies, this site uses cookies,
    this website uses cookies, we and our partners,
    we value your privacy, wir verwenden cookies,
    wir und unsere partner, sie sind bereits abonnent,
    cet article est réservé, nous utilisons des cookies,
    este contenido es exclusivo, utilizamos cookies
""")

# A request for consent names an embed, and asks for leave to show it.
EMBEDS = _listed("""
    externe inhalt, externen inhalt, externer inhalt, inhalte von,
    drittplattform, external content, content provided by,
    third-party content, embedded content, cookie, contenu externe,
    contenido externo
""")
CONSENTS = _listed("""
    einverstanden, ihre zustimmung, deine zustimmung, ihre einwilligung,
    datenschutzerklärung, an dieser stelle, your permission,
    your consent, you agree, you consent, please accept, to view this,
    to display this, votre consentement, votre accord,
    su consentimiento, tu consentimiento
""")
