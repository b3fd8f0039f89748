"""``python -m benchmarks.chart docs/performance.md docs/performance.svg``: draw a page's ratios and targets."""

import html
import math
import re
import sys
from pathlib import Path

# A row of a table whose last two cells are a ratio and its target.
ROW = re.compile(r"^\| ([^|]+) \|.*\| ([\d,.]+)x \| ([\d.]+)x (met|missed) \|$", re.MULTILINE)
LEFT, DECADE_WIDTH, ROW_HEIGHT = 300, 120, 20
MIN_RATIO, MAX_RATIO = 0.5, 3000


def x_of(ratio: float) -> int:
    return round(LEFT + DECADE_WIDTH * math.log10(min(max(ratio, MIN_RATIO), MAX_RATIO) / MIN_RATIO))


def chart(page: str) -> str:
    rows = ROW.findall(page)
    height = ROW_HEIGHT * (len(rows) + 3)
    parts = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{LEFT}" y="15">How many times as fast, on a log scale. The tick is the target.</text>',
    ]
    for ratio in (1, 10, 100, 1000):
        parts.append(f'<path d="M{x_of(ratio)} {ROW_HEIGHT + 4}V{height - ROW_HEIGHT}" stroke="#ccc"/>')
        parts.append(f'<text x="{x_of(ratio)}" y="{height - 6}" text-anchor="middle">{ratio:,}x</text>')
    for number, (name, shown, target, verdict) in enumerate(rows):
        y, end, tick = ROW_HEIGHT * number + 30, x_of(float(shown.replace(",", ""))), x_of(float(target))
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 11}" text-anchor="end">{html.escape(name.replace("`", ""))}</text>',
            f'<path d="M{LEFT} {y}H{end}v14H{LEFT}z" fill="{"#5d9bb5" if verdict == "met" else "#e0a040"}"/>',
            f'<path d="M{tick} {y - 2}v18" stroke="#000" stroke-width="2"/>',
            f'<text x="{max(end, tick) + 6}" y="{y + 11}">{shown}x</text>',
        ]
    frame = f'width="{x_of(MAX_RATIO) + 60}" height="{height}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(chart(Path(sys.argv[1]).read_text("utf-8")), "utf-8")
