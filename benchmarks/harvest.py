"""Memory over many outlets, the cost of a quiet rerun, and the time to start.

python -m benchmarks.harvest [--outlets 200] [--stories 100] [--known 1000000]
"""

import argparse
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from benchmarks.rig import Outlets, count_lines, measure
from newsclip.harvest.policy.identity import hints_for, story_of
from newsclip.storage import State, UrlState
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.stores import default_state_path
from newsclip.storage.tables import HINTS, STORIES
from newsclip.urls.identity import digest
from tests.newsroom import paragraphs


def harvest(label, outlets, output):
    outlets.requests, outlets.first_request = 0, None
    run = measure(outlets.harvest_command(output))
    print(
        f"{label}: {count_lines(output):,} records, {outlets.requests:,} requests, "
        f"first after {outlets.first_request - run.started:.2f} s, "
        f"{run.seconds:.1f} s in all, {run.megabytes:.0f} MB",
        flush=True,
    )
    return outlets.requests


def add_known_stories(path, outlets, count):
    """As old stories of the same outlets would stand in the state."""
    record = {
        "id": "",
        "url": "http://a.example/",
        "content_hash": digest(""),
        "text": "\n\n".join(paragraphs(0, 9)),
    }
    with closing(State(SqliteBackend(path))) as state, state.exclusively(""):
        for number in range(count):
            site = outlets.urls[number % len(outlets.urls)]
            url = f"{site}/archive/an-old-harbour-report-{number}"
            story = story_of(record | {"id": digest(url), "url": url}, written=0)
            state.put(STORIES, {story.id: story})
            state.put(HINTS, hints_for(story, record, None).hints)
            home = UrlState(
                story.home, url, "", "story", story=story.id, checked=time()
            )
            state.save_urls([home._replace(is_retired=True)])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--outlets", type=int, default=200)
    parser.add_argument("--stories", type=int, default=100)
    parser.add_argument("--known", type=int, default=1_000_000)
    args = parser.parse_args()
    outlets = Outlets(args.outlets, args.stories)
    with TemporaryDirectory() as folder:
        output = Path(folder, "articles.jsonl")
        first = harvest("first run", outlets, output)
        print(
            f"the quiet rerun made "
            f"{harvest('quiet rerun', outlets, output) / first:.1%} of the requests"
        )
        add_known_stories(state := default_state_path(output), outlets, args.known)
        harvest(
            f"with {args.known:,} more stories in the state "
            f"({state.stat().st_size / 1e6:.0f} MB)",
            outlets,
            output,
        )


if __name__ == "__main__":
    main()
