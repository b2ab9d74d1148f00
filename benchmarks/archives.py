"""Speed and memory of `newsclip extract` on WARC files of the `publishers` set.

python -m benchmarks.archives CORPUS [--pages 500,5000] [--workers 2]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from training.corpus import read_set


def write_archive(corpus: Path, count: int, path: Path) -> None:
    pages = read_set(corpus, "publishers")
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        for number, page in enumerate(islice(cycle(pages), count)):
            headers = StatusAndHeaders(
                "200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1"
            )
            url = page["url"].replace("://", f"://copy{number}.", 1)
            payload = BytesIO(page["html"].encode())
            writer.write_record(
                writer.create_warc_record(
                    url, "response", payload, http_headers=headers
                )
            )


def peak_megabytes(process_id: int) -> float:
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.partition("VmHWM:")[2].partition("kB")[0] or 0) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", default="500,5000")
    parser.add_argument("--workers", default=os.cpu_count())
    args = parser.parse_args()
    for count in map(int, args.pages.split(",")):
        with tempfile.TemporaryDirectory() as folder:
            write_archive(args.corpus, count, archive := Path(folder, "pages.warc.gz"))
            command = [
                sys.executable,
                "-m",
                "newsclip",
                "extract",
                archive,
                "-s",
                f"NEWSCLIP_WORKERS={args.workers}",
            ]
            start, records, peak = time.perf_counter(), 0, 0.0
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                for _ in process.stdout:
                    records, peak = records + 1, max(peak, peak_megabytes(process.pid))
            rate = count / (time.perf_counter() - start)
            print(
                f"{count} pages: {records} records, {rate:.0f} pages/s, "
                f"{peak:.0f} MB in the main process"
            )


if __name__ == "__main__":
    main()
