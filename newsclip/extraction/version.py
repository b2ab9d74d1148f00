"""The version of the extractor: a digest of everything that shapes a record."""

from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING

from lxml import etree

if TYPE_CHECKING:
    from importlib.abc import Traversable

# The package's own modules and folders. A test checks that extraction imports no other.
SOURCES = "extraction data text urls article.py options.py".split()
SUFFIXES = (".py", ".json", ".toml")
DIGITS = 12


def digest_of(package: "Traversable") -> str:
    """Return a digest of the sources and of the version of the HTML parser."""
    digest = sha256(etree.__version__.encode())
    for source in SOURCES:
        for file in _files_in(package / source):
            # A checkout on Windows has other line endings, and is the same code.
            content = file.read_bytes().replace(b"\r\n", b"\n")
            digest.update(file.name.encode() + b"\0" + content)
    return digest.hexdigest()[:DIGITS]


def _files_in(path: "Traversable") -> Iterator["Traversable"]:
    if path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from _files_in(child)
    elif path.name.endswith(SUFFIXES) and not path.name.startswith("."):
        yield path


EXTRACTOR = digest_of(files("newsclip"))
