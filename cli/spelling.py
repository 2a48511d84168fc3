"""Spells out the symbols that an output's encoding lacks, as cp1252 lacks λ."""

import unicodedata

_SPELLINGS = {
    "′": "'",
    "∣": "|",
    "−": "-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "→": "->",
    "←": "<-",
    "‖": "||",
    "·": "*",
    "×": "x",
    "½": "1/2",
    "²": "^2",
    "ᵀ": "^T",
    "√": "sqrt",
    "∇": "grad",
    "∑": "sum",
    "∈": "in",
    "∞": "inf",
    "±": "+/-",
    "…": "...",
    "λ": "lambda",
    "Σ": "sum",
    "⟨": "<",
    "⟩": ">",
}


def spell_out(error: UnicodeError) -> tuple[str, int]:
    """Return plain text for the characters that could not be encoded, as a codec's handler does."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelt, error.object[error.start : error.end])), error.end


def _spelt(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        letter = name.split()[-1].lower()
        return letter.capitalize() if "CAPITAL" in name else letter
    # This drops accents, and turns subscripts into plain letters and digits.
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return plain or ("" if unicodedata.combining(character) else "?")
