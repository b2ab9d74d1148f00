"""The downloader middleware that follows forwarding pages, as alert services' links."""

import re

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from w3lib.html import get_meta_refresh, remove_tags, remove_tags_with_content

from newsclip.middlewares.refresh import RefreshMiddleware
from newsclip.urls import absolute_url, is_same_site

_MAX_BYTES = 16_384  # a forwarding page is a script and a line
_MAX_TEXT = 300  # characters, as in "You are being taken to…" and the address
_APPLICATION = re.compile(r"(?i)<script\b[^<>]*\bsrc\b")


class ForwardingMiddleware(RefreshMiddleware):
    """Scrapy's meta refresh, and one inside `noscript` if the page has nothing else."""

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        result = super().process_response(request, response)
        if result is not response or request.meta.get("dont_redirect"):
            return result
        if not isinstance(response, HtmlResponse) or len(response.body) > _MAX_BYTES:
            return response
        if url := forwarded_to(response.text, response.url, self._maxdelay):
            redirected = self._redirect_request_using_get(request, response, url)
            return self._redirect(redirected, request, "meta refresh")
        return response


def forwarded_to(page: str, url: str, max_delay: float) -> str | None:
    """Return where a page without content sends readers who have no JavaScript.

    A story, or an application's empty shell, sends them to "please enable JavaScript".
    """
    try:
        delay, written = get_meta_refresh(page, url, ignore_tags=("script",))
    except ValueError:
        return None
    target = absolute_url(written, url)
    if not target or target == url or (delay or 0) >= max_delay:
        return None
    shown = remove_tags_with_content(page, ("script", "style", "noscript", "title"))
    has_content = len(" ".join(remove_tags(shown).split())) > _MAX_TEXT
    is_shell = _APPLICATION.search(page) and is_same_site(url, target)
    return None if has_content or is_shell else target
