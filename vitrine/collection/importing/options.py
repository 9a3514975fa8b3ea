from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    images: bool = True
    # Unpublish imported works that the source no longer has; with `force`, however many they are.
    sync: bool = False
    force: bool = False
    # The column that tells which work a row is, in place of the id.
    key: str = ""
    # Column to field, over what is recognised.
    mapping: dict[str, str] = field(default_factory=dict)
    encoding: str = ""
    separator: str = ""
    tag_separator: str = ""
    sheet: str = ""
    overwrite_edits: bool = False
    # For sources from the browser: no files but the upload's own, and no private addresses.
    confined: bool = False
