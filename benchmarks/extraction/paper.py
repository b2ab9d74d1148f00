"""The paper's experiment: its three methods, with no clean-up."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.extraction.metrics import body_f1
from benchmarks.extraction.systems import Answer
from benchmarks.extraction.tables import print_table
from newsclip import Options
from newsclip.extraction.body import pathratio
from newsclip.extraction.dom import Page, parse
from training.corpus import Row, read_set

SETS = ("cleaneval", "publishers")
LAMBDAS = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0, 1.3, 1.7, 2.0, 2.5)
ALPHAS = (0, 1, 2, 3)


def repeat(folder: Path, plot: Path) -> None:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    *by_lambda, by_alpha = figure.subplots(1, 3)
    defaults: dict[str, dict[str, float]] = {
        method: {} for method in pathratio.THRESHOLDS
    }
    for name, axes in zip(SETS, by_lambda, strict=True):
        rows = read_set(folder, name)
        pages = [parse(row["html"], row["url"], Options()) for row in rows]
        for method in pathratio.THRESHOLDS:
            defaults[method][name] = _score(rows, pages, method, Options())
            sweep = [
                _score(rows, pages, method, Options(threshold=value))
                for value in LAMBDAS
            ]
            axes.plot(LAMBDAS, sweep, marker=".", label=method)
        axes.set(title=name, xlabel="λ", ylabel="F1")
        by_alpha.plot(
            ALPHAS,
            [_score(rows, pages, "setpr", Options(alpha=value)) for value in ALPHAS],
            marker=".",
            label=name,
        )
    by_alpha.set(title="setpr", xlabel="α", xticks=ALPHAS)
    for axes in figure.axes:
        axes.legend()
        axes.grid(alpha=0.3)
    figure.savefig(plot, dpi=90)
    print_table("F1 by longest common subsequence", defaults)


def _score(rows: list[Row], pages: list[Page], method: str, options: Options) -> float:
    selections = (
        pathratio.select(page, method, options).blocks if page.blocks else []
        for page in pages
    )
    texts = (
        "\n".join(page.blocks[index].text for index in blocks)
        for page, blocks in zip(pages, selections, strict=True)
    )
    return body_f1(rows, [*map(Answer, texts)], subsequence=True)
