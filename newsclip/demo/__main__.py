"""`python -m newsclip.demo FOLDER` copies the tutorial's paper, with recent dates."""

import re
import shutil
from argparse import ArgumentParser
from datetime import date, timedelta
from pathlib import Path

_DAY = re.compile(rb"\d{4}-\d\d-\d\d")
_NEWEST_DAY = date(2025, 3, 5)


def copy_paper(folder: Path) -> None:
    """Copy the paper, and move its dates so that the newest story is yesterday's."""
    shift = date.today() - timedelta(days=1) - _NEWEST_DAY

    def moved(day: re.Match[bytes]) -> bytes:
        return str(date.fromisoformat(day[0].decode()) + shift).encode()

    shutil.copytree(Path(__file__).with_name("site"), folder)
    for page in folder.rglob("*.html"):
        page.write_bytes(_DAY.sub(moved, page.read_bytes()))


if __name__ == "__main__":
    parser = ArgumentParser("python -m newsclip.demo", description=copy_paper.__doc__)
    parser.add_argument("folder", type=Path, help="a folder that does not exist yet")
    try:
        copy_paper(parser.parse_args().folder)
    except OSError as error:
        parser.error(str(error))
