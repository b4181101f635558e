"""Start a widget at the file of `remember=`, with whatever its code has edited since."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...core.checks import listing
from ...core.metrics.payoffs import Payoffs
from ...core.policy.files.saving import Saved
from ...core.policy.retraining.shift import can_judge, shift_of
from ...core.policy.rule import Actions
from ...scene.model import SOLE_MODEL, Model, model_named
from ..starting import MONEY, Start, can_price, check_suits, chosen_under, cuts_in, rows_of
from ..state import CUT_NAMES
from .edits import KEPT, CodeEdits, as_json, in_words
from .keeping import WIDGET_SETTINGS, Keeper


def reopened(
    keeper: Keeper, start: Start, models: Mapping[str, Model], usual: Mapping[str, Any]
) -> Start:
    """`start` is where the code alone would start. `usual` has the default of each setting
    that this widget can change.
    """
    coded = model_named(None, models, str(start.settings.get("focus")))
    code, edits = _kept_in(start.settings, coded), keeper.edits
    edits.read(code, {name: model.sample.direction.higher_is for name, model in models.items()})
    if (saved := keeper.seen) is None:
        return start
    rule, name = saved.rule, keeper.file.name
    model = _model_in(saved, name, models, coded)
    in_file = {n: value for n, value in _settings_in(saved, model, code).items() if n in usual}
    if edits.direction_was(model.name) == model.sample.direction.higher_is != rule.higher_is:
        model, in_file["higher_is"] = model.with_direction(rule.direction), rule.higher_is
    check_suits(rule, model, name, any_scale=can_judge(rule))

    chosen_on, moved = _chosen_on(saved, models), edits.edited & {*CUT_NAMES}
    if moved and not model.is_class and coded.name != model.name:
        # The code's cutoffs are on the scale of the model that the code puts in focus.
        in_file = _without(in_file, *CUT_NAMES, "focus", "column", "higher_is")
        in_file |= chosen_on if chosen_on and chosen_on["focus"] == coded.name else {}
    if (moved and start.is_policy) or ("threshold" in moved and model.is_class):
        in_file = _without(in_file, *CUT_NAMES)
    settings = _later_edits(code, in_file, edits)
    seeks = "goal" in edits.edited and "threshold" not in moved and not start.is_policy
    given = _from_file(settings, in_file, {**usual, "focus": coded.name, **code}, edits)
    if seeks:
        given = [n for n in given if n != "threshold" and not (model.is_class and n in CUT_NAMES)]
    if {*given} & {*CUT_NAMES} and (shift := shift_of(rule, rows_of(model, models))):
        raise ValueError(
            f"{name} was chosen for other scores. {shift} It was left as it is. If these scores "
            f"are the ones you mean, carry the decision over with cl.Policy.load({name!r})"
            f".refit(ev).save({name!r}), look at it as it is with policy=cl.Policy.load({name!r}) "
            "in place of remember=, or choose afresh: give a new threshold=, or another file."
        )
    unshown = {*MONEY, "base_rate"} - in_file.keys() - edits.edited
    keeper.unshown = {name: saved.document["chosen_under"][name] for name in unshown}
    turns = "focus" in edits.edited and "focus" in in_file
    return Start(
        {**start.settings, **settings} | ({"focus": in_file["focus"]} if turns else {}),
        seeks=seeks,
        focus=coded.name if turns else None,
        chosen_on=None if moved else chosen_on,
        from_file=_line(name, saved.document["date"], given, model),
    )


def _without(settings: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in names}


def _kept_in(settings: Mapping[str, Any], model: Model) -> dict[str, Any]:
    code = {name: settings[name] for name in KEPT if name in settings}
    money = zip(MONEY, Payoffs.read(*map(code.get, MONEY)), strict=True)
    code |= {name: cells for name, cells in money if name in code}
    return _without(code, "focus", "column") if model.is_class else code


def _model_in(saved: Saved, name: str, models: Mapping[str, Model], coded: Model) -> Model:
    was, column = saved.document["widget"].get("focus"), saved.rule.scoring.column
    if isinstance(was, str) and was in models:
        return models[was]
    model = model_named(column, models, coded.name)
    is_renamed = column is not None and model.sample.scoring.column == column
    if was not in (None, SOLE_MODEL) and SOLE_MODEL not in models and not is_renamed:
        raise ValueError(
            f"{name} is a policy for the model {was!r}, but these are {listing(models)}. "
            "It was left as it is. Pass that model too, or remember these in another file."
        )
    return model


def _settings_in(saved: Saved, model: Model, code: Mapping[str, Any]) -> dict[str, Any]:
    """Even those that are empty: a review band that was taken away in the page stays away."""
    rule, widget = saved.rule, saved.document["widget"]
    empty: dict[str, Any] = dict.fromkeys(("goal", "base_rate", "column", "segment_column"))
    empty |= {name: {} for name in MONEY if can_price(rule, model)}
    settings = empty | chosen_under(rule, model) | cuts_in(rule)
    settings |= {name: widget[name] for name in WIDGET_SETTINGS if name in widget}
    if code.get("thresholds") is not None:
        settings["thresholds"] = rule.thresholds or {}
    names = rule.action_names
    settings["action_names"] = names[:2] if Actions.read(names[:2]) == names else tuple(names)
    if model.is_class:
        return _without(settings, "column")
    if model.sample.scoring.column is None and rule.scoring.column:
        settings["column"] = settings["column"] or rule.scoring.column
    return settings | {"focus": model.name}


def _chosen_on(saved: Saved, models: Mapping[str, Model]) -> dict[str, Any] | None:
    match saved.document["widget"].get("chosen_on"):
        case {"focus": str() as focus, "threshold": _} as found if focus in models:
            return {name: found.get(name) for name in ("focus", *CUT_NAMES)}
    return None


def _later_edits(
    code: Mapping[str, Any], in_file: Mapping[str, Any], edits: CodeEdits
) -> dict[str, Any]:
    """Where the file has no record of the code, its cutoffs stand, and the code's other values."""
    settings = {**code, **in_file}
    for name in edits.edited | (edits.unknown - {*CUT_NAMES, "focus"}):
        mine, theirs = code[name], in_file.get(name)
        by_entry = name in (*MONEY, "thresholds") and name in edits.edited
        if by_entry and isinstance(mine, Mapping) and theirs:
            settings[name] = edits.later_entries(name, mine, theirs)
        else:
            settings[name] = mine
    return settings


def _from_file(
    settings: Mapping[str, Any],
    in_file: Mapping[str, Any],
    otherwise: Mapping[str, Any],
    edits: CodeEdits,
) -> list[str]:
    """The settings that would be different with no file, and its cutoffs in any case."""

    def is_given(name: str) -> bool:
        if name in CUT_NAMES and name not in edits.edited and settings[name] not in (None, {}):
            return True
        return bool((as_json(settings[name]) or None) != (as_json(otherwise[name]) or None))

    return [name for name in KEPT if name in in_file and is_given(name)]


def _line(name: str, date: Any, given: list[str], model: Model) -> str:
    with suppress(TypeError, ValueError):
        day = datetime.date.fromisoformat(date)
        date = f"{day.day} {day:%b %Y}"
    given = [n for n in given if not (model.is_class and n == "threshold")]
    what = in_words(given, model.is_class) if given else "nothing, since the code is newer"
    return f"Opened from {name}, saved {date}: {what}."
