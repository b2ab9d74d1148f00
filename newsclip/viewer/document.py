"""Join a template, styles and scripts into one page that can load nothing else."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from newsclip.extraction.render.clipping import direction_of
from newsclip.reasons import in_words
from newsclip.records.output import printable

TEMPLATES = Environment(
    loader=PackageLoader("newsclip.viewer"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters["direction"] = direction_of
TEMPLATES.filters["in_words"] = in_words
TEMPLATES.filters["thousands"] = "{:,}".format
TEMPLATES.filters["counted"] = lambda count, one, many=None: (
    f"{count:,} {one if count == 1 else many or one + 's'}"
)
TEMPLATES.filters["score"] = lambda value: (
    f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
)
TEMPLATES.tests["holding"] = lambda values, value: value in values
# The order of a record's keys is part of a clip.
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def write_document(
    template: str, assets: Sequence[str], remote: bool, **values: object
) -> Iterator[bytes]:
    """Yield the page in pieces."""
    style, script = (
        _joined(["base.css", "reader.css", "base.js", *assets], kind)
        for kind in ("css", "js")
    )
    policy = [
        "default-src 'none'",
        f"style-src {_hash(style)}",
        f"script-src {_hash(script)}",
        "base-uri 'none'",
        "form-action 'none'",
        *(["img-src http: https:", "frame-src https:"] if remote else []),
    ]
    pieces = TEMPLATES.get_template(template).generate(
        style=Markup(style), script=Markup(script), policy="; ".join(policy), **values
    )
    return (printable(piece).encode() for piece in pieces)


def _joined(names: Sequence[str], kind: str) -> str:
    folder = files("newsclip.viewer") / "assets"
    return "\n".join(
        (folder / name).read_text("utf-8")
        for name in names
        if name.endswith(f".{kind}")
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
