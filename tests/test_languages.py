"""What a native speaker's new or changed file is checked for."""

import re
from collections import defaultdict
from importlib.resources import files

import pytest

from newsclip.text.languages import any_word, numbered_words, tomllib, words

FILES = {
    file.name: tomllib.loads(file.read_text("utf-8-sig"))
    for file in (files("newsclip") / "data" / "languages").iterdir()
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_has_only_the_lists_of_the_template(name):
    assert re.fullmatch(r"[a-z]{2,3}\.toml", name)
    for table, lists in FILES[name].items():
        for key, entries in lists.items():
            assert key in FILES["en.toml"][table]
            assert isinstance(entries, list)
            if key.endswith("months"):
                assert len(entries) in (0, 12)
                assert all(isinstance(spellings, list) for spellings in entries)
            else:
                assert all(entry and entry == entry.strip() for entry in entries)
            if table == "patterns":
                assert not any(re.search(pattern, "") for pattern in entries)


def test_languages_agree_on_months_but_for_one_that_the_page_must_settle():
    numbers = defaultdict(set)
    for file in FILES.values():
        for number, names in enumerate(file.get("dates", {}).get("months", [])):
            for name in names:
                numbers[name].add(number)
    assert [name for name in numbers if len(numbers[name]) > 1] == ["listopada"]


def test_a_list_holds_the_words_of_every_language():
    assert {"next", "következő", "次へ"} <= set(words("pager.next"))
    assert numbered_words("dates.months")["lug"] == 7
    assert re.match(any_word("body.labels"), "related stories")[0] == "related stories"
