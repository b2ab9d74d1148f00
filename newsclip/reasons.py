"""Why an address gave no record, or a story is incomplete: each code with its words."""

from enum import Enum
from http.client import responses


class Reason(str, Enum):
    """A member is its code, as in reports and stats, and has the `words` for it."""

    words: str

    def __new__(cls, code: str, words: str = "") -> "Reason":
        reason = str.__new__(cls, code)
        reason._value_, reason.words = code, words
        return reason

    __str__ = str.__str__

    # Why a story is not complete.
    NOT_FOLLOWED = "not_followed", "it has a next page, which was not fetched"
    FIRST_PAGE_MISSING = "first_page_missing", "its first page could not be reached"
    PAGE_MISSING = "page_missing", "it shows more pages than could be reached"
    PAYWALL = "paywall", "its text breaks off at a paywall"
    LOOP = "loop", "its next link leads back to an earlier page"
    TITLE_MISMATCH = "title_mismatch", "the next page is not the same story"
    REPEATED_TEXT = "repeated_text", "the site served an earlier page again"
    EMPTY_PAGE = "empty_page", "the next page has no text"
    NOT_IN_ARCHIVE = "not_in_archive", "the next page is not in the archive"
    MAX_ARTICLE_PAGES = "max_article_pages", "it has more pages than the limit"
    MAX_ARTICLE_BYTES = "max_article_bytes", "its pages are larger than the limit"
    MAX_PAGE_BYTES = "max_page_bytes", "a page is larger than the limit"
    MAX_ELEMENTS = "max_elements", "a page has more elements than the limit"
    TRUNCATED = "truncated", "a page breaks off before its end"
    FEED_TEXT = (
        "feed_text",
        "the page was refused, so this is only the text in the outlet's feed",
    )
    CELL_LIMIT = "cell_limit", "its text is longer than a spreadsheet's cell"
    # Why a download gave nothing.
    TIMEOUT = "timeout", "the server did not answer in time"
    UNKNOWN_HOST = "unknown_host", "the host name is unknown"
    CONNECTION_REFUSED = "connection_refused", "the server refused the connection"
    BAD_CERTIFICATE = "bad_certificate", "the server's certificate is not valid"
    DOWNLOAD_FAILED = "download_failed", "the download failed"
    TOO_MANY_REDIRECTS = "too_many_redirects", "there were too many redirects"
    TOO_LARGE = "too_large", "the download is larger than the limit"
    BROWSER_FAILED = "browser_failed", "the browser could not show the page"
    POSTPONED = "postponed", "the download was put off"
    ROBOTS_TXT = "robots_txt", "robots.txt forbids it"
    ROBOTS_TXT_REDIRECT = (
        "robots_txt_redirect",
        "it redirects to a site whose robots.txt forbids it",
    )
    ROBOTS_UNAVAILABLE = "robots_unavailable", "robots.txt could not be read"
    PRIVATE_ADDRESS = "private_address", "the address is private"
    NOT_HTTP = "not_http", "the address is not a web address"
    BAD_ADDRESS = "bad_address", "the address is not valid"
    OFF_SITE = "off_site", "the link leaves the site"
    IGNORED = "ignored", "another middleware refused it"
    DIVERTED = "diverted", "it redirects to a login, a consent form or the home page"
    UNRESOLVED_LINK = (
        "unresolved_link",
        "an aggregator's link does not lead on to its story",
    )
    NOT_A_PAGE = "not_a_page", "it is not a web page"
    EXTRACTION_ERROR = "extraction_error", "the page could not be read"
    WORKER_CRASHED = "worker_crashed", "reading the page crashed a worker"
    WORKER_TIMEOUT = "worker_timeout", "the page took too long to read"
    PIPELINE_ERROR = "pipeline_error", "a pipeline raised an error"
    # Why an address was left for a later run.
    QUEUED = "queued", "its turn has not come yet"
    CRAWL_DELAY = "crawl_delay", "the site's robots.txt asks for a longer wait"
    LIMIT = "limit", "the run reached its limit of new stories"
    MAX_SITE_URLS = "max_site_urls", "the run reached its limit of addresses"
    NEXT_POLL = "next_poll", "it was time to look for new stories again"
    PAUSED = "paused", "the site asked for a long pause"
    UNRESPONSIVE = "unresponsive", "the site stopped answering"
    WALLED = (
        "walled",
        "the site kept serving a consent wall, a bot challenge or a block",
    )
    # Why an address was dropped.
    GAVE_UP = "gave_up", "it kept failing, and will not be tried again"
    TOO_OLD = "too_old", "it is older than the period asked for"
    TOO_NEW = "too_new", "it is newer than the period asked for"
    TOO_OLD_SITEMAP = (
        "too_old_sitemap",
        "the sitemap is older than the period asked for",
    )
    TOO_OLD_LISTING = (
        "too_old_listing",
        "the listing's page is older than the period asked for",
    )
    TOO_NEW_SITEMAP = (
        "too_new_sitemap",
        "the sitemap is newer than the period asked for",
    )
    OTHER_LANGUAGE = "other_language", "it is in another language"
    OTHER_SITE = "other_site", "it is on another site"
    OTHER_OUTLET = "other_outlet", "it is another outlet's"
    OTHER_LABEL = "other_label", "it lacks the label"
    SEEN_EARLIER = "seen_earlier", "it was written before the period asked for"
    NO_MATCH = "no_match", "it matches no query"
    OPTED_OUT = "opted_out", "it opts out of text mining"
    PATTERN = "pattern", "the outlet's allow and deny patterns rule it out"
    DUPLICATE = "duplicate", "it is another address of a known story"
    REMOVED = "removed", "a notice stands in the story's place"
    WORSE_FETCH = "worse_fetch", "it is poorer than the stored story"
    SITE_PAGE = "site_page", "it is an imprint, terms or the like"
    INDEX_SITEMAP = "index_sitemap", "it is a sitemap of tags, sections or authors"
    NOT_A_LISTING = "not_a_listing", "it is not a feed or sitemap"
    LINKED_FEED = "linked_feed", "it is a feed"
    LISTING_TOO_LARGE = (
        "listing_too_large",
        "the feed or sitemap is larger than the limit",
    )
    LISTING_TOO_MANY_ENTRIES = (
        "listing_too_many_entries",
        "the feed or sitemap is longer than the limit",
    )
    LISTING_DAMAGED = "listing_damaged", "the feed or sitemap is damaged"
    LISTING_TRUNCATED = "listing_truncated", "the feed or sitemap breaks off"
    MAX_SITEMAP_DEPTH = "max_sitemap_depth", "the sitemap is nested too deeply"
    DEPTH_LIMIT = "depth_limit", "it is too many links away from the start page"
    PIPELINE = "pipeline", "one of your pipelines dropped it"
    MAX_BARREN_PAGES = "max_barren_pages", "too many pages gave no story"
    WARC_NOT_WRITTEN = "warc_not_written", "it could not be written to the WARC file"
    # What a page is, if not an article.
    LISTING = "listing", "it is a list of other pages"
    SEARCH = "search", "it is a search page"
    LOGIN = "login", "it is a login form"
    ERROR = "error", "it is an error notice"
    WALL = "wall", "it is a consent wall, a bot challenge or another such notice"
    SCRIPT_SHELL = "script_shell", "it is empty until its scripts run"
    EMPTY = "empty", "it is empty"
    UNKNOWN = "unknown", "no reason was recorded"


def in_words(code: str) -> str:
    """Return a reason for people who have not read the manual."""
    status = code.removeprefix("http_")
    if status.isdecimal() and len(status) == 3:
        return f"the server answered {status} {responses.get(int(status), '')}".strip()
    reason = Reason.__members__.get(code.upper())
    return reason.words if reason else code.replace("_", " ")
