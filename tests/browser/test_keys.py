"""No key that opens or closes something reaches a cell."""

import pytest
from browser.lab import Lab
from playwright.sync_api import expect
from support.notebooks import code, notebook, write

SOURCE = 'total = sales.groupby("region").sum()'


def populate(root):
    write(root / "sales.ipynb", notebook(code(SOURCE)))


@pytest.mark.parametrize("app", ["jupyterlab", "notebook"])
def test_enter_selects_the_match_and_changes_no_cell(serve, page, app):
    with serve(app=app) as server:
        lab = Lab(page, server).visit(
            "notebooks/sales.ipynb" if app == "notebook" else "lab/tree/sales.ipynb"
        )
        expect(lab.active_cell).to_contain_text(SOURCE)
        for repeats in [0, 5]:
            page.keyboard.press("ControlOrMeta+Shift+O")
            expect(lab.search.get_by_role("searchbox")).to_be_focused()
            page.keyboard.type("sales.groupby(")
            expect(lab.rows.locator("mark")).to_have_text("sales.groupby(")
            page.keyboard.down("Enter")
            expect(lab.active_cell.get_by_role("textbox")).to_be_focused()
            for _ in range(repeats):
                page.keyboard.down("Enter")
            page.keyboard.up("Enter")
            expect(lab.active_cell.locator(".cm-line")).to_have_text([SOURCE], timeout=2000)
            lab.expect_selection("sales.groupby(", SOURCE)
