"""The names of meta tags, parted by white space, the most trusted first."""

TITLE = "og:title twitter:title title dc.title headline"
DESCRIPTION = "description og:description twitter:description dc.description"
IMAGE = "og:image og:image:secure_url og:image:url twitter:image twitter:image:src"
LANGUAGE = "content-language og:locale inlanguage dc.language language"
SECTION = "article:section og:article:section articlesection parsely-section section"
TAGS = "article:tag og:article:tag"
KEYWORDS = "news_keywords parsely-tags sailthru.tags keywords"

AUTHOR = """citation_author parsely-author article:author og:article:author author
    sailthru.author byl dc.creator dcterms.creator cxenseparse:author
    article:author_name"""

PUBLISHED = """article:published_time og:article:published_time og:published_time
    datepublished article:published article.published published_time parsely-pub-date
    sailthru.date pubdate publishdate publish-date publish_date publication_date
    published_date published-date published_at og:pubdate cxenseparse:recs:publishtime
    cxenseparse:publishtime dc.date.issued dcterms.issued citation_publication_date
    citation_date"""
MODIFIED = """article:modified_time og:article:modified_time og:updated_time
    datemodified article:modified article.updated dcterms.modified dc.date.modified"""
# Content systems also fill these with the time of the last edit, or of the request.
VAGUE_DATE = "dcterms.created dc.date.created datecreated dc.date dcterms.date date"

LICENSE = "dcterms.license dc.license dc.rights.license license"
RIGHTS = "dc.rights dcterms.rights copyright"
