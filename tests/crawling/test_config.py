import json
import re
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import ROOT
from scrapy.settings import Settings

import newsclip
from newsclip.config import (
    SAFETY_SETTING_NAMES,
    SETTING_NAMES,
    SettingError,
    read_config,
)
from newsclip.harvest.health import FLAGS
from newsclip.output import to_line
from newsclip.safety import Limits
from newsclip.spiders.news import NewsSpider

SOURCE = "\n".join(
    path.read_text(encoding="utf-8") for path in (ROOT / "newsclip").rglob("*.py")
)
MANUAL = (ROOT / "docs/reference/settings.md").read_text(encoding="utf-8")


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


def test_the_manual_lists_every_setting_and_no_other():
    known = SETTING_NAMES | SAFETY_SETTING_NAMES
    assert set(re.findall(r"^\| `(NEWSCLIP_\w+)`", MANUAL, re.MULTILINE)) == known
    assert set(re.findall(r'"(NEWSCLIP_[A-Z_]+)"', SOURCE)) <= known
    assert {f"NEWSCLIP_{one.name.upper()}" for one in fields(Limits)} <= known


def test_the_manual_lists_every_python_name_and_option_and_no_other():
    manual = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| (`.*?`) \|", manual, re.MULTILINE))
    options = [
        one.name
        for holder in (newsclip.Options, newsclip.Overrides)
        for one in fields(holder)
    ]
    assert set(re.findall(r"`(\w+)", first_cells)) == {*newsclip.__all__, *options}


def test_the_manual_gives_the_true_defaults():
    config, ours = read_config({}), Settings()
    NewsSpider.update_settings(ours)
    for name, default in re.findall(
        r"^\| `([A-Z_]+)` \| `([^`]+)`", MANUAL, re.MULTILINE
    ):
        field = name.removeprefix("NEWSCLIP_").lower()
        if name in SETTING_NAMES or not name.startswith("NEWSCLIP_"):
            actual = (
                getattr(config, field, getattr(config.options, field, None))
                if name in SETTING_NAMES
                else ours[name]
            )
            assert str(actual).removesuffix(".0") == default, name


def test_the_manual_gives_the_true_limits_of_listings():
    limits = Limits.from_settings(Settings())
    for name in ("max_sitemap_bytes", "max_sitemap_entries"):
        assert f"| `NEWSCLIP_{name.upper()}` | `{getattr(limits, name)}` |" in MANUAL


def test_the_manual_lists_every_group_of_stats_and_every_flag():
    for group in set(re.findall(r'inc_value\(\s*f?"(newsclip/[a-z_]+)', SOURCE)):
        assert f"`{group}" in MANUAL
    harvesting = (ROOT / "docs/internals/harvesting.md").read_text(encoding="utf-8")
    assert all(f"`{flag}`" in harvesting for flag in FLAGS)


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
