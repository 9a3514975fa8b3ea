"""Whether a statement of rights says that a work is in copyright and not openly licensed."""

import re

from vitrine.collection.importing.values import flag

_DENIED = re.compile(r"\b(?:not|non)[ -](?:in )?(?:the )?(?:public[ -]domain|open access|cc0)", re.I)
_OPEN = re.compile(
    r"\bcc[ -]?(?:0|by|zero)\b|public[ -]?domain|creative ?commons|/No?C-|/NKC/|^pdm?$|open access|gemeinfrei"
    r"|domaine public|\b(?:no|not in|not under|out of|free of)(?: known)? (?:copyright|restrictions)"
    r"|copyright[ -](?:free|(?:has )?expired)|not (?:protected by )?copyright|unrestricted",
    re.I,
)
_CLOSED = re.compile(
    r"©|&copy;|\(c\)|copyright|/InC\b|^InC\b|rights reserved|\b(?:ARS|DACS|ADAGP|VAGA|Bild-Kunst)\b|restricted"
    r"|\bprotected\b|permission|urheberrecht|rechte vorbehalten|droits réservés|derechos reservados|conditions apply"
    r"|^other$",
    re.I,
)
_SILENT = frozenset({"n/a", "na", "-", "unknown"})


def says_in_copyright(statement: str, *, is_copyright_line: bool = False) -> bool:
    """A column made for copyright lines needs no keyword: there, "Estate of the artist" is a claim."""
    if not statement:
        return False
    if _DENIED.search(statement):
        return True
    if _OPEN.search(statement):
        # "Public domain in the US; © the artist's estate elsewhere" still claims a right, unless it grants a licence.
        return "©" in statement and not re.search(r"\bcc[ -]?(?:0|by)\b|creative ?commons", statement, re.I)
    if is_copyright_line:
        return flag(statement) is not False and statement.casefold() not in _SILENT
    return bool(_CLOSED.search(statement))
