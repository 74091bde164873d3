"""Draws Kiln's speed against the fastest peer of each row, as SVG: chart.py RESULTS.json > chart.svg"""

import json
import math
import sys
from html import escape

LEFT, DECADE, ROW = 430, 140, 22

# These only move the bytes, and do none of the work.
FLOORS = ("a plain copy", "ImageJ, reading and writing alone")

if len(sys.argv) != 2:
    sys.exit(__doc__)
with open(sys.argv[1], encoding="utf-8") as file:
    rows = json.load(file)["rows"]
bars = []
for name, row in rows.items():
    peers = {peer: ratio for peer, ratio in row["speeds"].items() if peer not in FLOORS}
    if peers:
        fastest = min(peers, key=peers.get)
        bars.append((f"{name}, against {fastest}", peers[fastest]))


def x(ratio):
    """The axis is logarithmic, and begins below 1 so that a loss shows."""
    return round(LEFT + DECADE * math.log10(max(ratio / 0.3, 1)), 1)


bottom = ROW * len(bars) + 8
print(f'<svg xmlns="http://www.w3.org/2000/svg" width="880" height="{bottom + 44}" font-family="sans-serif" font-size="12">')
print('<rect width="100%" height="100%" fill="white"/>')
for ratio in (1, 10, 100):
    print(f'<path d="M{x(ratio)} 4V{bottom}" stroke="#ccc"/>')
    print(f'<text x="{x(ratio)}" y="{bottom + 14}" text-anchor="middle">{ratio}x</text>')
for index, (label, ratio) in enumerate(bars):
    top = 8 + ROW * index
    colour = "#3b76af" if ratio >= 1 else "#d9822b"
    print(f'<text x="{LEFT - 8}" y="{top + 12}" text-anchor="end">{escape(label)}</text>')
    print(f'<rect x="{LEFT}" y="{top}" width="{x(ratio) - LEFT:.1f}" height="15" fill="{colour}"/>')
    print(f'<text x="{x(ratio) + 6}" y="{top + 12}">{ratio:.3g}x</text>')
print(f'<text x="440" y="{bottom + 34}" text-anchor="middle">Times as fast as the peer. Orange is slower than the peer.</text>')
print("</svg>")
