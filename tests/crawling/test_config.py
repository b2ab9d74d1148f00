import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.settings import Settings

from newsclip.config import (
    SettingError,
    read_config,
)
from newsclip.records.output import to_line
from newsclip.spiders.news import NewsSpider


def test_text_and_python_values_give_the_same_config():
    values = {
        "ALPHA": 0.5,
        "RADIUS": 2,
        "MARKDOWN": True,
        "BLOCKED_HOSTS": ["a.example", "b.example"],
    }
    values["OVERRIDES"] = {"tide.example": {"body": ".story"}}
    typed = {name: json.dumps(value) for name, value in values.items()} | {
        "BLOCKED_HOSTS": "a.example, b.example"
    }
    first, second = (
        read_config({f"NEWSCLIP_{k}": v for k, v in one.items()})
        for one in (values, typed)
    )
    assert first == second
    assert (first.options.alpha, first.options.overrides["tide.example"].body) == (
        0.5,
        ".story",
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RADIUS", "1.5"),
        ("ALPHA", "nan"),
        ("MAX_ELEMENTS", "0"),
        ("MARKDOWN", "maybe"),
        ("OVERRIDES", "{"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(SettingError, match=f"NEWSCLIP_{name} must be"):
        read_config({f"NEWSCLIP_{name}": value})


def test_the_users_settings_win_and_drop_no_guard():
    own = Settings(
        {"DOWNLOAD_DELAY": 9, "DOWNLOADER_MIDDLEWARES": {"my.Middleware": 1}}
    )
    NewsSpider.update_settings(own)
    assert own["DOWNLOAD_DELAY"] == 9
    assert {"my.Middleware", "newsclip.safety.middlewares.RequestGuardMiddleware"} <= {
        *own["DOWNLOADER_MIDDLEWARES"]
    }


@settings(derandomize=True, deadline=None)
@given(
    st.text(
        st.characters(exclude_categories=())
        | st.sampled_from("\u2028\u2029\x85\x9b\ud800\\\n")
    )
)
def test_any_text_makes_one_clean_line(text):
    [line] = to_line({"text": text}).decode().splitlines()
    assert not re.search("[\x00-\x1f\x7f-\x9f]", line)
    assert json.loads(line)["text"] == re.sub("[\ud800-\udfff]", "\ufffd", text)
