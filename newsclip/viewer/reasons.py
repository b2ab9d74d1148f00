"""Reason codes in words, for people who have not read the manual."""

from http.client import responses

_WORDS = {
    # Why a story is not complete.
    "not_followed": "it has a next page, which was not fetched",
    "first_page_missing": "its first page could not be reached",
    "page_missing": "a page in the middle could not be reached",
    "loop": "its next link leads back to an earlier page",
    "title_mismatch": "the next page is not the same story",
    "repeated_text": "the site served an earlier page again",
    "empty_page": "the next page has no text",
    "not_in_archive": "the next page is not in the archive",
    "max_article_pages": "it has more pages than the limit",
    "max_article_bytes": "its pages are larger than the limit",
    "max_page_bytes": "a page is larger than the limit",
    "max_elements": "a page has more elements than the limit",
    "truncated": "a page breaks off before its end",
    # Why a download gave nothing.
    "timeout": "the server did not answer in time",
    "unknown_host": "the host name is unknown",
    "connection_refused": "the server refused the connection",
    "bad_certificate": "the server's certificate is not valid",
    "download_failed": "the download failed",
    "too_many_redirects": "there were too many redirects",
    "too_large": "the download is larger than the limit",
    "postponed": "the download was put off",
    "robots_txt": "robots.txt forbids it",
    "robots_unavailable": "robots.txt could not be read",
    "private_address": "the address is private",
    "not_http": "the address is not a web address",
    "bad_address": "the address is not valid",
    "off_site": "the link leaves the site",
    "ignored": "another middleware refused it",
    "diverted": "it redirects to a login, a consent form or the home page",
    "not_a_page": "it is not a web page",
    "extraction_error": "the page could not be read",
    "worker_crashed": "the page could not be read",
    "worker_timeout": "the page took too long to read",
    "pipeline_error": "a pipeline raised an error",
    "crawl_delay": "the site's robots.txt asks for a longer wait",
    # Why an address was dropped.
    "gave_up": "it kept failing, and will not be tried again",
    "too_old": "it is older than the period asked for",
    "too_new": "it is newer than the period asked for",
    "too_old_sitemap": "the sitemap is older than the period asked for",
    "too_new_sitemap": "the sitemap is newer than the period asked for",
    "other_language": "it is in another language",
    "other_site": "it is on another site",
    "no_match": "it matches no query",
    "opted_out": "it opts out of text mining",
    "pattern": "the outlet's allow and deny patterns rule it out",
    "duplicate": "it is another address of a known story",
    "worse_fetch": "it is poorer than the stored story",
    "site_page": "it is an imprint, terms or the like",
    "index_sitemap": "it is a sitemap of tags, sections or authors",
    "not_a_listing": "it is not a feed or sitemap",
    "linked_feed": "it is a feed",
    "listing_too_large": "the feed or sitemap is larger than the limit",
    "listing_too_many_entries": "the feed or sitemap is longer than the limit",
    "listing_damaged": "the feed or sitemap is damaged",
    "listing_truncated": "the feed or sitemap breaks off",
    "max_sitemap_depth": "the sitemap is nested too deeply",
    "max_barren_pages": "too many pages gave no story",
    "warc_not_written": "it could not be written to the WARC file",
    # What a page is, if not an article.
    "listing": "it is a list of other pages",
    "search": "it is a search page",
    "login": "it is a login form",
    "error": "it is an error notice",
    "wall": "it is a consent wall, a bot challenge or a region block",
    "script_shell": "it is empty until its scripts run",
    "empty": "it is empty",
    "unknown": "no reason was recorded",
}


def in_words(reason: str) -> str:
    status = reason.removeprefix("http_")
    if status.isdecimal() and len(status) == 3:
        return f"the server answered {status} {responses.get(int(status), '')}".strip()
    return _WORDS.get(reason) or reason.replace("_", " ")
