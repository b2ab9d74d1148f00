"""Figures as Markdown tables."""

from collections.abc import Mapping


def print_table(
    title: str, rows: Mapping[str, Mapping[str, float]], digits: int = 3
) -> None:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, row in rows.items():
        cells = (
            f"{row[column]:.{digits}f}" if column in row else "" for column in columns
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
