"""The examples in the manual run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from workbench.cli import COMMANDS
from workbench.layers import LAYERS

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(
        rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    assert found
    return found


def test_command_line_examples(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks("command-line.md", "sh")).splitlines():
        program, *words = shlex.split(line.partition(" > ")[0])
        status, out, err = command(*words)
        assert (program, status) == ("workbench", 0), f"{line}\n{out}{err}"


def test_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python-api.md", "python")), {})
    assert (tmp_path / "whorl.png").exists()


def test_every_command_and_layer_is_in_the_manual():
    text = (DOCS / "command-line.md").read_text("utf-8")
    assert [name for name in [*COMMANDS, *(layer.name for layer in LAYERS)] if f"`{name}`" not in text] == []


@pytest.mark.parametrize(
    "page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name
)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
