"""The reference lists what the code has, and the manual's links lead somewhere."""

import re
from argparse import ArgumentParser
from dataclasses import fields
from importlib import import_module
from typing import get_args

import pytest
from following import blocks_of, read_page
from loopback import ROOT
from markdown_it import MarkdownIt
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

import newsclip
from newsclip import signals
from newsclip.article import SCHEMA
from newsclip.cli import COMMANDS
from newsclip.config import SAFETY_SETTING_NAMES, SETTING_NAMES, read_config
from newsclip.harvest.policy import health, revisions
from newsclip.harvest.run import REPORT_SCHEMA
from newsclip.reasons import Reason
from newsclip.safety import Limits
from newsclip.spiders import NewsSpider
from newsclip.storage.migrations import VERSION
from newsclip.text.languages import tomllib

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def source_of(*patterns):
    paths = (path for one in patterns for path in (ROOT / "newsclip").glob(one))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def section(page, heading):
    return read_page(f"reference/{page}").split(f"# {heading}\n")[1].split("\n#")[0]


def listed(text):
    """Return the names in the first column of a text's tables."""
    cells = " ".join(re.findall(r"^\| (.*?) \|", text, re.MULTILINE))
    return set(re.findall(r"`([\w.]+)", cells))


def tokens_of(path):
    return MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))


def anchors_of(path):
    """Return the ids that GitHub gives to a page's headings."""
    tokens = tokens_of(path)
    titles = (tokens[n + 1] for n, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", t.content.lower()).replace(" ", "-") for t in titles}


def links_of(path):
    inline = (one for token in tokens_of(path) for one in token.children or ())
    targets = (one.attrs.get("href") or one.attrs.get("src") for one in inline)
    for target in targets:
        if target and "://" not in target:
            name, _, anchor = target.partition("#")
            yield (path.parent / name).resolve() if name else path, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_index_leads_to_every_page():
    index = ROOT.resolve() / "docs/README.md"
    linked = {index, *(target for target, _ in links_of(index))}
    assert set(index.parent.rglob("*.md")) <= linked


def test_the_paths_that_code_and_manual_name_exist():
    in_code = re.findall(r"\bdocs/[\w/]+\.md", source_of("**/*.py", "**/*.html"))
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    in_manual = re.findall(r"`((?:newsclip/\w+/|tests/)[\w/]*(?:/|\.py))`", manual)
    assert in_code and in_manual
    assert [name for name in in_code + in_manual if not (ROOT / name).exists()] == []


def test_every_setting_is_listed_and_no_other():
    known = SETTING_NAMES | SAFETY_SETTING_NAMES
    names = listed(read_page("reference/settings.md"))
    assert {name for name in names if name.startswith("NEWSCLIP_")} == known
    assert set(re.findall(r'"(NEWSCLIP_[A-Z_]+)"', source_of("**/*.py"))) <= known
    assert {f"NEWSCLIP_{one.name.upper()}" for one in fields(Limits)} <= known
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert set(re.findall(r"\bNEWSCLIP_[A-Z_]+", manual)) <= known


def test_the_defaults_are_true():
    config, ours = read_config({}), Settings()
    NewsSpider.update_settings(ours)
    holders = config, config.options, Limits.from_settings(Settings())
    defaults = {
        f"NEWSCLIP_{one.name.upper()}": getattr(holder, one.name)
        for holder in holders
        for one in fields(holder)
    }
    page = read_page("reference/settings.md")
    for name, stated in re.findall(r"^\| `([A-Z_]+)` \| `([^`]+)`", page, re.MULTILINE):
        assert str(defaults.get(name, ours[name])).removesuffix(".0") == stated, name


def test_every_python_name_and_option_is_listed_and_no_other():
    holders = newsclip.Options, newsclip.Overrides
    options = [one.name for holder in holders for one in fields(holder)]
    text = read_page("reference/python.md").partition("## Scrapy components")[0]
    assert listed(text) == {*newsclip.__all__, *options}


def test_every_component_is_listed_with_its_priority():
    NewsSpider.update_settings(ours := Settings())
    kinds = "DOWNLOADER_MIDDLEWARES SPIDER_MIDDLEWARES ITEM_PIPELINES EXTENSIONS"
    installed = {
        path: priority
        for kind in kinds.split()
        for path, priority in ours.getdict(kind).items()
        if path.startswith("newsclip.")
    }
    text = section("python.md", "Scrapy components")
    rows = re.findall(r"^\| `([\w.]+)` \| (\d*)", text, re.MULTILINE)
    assert all(load_object(f"newsclip.{path}") for path, _ in rows)
    assert {f"newsclip.{path}": int(n) for path, n in rows if n} == installed


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_listed(command):
    import_module(f"newsclip.cli.{command}").add_arguments(parser := ArgumentParser())
    own = {"view": "viewer.md"} | {
        n: f"reference/{n}.md" for n in ("check", "extract", "export", "search")
    }
    text = (
        read_page(own[command]) if command in own else section("commands.md", command)
    )
    options = (one.option_strings for one in parser._actions if one.dest != "help")
    for spellings in filter(None, options):
        assert any(re.search(rf"`{one}[` ]", text) for one in spellings), spellings


def test_every_field_and_revision_reason_is_listed():
    text = read_page("reference/record.md").partition("### Revision reasons")[0]
    assert listed(text) == {"markdown", *(one.name for one in fields(newsclip.Article))}
    reasons = listed(section("record.md", "Revision reasons")) - {"revision_reason"}
    assert reasons == set(get_args(revisions.RevisionReason))


def test_every_public_signal_is_listed():
    public = source_of("signals.py").partition("for our own extensions")[0]
    names = set(re.findall(r"^(\w+) = object", public, re.MULTILINE))
    assert listed(read_page("reference/signals.md")) == names <= set(vars(signals))


def test_every_flag_is_listed():
    assert listed(section("reasons.md", "Flags")) == set(health.FLAGS)


def test_every_group_of_stats_is_listed():
    pattern = r'_value\(\s*f?"(newsclip/[a-z_]+)'
    groups = set(re.findall(pattern, source_of("**/*.py")))
    assert {"newsclip/stories", "newsclip/alerts"} <= groups
    for group in groups:
        assert f"`{group}" in read_page("reference/stats.md")


def test_every_reason_is_listed_and_no_other():
    text = read_page("reference/reasons.md").partition("## Failed or dropped")[2]
    codes = listed(text) | listed(section("record.md", "Page kinds"))
    codes -= {"stop_reason", "page_kind", "article", "http_404"}  # no members
    assert codes == set(Reason)


def test_the_layers_below_a_harvest_give_only_known_reasons():
    pattern = (
        r'(?:\b(?:Fault|Refused|FeedRefused|DropStory)\(\s*|stop_reason ?= ?)"(\w+)"'
    )
    found = set(re.findall(pattern, source_of("**/*.py"))) - {"unchanged"}  # a count
    assert {"robots_txt", "no_match", "too_many_redirects"} <= found <= set(Reason)


def test_the_formats_have_their_true_versions():
    versions = re.findall(r" \| (\d) \| ", read_page("reference/formats.md"))
    assert list(map(int, versions[:3])) == [SCHEMA, VERSION, REPORT_SCHEMA]


def test_the_example_of_a_language_has_only_lists_that_exist():
    [example] = (
        b for kind, b in blocks_of(read_page("../CONTRIBUTING.md")) if kind == "toml"
    )
    template = tomllib.loads(source_of("data/languages/en.toml"))
    for table, lists in tomllib.loads(example).items():
        assert lists.keys() <= template[table].keys()
