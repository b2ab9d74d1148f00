"""Extract many WARC files with datatrove, such as Common Crawl's news archives.

python datatrove_news.py ARCHIVES OUTPUT [--paths FILE] [--tasks N] [FILTER...]

Filters, such as `--language de`, and `-s` settings are passed to `newsclip extract`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers.base import BaseDiskReader
from datatrove.pipeline.writers import JsonlWriter


class NewsclipExtractor(BaseDiskReader):
    """Gives a document for each article of an archive, with its record as metadata.

    newsclip is handed the whole archive, not single pages, so that it can join the
    pages of a story, tell which are cut short, and get past damage.
    """

    name = "newsclip"

    def __init__(self, data_folder, options=(), **reader_options):
        super().__init__(data_folder, **reader_options)
        self.options = list(options)

    def read_file(self, filepath):
        # A task that raises is not marked as done, so the next run repeats it.
        with self.data_folder.open(filepath, "rb") as file:
            if not is_archive(file.read(4096)):
                raise ValueError(f"{filepath} is no web archive; download it again")
        command = [sys.executable, "-m", "newsclip", "extract", "-", *self.options]
        command += ["-s", "NEWSCLIP_WORKERS=1"]  # datatrove gives each task one core
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with ThreadPoolExecutor(1) as feeder, subprocess.Popen(command, **pipes) as run:
            feeding = feeder.submit(self._feed, filepath, run.stdin)
            for record in map(json.loads, run.stdout):
                if record["is_article"]:
                    yield Document(record.pop("text"), record["id"], metadata=record)
                else:
                    self.stat_update("not_an_article")
            if run.wait():
                raise subprocess.CalledProcessError(run.returncode, command)
            feeding.result()

    def _feed(self, filepath, pipe):
        with pipe, self.data_folder.open(filepath, "rb") as archive:
            shutil.copyfileobj(archive, pipe)


def is_archive(opening):
    """Tell an archive from an error page that a download saved under its name."""
    if opening.startswith(b"\x1f\x8b"):
        opening = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(opening, 4096)
    return opening.lstrip().startswith((b"WARC/", b"filedesc://"))


def as_record(writer, document):
    """Return the document as a newsclip record, which `newsclip export` can read."""
    return {**document.metadata, "text": document.text}


def main():
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("archives", help="a folder, or a URL that fsspec can open")
    parser.add_argument("output", help="a folder for the records and the logs")
    parser.add_argument("--paths", help="a file that lists archives under ARCHIVES")
    parser.add_argument("--tasks", type=int, default=1, help="shares of the archives")
    args, options = parser.parse_known_args()
    pipeline = [
        NewsclipExtractor(args.archives, options, paths_file=args.paths),
        # datatrove's own filters can go here.
        JsonlWriter(f"{args.output}/records", adapter=as_record),
    ]
    LocalPipelineExecutor(
        pipeline,
        tasks=args.tasks,
        workers=min(args.tasks, os.cpu_count()),
        logging_dir=f"{args.output}/logs",
    ).run()


if __name__ == "__main__":
    main()
