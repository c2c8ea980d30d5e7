import re
from pathlib import Path

from jupyter_nbextract.config.options import Options

ROOT = Path(__file__).parents[2]


def test_every_setting_is_in_the_manual():
    page = (ROOT / "docs/configuration.md").read_text()
    assert [name for name in Options.class_trait_names(config=True) if f"`{name}`" not in page] == []


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / to for page in pages for to in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert [link for link in links if not link.exists()] == []
