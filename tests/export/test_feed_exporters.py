import csv
import io
from xml.etree import ElementTree

from scrapy import Spider
from scrapy.crawler import Crawler

from newsclip.crawling.exporters import ArticleColumnExporter, SafeXmlExporter


def exported(make, items):
    exporter = make(file := io.BytesIO())
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue().decode()


def test_the_articles_column_does_not_depend_on_the_first_item():
    crawler = Crawler(Spider, {"NEWSCLIP_FIELD": "story"})
    items = [{"sku": 1}, {"sku": 2, "story": "text"}]
    text = exported(
        lambda file: ArticleColumnExporter.from_crawler(crawler, file), items
    )
    assert list(csv.reader(io.StringIO(text))) == [
        ["sku", "story"],
        ["1", ""],
        ["2", "text"],
    ]


def test_any_label_gives_well_formed_xml():
    labels = {"media group": "a", "2024": "b", "a/b": "c", "größe": "d\x0b", "": "e"}
    root = ElementTree.fromstring(exported(SafeXmlExporter, [{"labels": labels}]))
    assert {one.tag: one.text for one in root.find("item/labels")} == {
        "media_group": "a",
        "_2024": "b",
        "a_x002F_b": "c",
        "größe": "d\ufffd",
        "_": "e",
    }
