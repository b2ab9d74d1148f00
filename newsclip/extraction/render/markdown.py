"""A record as Markdown: CommonMark with GitHub's tables."""

import re
from collections.abc import Mapping
from typing import Any

from lxml import etree

from newsclip.article import Article
from newsclip.extraction.dom.model import Element
from newsclip.urls import absolute_url

MAX_COLUMNS = 200  # spans stop widening a table here

_SPECIAL = re.compile(r"[\\`*\[\]<>|~#$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,32};)|!$")
_LINE_OPENER = re.compile(r"^( *)(?:([-+=:])|(\d{1,9})([.)]))", re.MULTILINE)
_BACKTICKS = re.compile("`+")
_EMPHASIS = {"strong": "**", "em": "*", "s": "~~"}
_URL_ESCAPES = str.maketrans({char: f"%{ord(char):02X}" for char in '()<>"|\\`'})


def to_markdown(article: Article | Mapping[str, Any]) -> str:
    """The headline, the standfirst and the body of an article or of a stored record."""
    body = map(element_to_markdown, body_elements(_field(article, "html")))
    return "\n\n".join(filter(None, [opening_markdown(article), *body]))


def opening_markdown(article: Article | Mapping[str, Any]) -> str:
    title, summary = _field(article, "title"), _field(article, "summary")
    return "\n\n".join(
        filter(
            None, [title and f"# {_escape(title)}", summary and f"*{_escape(summary)}*"]
        )
    )


def source_markdown(article: Article) -> str:
    """Return the line with a clip's address and date, or "" if it has neither."""
    url = source_url(article)
    facts = ", ".join(filter(None, [url and f"<{url}>", article.published]))
    return facts and f"Source: {facts}"


def source_url(article: Article) -> str:
    """A saved page may have no address but the one that it declares."""
    return _url(article.url) or _url(article.canonical_url)


def _field(article: Article | Mapping[str, Any], name: str) -> str:
    return (
        getattr(article, name) if isinstance(article, Article) else article.get(name)
    ) or ""


def body_elements(html: str) -> list[Element]:
    """The parts of a record's `html`, one element each."""
    return list(
        etree.fromstring(f"<body>{html}</body>", etree.HTMLParser(huge_tree=True))[0]
    )


def element_to_markdown(element: Element) -> str:
    match element.tag:
        case "h2" | "h3" | "h4" | "h5" | "h6":
            return f"{'#' * int(element.tag[1])} {_inline(element, ' ').strip()}"
        case "ul" | "ol":
            return _list(element)
        case "blockquote":
            lines = "\n\n".join(map(_paragraph, element)).split("\n")
            return "\n".join(f"> {line}".rstrip() for line in lines)
        case "pre":
            text = _text(element)
            fence = _fence(text, least=3)
            return f"{fence}\n{text}\n{fence}"
        case "table":
            return _table(element)
        case "figure":
            return _figure(element)
    return _paragraph(element)


def _paragraph(element: Element) -> str:
    lines = "\\\n".join(line.strip() for line in _inline(element, "\n").split("\n"))
    return _LINE_OPENER.sub(
        lambda found: f"{found[3] or ''}\\{found[2] or found[4]}", lines
    )


def _inline(element: Element, line_break: str) -> str:
    pieces = [_escape(element.text or "")]
    for child in element:
        if child.tag == "br":
            pieces.append(line_break)
        elif child.tag not in ("ul", "ol"):
            pieces.append(_marked(child, line_break))
        pieces.append(_escape(child.tail or ""))
    return "".join(pieces)


def _marked(element: Element, line_break: str) -> str:
    # Code that looks like a cell's end or like markup is safer as escaped text.
    is_code = element.tag == "code" and not re.search(r"[`|<\[]", _text(element))
    inner = _text(element) if is_code else _inline(element, line_break)
    core = inner.strip()
    if not core:
        return inner
    if element.tag == "a" and (url := _url(element.get("href"))):
        marked = f"[{core}]({url})"
    else:
        mark = "`" if is_code else _EMPHASIS.get(element.tag, "")
        marked = f"{mark}{core}{mark}"
    return inner.replace(core, marked, 1)


def _list(element: Element) -> str:
    items = []
    start = element.get("start", "")[:9]
    for number, item in enumerate(element, int(start) if start.isdecimal() else 1):
        marker = f"{number}. " if element.tag == "ol" else "- "
        nested = [_list(child) for child in item if child.tag in ("ul", "ol")]
        items.append(
            marker
            + "\n".join([_paragraph(item), *nested]).replace(
                "\n", "\n" + " " * len(marker)
            )
        )
    return "\n".join(items)


def _table(element: Element) -> str:
    """Markdown has no spans, so a spanning cell is followed by empty ones."""
    rows: list[list[str]] = []
    covered_until: dict[int, int] = {}  # by column: the row after a spanning cell
    for number, row in enumerate(element.iter("tr")):
        cells: list[str] = []
        for cell in row:
            while covered_until.get(len(cells), 0) > number:
                cells.append("")
            width = max(1, min(int(cell.get("colspan", "1")), MAX_COLUMNS - len(cells)))
            for column in range(len(cells), min(len(cells) + width, MAX_COLUMNS)):
                covered_until[column] = number + int(cell.get("rowspan", "1"))
            cells += [_inline(cell, "<br>").strip(), *[""] * (width - 1)]
        rows.append(cells)
    columns = max(map(len, rows), default=0)
    padded = [row + [""] * (min(columns, MAX_COLUMNS) - len(row)) for row in rows]
    lines = (
        [row + [""] * (columns - len(row)) for row in padded[:1]]
        + [["---"] * columns]
        + padded[1:]
    )
    captions = map(_paragraph, element.iter("caption"))
    return "\n\n".join(
        [*captions, "\n".join(f"| {' | '.join(line)} |" for line in lines)]
    )


def _figure(element: Element) -> str:
    lines = []
    for child in element:
        if child.tag == "figcaption":
            lines.append(_paragraph(child))
        elif url := _url(child.get("src")):
            lines.append(
                f"![{_escape(child.get('alt', ''))}]({url})"
                if child.tag == "img"
                else f"<{url}>"
            )
    return "\n".join(lines)


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _url(reference: str | None) -> str:
    return (absolute_url(reference, None) or "").translate(_URL_ESCAPES)


def _text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _fence(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, _BACKTICKS.findall(text)), default=0))
