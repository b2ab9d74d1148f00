"""How well reprints are found, and what a lookup costs as the state grows.

python -m benchmarks.reprints accuracy CORPUS
python -m benchmarks.reprints cost [--stories 10000 100000 1000000]
"""

import argparse
import json
import random
import re
import sqlite3
from collections import Counter
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time, time
from uuid import uuid4

from newsclip.monitoring.reprints import ReprintIndex, Shingles
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.state import State
from newsclip.text.tokens import WORD, folded_words
from training.corpus import read_set

SETS = ("publishers", "us-news", "world", "daniel", "chinese")
WEEK = 7 * 86_400
QUOTATION_MARKS = re.compile("[“”„]")
ALTERED_WORDS = 0.02
MIN_PARAGRAPHS, MIN_WORDS = 6, 150  # for a text to survive every edit at once


def labelled_texts(corpus):
    """Yield each text's group, address and paragraphs."""
    for name in SETS:
        for row in read_set(corpus, name):
            paragraphs = list(filter(None, map(str.strip, row["text"].split("\n"))))
            text = " ".join(paragraphs)
            is_cjk = len(re.findall("[ぁ-ヿ一-鿿가-힣]", text)) > len(text) / 3
            yield "CJK" if is_cjk else "other", row["url"] or row["id"], paragraphs


def desk_edit(paragraphs, other_paragraphs, rng):
    """Replace the lead, cut the last third, alter words and add a paragraph."""

    def altered(word):
        if rng.random() > ALTERED_WORDS:
            return word[0]
        return rng.choice(WORD.findall(" ".join(paragraphs)))

    kept = paragraphs[1 : round(len(paragraphs) * 2 / 3)]
    kept = [WORD.sub(altered, one) for one in kept]
    lead, local = (scrambled(rng.choice(other_paragraphs), rng) for _ in range(2))
    kept.insert(rng.randint(0, len(kept)), local)
    return [lead, *kept]


def scrambled(paragraph, rng):
    """Return a paragraph of the same length and words that no story has."""
    words = WORD.findall(paragraph)
    rng.shuffle(words)
    return WORD.sub(lambda _: words.pop(), paragraph)


def overlap(one, other):
    """Return the share of the shorter text's runs of eight words that both have."""
    runs = []
    for paragraphs in (one, other):
        words = folded_words(" ".join(paragraphs))
        runs.append({tuple(words[n : n + 8]) for n in range(len(words) - 7)})
    return len(runs[0] & runs[1]) / min(map(len, runs))


def new_index(path=None):
    state = State(SqliteBackend(path))
    return state, ReprintIndex(state, WEEK)


def add(index, story_id, paragraphs):
    return index.add({"id": story_id, "url": story_id, "text": "\n\n".join(paragraphs)})


def accuracy(corpus):
    rng, (_, index) = random.Random(0), new_index()
    texts = {url: (group, text) for group, url, text in labelled_texts(corpus)}
    sources = {url: add(index, url, text) or url for url, (_, text) in texts.items()}
    print(f"{len(texts):,} texts. Pairs among them, to be read:")
    for url, source in sources.items():
        if source != url:
            print(f"  {overlap(texts[url][1], texts[source][1]):.2f} {url} {source}")
    long = [
        (url, group, text)
        for url, (group, text) in texts.items()
        if len(text) >= MIN_PARAGRAPHS and len(folded_words(" ".join(text))) > MIN_WORDS
    ]
    tried, paired = Counter(), Counter()

    def count(case, is_paired):
        tried[case] += 1
        paired[case] += is_paired

    for url, group, text in long:
        found = add(
            index, f"copy-of-{url.replace(':', '')}", desk_edit(text, text, rng)
        )
        count(f"{group}: edited copies found", found == sources[url])
        count(f"{group}: given a wrong source", found not in (None, sources[url]))
    for _, group, text in long:
        cases = {"two desks' copies": [desk_edit(text, text, rng) for _ in range(2)]}
        longest = sorted(text, key=len)[-2:]
        quotations = [f"“{QUOTATION_MARKS.sub('', one)}”" for one in text[:4]]
        for case, shared in (("quotations", quotations), ("a footer", text[:2])):
            own = [[scrambled(one, rng) for one in longest] for _ in range(2)]
            cases[f"sharing only {case}"] = [one + shared for one in own]
        for case, (first, second) in cases.items():
            state, pair = new_index()
            with closing(state):
                add(pair, "first", first)
                count(f"{group}: {case}, paired", bool(add(pair, "second", second)))
    for case, total in sorted(tried.items()):
        print(f"{case}: {paired[case]} of {total} ({paired[case] / total:.1%})")


def fill(path, stories, sketch):
    """Write the rows of that many stories in key order, which is far quicker.

    Their bands are spread over the values that the hashes of real texts take, so
    lookups meet chance candidates as they would in a real state.
    """
    SqliteBackend(path).close()
    insert = (
        "WITH RECURSIVE story(n) AS "
        f"(SELECT 0 UNION ALL SELECT n + 1 FROM story LIMIT {stories}) "
        f"INSERT INTO notes SELECT ?, {{}}, {{}}, '', {time() + WEEK} FROM story"
    )
    band_key = f"printf('%x%x', ?, 0x100000 + n * {0xF00000 // stories})"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        bands = insert.format(band_key, """printf('"%032x"', n)""")
        database.executemany(bands, [("reprint_bands", n) for n in range(16)])
        sketches = insert.format("printf('%032x', n)", "?")
        database.execute(sketches, ["reprint_sketches", json.dumps(sketch)])


def cost(sizes, rounds=5, stories=200):
    """Time new stories and their reprints in states on disk, which take turns."""
    rng, vocabulary = random.Random(0), [f"w{number}" for number in range(20_000)]

    def text():
        return [" ".join(rng.choices(vocabulary, k=40)) for _ in range(15)]

    sketch = Shingles({"text": "\n\n".join(text())}).sketch(32 * "0", time())
    with TemporaryDirectory() as folder, ExitStack() as states:
        indexes, seconds = {}, Counter()
        for size in sizes:
            fill(path := Path(folder, f"{size}.sqlite"), size, sketch)
            state, indexes[size] = new_index(path)
            states.enter_context(closing(state))
        for _, size in product(range(rounds), sizes):
            texts, index = [text() for _ in range(stories)], indexes[size]
            for case in ("new", "reprint"):
                started = process_time()
                found = [add(index, uuid4().hex, one) is not None for one in texts]
                seconds[size, case] += process_time() - started
                assert set(found) == {case == "reprint"}
        for (size, case), total in seconds.items():
            each = total / rounds / stories * 1e3
            disk = Path(folder, f"{size}.sqlite").stat().st_size / 1e6
            print(f"{size:,} stories, {disk:,.0f} MB: {each:.2f} ms of CPU, {case}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("accuracy").add_argument("corpus", type=Path)
    parts.add_parser("cost").add_argument(
        "--stories", type=int, nargs="+", default=[10_000, 100_000, 1_000_000]
    )
    args = parser.parse_args()
    accuracy(args.corpus) if args.part == "accuracy" else cost(args.stories)


if __name__ == "__main__":
    main()
