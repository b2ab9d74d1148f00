"""Every method beside the peers. `auto` is cross-validated by site."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np

from benchmarks.extraction.metrics import body_f1, field_scores, match_body
from benchmarks.extraction.systems import OWN, PEERS, Answer, run_newsclip
from benchmarks.extraction.tables import print_table
from newsclip.extraction.body.learned.model import Model, feature_names
from training.corpus import Row, fold_of, read_set
from training.examples import Example, read_examples
from training.fit import fit

BODY_SETS = ("publishers", "wcxb", "snippets", "daniel", "cleaneval")
FOLDS = 4
CONFIDENCE_BANDS = ((0, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1))
BAD = 0.8  # a page's F1 below which a user would call the extraction wrong

Sets = dict[str, list[Row]]
Answers = dict[str, list[Answer]]


def compare(folder: Path) -> None:
    sets = {name: read_set(folder, name) for name in BODY_SETS}
    answers = {"auto": cross_validate(list(read_examples(folder)), sets)}
    for name, run in {**OWN, **PEERS}.items():
        if name != "auto":
            answers[name] = {one: [*map(run, sets[one])] for one in BODY_SETS}

    print_table(
        "Body F1", {name: _body_scores(sets, found) for name, found in answers.items()}
    )
    for one in ("publishers", "snippets"):
        scores = {
            name: field_scores(sets[one], answers[name][one])
            for name in ("auto", *PEERS)
            if name != "Resiliparse"
        }
        print_table(f"Metadata, `{one}`", scores)
    _print_confidence(sets, answers["auto"])


def ablate(folder: Path) -> None:
    """What the patent's scores and the paper's ratios add to the model."""
    sets = {name: read_set(folder, name) for name in BODY_SETS if name != "cleaneval"}
    examples = list(read_examples(folder))
    names, scores = feature_names()[: len(examples[0].matrix)], {}
    for families in ((), ("patent",), ("paper",), ("patent", "paper")):
        kept = np.array([[not name.startswith(families)] for name in names])
        blinded = [
            replace(example, matrix=example.matrix * kept) for example in examples
        ]
        label = f"without {' and '.join(families)}" if families else "all inputs"
        scores[label] = _body_scores(sets, cross_validate(blinded, sets))
    print_table("Body F1", scores)


def cross_validate(examples: list[Example], sets: Sets) -> Answers:
    answers = {name: [Answer()] * len(rows) for name, rows in sets.items()}
    for fold in range(FOLDS):
        model = Model(
            fit(
                [
                    example
                    for example in examples
                    if fold_of(example.site, FOLDS) != fold
                ]
            )
        )
        with patch(
            "newsclip.extraction.body.learned.shipped_model", return_value=model
        ):
            for name, rows in sets.items():
                for index, row in enumerate(rows):
                    if fold_of(row["site"], FOLDS) == fold:
                        answers[name][index] = run_newsclip(row)
    return answers


def _body_scores(sets: Sets, answers: Answers) -> dict[str, float]:
    return {
        name: body_f1(sets[name], answers[name], subsequence=name == "cleaneval")
        for name in sets
    }


def _print_confidence(sets: Sets, answers: Answers) -> None:
    pages = [
        (answer.confidence, match_body(row, answer).f1)
        for name in ("publishers", "wcxb", "daniel")
        for row, answer in zip(sets[name], answers[name], strict=True)
    ]
    bands = {}
    for low, high in CONFIDENCE_BANDS:
        if scores := [
            f1 for confidence, f1 in pages if low <= min(confidence, 0.999) < high
        ]:
            bad = [f1 < BAD for f1 in scores]
            bands[f"{low} to {high}"] = {
                "share of pages": len(scores) / len(pages),
                "mean F1": fmean(scores),
                f"pages with F1 under {BAD}": fmean(bad),
                "share of all such pages": sum(bad) / sum(f1 < BAD for _, f1 in pages),
            }
    print_table("Confidence", bands, digits=2)
