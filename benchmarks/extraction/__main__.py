"""python -m benchmarks.extraction PART CORPUS"""

import argparse
import logging
from pathlib import Path

from benchmarks.extraction import accuracy, losses, paper, speed

parser = argparse.ArgumentParser(prog="python -m benchmarks.extraction")
parser.add_argument("part", choices=["accuracy", "losses", "paper", "speed"])
parser.add_argument(
    "corpus", type=Path, help="a folder of labelled sets, each as NAME.jsonl.xz"
)
parser.add_argument(
    "--plot",
    type=Path,
    default=Path("docs/images/sweeps.png"),
    help="where `paper` draws",
)
parser.add_argument(
    "--accept", action="store_true", help="have `losses` record the scores as shipped"
)
arguments = parser.parse_args()
logging.disable(logging.ERROR)  # the peers log each page that they fail on

if arguments.part == "paper":
    paper.repeat(arguments.corpus, arguments.plot)
elif arguments.part == "accuracy":
    accuracy.compare(arguments.corpus)
elif arguments.part == "losses":
    losses.print_losses(accuracy.read_sets(arguments.corpus), arguments.accept)
else:
    speed.measure(arguments.corpus)
