"""Draws the ladder: a panel for each gap, with seconds against stops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def draw(times: Mapping[float, Sequence[tuple[int, float, float]]], file: Path) -> None:
    """`times` has, for each gap, rows of stops, our seconds and the best peer's. Misses are infinite, and not drawn."""
    figure = Figure(figsize=(3.2 * len(times), 3.2), layout="constrained")
    panels = figure.subplots(1, len(times), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (gap, rows) in zip(panels, times.items()):
        stops, ours, theirs = zip(*rows)
        panel.loglog(stops, theirs, "s", color="#999999", markersize=4, label="Best peer")
        panel.loglog(stops, ours, "o", color="#0b62a4", markersize=4, label="Tourloom")
        panel.set(title=f"To {gap:g}% above the optimum", xlabel="Stops")
        panel.minorticks_off()
        panel.grid(color="#eeeeee")
    panels[0].set(ylabel="Seconds")
    panels[0].legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ladder"}):
        figure.savefig(file, metadata={"Date": None, "Creator": None})
