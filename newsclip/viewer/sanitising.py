"""Make a record's `html` safe to show, whatever file it came from."""

import re
from collections.abc import Collection
from html import unescape

import nh3
from markupsafe import Markup

from newsclip.urls import WEB_SCHEMES, absolute_url, host_of, is_hosted_on

_TEXT_TAGS = set(
    "a blockquote br caption code em figcaption figure h2 h3 h4 h5 h6 li ol p pre "
    "s strong sub sup table tbody td th thead tr ul".split()
)
_SPANS = {"colspan", "rowspan"}
_ATTRIBUTES = {
    "*": set(),
    "a": {"href"},
    "img": {"src", "alt"},
    "iframe": {"src"},
    "ol": {"start"},
    "td": _SPANS,
    "th": _SPANS,
}
_FIXED_ATTRIBUTES = {
    "img": {"loading": "lazy"},
    "iframe": {"sandbox": "allow-scripts allow-same-origin"},
}

# These read only what nh3 has written, and nh3 reads the result again.
_MEDIA = re.compile(
    r'<(?:img|(iframe))((?: [a-z]+="[^"]*")*)>(?(1).*?</iframe>)', re.DOTALL
)
_ATTRIBUTE = re.compile(r'([a-z]+)="([^"]*)"')


def _cleaner(tags: set[str]) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=tags,
        clean_content_tags={"script", "style", "template", "noscript"},
        attributes=_ATTRIBUTES,
        set_tag_attribute_values=_FIXED_ATTRIBUTES,
        allowed_classes={"a": {"media"}},
        url_schemes=set(WEB_SCHEMES),
        url_relative="deny",
    )


_WITH_MEDIA, _WITHOUT_MEDIA = (
    _cleaner(_TEXT_TAGS | {"img", "iframe"}),
    _cleaner(_TEXT_TAGS),
)


class Sanitiser:
    """Pictures and videos become links, unless `remote` lets the page load them."""

    def __init__(self, remote: bool, video_hosts: Collection[str]) -> None:
        self._remote, self._video_hosts = remote, video_hosts

    def clean(self, html: str) -> Markup:
        cleaned = _WITH_MEDIA.clean(html)
        if "<img" in cleaned or "<iframe" in cleaned:
            cleaned = (_WITH_MEDIA if self._remote else _WITHOUT_MEDIA).clean(
                _MEDIA.sub(self._media, cleaned)
            )
        return Markup(cleaned)

    def _media(self, match: re.Match[str]) -> str:
        attributes = {
            name: unescape(value) for name, value in _ATTRIBUTE.findall(match[2])
        }
        url, alt = absolute_url(attributes.get("src"), None), attributes.get("alt", "")
        is_video = bool(match[1])
        if url is None:
            return ""
        if self._remote and not is_video:
            return Markup('<img src="{}" alt="{}">').format(url, alt)
        if self._remote and is_hosted_on(url, self._video_hosts):
            return Markup('<iframe src="{}"></iframe>').format(url)
        label = f"{'Video' if is_video else 'Picture'} at {host_of(url)}"
        return Markup('<a class="media" href="{}"><strong>{}</strong> {}</a>').format(
            url, label, alt
        )
