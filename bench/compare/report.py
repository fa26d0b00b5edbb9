"""The results as a table, as JSON and as a chart."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from html import escape

from compare.contest import Row

HEADER = "| Work | Peer | opsem, µs | Peer, µs | Ratio | Target |\n|---|---|--:|--:|--:|--:|"


def summed(layers: Iterable[Row], work: str) -> list[Row]:
    """A row for each peer."""
    totals: dict[str, Row] = {}
    for layer in layers:
        total = totals.get(layer.peer, Row(work, layer.peer, 0, 0, layer.target))
        totals[layer.peer] = replace(
            total,
            opsem_seconds=total.opsem_seconds + layer.opsem_seconds,
            peer_seconds=total.peer_seconds + layer.peer_seconds,
        )
    return list(totals.values())


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def _falls_short(row: Row) -> bool:
    return row.target is not None and row.ratio < row.target


def table_line(row: Row) -> str:
    target = "" if row.target is None else f"{row.target:g}{', missed' * _falls_short(row)}"
    figures = map(_figure, (row.opsem_seconds * 1e6, row.peer_seconds * 1e6, row.ratio))
    return f"| {' | '.join((row.work, row.peer, *figures, target))} |"


def as_json(setting: Mapping[str, str], rows: Sequence[Row], layers: Sequence[Row]) -> str:
    def listed(some: Sequence[Row]) -> list[dict[str, object]]:
        return [{**asdict(row), "ratio": row.ratio} for row in some]

    return json.dumps({**setting, "rows": listed(rows), "layers": listed(layers)}, indent=2) + "\n"


def as_chart(rows: Sequence[Row]) -> str:
    """SVG: a bar from 1 to each ratio on a logarithmic scale, and a tick at its target."""
    left, line, doubling = 450, 17, 50
    width, height = left + 8 * doubling + 50, line * (len(rows) + 2)

    def x(ratio: float) -> int:
        return round(left + doubling * (min(max(math.log2(ratio), -2), 6) + 2))

    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for power in range(-2, 7):
        at = x(2**power)
        parts.append(
            f'<path d="M{at} {line}V{height}" stroke="{"#ddd" if power else "#333"}"/>'
            f'<text x="{at}" y="12" text-anchor="middle">{2**power:g}</text>'
        )
    for place, row in enumerate(rows):
        y = line * (place + 2)
        start, end = sorted((x(1), x(row.ratio)))
        colour = "#d55e00" if _falls_short(row) else "#0072b2"
        tick = f'<path d="M{x(row.target)} {y - 12}v15" stroke="black"/>' if row.target else ""
        parts.append(
            f'<text x="{left - 8}" y="{y}" text-anchor="end">{escape(f"{row.work} / {row.peer}")}</text>'
            f'<rect x="{start}" y="{y - 10}" width="{end - start}" height="11" fill="{colour}"/>{tick}'
            f'<text x="{max(end, x(row.target or 1)) + 5}" y="{y}">{_figure(row.ratio)}</text>'
        )
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
    return "\n".join((f'<svg {frame} font-family="sans-serif" font-size="12">', *parts, "</svg>\n"))
