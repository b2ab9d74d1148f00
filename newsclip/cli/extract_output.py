"""Where `extract` writes: standard output, or a JSONL file that a rerun continues."""

import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from newsclip.article import Article
from newsclip.cli.command import BUSY, FAILURE, CommandError, complain
from newsclip.cli.outputs import guard_output, require_jsonl_name
from newsclip.config import Config
from newsclip.extraction.render.clipping import clip
from newsclip.extraction.render.markdown import to_markdown
from newsclip.extraction.version import EXTRACTOR
from newsclip.records.outlets import Outlets
from newsclip.records.output import printable, to_line, to_record
from newsclip.records.progress import with_progress
from newsclip.storage.errors import Busy, StorageError
from newsclip.storage.journal import Journal
from newsclip.storage.sqlite import STATE_SUFFIX
from newsclip.warc.checkpoint import Checkpoint, checkpoint_path

_WRITTEN = "CREATE TEMPORARY TABLE written (id, hash, PRIMARY KEY (id, hash))"


@contextmanager
def resuming(
    output: str | None, inputs: list[str], config: Config, outlets: Outlets
) -> Iterator[tuple[Journal | None, Checkpoint]]:
    """Give the file of `-o`, locked and with a torn line cut, and its checkpoint."""
    try:
        if output is None or output == "-":
            with closing(Checkpoint()) as checkpoint:
                yield None, checkpoint
            return
        path = Path(output).expanduser()
        require_jsonl_name(output)
        if not checkpoint_path(path).exists() or Path(f"{path}{STATE_SUFFIX}").exists():
            guard_output(path, inputs)
        with closing(Journal(path)) as journal:
            journal.mend()
            kept = journal if journal.is_file else None
            with closing(Checkpoint(kept, _choices(config, outlets))) as checkpoint:
                if checkpoint.is_reset:
                    complain(f"{path} or the options changed, so all is read again")
                yield journal, checkpoint
    except Busy:
        raise CommandError(f"another command is writing to {output}", BUSY) from None
    except StorageError as error:
        raise CommandError(str(error), FAILURE) from None
    except sqlite3.Error as error:
        where = checkpoint_path(Path(output)) if output else "a file under TMPDIR"
        raise CommandError(f"cannot keep pages in {where}: {error}") from None


def _choices(config: Config, outlets: Outlets) -> str:
    """Spell out all that decides which stories an input gives."""
    sites = [
        (site.urls, [one.pattern for one in site.allow + site.deny], len(site.allow))
        for site in outlets.sites
    ]
    config = replace(config, workers=None, page_timeout=0)
    return repr((EXTRACTOR, config, sorted(sites)))


class Printer:
    """Writes UTF-8, whatever the locale."""

    def __init__(self, form: str, blocks: str | None, with_markdown: bool) -> None:
        self._form, self._blocks, self._with_markdown = form, blocks, with_markdown
        self._separator = b""
        self._journal: Journal | None = None
        self.has_failed = False

    def append_to(
        self, journal: Journal | None, checkpoint: Checkpoint
    ) -> Iterator[dict[str, Any]]:
        """Write to the journal from now on, and yield the records that it holds."""
        self._journal, self._sql = journal, checkpoint.database.execute
        self._sql(_WRITTEN)
        if journal and journal.size:
            for record, _ in with_progress(journal.records(0), journal.path.name):
                if record.keys() >= {"id", "content_hash", "text"}:
                    self._mark_written(record["id"], record["content_hash"])
                    yield record

    def fail(self, message: str) -> None:
        complain(message)
        self.has_failed = True

    def write_all(self, articles: Iterable[Article]) -> None:
        for article in articles:
            self.write(article)

    def write(self, article: Article, once: bool = False) -> bool:
        """Return False if the file has this text of the story, or with `once` any."""
        try:
            written = self._written(article)
        except ValueError as error:
            name = article.url or article.title
            self.fail(f"{name}: {error}" if name else str(error))
            return True
        if self._journal is None:
            sys.stdout.buffer.write(self._separator + written)
            sys.stdout.buffer.flush()
            self._separator = b"" if self._form == "json" else b"\n"
            return True
        query = "SELECT 1 FROM written WHERE id = ?"
        if once and self._sql(query, (article.id,)).fetchone():
            return False
        if is_new := self._mark_written(article.id, article.content_hash):
            self._journal.append(written)
        return is_new

    def _mark_written(self, *key: str) -> bool:
        return (
            self._sql("INSERT OR IGNORE INTO written VALUES (?, ?)", key).rowcount > 0
        )

    def _written(self, article: Article) -> bytes:
        if self._blocks is not None and self._form in ("markdown", "html"):
            return printable(clip(article, self._blocks, format=self._form)).encode()
        article = article if self._blocks is None else clip(article, self._blocks)
        if self._form == "json":
            return to_line(to_record(article, markdown=self._with_markdown))
        text = (
            to_markdown(article)
            if self._form == "markdown"
            else getattr(article, self._form)
        )
        return printable(text).rstrip("\n").encode() + b"\n"
