"""What pages say when they are not, or not wholly, a story.

Each line is a regular expression, and an indented line continues the one above.
"""

PAYWALL = r"""
(?:subscri|sign in|log in|register|become a member).{0,40} to (?:continue|keep) reading
(?:subscribe|sign in|log in|register).{0,20} to (?:read|unlock|access|view) (?:the |this )?
    (?:full|rest|whole|entire|article|story|on\b)
(?:continue|keep) reading.{0,30}(?:subscri|sign in|log in)
(?:article|story|content|post) is (?:only |exclusively )?(?:available |reserved |exclusive )?(?:only )?
    (?:for|to) (?:our )?(?:paid |paying |premium )?(?:subscribers|members)
subscribers? only|already (?:a subscriber|have a subscription)|reached your (?:\w+ ){0,3}limit
weiterlesen mit|(?:nur|exklusiv) für abonnent|(?:bereits|schon) (?:digital-)?abonnent
abonnieren.{0,30}weiter(?:zu)?lesen
réservée? aux abonnés|abonnez-vous pour (?:lire|continuer)|déjà abonné
(?:exclusivo|solo|sólo) para (?:suscriptores|assinantes)|suscr[ií]bete para (?:seguir|continuar|leer)
riservato agli abbonati|abbonati per (?:continuare|leggere)|alleen voor abonnees
dla prenumeratorów|только для подписчиков
有料会員限定|有料記事|会員限定|付费阅读|订阅后.{0,4}阅读|訂閱.{0,4}閱讀
"""
SCRIPT_NEEDED = r"""
(?:enable|activate|turn on|requires?|needs?|without) javascript
javascript (?:is |must be )?(?:required|disabled|enabled|needed|aktivieren)
^(?:loading|please wait|wird geladen|chargement|cargando)\b.{0,30}$
"""
# The first word of a link that leads to no other story.
WAYFINDING = """next previous prev back home page single print weiter zurück seite nächste suivant précédent
    siguiente anterior далее назад 下一页 上一页 下一頁 上一頁 次へ 前へ"""

# The rest must match a whole heading, less its marks, so that news about errors is still news.
MISSING = r"""
(?:(?:error )?\d{3} |sorry |oops )?(?:(?:the |this |that |requested ){0,2}
    (?:page|file|article|story|content|post) )?(?:was )?not found(?: \d{3})?
(?:\w{2,6} |we re sorry )?(?:but )?(?:the |this |that )?(?:requested )?(?:page|article|story|content|url)
    (?: you (?:\w+ ){1,3}| )(?:can ?no?t|can t|could ?no?t|couldn t|does ?no?t|doesn t|is ?no?t|isn t
    |is no longer|no longer|has been|was|was not) (?:be found|found|exists?|available|removed|deleted).{0,30}
(?:\w{2,6} |we re sorry )?(?:but )?we (?:can ?no?t|can t|could ?no?t|couldn t) (?:seem to )?find
    (?: that| the| this) (?:page|article|story).{0,30}
(?:\d{3} )?(?:die |diese |der )?(?:\w+te )?(?:seite|artikel) (?:wurde |konnte )?(?:leider )?
    nicht gefunden(?: werden)?|nicht gefunden|diese seite (?:existiert|gibt es) (?:leider )?nicht(?: mehr)?
(?:\d{3} )?page (?:introuvable|non trouvée)|cette page n existe (?:pas|plus)
(?:\d{3} )?p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)
nie znaleziono strony|strona nie (?:istnieje|została znaleziona)|sayfa bulunamadı
sidan (?:hittades inte|kunde inte hittas)|η σελίδα δεν? βρέθηκε|الصفحة غير موجودة
(?:\d{3} )?(?:страница не найдена|сторінку не знайдено)
.{0,12}(?:页面不存在|页面未找到|找不到页面|找不到網頁|頁面不存在)
.{0,12}(?:ページ[がは]見つかりません(?:でした)?|페이지를 찾을 수 없습니다)
"""
ERROR = r"""
(?:http )?(?:error |fehler |erreur |errore |erro |błąd |ошибка )?(?:40[0-4]|410|429|50[0-4])(?: error)?
(?:\d{3} )?(?:forbidden|access denied|unauthori[sz]ed|bad request|bad gateway|gateway time ?out
    |too many requests|(?:internal )?server error|service (?:temporarily )?unavailable)
error|fehler|erreur|errore|ошибка|oops|nothing found|no such page|page (?:unavailable|missing|gone)
an error (?:has )?occurred|(?:\w{2,6} )?something went wrong
just a moment|attention required|are you a (?:robot|human)|(?:down for|under) maintenance
"""
SEARCH = r"""
(?:site )?search|(?:\d+ )?search results?(?: for .*)?|you searched for .*
(?:\d+|no|showing) results? (?:found )?for .*
suche|suchergebnisse?(?: für .*)?|recherche|résultats? de (?:la |votre )?recherche.*
buscar|búsqueda|busca|resultados? d[ea] (?:la )?(?:búsqueda|busca|pesquisa).*
cerca|risultati (?:della |di )?ricerca.*|zoeken|zoekresultaten.*|szukaj|wyniki wyszukiwania.*
arama sonuçları|поиск|результаты поиска.*|.{0,20}(?:搜索结果|搜尋結果|検索結果|검색 ?결과)|搜索|検索
"""
LOGIN = r"""
(?:please |member |user |subscriber |account )?(?:log ?in|log on|sign ?in|sign ?up|register)
    (?: (?:or|and) (?:register|sign up|subscribe))?(?: required| to (?:your account|continue))?
create (?:an |your )?account|my account|(?:forgot|reset) (?:your )?password
anmelden|anmeldung|einloggen|registrieren|connexion|se connecter|connectez vous|iniciar? sesión|entrar
accedi|inloggen|logga in|zaloguj(?: się)?|logowanie|giriş(?: yap)?|вход|войти|σύνδεση|تسجيل الدخول
(?:用户)?登录|登入|ログイン|로그인
"""
