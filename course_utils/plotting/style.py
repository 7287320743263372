"""Defines the colour of each role, and the course's matplotlib settings.

The hues are Okabe and Ito's colour-blind-safe set, with the fit darkened to contrast with the
held-out amber. Each role also has its own shape or dash: see `marks`.
"""

import matplotlib.style
from cycler import cycler

DATA = "#0072B2"
HELD_OUT = "#D98E00"
FIT = "#B2182B"
TRUTH = "#00875F"
RESIDUAL = "#C065A0"
BASIS = "#56B4E9"
INK = "#222222"
MUTED = "#6B6B6B"

# (colour, marker) for categories such as species, which have no role of their own.
GROUPS = (("#332288", "o"), ("#44AA99", "s"), ("#999933", "^"), ("#882255", "v"))


def use_course_style() -> None:
    """Set matplotlib's `rcParams`, which apply to every figure created afterwards."""
    matplotlib.style.use(
        {
            "figure.figsize": (7.2, 4.0),
            "figure.dpi": 100,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "figure.constrained_layout.w_pad": 0.08,
            "figure.constrained_layout.h_pad": 0.08,
            "font.size": 12,
            # The browser renders an explorer's text. The fallback font has DejaVu's widths.
            "font.sans-serif": ["DejaVu Sans", "Verdana"],
            "svg.fonttype": "none",
            "svg.hashsalt": "regression-course",
            "text.color": INK,
            "axes.edgecolor": MUTED,
            "axes.labelcolor": INK,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 13,
            "axes.titlelocation": "left",
            "axes.titley": 1.0,
            "axes.titlepad": 8,
            "axes.formatter.useoffset": False,
            "axes.prop_cycle": cycler(color=[DATA, FIT, HELD_OUT, TRUTH, RESIDUAL, BASIS]),
            "xtick.color": MUTED,
            "ytick.color": MUTED,
            "xtick.labelcolor": INK,
            "ytick.labelcolor": INK,
            "xtick.labelsize": 11,
            "ytick.labelsize": 11,
            "lines.linewidth": 2.2,
            "legend.fontsize": 11,
            "legend.edgecolor": "none",
            "legend.framealpha": 0.85,
            "image.cmap": "cividis",
        }
    )
