"""python -m training CORPUS: rebuild the shipped model."""

import argparse
import json
from pathlib import Path

from newsclip.extraction.body.learned.model import MODEL_FILE
from training.examples import read_examples
from training.fit import fit

parser = argparse.ArgumentParser(
    prog="python -m training", description="Rebuild the model of method='auto'."
)
parser.add_argument(
    "corpus", type=Path, help="a folder with publishers, wcxb and snippets as .jsonl.xz"
)
parser.add_argument("-o", "--output", type=Path, default=str(MODEL_FILE))
arguments = parser.parse_args()

model = fit(list(read_examples(arguments.corpus)))
arguments.output.write_text(json.dumps(model, separators=(",", ":")) + "\n")
print(f"Wrote {arguments.output} ({arguments.output.stat().st_size:,} bytes)")
