"""No key that opens or closes something reaches a cell, even if it is held down."""

from collections.abc import Iterator
from contextlib import contextmanager

from browser.samples import RED, plot
from playwright.sync_api import expect
from support.notebooks import code, markdown, notebook, write

SOURCE = 'total = sales.groupby("region").sum()'
SOURCES = ["# Sales by quarter", SOURCE]


def populate(root):
    write(root / "sales.ipynb", notebook(markdown(SOURCES[0]), code(SOURCE, plot(RED))))


@contextmanager
def holding(ui, key: str) -> Iterator[None]:
    """The key goes down, repeats once the body has seen it act, and must have changed no cell."""
    ui.page.keyboard.down(key)
    yield
    for _ in range(5):
        ui.page.keyboard.down(key)
    ui.page.keyboard.up(key)
    assert ui.sources() == SOURCES


def search(ui, query: str) -> None:
    ui.page.keyboard.press("ControlOrMeta+Shift+O")
    expect(ui.search.get_by_role("searchbox")).to_be_focused()
    ui.page.keyboard.type(query)
    expect(ui.rows.locator("mark")).to_have_text(query)
    expect(ui.search.get_by_role("tree")).to_have_attribute("aria-busy", "false")


def test_keys_that_open_and_close_change_no_cell(ui):
    keys = ui.open_notebook("sales.ipynb").page.keyboard
    quick_look_focus = ui.dialog.locator(":focus")
    editor = ui.active_cell.get_by_role("textbox")

    search(ui, "sales.groupby(")
    with holding(ui, "Enter"):
        expect(editor).to_be_focused()
    ui.expect_selection("sales.groupby(", SOURCE)

    search(ui, "region")
    keys.press("ArrowDown")
    with holding(ui, "Enter"):
        expect(editor).to_be_focused()
    ui.expect_selection("region", SOURCE)

    # Quick look gives the focus back to the editor, in which the match is still selected.
    for key in ["Space", "Escape", "Enter"]:
        ui.page.evaluate("void jupyterapp.commands.execute('nbextract:quick-look', {path: 'sales.ipynb'})")
        expect(quick_look_focus).to_have_count(1)
        with holding(ui, key):
            expect(ui.dialog).to_have_count(0)

    search(ui, "quarter")
    keys.press("ArrowDown")
    with holding(ui, "Space"):
        expect(quick_look_focus).to_have_count(1)
    with holding(ui, "Space"):
        expect(ui.dialog).to_have_count(0)
    with holding(ui, "Enter"):
        ui.expect_selection("quarter", "Sales by")

    search(ui, "total")
    keys.press("Enter")
    ui.expect_selection("total", SOURCE)
    keys.press("ControlOrMeta+Shift+C")
    ui.page.locator(".lm-CommandPalette-input").fill("Use Cell's Image as Thumbnail")
    expect(ui.page.locator(".lm-CommandPalette-item.lm-mod-active")).to_contain_text("Use Cell's Image")
    with holding(ui, "Enter"):
        expect(ui.page.get_by_text("Thumbnail chosen")).to_be_visible()

    # A key that goes down in a cell repeats as ever.
    editor.click()
    keys.press("End")
    for _ in range(3):
        keys.down("x")
    assert ui.sources()[1] == SOURCE + "xxx"


def test_a_held_key_opens_a_closed_notebook_once_and_types_nothing_there(ui):
    search(ui.visit(), "region")
    editor = ui.follow(lambda: [ui.page.keyboard.down("Enter") for _ in range(5)])
    editor.expect_selection("region", SOURCE)
    # In a new tab the repeats come with no first press.
    repeat = {
        "type": "keyDown",
        "key": "Enter",
        "text": "\r",
        "windowsVirtualKeyCode": 13,
        "autoRepeat": True,
    }
    editor.page.context.new_cdp_session(editor.page).send("Input.dispatchKeyEvent", repeat)
    assert editor.sources() == SOURCES
    assert len(ui.page.context.pages) == (2 if ui.is_notebook else 1)
