"""Every method beside the peers. `auto` is cross-validated by site."""

from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.extraction.inserts import print_inserts
from benchmarks.extraction.losses import print_losses
from benchmarks.extraction.metrics import body_f1, field_scores, match_body
from benchmarks.extraction.systems import OWN, PEERS, Answer, run_newsclip
from benchmarks.extraction.tables import print_table
from newsclip.extraction.body.learned.model import Model
from training.confidence import MIN_RIGHT_F1
from training.corpus import Row, fold_of, read_set
from training.examples import read_examples
from training.fit import fit_folds

NEWS_SETS = ("publishers", "us-news", "chinese", "world", "recent", "daniel")
BODY_SETS = (*NEWS_SETS, "wcxb", "snippets", "cleaneval")
CONFIDENCE_BANDS = ((0, 0.5), (0.5, 0.8), (0.8, 0.9), (0.9, 0.97), (0.97, 1))
# Many labels of `world` are wrong, so it cannot tell when an extraction is.
CONFIDENCE_SETS = ("publishers", "us-news", "chinese", "daniel", "wcxb")

Sets = dict[str, list[Row]]
Answers = dict[str, list[Answer]]


def read_sets(folder: Path) -> Sets:
    return {name: read_set(folder, name) for name in BODY_SETS}


def compare(folder: Path) -> None:
    sets = read_sets(folder)
    auto = partial(run_held_out, fit_folds(list(read_examples(folder))))
    answers = {
        name: {one: [*map(run, sets[one])] for one in BODY_SETS}
        for name, run in {**OWN, "auto": auto, **PEERS}.items()
    }
    print_table("Body F1", {name: body_scores(sets, answers[name]) for name in answers})
    for one in ("publishers", "snippets"):
        scores = {
            name: field_scores(sets[one], answers[name][one])
            for name in ("auto", *PEERS)
            if name != "Resiliparse"
        }
        print_table(f"Metadata, `{one}`", scores)
    print_calibration(sets, answers["auto"])
    print_inserts([row for name in NEWS_SETS for row in sets[name]], auto)
    print_losses(sets)


def run_held_out(models: list[Model], row: Row) -> Answer:
    """Read a page with the model that has not seen its site."""
    model = models[fold_of(row["site"], len(models))]
    with patch("newsclip.extraction.body.learned.shipped_model", lambda: model):
        return run_newsclip(row)


def body_scores(sets: Sets, answers: Answers) -> dict[str, float]:
    return {
        name: body_f1(sets[name], answers[name], subsequence=name == "cleaneval")
        for name in sets
    }


def print_calibration(sets: Sets, answers: Answers) -> None:
    pages = sorted(
        (answer.confidence, match_body(row, answer).f1 >= MIN_RIGHT_F1)
        for name in CONFIDENCE_SETS
        for row, answer in zip(sets[name], answers[name], strict=True)
    )
    bands = {
        f"{low} to {high}": [one for one in pages if low <= min(one[0], 0.999) < high]
        for low, high in CONFIDENCE_BANDS
    }
    bands["The lowest tenth"] = pages[: len(pages) // 10]
    wrong = sum(not is_right for _, is_right in pages)
    table = {
        name: {
            "Share of pages": len(band) / len(pages),
            "Mean confidence": fmean(confidence for confidence, _ in band),
            "Share right": fmean(is_right for _, is_right in band),
            "Share of the wrong": sum(not is_right for _, is_right in band) / wrong,
        }
        for name, band in bands.items()
        if band
    }
    print_table(f"Confidence, {wrong} of {len(pages)} wrong", table, digits=2)
