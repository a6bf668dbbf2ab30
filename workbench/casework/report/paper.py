"""Pages, type and tables. Lengths are millimetres on A4."""

import logging
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import noto_cjk_sans_jp_regular
import pymupdf_fonts
from fpdf import FPDF, FontFace

logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # it names each table that it drops

MUTED, RULE = 95, 200  # greys
_TEXT, _CJK = "fira", "cjk"
_LONGEST_CELL = 1200  # characters: a table's row must fit on one page


class Paper(FPDF):
    def __init__(self, footing: str, scratch: Path) -> None:
        """The fonts are unpacked into `scratch`, which must last until `output`."""
        super().__init__(format="A4")
        for style, name in (("", "figo"), ("B", "figbo")):
            (file := scratch / f"{name}.ttf").write_bytes(pymupdf_fonts.myfont(name))
            self.add_font(_TEXT, style, file)
        self._covered = set(self.fonts[_TEXT].cmap) | {ord("\n")}  # type: ignore[union-attr]
        self.set_margins(16, 16)
        self.set_auto_page_break(True, 18)
        self.set_draw_color(RULE)
        self.c_margin = 0
        self.alias_nb_pages("")  # or "{nb}" in a note would become the number of pages
        self.footing = footing

    def literal(self, text: str) -> str:
        """Text that will print as it is. A character that no font has is spelt out, as in [U+1F600]."""
        text = unicodedata.normalize("NFC", text).replace("\t", " ").replace("\r\n", "\n")
        if _CJK not in self.fonts and not self._covered.issuperset(map(ord, text)):
            self.add_font(_CJK, fname=str(noto_cjk_sans_jp_regular.FONT_PATH))  # large, so only on need
            self.set_fallback_fonts([_CJK], exact_match=False)
            self._covered |= set(self.fonts[_CJK].cmap)  # type: ignore[union-attr]
        return "".join(each if ord(each) in self._covered else f"[U+{ord(each):04X}]" for each in text)

    def style(self, size: float = 9.5, bold: bool = False, grey: int = 0, texts: Iterable[str] = ()) -> None:
        """Shaping is slow, so it is on only for `texts` in scripts that join or run right to left."""
        self.set_font(_TEXT, "B" if bold else "", size)
        self.set_text_color(grey)
        letters = set().union(*texts)
        script = "Deva" if any("\u0900" <= each <= "\u097f" for each in letters) else None  # even after Latin
        self.set_text_shaping(any("\u0590" <= each <= "\u0eff" for each in letters), None, "ltr", script)

    def paragraph(self, text: str, size: float = 9.5, bold: bool = False, grey: int = 0) -> None:
        self.style(size, bold, grey, [text])
        self.multi_cell(0, 0.48 * size, self.literal(text), align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(1.5)

    def note(self, text: str) -> None:
        self.paragraph(text, 8, grey=MUTED)

    def heading(self, text: str, level: int = 1, room: float = 25) -> None:
        """`room` is the height of what must follow on the same page."""
        if self.will_page_break(room + 12):
            self.add_page()
        elif self.y > self.t_margin:
            self.ln(4 if level == 1 else 2)
        if level == 1:
            self.start_section(text.encode(errors="replace").decode())
        self.paragraph(text, 13 if level == 1 else 10.5, bold=True)

    def facts(self, rows: Iterable[tuple[str, str]]) -> None:
        """Names with their values. Those without a value are left out."""
        margin = self.l_margin
        for name, value in (row for row in rows if row[1]):
            if self.will_page_break(5):
                self.add_page()
            self.style(9, grey=MUTED)
            self.cell(36, 4.6, name)
            self.set_left_margin(margin + 36)
            self.style(9, texts=[value])
            self.multi_cell(0, 4.6, self.literal(value), align="L", new_x="LEFT", new_y="NEXT")
            self.set_left_margin(margin)
            self.set_x(margin)
        self.ln(2)

    def grid(self, titles: Sequence[str], rows: Iterable[Sequence[str]], widths: Sequence[float]) -> None:
        cells = [[self.literal(cell) for cell in row] for row in rows]
        self.style(8, texts=(cell for row in cells for cell in row))
        with self.table(
            col_widths=tuple(widths),
            borders_layout="HORIZONTAL_LINES",
            headings_style=FontFace(emphasis="BOLD"),
            line_height=3.8,
            padding=(0.6, 2, 0.6, 0),
            text_align="LEFT",
            v_align="TOP",
        ) as table:
            table.row(titles)
            for row in cells:
                for start in range(0, max(map(len, row)), _LONGEST_CELL):
                    table.row([cell[start : start + _LONGEST_CELL].replace("\n", " ") for cell in row])
        self.ln(2)

    def footer(self) -> None:
        self.style(7.5, grey=MUTED)
        self.text(16, self.h - 10, self.footing)
        self.text(self.w - 28, self.h - 10, f"Page {self.page_no()}")
