"""HTML, feeds and JSON are told apart by their first bytes."""

import pytest

from newsclip.text.sniffing import is_html, sniff


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<!DOCTYPE html><p>Text", "html"),
        ("\r\n<HTML lang=de>", "html"),
        ('<?xml version="1.0"?><!-- <rss> --><html>', "html"),
        ("<script>go()</script><body>", "html"),
        ("<!-- <html> --><rss><![CDATA[<html>]]>", "feed"),
        ("<br /><b>Warning</b>: deprecated<urlset>", "feed"),
        ('<rdf:RDF xmlns="">', "feed"),
        ('[ {"body": "<html>"}]', "json"),
        ('document.write("<html>")', None),
        ("<header><feed-list>", None),
        ("", None),
    ],
)
def test_the_first_root_tag_decides(content, encoding, expected):
    assert sniff(content.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("content", "content_type", "expected"),
    [
        (b"Text", "Text/HTML; charset=utf-8", True),
        (b"<html>", "application/octet-stream", True),
        (b"<p>Text", "", True),
        (b"<svg>", "image/svg+xml", False),
        (b"<rss>", "", False),
        (b"Text", "", False),
    ],
)
def test_a_page_is_known_by_its_type_or_its_opening(content, content_type, expected):
    assert is_html(content, content_type) is expected
