import pytest

import newsclip
from newsclip.extraction.decoding import decode

JAPANESE = "市議会は火曜日の夜、東岸の歩道橋を春までに再開することを決めた。住民は二年間、駅まで遠回りをしてきた。"
RUSSIAN = "Городской совет во вторник решил открыть пешеходный мост к весне, сообщили в мэрии."
CHINESE = "记者昨日从市交通局获悉，明年将新建三座跨江桥梁，总投资约二点四亿元。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (JAPANESE, "euc-jp"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "utf-8"),
        (RUSSIAN, "cp1251"),
        (CHINESE, "gbk"),
    ],
)
def test_an_undeclared_encoding_is_guessed(text, encoding):
    body = f"<html><body><p>{text}</p></body></html>".encode(encoding)
    assert text in decode(body, "text/html")
    assert newsclip.extract(body).text == text


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("x-sjis", "cp932", JAPANESE),
        ("windows-874", "cp874", "สภาเมืองลงมติเปิดสะพาน"),
        ("gb2312", "gb18030", "朱镕基"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("iso-8859-8-i", "iso-8859-8", "מועצת העיר"),
    ],
)
def test_a_label_means_what_it_means_to_a_browser(label, encoding, text):
    assert decode(text.encode(encoding), f"text/html; charset={label}") == text


def test_the_header_outranks_the_meta_tag():
    body = f'<meta charset="utf-8">{RUSSIAN}'.encode("koi8-r")
    assert RUSSIAN in decode(body, "text/html; charset=koi8-r")
