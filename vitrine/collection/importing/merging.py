"""What a record changes in a work."""

from typing import Any

from vitrine.collection.importing.rows import Record
from vitrine.collection.importing.states import State
from vitrine.collection.visibility import COPYRIGHT_SIZE

# Written along with the rest, but no change to the work as anyone sees it.
BOOKKEEPING = frozenset({"image_sources", "edited_fields", "left_export"})
# Years come from the date's wording, so they follow whoever last set that.
_FOLLOWS = {"year_from": "date", "year_to": "date"}


def changes(record: Record, state: State, overwrite_edits: bool) -> dict[str, Any]:
    """The fields that differ, with their new values. Curators' edits that it leaves or overwrites become warnings."""
    proposed = _proposed(record.values, state)
    differing = {name: value for name, value in proposed.items() if value != state[name]}
    if all(state[name] and differing.get(name) for name in ("title", "accession_number")):
        record.warnings.append(
            f"its id was that of “{state['title'][:80]}” ({state['accession_number'][:40]}), which it replaces."
            " If that is another work, undo this import and give the two sources different ids"
        )
    edited: list[str] = state["edited_fields"]
    if contested := [name for name in differing if name in edited or _FOLLOWS.get(name) in edited]:
        if overwrite_edits:
            differing["edited_fields"] = [
                name for name in proposed.get("edited_fields", edited) if name not in contested
            ]
            record.warnings.append(f"a curator's edit was overwritten: {', '.join(contested)}")
        else:
            differing = {name: value for name, value in differing.items() if name not in contested}
            record.warnings.append(f"the source differs from a curator's edit, which was kept: {', '.join(contested)}")
    return differing


def _proposed(given: dict[str, Any], state: State) -> dict[str, Any]:
    proposed = dict(given)
    if "extra" in given:
        proposed["extra"] = {name: cell for name, cell in (state["extra"] | given["extra"]).items() if cell}
    if "images" in given:
        # An image that can't be had today is no reason to drop the ones from before.
        kept = state["images"] if None in given["images"] else []
        found = list(filter(None, given["images"]))
        proposed["images"] = list(dict.fromkeys([*kept, *found]))
    if "tag_decisions" in given:
        decided = {decision["tag"]: decision for decision in (*given["tag_decisions"], *state["tag_decisions"])}
        is_new = len(decided) > len(state["tag_decisions"])
        proposed["tag_decisions"] = list(decided.values()) if is_new else state["tag_decisions"]
    if "edited_fields" in given:
        proposed["edited_fields"] = sorted({*state["edited_fields"], *given["edited_fields"]})
    else:
        _follow_copyright(proposed, state)
        if state["left_export"]:
            proposed = {"published": True, "left_export": False} | proposed
    return proposed


def _follow_copyright(proposed: dict[str, Any], state: State) -> None:
    """A work in copyright is capped unless the source gives a size or a curator has decided."""
    if "image_max_size" in state["edited_fields"] or proposed.get("image_max_size") is not None:
        return
    if proposed.get("in_copyright", state["in_copyright"]):
        size = proposed.get("image_max_size", state["image_max_size"])
        proposed["image_max_size"] = COPYRIGHT_SIZE if size is None else size
    elif state["in_copyright"] and state["image_max_size"] == COPYRIGHT_SIZE:
        proposed["image_max_size"] = None
