"""From markup to a tree, within the limits."""

from lxml import etree
from w3lib.encoding import html_to_unicode

from newsclip.extraction.dom.model import Node, Page, matching_elements
from newsclip.extraction.dom.walk import Walk
from newsclip.options import Options
from newsclip.urls import absolute_url

SMALL_PAGE = 20_000  # bytes

_COUNT_ELEMENTS = etree.XPath("count(//*)")


class LimitExceeded(ValueError):
    """The page is past one of the limits in `Options`."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit)
        self.limit = limit


def parse(
    html: str | bytes, url: str | None, options: Options, *, skip_menus: bool = False
) -> Page:
    if len(html) > options.max_page_bytes:
        raise LimitExceeded("max_page_bytes")
    text = html if isinstance(html, str) else html_to_unicode(None, html)[1]
    markup = text.encode("utf-8", "replace")
    if len(markup) > options.max_page_bytes and isinstance(html, str):
        raise LimitExceeded("max_page_bytes")

    # Scripts hold tags too, so this count is rough; it spares us the memory of a tree far past the limit.
    tags = markup.count(b"<") if len(markup) > 3 * options.max_elements else 0
    if (
        tags > 2 * options.max_elements
        and tags - markup.count(b"</") > 2 * options.max_elements
    ):
        raise LimitExceeded("max_elements")

    # `huge_tree` raises the depth at which libxml2 silently stops from 256 to 2,048.
    parser = etree.HTMLParser(
        encoding="utf-8",
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root = etree.fromstring(markup.replace(b"\0", b""), parser)
    if root is None:
        root = etree.Element("html")
    root.extend(
        [*root.itersiblings()]
    )  # libxml2 puts whatever follows </html> beside the root
    if tags > options.max_elements and _COUNT_ELEMENTS(root) > options.max_elements:  # type: ignore[operator]
        raise LimitExceeded("max_elements")

    overrides = options.overrides_for(url)
    dropped = matching_elements(root, overrides.drop) if overrides.drop else set()
    # A user's selector may point into a menu, and a small page may have nothing else.
    skip_menus = (
        skip_menus
        and not (overrides.body or overrides.next_link)
        and len(markup) > SMALL_PAGE
    )
    walk = Walk(root, dropped, skip_menus)
    return Page(
        url=url,
        base_url=_base_url(walk.nodes, url),
        root=root,
        nodes=walk.nodes,
        runs=walk.runs,
        run_nodes=walk.run_nodes,
        blocks=walk.blocks,
        links=walk.links,
        media=walk.media,
        truncated=any(
            error.level == etree.ErrorLevels.FATAL for error in parser.error_log
        ),
    )


def _base_url(nodes: list[Node], url: str | None) -> str | None:
    """A saved page has no address, so its links are resolved against the one it declares."""
    if url is None:
        canonical = nodes[0].element.find(".//link[@rel='canonical']")
        url = None if canonical is None else absolute_url(canonical.get("href"), None)
    base = next(
        (node.attributes.get("href") for node in nodes if node.tag == "base"), None
    )
    return absolute_url(base, url) or url
