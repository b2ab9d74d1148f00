import pytest

from newsclip import extract

URL = "https://harbourtimes.example/news/ferry-crews-return-to-work"
CONSENT = (
    "<p>We and our 87 partners use cookies and personal data to show you advertising and to measure it.</p>"
    "<p>You can withdraw your consent at any time in the privacy settings at the foot of each page.</p>"
    "<button>Accept all</button>"
)
STORY = (
    "<p>The island ferries sailed again on Monday, after the crews accepted an offer made on Friday.</p>"
    "<p>Shops on the island had run short of bread, milk and fuel, and the school was shut for a week.</p>"
)
DECLARED = (
    "<meta property=og:title content='Ferry crews return to work'><meta property=og:type content=article>"
    "<meta property=article:published_time content=2024-03-05T10:00:00Z>"
)
WALLS = {
    "consent": f"<h1>How would you like to read us?</h1>{CONSENT}",
    "consent under the story's tags": f"{DECLARED}<h1>Your choice</h1>{CONSENT}",
    "consent in French": "<html lang=fr><h1>Bienvenue</h1><p>Avec votre accord, nous et nos partenaires utilisons"
    " des cookies pour stocker et traiter des données personnelles.</p><p>Vous pouvez retirer votre"
    " consentement à tout moment dans notre politique de confidentialité.</p>",
    "a bare challenge": "<title>Just a moment...</title><script src=/challenge.js></script>",
    "a challenge": "<h1>harbourtimes.example</h1><p>Verifying you are human. This may take a few seconds.</p>"
    "<p>harbourtimes.example needs to review the security of your connection before proceeding.</p>",
    "a challenge in the first person": "<h1>We’re verifying your browser</h1><p>Website owner? Click here to fix.</p>",
    "a firewall": "<h1>Access Denied - Harbour Website Firewall</h1><p>If you are the site owner, whitelist your IP address.</p>",
    "a waiting room": "<h1>You are now in line</h1><p>This page will refresh by itself when it is your turn.</p>",
    "a region block": "<h1>Sorry</h1><p>Unfortunately, our website is currently unavailable in most European"
    " countries. We are looking at options that support our readers there.</p>",
    "a challenge in Russian": "<h1>Ой!</h1><p>Нам очень жаль, но запросы с вашего устройства похожи на автоматические.</p>",
    "consent in Polish": "<h1>Zanim przejdziesz dalej</h1><p>Klikając przycisk, udzielasz nam zgody na"
    " przetwarzanie Twoich danych osobowych przez nas i partnerów.</p><button>Dalej</button>",
    "consent in Czech": "<h1>Než budete pokračovat</h1><p>My a naši partneři potřebujeme váš souhlas s ukládáním cookies.</p><button>Ano</button>",
    "maintenance": "<h1>We’ll be back soon</h1><p>Sorry for the trouble, we are doing some maintenance right now.</p>",
    "maintenance in German": "<h1>Kurze Pause</h1><p>Wegen Wartungsarbeiten ist unsere Seite nicht erreichbar."
    " Bitte haben Sie etwas Geduld.</p>",
    "maintenance in Spanish": "<h1>Volvemos enseguida</h1><p>Estamos haciendo tareas de mantenimiento. Disculpa las molestias.</p>",
    "maintenance in Chinese": "<h1>温馨提示</h1><p>网站正在维护，暂时无法访问，给您带来不便，敬请谅解。</p>",
    "maintenance in Japanese": "<h1>お知らせ</h1><p>ただいまメンテナンス中のため、ご利用いただけません。しばらくお待ちください。</p>",
    "a parked domain": "<h1>This domain is for sale</h1><p>Make an offer today, and a broker will call back.</p>",
}
STORIES = {
    "under a banner": f"<div class=cookies>{CONSENT}</div><h1>Ferry crews return to work</h1>{STORY}",
    "about cookies": "<h1>Watchdog fines port over cookie banner</h1><p>By Mira Holt, 5 March 2024</p>"
    "<p>The privacy watchdog has fined the port because its website set cookies without consent.</p>"
    "<p>“We and our partners use cookies to improve the service,” the banner had said.</p>",
    "about captchas": "<h1>Are you a robot?</h1><p>By Mira Holt, 5 March 2024</p>"
    + STORY * 3,
    "of one line, above a banner": f"<h1>Story 1</h1><p>The island ferries sailed again on Monday.</p><div class=cookies>{CONSENT}</div>",
    "about an outage": "<h1>Port website shut</h1><p>The port’s website is unavailable because of maintenance.</p>"
    "<p>“We are sorry, and ask you to please try again later,” the harbour master said.</p>",
    "about an outage, in German": "<h1>Fähre fällt aus</h1><p>Wegen Wartungsarbeiten ist die Insel am Montag"
    " nicht erreichbar. Sie wird aus der Luft versorgt.</p>",
    "in the first person": "<h1>Robots at the port</h1><p>We saw the automated quay, where a robot unloads your parcel.</p>",
    "of a closure": "<h1>Bridge shut</h1><p>The bridge is unavailable during maintenance. Please use the ferry if you can.</p>",
    "of advice": "<h1>Clearing cookies</h1><p>Open your browser’s privacy settings, and you will find them listed.</p>",
    "to the readers": "<h1>A new look</h1><p>We have rebuilt our website, and we hope that you like it.</p>",
}


@pytest.mark.parametrize("url", [URL, URL.replace("/news/", "/2024/03/05/")])
@pytest.mark.parametrize("name", WALLS)
def test_walls(name, url):
    found = extract(WALLS[name], url)
    assert (found.page_kind, found.is_article) == ("wall", False)


@pytest.mark.parametrize("url", [URL, URL.replace("/news/", "/2024/03/05/")])
@pytest.mark.parametrize("name", STORIES)
def test_stories_that_are_no_walls(name, url):
    assert extract(STORIES[name], url).page_kind == "article"


def test_a_front_page_under_a_banner_is_no_wall():
    link = "<h2><a href=/story/{0}>Harbour wall to be mended in stage {0}</a></h2>"
    page = f"<div>{CONSENT}</div>" + "".join(map(link.format, range(30)))
    assert extract(page, "https://harbourtimes.example/").page_kind == "listing"
