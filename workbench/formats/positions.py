"""Finger positions and impression types, as ANSI/NIST and ISO number them."""

_FINGERS = ("thumb", "index", "middle", "ring", "little")
_POSITIONS = (
    "",
    *(f"{hand} {finger}" for hand in ("right", "left") for finger in _FINGERS),
    "plain right thumb",
    "plain left thumb",
    "right four fingers",
    "left four fingers",
    "both thumbs",
)
_IMPRESSIONS = {1: "rolled", 3: "rolled"} | dict.fromkeys(range(4, 8), "latent")


def label_of(position: int, impression: int = 0) -> str:
    """Such as "right index, rolled". Empty for an unknown finger's plain impression."""
    finger = _POSITIONS[position] if 0 <= position < len(_POSITIONS) else ""
    return ", ".join(filter(None, (finger, _IMPRESSIONS.get(impression))))


def codes_of(label: str) -> tuple[int, int]:
    """The position and impression type that `label_of` was given, with 0 for what the label leaves out."""
    words = label.split(", ")
    is_cut = words[-1].startswith("finger ")  # one finger of a slap does not have the slap's position
    position = _POSITIONS.index(words[0]) if words[0] in _POSITIONS and not is_cut else 0
    return position, next((code for code, word in _IMPRESSIONS.items() if word in words), 0)
