"""A bar chart of speed-ups, as SVG."""

import math
from html import escape

COLOURS = ("#2b6cb0", "#dd8a2e", "#4f9d69", "#8e6bb3")
WIDTH = 760
NAMES_WIDTH = 170
TOP = 56
BAR = 8


def draw_speed_ups(peers: list[str], speed_ups: dict[str, list[float]]) -> str:
    """Bars start at 1 on a logarithmic scale, so half as fast is as long as twice as fast."""
    powers = [math.log2(ratio) for ratios in speed_ups.values() for ratio in ratios]
    lowest, highest = min(math.floor(min(powers)), 0), max(math.ceil(max(powers)), 1)
    row_height = BAR * (len(peers) + 1)
    height = TOP + row_height * len(speed_ups) + BAR

    def place(power: float) -> float:
        return round(NAMES_WIDTH + (power - lowest) / (highest - lowest) * (WIDTH - NAMES_WIDTH - 30), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        '<text x="10" y="20" font-weight="bold">Fathom\'s speed over</text>',
    ]
    for number, peer in enumerate(peers):
        start = NAMES_WIDTH + 130 * number
        parts.append(f'<rect x="{start}" y="10" width="12" height="12" fill="{COLOURS[number % len(COLOURS)]}"/>')
        parts.append(f'<text x="{start + 18}" y="20">{escape(peer)}</text>')
    for power in range(lowest, highest + 1):
        parts.append(f'<path d="M{place(power)} {TOP - BAR}V{height}" stroke="{"#ddd" if power else "black"}"/>')
        parts.append(f'<text x="{place(power)}" y="{TOP - 14}" text-anchor="middle">{2.0**power:g}x</text>')
    for row, (name, ratios) in enumerate(sorted(speed_ups.items(), key=lambda item: -item[1][0])):
        top = TOP + row * row_height
        middle = top + BAR * len(peers) // 2 + 4
        parts.append(f'<text x="{NAMES_WIDTH - 10}" y="{middle}" text-anchor="end">{escape(name)}</text>')
        for number, ratio in enumerate(ratios):
            left, right = sorted((place(0), place(math.log2(ratio))))
            parts.append(
                f'<rect x="{left}" y="{top + BAR * number}" width="{right - left:.1f}" height="{BAR - 1}"'
                f' fill="{COLOURS[number % len(COLOURS)]}"/>'
            )
    return "\n".join([*parts, "</svg>\n"])
