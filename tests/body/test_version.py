"""The field `extractor` follows the code, the words and the models."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from content_pages import STORY, news_page, paragraphs

import newsclip
from newsclip.extraction.version import EXTRACTOR, SOURCES, digest_of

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
        file.write("\n")
    assert (digest_of(copy) != EXTRACTOR) is matters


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
