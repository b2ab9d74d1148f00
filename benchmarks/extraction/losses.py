"""The pages that a change makes much worse, which a set's average hides.

A model of other features cannot be loaded, so the shipped one's scores are on file.
"""

import json
from pathlib import Path

from benchmarks.extraction.metrics import body_f1
from benchmarks.extraction.systems import run_newsclip
from training.corpus import Row

SCORES_FILE = Path(__file__).with_name("shipped_scores.json")
MIN_LOSS = 0.1  # of F1

Scores = dict[str, float]  # by the page's id


def print_losses(sets: dict[str, list[Row]], accept: bool = False) -> None:
    """List the pages to read. `accept` records today's scores as the shipped ones."""
    rows = {row["id"]: row for rows in sets.values() for row in rows}
    scores = {
        page: round(body_f1([row], [run_newsclip(row)]), 2)
        for page, row in rows.items()
    }
    shipped = json.loads(SCORES_FILE.read_bytes())
    lost = losses(shipped, scores)
    print(f"\n{len(lost)} of {len(rows)} pages lose {MIN_LOSS} or more")
    for page in lost:
        print(f"{shipped[page]:.2f} to {scores[page]:.2f}  {page}  {rows[page]['url']}")
    if accept:
        SCORES_FILE.write_text(json.dumps(scores, separators=(",", ":")) + "\n")


def losses(before: Scores, after: Scores) -> list[str]:
    """Return the pages that lose `MIN_LOSS` or more, the worst first."""
    loss = {page: round(before.get(page, 0) - after[page], 2) for page in after}
    lost = (page for page in loss if loss[page] >= MIN_LOSS)
    return sorted(lost, key=loss.__getitem__, reverse=True)
