"""The field `extractor` follows the code, the words and the models."""

import ast
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from content_pages import STORY, news_page, paragraphs

import newsclip
from newsclip.extraction.version import (
    EXTRACTOR,
    LIBRARIES,
    SOURCES,
    code_of,
    digest_of,
)

PACKAGE = Path(newsclip.__file__).parent


@pytest.fixture
def copy(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path / "newsclip", ignore=ignored)


def test_a_record_names_its_extractor():
    record = newsclip.extract(news_page(paragraphs(STORY))).to_dict()
    assert record["extractor"] == EXTRACTOR
    assert re.fullmatch("[0-9a-f]{12}", EXTRACTOR)


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("extraction/dom/text.py", True),
        ("extraction/new_step.py", True),
        ("data/body_model.json", True),
        ("data/new_language.toml", True),
        ("options.py", True),
        ("cli/extract.py", False),
        ("extraction/.DS_Store", False),
    ],
)
def test_it_changes_with_what_shapes_a_record(copy, name, matters):
    with (copy / name).open("a") as file:
        file.write("added = 1\n")
    assert (digest_of(copy) != EXTRACTOR) is matters


def test_it_does_not_change_with_comments_or_docstrings(copy):
    for name, old, new in [
        ("options.py", '"""', '"""Reworded. '),
        ("extraction/dom/text.py", "-> str:\n", "-> str:  # a reader's note\n\n"),
        ("data/languages/de.toml", "\n", "\n# a note\n"),
    ]:
        text = (copy / name).read_text("utf-8")
        assert old in text
        (copy / name).write_text(text.replace(old, new, 1), "utf-8")
    assert digest_of(copy) == EXTRACTOR


def syntax_of(source):
    """The syntax tree, without statements that do nothing."""
    tree = ast.parse(re.sub(r"(?m)^(class .*:)$", r"\1\n    pass", source))
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            node.body = [one for one in body if not is_docstring(one)]
    return ast.dump(tree)


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def source_files():
    folders = (PACKAGE / name for name in SOURCES)
    return [
        file
        for one in folders
        for file in [*one.rglob("*.py")] or [one]
        if file.is_file()
    ]


def test_all_docstrings_and_nothing_else_are_left_out_of_the_code():
    for file in source_files():
        code = code_of(source := file.read_text("utf-8"))
        assert syntax_of(code) == syntax_of(source), file
        assert not re.search(r'(?:\A|:\n *)r?"""', code), file


def test_it_changes_with_the_version_of_a_library(tmp_path, monkeypatch):
    (newer := tmp_path / "w3lib-99.dist-info").mkdir()
    (newer / "METADATA").write_text("Name: w3lib\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert digest_of(PACKAGE) != EXTRACTOR


def test_it_covers_every_library_that_extraction_imports():
    code = "\n".join(code_of(file.read_text("utf-8")) for file in source_files())
    imported = set(re.findall(r"(?m)^ *(?:from|import) (\w+)", code))
    imported -= {*sys.stdlib_module_names, "newsclip", "tomli", "tomllib"}
    installed = packages_distributions()
    names = {installed[one][0].lower().replace("_", "-") for one in imported}
    assert names == set(LIBRARIES) - {"frostwork"}


def test_it_is_the_same_in_an_egg_and_with_windows_line_endings(copy, tmp_path):
    source = copy / "options.py"
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    egg = shutil.make_archive(tmp_path / "egg", "zip", tmp_path, "newsclip")
    assert digest_of(zipfile.Path(egg) / "newsclip") == EXTRACTOR


def test_it_covers_every_module_that_extraction_imports():
    # A bare package, since its `__init__` imports more than extraction.
    script = """
import sys
from importlib.util import find_spec, module_from_spec
sys.modules["newsclip"] = module_from_spec(find_spec("newsclip"))
import newsclip.extraction.analysis
print(*(name.split(".")[1] for name in sys.modules if name.startswith("newsclip.")))
"""
    imported = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert set(imported.split()) <= {name.removesuffix(".py") for name in SOURCES}
