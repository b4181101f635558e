"""What Python says of a widget. This runs wherever the widget lives."""

SETTINGS = """threshold review_threshold thresholds focus base_rate payoff payoff_per_amount segment
    segment_by reference selected_period step view column dialect method bins strategy""".split()  # noqa: SIM905


def _plain(value):
    return dict(value) if hasattr(value, "keys") else value


def observe(widget):
    settings = {name: _plain(getattr(widget, name, None)) for name in SETTINGS}
    tables = {
        name: {column: table[column].tolist() for column in table.columns}
        for name, table in widget.tables().items()
    }
    # A lazy frame cannot be cross-fitted, so there a method is chosen and nothing is repaired.
    is_repaired = len(tables.get("Before and after", {}).get("brier", ())) > 1
    return {
        "settings": settings | {"is_repaired": is_repaired},
        "point": widget.point.to_dict(),
        "tables": tables,
        "policy": widget.policy,
        "sql": widget.to_sql(),
        "repr": repr(widget),
    }
