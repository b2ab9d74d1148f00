"""The words of pagers, by language. An underscore joins the words of a phrase."""

NEXT = """
    next forward  weiter nächste nächster nächstes vorwärts vor  suivant suivante  siguiente sigue següent
    próxima próximo proxima seguinte  successiva successivo avanti prossima seguente  volgende verder
    nästa neste næste seuraava järgmine  następna następne następny dalej  další ďalšia ďalej nasledujúca
    naslednja sljedeća sledeća slijedeća  következő tovább  următoare următoarea următor următorul înainte
    kitas sekantis nākamā  sonraki ileri  далее дальше следующая следующий след вперед вперёд
    далі наступна наступний  следваща следващата напред следећа  επόμενη επόμενο  הבא הבאה
    التالي التالية  بعدی بعد  اگلا  अगला अगले आगे  পরবর্তী পরের  selanjutnya berikutnya seterusnya
    tiếp sau  susunod  ถัดไป ต่อไป  다음  次へ 次の 次ページ 次頁  下一 下页 下頁 后页 後頁
"""
CONTINUE = """
    continue continued continues contd read_more read_on keep_reading  weiterlesen fortsetzung lesen_sie
    suite continuer  continuar continúa seguir_leyendo  continua  lees_meer  fortsätt läs_mer
    czytaj_więcej  pokračovat pokračování  devamı  продолжение продовження  συνέχεια  lanjut lanjutkan
    계속  続き つづき  继续 繼續
"""
PREVIOUS = """
    previous prev back  zurück vorherige vorige  précédent précédente  anterior  precedente indietro terug
    föregående forrige edellinen eelmine  poprzednia poprzednie poprzedni wstecz  předchozí predchádzajúca
    prethodna  előző  anterioară înapoi  önceki geri  назад предыдущая пред попередня предишна
    προηγούμενη προηγούμενο  הקודם  السابق السابقة  قبلی  पिछला  sebelumnya  trước  ก่อนหน้า  이전
    前へ 前の 前ページ 前頁  上一 上页 上頁 前页
"""
ENDS = """
    first last  erste letzte  première dernière  primera primeira última  prima ultima  eerste laatste
    pierwsza ostatnia  первая последняя  처음 마지막  最初 最後  首页 首頁 尾页 尾頁 末页 末頁
"""
PAGE = """
    page pages pg  seite seiten  página páginas pagina pagine pàgina  sida sidan side sivu lehekülg
    strona strony stronie strana stránka stranica stran  oldal  puslapis lapa  sayfa  страница страницы стр
    сторінка страна  σελίδα  עמוד העמוד לעמוד הדף  صفحة الصفحة صفحه صفحہ  पेज पृष्ठ  পৃষ্ঠা  halaman laman
    trang  pahina  หน้า  페이지  ページ  页 頁
"""
SINGLE_PAGE = """
    single_page one_page all_pages view_all show_all see_all read_all full_story full_article full_text
    entire_article whole_article  einer_seite alle_seiten komplettansicht ganzen_artikel  seule_page
    sola_página página_única artículo_completo  pagina_unica  één_pagina  jednej_stronie całość
    одной_странице одній_сторінці целиком  tek_sayfa tek_parça  semua  전체
    全文 单页 單頁 全部 一括 1ページで
"""
# What a "next" link leads to when it does not lead to a page of this story.
OTHER_THINGS = """
    story stories article articles post posts entry entries news chapter section episode issue photo image
    picture video recipe older newer slide question
     artikel beitrag beiträge meldung nachricht bild ältere  billet
    artículo noticia notícia entrada artigo matéria foto imagen  articolo notizia  bericht  inlägg
    artykuł wpis zdjęcie  článek  cikk  haber yazı  статья новость запись фото стаття новина  άρθρο
    כתבה הכתבה  المقال الخبر  berita  bài  기사 다음글  記事 写真 画像  篇 一条 一則 一则 一张 一張 一版
"""
COMMENTS = """
    comment comments replies response responses thoughts_on your_say discussion reviews
    commentaires réactions  kommentar kommentare kommentarer leserkommentare lesermeinungen
    kommentit  comentarii  bình_luận
    comentarios comentários  commenti  reacties  komentarze opinie komentáře komentar  hozzászólások  yorumlar
    комментарии комментария комментариев отзывы коментарі коментари  σχόλια  תגובות  تعليقات التعليقات
    نظرات  ความคิดเห็น  댓글  コメント  评论 評論 留言 跟帖
"""
REPLY = "reply antworten répondre responder rispondi odpowiedz ответить yanıtla balas 답글 返信 回复 回覆"
# Words that stand in a pager's text beside the ones above.
FILLERS = """
    of on to go the a as in view read from showing have  von zur auf  de sur la  di  van  av af  z  из  з
    dari  第 共 目 へ
"""
# Page numbers from 2 on, as they are spelled after a word for "page".
NUMERALS = ("two three four five six seven eight nine", "二 三 四 五 六 七 八 九")

FORWARD_ARROWS = ">›»→⇒⟩〉≫▶►▸❯➔➜➡"
BACKWARD_ARROWS = "<‹«←⇐⟨〈≪◀◄◂❮⬅"
COUNTER_JOINS = "/|of|von|de|di|sur|van|av|af|z|ze|из|з|dari|από|מתוך|من"

# Patterns for the names in addresses.
PAGE_NAME = (
    "pag(?!.{0,9}size)|seite|suite|stron|stran|sayfa|halaman|sivu|oldal"
    "|^(?:p|(?:cur)?pg|pn|pgno?|pnum|str|sida|side|trang|start|limitstart)$"
)
COMMENT_NAME = (
    "[ck]omm?ent(?!ary)|repl(?:y|ies)|dis[qk]us|discuss|talkback|(?<!cor)respond|reacties|yorum|pinglun"
    "|forum|^(?:cpage|cp)$"
)
ASIDE_NAME = (
    "photo|foto|image|img|bild|galler|galer|video|print|share|attach|teaser|related|review|vot|rating|sort"
    "|lang|month|slide|font|size|answer|poll|question"
    "|^(?:pic|figure|table|amp|tab|day|d|week|v|rate|stars?)$"
    "|^(?:per.?page|e-page.*|query-.*page|[0-9a-f]{8}_page)$"
)
IDENTITY_NAME = (
    "id$|^(?:art|story|news|post|item|doc|title|slug|name)|^(?:no|nr|idx|idxno|seq)$"
)
STORY_ID_NAME = "^(?:art|story|news|post|doc|content|review|id$)"
NOISE_NAME = "^chash$|sess"  # changes from link to link, and means nothing
# A number after one of these counts stories, not pages.
SERIES_NAMES = (
    "archives blog entry node post id no nr issue vol episode ep week day round"
)
PART_NAMES = "part teil partie parte chapter"  # of a series as often as of a story
VIEW_NAMES = "all full fullstory single print true"
SILENT_TOKENS = "index default html htm shtml xhtml php asp aspx jsp cfm cms"

# Patterns for the classes and ids of elements.
PAGER_LABEL = "pag(?:er|ina|ing|enav|enum|elink|ebreak)|page[-_]?(?:nav|num|link)|pages|nextpage|next[-_]page"
STORY_PAGER_LABEL = "(?:article|post|entry|story)[-_]{0,2}pag|page-links"
# These say something of a story, and do not make the element one of its comments.
COMMENT_STATE_LABEL = (
    "(?:has|with|no)[-_]comments?|comments?[-_](?:open|closed|enabled|disabled)"
)
ASIDE_LABEL = "sidebar|photo|related|recommend|carousel|slider|gallery|calendar|teaser"
# Lists of stories as Drupal, Webflow and WordPress name them.
LIST_LABEL = "view-id-|w-dyn-list|wp-block-query|posts-navigation"
NEIGHBOUR_LABEL = (
    "(?:next|prev|previous)[-_]?(?:post|article|story|entry)|(?:post|article|story)[-_]?(?:next|prev)"
    "|post-navigation|nav-(?:next|previous)|blog-pager"
)
