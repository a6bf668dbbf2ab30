"""The light and dark themes. Data colours come from the Okabe-Ito set, which suits colour-blind eyes."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

import workbench_resources
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

_RESOURCES = Path(workbench_resources.__file__).parent
THEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str  # panels, lists and plots
    canvas: str  # behind a print
    border: str
    hover: str
    selected: str
    text: str
    muted: str
    accent: str
    on_accent: str
    warning: str
    genuine: str
    impostor: str


LIGHT = Colours(
    window="#f4f5f7", surface="#ffffff", canvas="#e3e5e9", border="#d3d7dd", hover="#e9ecf0",
    selected="#d9e9f6", text="#1c2128", muted="#5c6570", accent="#0072b2", on_accent="#ffffff",
    warning="#9a5000", genuine="#0072b2", impostor="#d55e00",
)  # fmt: skip
DARK = Colours(
    window="#1d2025", surface="#25292f", canvas="#121417", border="#3a4048", hover="#30353d",
    selected="#26425a", text="#e6e9ed", muted="#9da6b1", accent="#56b4e9", on_accent="#0d1620",
    warning="#f0b24a", genuine="#56b4e9", impostor="#e69f00",
)  # fmt: skip


def colours() -> Colours:
    """The colours in force. Widgets that keep them get a `PaletteChange` event when they change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def translucent(colour: str, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


def icon(name: str) -> QIcon:
    return QIcon(str(_RESOURCES / "icons" / f"{name}.svg"))


def apply_theme(name: str) -> None:
    """Switch the whole application to one of `THEMES`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    template = Template((_RESOURCES / "styles" / "window.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(chosen), icons=(_RESOURCES / "icons").as_posix())
    if not application.styleSheet():
        application.setStyle("Fusion")
    if sheet != application.styleSheet():
        application.setPalette(_palette(chosen))
        application.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText)
    for colour, roles in (
        (chosen.text, (*texts, role.ToolTipText, role.HighlightedText)),
        (chosen.surface, (role.Base, role.ToolTipBase)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.selected, (role.Highlight,)),
        (chosen.accent, (role.Link, role.Accent)),
        (chosen.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(chosen.muted, 0.6))
    return palette
