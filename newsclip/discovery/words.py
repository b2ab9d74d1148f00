"""Names that sites give to the parts of themselves that hold no news, as they stand in addresses."""

# What a reader is sent to instead of a story.
WALLS = """
    consent cookie-consent cookiewall cookie-wall gdpr privacy-gate auth sso subscription subscriptions
    paywall captcha challenge blocked maintenance unavailable error not-found registration
""".split()

# The outlet's pages about itself, and its accounts.
STANDING_PAGES = """
    about about-us aboutus contact contact-us contactus imprint masthead advertise advertise-with-us
    privacy-policy privacy-notice privacy-statement privacy cookie-policy cookies disclaimer terms tos
    terms-of-use terms-of-service terms-and-conditions terms-conditions accessibility-statement faq
    login log-in signin sign-in signup sign-up register subscribe
    abo abonnement anmelden connexion inloggen suscripcion
    account my-account cart checkout donate wp-admin wp-login
    impressum datenschutz datenschutzerklaerung agb kontakt ueber-uns nutzungsbedingungen
    mentions-legales cgu cgv qui-sommes-nous a-propos politique-de-confidentialite
    aviso-legal contacto quienes-somos politica-de-privacidad politica-de-cookies
    chi-siamo contatti quem-somos contato politica-de-privacidade over-ons colofon om-oss o-nas
""".split()

# What a sitemap is named after if it lists index pages and not stories.
INDEX_SITEMAPS = """
    tag tags post_tag category categories author authors users taxonomies topics attachment
""".split()
