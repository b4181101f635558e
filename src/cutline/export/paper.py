"""A drawing as a matplotlib figure for a paper. Importing this imports matplotlib."""

from io import BytesIO
from textwrap import fill
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import Bbox, offset_copy

from .drawing import DASHES, INK, Drawing, Mark
from .fonts import wider_fonts
from .scales import LONGEST_TICK, Scale

_PLACES: tuple[Any, ...] = (
    *("lower right", "upper right", "upper left", "lower left"),
    *("center right", "center left", "lower center", "upper center"),
)
_INCHES = (5.2, 3.9)
_NOTEBOOK_DPI = 150
_ROOM = 0.012
"""Past each end of an axis, so that a line along an edge keeps its whole width."""


class ShownFigure(Figure):
    """pyplot does not know of it, so a notebook shows it once: when it is a cell's value."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(file := BytesIO(), format="png", dpi=_NOTEBOOK_DPI)
        return file.getvalue(), {"width": round(100 * self.get_figwidth())}


def _literally(text: str) -> dict[str, Any]:
    """Text properties under which a name such as "$5_a$" is drawn as it was typed."""
    wider = [font.name for font in wider_fonts(text)]
    family = {"family": [*rcParams["font.family"], *wider]} if wider else {}
    return {"parse_math": False, "usetex": False, **family}


def _set_axis(axis: Axis, scale: Scale, inches: float, upright: bool) -> None:
    axis.set_label_text(fill(scale.title, 44), **_literally(scale.title))
    axis.set_minor_locator(NullLocator())
    ticks = scale.ticks(inches, upright)
    if scale.names:
        names = [fill(scale.names[int(tick)], LONGEST_TICK) for tick in ticks]
        axis.set_ticks(ticks, names, **_literally("".join(scale.names)))
        return
    if scale.kind == "linear":  # a locator, so that ticks follow the user's own limits
        axis.set_major_locator(MaxNLocator(len(ticks) + 1, steps=[1, 2, 5, 10]))
    else:
        axis.set_ticks(ticks)
    axis.set_major_formatter(scale.spelt)


def _add(ax: Axes, mark: Mark, x: Scale, y: Scale) -> Artist:
    pen = mark.pen
    # In a dark style, the ink is the style's own.
    colour = ax.xaxis.label.get_color() if mark.colour == INK else mark.colour
    look: dict[str, Any] = {"color": colour, "alpha": pen.opacity, "linewidth": pen.width}
    if pen.filled and pen.upright:
        return ax.axvspan(mark.x[0], mark.x[-1], **look)
    if pen.filled:
        return ax.add_patch(Polygon(list(zip(mark.x, mark.y, strict=True)), **look))
    look["linestyle"] = (0, DASHES[mark.dashes]) if mark.dashes else "-" if pen.width else ""
    if pen.upright:
        return ax.axvline(mark.x[0], **look)
    if pen.marker:
        look |= {"marker": pen.marker, "markersize": pen.size, "markeredgewidth": 1.3 * pen.hollow}
        look["markerfacecolor"] = ax.get_facecolor() if pen.hollow else colour
        look["clip_on"] = bool(((x.held(mark.x) != mark.x) | (y.held(mark.y) != mark.y)).any())
    return ax.add_line(Line2D(mark.x, mark.y, solid_capstyle="round", **look))


def _paint(ax: Axes, drawing: Drawing) -> list[tuple[str, Artist]]:
    """Returns the legend's entries."""
    x, y, dpi = drawing.x, drawing.y, ax.figure.dpi
    ax.set(xscale=x.kind, yscale=y.kind)
    ax.set(xlim=x.at([-_ROOM, 1 + _ROOM]), ylim=y.at([-_ROOM, 1 + _ROOM]))
    _set_axis(ax.xaxis, x, ax.bbox.width / dpi, upright=False)
    _set_axis(ax.yaxis, y, ax.bbox.height / dpi, upright=True)
    ax.spines[["top", "right"]].set_visible(False)
    artists = {mark: _add(ax, mark, x, y) for mark in drawing.layered}
    for mark, artist in artists.items():
        artist.set(label=mark.label, zorder=3 if mark.pen.marker else artist.zorder)
    return [(fill(mark.label, 44), artists[mark]) for mark in drawing.keys]


def _legend(ax: Axes, entries: list[tuple[str, Artist]], **options: Any) -> Legend:
    # The labels go in afterwards, since matplotlib would drop one that starts with "_".
    handles, blanks = [artist for _, artist in entries], ["x"] * len(entries)
    legend = ax.legend(handles, blanks, frameon=False, fontsize="small", borderpad=0.2, **options)
    for text, (label, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, **_literally(label))
    return legend


def _covers_a_mark(ax: Axes, box: Bbox) -> bool:
    box = box.padded(3)
    if box.width > ax.bbox.width or box.height > ax.bbox.height:
        return True
    marks: list[Any] = [*ax.lines, *ax.patches]
    paths = (mark.get_transform().transform_path(mark.get_path()) for mark in marks)
    return any(box.count_contains(p.vertices) or p.intersects_bbox(box, False) for p in paths)


def _place_legend(ax: Axes, entries: list[tuple[str, Artist]]) -> float:
    """In the first place where it covers nothing, or else below. Returns the inches below."""
    legend, figure = _legend(ax, entries), ax.figure.figure
    for place in _PLACES:
        legend.set_loc(place)
        if not _covers_a_mark(ax, legend.get_window_extent()):
            return 0.0
    below = offset_copy(
        ax.transAxes, figure, y=-3.4 * float(ax.xaxis.label.get_fontsize()), units="points"
    )
    columns = min(max(int(ax.bbox.width / legend.get_window_extent().width), 1), 3)
    legend = _legend(
        ax,
        entries,
        ncols=columns,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
    )
    return legend.get_window_extent().height / figure.dpi


def figure_of(drawing: Drawing, title: str, note: str, ax: Any) -> Figure:
    own = ax is None
    if own:
        ax = ShownFigure(_INCHES, layout="constrained").add_subplot()
    elif not isinstance(ax, Axes):
        raise TypeError(
            f"ax must be one matplotlib Axes, not {type(ax).__name__}. "
            "From plt.subplots(1, 2), pass axes[0] or axes[1]."
        )
    figure: Figure = ax.figure.figure
    entries = _paint(ax, drawing)
    if heading := "\n".join(filter(None, [fill(title, 56), fill(note, 56)])):
        ax.set_title(heading, loc="left", fontsize="medium", **_literally(heading))
    if figure.get_layout_engine():
        figure.draw_without_rendering()  # the legend needs the axes at their final size
    below = _place_legend(ax, entries)
    if own:
        figure.set_figheight(_INCHES[1] + below)
    return figure
