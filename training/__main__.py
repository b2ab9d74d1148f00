"""python -m training CORPUS: rebuild the body model and the weights of `confidence`."""

import argparse
import json
from pathlib import Path

from newsclip.extraction.body.learned.confidence import WEIGHTS_FILE
from newsclip.extraction.body.learned.model import MODEL_FILE
from training.confidence import fit_confidence
from training.corpus import read_set
from training.examples import SET_WEIGHTS, read_examples
from training.fit import fit, fit_folds

parser = argparse.ArgumentParser(
    prog="python -m training", description="Rebuild the models of method='auto'."
)
parser.add_argument(
    "corpus", type=Path, help=f"a folder with {', '.join(SET_WEIGHTS)} as .jsonl.xz"
)
corpus = parser.parse_args().corpus

examples = list(read_examples(corpus))
model = json.dumps(fit(examples), separators=(",", ":"))
Path(str(MODEL_FILE)).write_text(model + "\n")

rows = [row for name in SET_WEIGHTS for row in read_set(corpus, name) if "text" in row]
weights = json.dumps(fit_confidence(rows, fit_folds(examples)), indent=2)
Path(str(WEIGHTS_FILE)).write_text(weights + "\n")
print(f"Wrote {MODEL_FILE} and {WEIGHTS_FILE}")
