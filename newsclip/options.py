"""Everything that tunes an extraction, as one frozen and validated value."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import lru_cache

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from newsclip.urls import ascii_host, domains_of, host_of

METHODS = ("auto", "candidates", "tpr", "etpr", "setpr")

AD_HOSTS = (
    "2mdn.net", "adform.net", "adnxs.com", "adsrvr.org", "advertising.com",
    "amazon-adsystem.com", "atdmt.com", "buysellads.com", "criteo.com",
    "doubleclick.net", "googleadservices.com", "googlesyndication.com", "outbrain.com",
    "quantserve.com", "scorecardresearch.com", "serving-sys.com", "smartadserver.com",
    "taboola.com",
)  # fmt: skip
VIDEO_HOSTS = (
    "dailymotion.com", "player.bilibili.com", "players.brightcove.net", "vimeo.com",
    "youtube-nocookie.com", "youtube.com",
)  # fmt: skip


def is_xpath(selector: str | None) -> bool:
    """Any other selector is CSS."""
    return (selector or "").startswith(("/", "(", "./"))


@lru_cache(maxsize=1024)
def compile_selector(selector: str) -> etree.XPath:
    try:
        xpath = etree.XPath(
            selector if is_xpath(selector) else HTMLTranslator().css_to_xpath(selector)
        )
        # Unknown functions and prefixes come to light only when the expression runs.
        selects_nodes = isinstance(xpath(etree.Element("html")), list)
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(f"{selector!r} is not a valid selector: {error}") from None
    if not selects_nodes:
        raise ValueError(
            f"{selector!r} is not a valid selector: it selects no elements"
        )
    return xpath


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """One site's selectors. Each is CSS or XPath, or a list of CSS selectors."""

    body: str | None = None
    keep: str | None = None  # adds to the body, and takes nothing from it
    drop: str | None = None
    next_link: str | None = None

    def __post_init__(self) -> None:
        for name in (one.name for one in fields(self)):
            selector = getattr(self, name)
            if isinstance(selector, list | tuple):
                with suppress(TypeError):
                    selector = ", ".join(selector)
            if not isinstance(selector, str | None):
                raise ValueError(f"{name} must be a selector, not {selector!r}")
            if selector := (selector or "").strip():
                compile_selector(selector)
            object.__setattr__(self, name, selector or None)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `extract`. `NEWSCLIP_<NAME>` fills the field of that name."""

    threshold: float | None = None  # the paper's λ; None takes its value for the method
    alpha: float = 1.0  # the paper's α
    radius: int = 1  # the paper's r
    blocked_hosts: tuple[str, ...] = AD_HOSTS
    video_hosts: tuple[str, ...] = VIDEO_HOSTS
    overrides: Mapping[str, Overrides] = field(default_factory=dict, hash=False)
    max_page_bytes: int = 10_000_000
    max_elements: int = 100_000
    max_article_pages: int = 50
    max_article_bytes: int = 50_000_000

    def __post_init__(self) -> None:
        if self.threshold is not None:
            _check_number("threshold", self.threshold)
        _check_number("alpha", self.alpha)
        _check_whole("radius", self.radius, least=0)
        for name in (one.name for one in fields(self) if one.name.startswith("max_")):
            _check_whole(name, getattr(self, name), least=1)
        for name in ("blocked_hosts", "video_hosts"):
            object.__setattr__(self, name, _hosts(name, getattr(self, name)))
        object.__setattr__(self, "overrides", _overrides_by_domain(self.overrides))

    def overrides_for(self, url: str | None) -> Overrides:
        """The overrides of the most specific domain that covers the address."""
        host = host_of(url)
        with suppress(ValueError):
            host = ascii_host(host)
        for domain in (*domains_of(host), "*"):
            if domain in self.overrides:
                return self.overrides[domain]
        return _NO_OVERRIDES


_NO_OVERRIDES = Overrides()


def check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")


def _check_number(name: str, value: object) -> None:
    is_number = isinstance(value, int | float) and 0 <= value < math.inf
    if isinstance(value, bool) or not is_number:
        raise ValueError(f"{name} must be a number of 0 or more, not {value!r}")


def _check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise ValueError(
            f"{name} must be a whole number of {least} or more, not {value!r}"
        )


def _domain(name: str, typed: object) -> str:
    """Users paste URLs where domains are meant. Pages name hosts in ASCII."""
    if isinstance(typed, str) and (
        host := host_of(typed.strip() if "//" in typed else f"//{typed.strip()}")
    ):
        return ascii_host(host).removeprefix("www.")
    raise ValueError(f"{name}: {typed!r} is not a host name")


def _hosts(name: str, hosts: object) -> tuple[str, ...]:
    if isinstance(hosts, str) or not isinstance(hosts, Iterable):
        raise ValueError(f"{name} must be a list of host names, not {hosts!r}")
    return tuple(_domain(name, host) for host in hosts)


def _overrides_by_domain(overrides: object) -> dict[str, Overrides]:
    if not isinstance(overrides, Mapping):
        raise ValueError(f"overrides must map domains to selectors, not {overrides!r}")
    known = [one.name for one in fields(Overrides)]
    by_domain = {}
    for domain, selectors in overrides.items():
        if isinstance(selectors, Mapping) and set(selectors) <= set(known):
            selectors = Overrides(**selectors)
        if not isinstance(selectors, Overrides):
            raise ValueError(
                f"overrides for {domain} may set {', '.join(known)}; got {selectors!r}"
            )
        by_domain[_domain("overrides", domain)] = selectors
    return by_domain
