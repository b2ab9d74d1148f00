"""The version of the extractor: a digest of everything that shapes a record."""

import re
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import distributions
from importlib.resources import files
from typing import TYPE_CHECKING

from lxml import etree

if TYPE_CHECKING:
    from importlib.abc import Traversable

# The package's own modules and folders. A test checks that extraction imports no other.
SOURCES = "extraction data text urls article.py options.py".split()
# What those import, which a test checks too, and frostwork, which decodes for w3lib.
LIBRARIES = """cld3-py cssselect frostwork hijridate idna lxml numpy persiantools
    protego rapidfuzz regex urllib3 w3lib""".split()
SUFFIXES = (".py", ".json", ".toml")
DIGITS = 12

# Parsing the sources would take longer than importing them, and its result differs
# between versions of Python. Strings are matched so that a "#" in one is left alone.
_LONG_STRING = r'"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""'
_STRING = r"""'''.*?'''|"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"""
_DOCSTRING = rf":(?:\s|#[^\n]*\n)*r?{_LONG_STRING} *(?=[#\n])"
# Each choice opens with a fixed character, so that `re` skips the rest quickly.
_TOKEN = re.compile(rf"({_DOCSTRING}|#[^\n]*|{_LONG_STRING}|{_STRING})", re.DOTALL)


def digest_of(package: "Traversable") -> str:
    """Return a digest of the code, the data and the versions of the libraries."""
    versions = [[one.version for one in distributions(name=x)][:1] for x in LIBRARIES]
    digest = sha256(repr((versions, etree.LIBXML_VERSION)).encode())
    for source in SOURCES:
        for file in _files_in(package / source):
            text = file.read_text("utf-8")  # alike whatever its line endings are
            text = text if file.name.endswith(".json") else code_of(text)
            digest.update(f"{file.name}\0{text}".encode())
    return digest.hexdigest()[:DIGITS]


def code_of(source: str) -> str:
    """Return Python or TOML without its comments, docstrings and blank lines."""
    pieces = _TOKEN.split(f":{source}")  # a docstring follows a colon
    pieces[1::2] = ({":": ":", "#": ""}.get(one[0], one) for one in pieces[1::2])
    lines = "".join(pieces)[1:].split("\n")
    return "\n".join(filter(None, map(str.rstrip, lines)))


def _files_in(path: "Traversable") -> Iterator["Traversable"]:
    if path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from _files_in(child)
    elif path.name.endswith(SUFFIXES) and not path.name.startswith("."):
        yield path


EXTRACTOR = digest_of(files("newsclip"))
