"""The thumbnail panel describes the open notebook, and each of its edits can be undone."""

import json
import re

from browser.lab import colour_of
from browser.samples import BLUE, GREEN, MARKER, RED, marked, plot
from playwright.sync_api import expect
from support.notebooks import code, display, markdown, notebook, png, stream, write


def chart(title):
    """In HTML, which an untrusted notebook does not run: Plotly's renderer adds a PNG when it likes."""
    spec = json.dumps(["plot", [{"type": "bar", "y": [1, 3, 2]}], {"title": {"text": title}}])
    return display(html=f"<div id=plot></div><script>Plotly.newPlot({spec[1:-1]})</script>")


def populate(root):
    streams = [stream("one\n"), stream("two\n")]
    tag = {"tags": ["keep", MARKER]}
    notebooks = {
        "faults": [
            marked(code("a", plot(RED), plot(GREEN)), {"output_index": 5}),
            code("b", plot(GREEN), metadata=tag),
            marked(code("c", plot(BLUE)), {}),
        ],
        "plain": [code("a", plot(RED), plot(GREEN)), code("b", *streams, plot(BLUE))],
        "omitted": [
            code("a", plot(RED)),
            code("b", display(png(GREEN, size=(120, 90)), html="<b>table</b>")),
            code("c", plot(BLUE), metadata={"nbsphinx": "hidden"}),
        ],
        "stripped": [markdown("# Stripped"), code("plot()", execution_count=None, metadata=tag)],
        "charts": [markdown("# Charts"), code("a", chart("First")), code("b", chart("Second"))],
        "locked": [marked(code("a", plot(RED)), {"output-index": 3})],
    }
    for name, cells in notebooks.items():
        write(root / f"{name}.ipynb", notebook(*cells))


def open_with_panel(ui, path):
    ui.open_notebook(path)
    ui.run("nbextract:show-thumbnail")
    expect(ui.thumbnail).to_contain_text(path)
    return ui.thumbnail


def select_with_panel(ui, path):
    ui.file(path).click()
    ui.run("nbextract:show-thumbnail")
    expect(ui.thumbnail).to_contain_text(path)
    return ui.thumbnail


def button(panel, name):
    return panel.get_by_role("button", name=name)


def cells(ui):
    """As they would be saved."""
    found = ui.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    for cell in found:
        cell["metadata"].pop("trusted", None)
    return [{"metadata": cell["metadata"], "outputs": cell.get("outputs")} for cell in found]


def markers(ui):
    return [cell["metadata"].get(MARKER) for cell in cells(ui)]


def test_the_panel_follows_the_open_notebook_from_fault_to_fault(ui):
    panel = open_with_panel(ui, "faults.ipynb")
    expect(panel).to_contain_text("unknown keys (output_index)")
    expect(panel).to_contain_text("on cells 1, 2 and 3")

    button(panel, "Correct the Keys").click()
    expect(panel).to_contain_text("names an output that the cell does not have")
    assert markers(ui)[0] == {"output-index": 5}
    button(panel, "Remove Marker").last.click()
    expect(panel).to_contain_text("on cells 1 and 3")
    expect(panel).not_to_contain_text("Fixed")

    button(panel, "Use image 1 of cell 1").click()
    expect(panel).to_contain_text("Fixed.")
    expect(button(panel, "Remove Marker")).to_have_count(0)
    assert markers(ui) == [{"output-index": 0}, None, None]
    assert colour_of(panel.get_by_role("img", name="Thumbnail", exact=True)) == RED

    ui.page.evaluate("jupyterapp.shell.currentWidget.context.revert()")
    expect(panel).to_contain_text("unknown keys (output_index)")
    expect(button(panel, "Undo")).to_have_count(0)
    ui.run("notebook:insert-cell-above")
    expect(panel).to_contain_text("on cells 2, 3 and 4")
    expect(panel).not_to_contain_text("Fixed")


def test_each_edit_can_be_undone(ui):
    panel = open_with_panel(ui, "plain.ipynb")
    states = [cells(ui)]

    tooltip = panel.get_by_label("Tooltip")
    tooltip.press("x")
    assert markers(ui) == [None, {"tooltip": "x"}]
    tooltip.press("Backspace")
    assert cells(ui) == states[0]

    # A cell's last output needs no index, so a run that prints less keeps the choice.
    for name, expected in ("image 2 of cell 1", [{}, None]), ("image 1 of cell 2", [None, {}]):
        button(panel, name).press("Enter")
        expect(button(panel, name)).to_have_attribute("aria-pressed", "true")
        assert markers(ui) == expected
        states.append(cells(ui))
    tooltip.press_sequentially("Blue")
    states.append(cells(ui))
    button(panel, "Clear Choice").click()
    button(panel, "Save").click()
    expect(panel).to_contain_text("All changes are saved.")

    for state in reversed(states):
        button(panel, "Undo").click()
        assert cells(ui) == state
    expect(button(panel, "Undo")).to_have_count(0)
    expect(ui.page.locator(".jp-Cell").last.locator(".jp-OutputArea-child")).to_have_count(2)


def test_a_choice_made_without_the_panel_is_undone_from_its_notification(lab):
    lab.open_notebook("plain.ipynb")
    lab.run("nbextract:use-as-thumbnail")
    assert markers(lab) == [{}, None]
    lab.page.get_by_role("button", name="Undo", exact=True).click()
    assert markers(lab) == [None, None]


def test_what_sphinx_cannot_show_is_marked_in_a_closed_notebook_and_an_open_one(ui, axe):
    ui.visit()
    for show in select_with_panel, open_with_panel:
        panel = show(ui, "stripped.ipynb")
        expect(panel).to_contain_text("Sphinx will run this notebook and use cell 2.")
        expect(panel).not_to_contain_text("broken")
        expect(button(panel, "Remove Marker")).to_have_count(0)

        panel = show(ui, "omitted.ipynb")
        expect(panel.locator("[data-severity=info]")).to_contain_text("would lack")
        tiles = panel.locator(".nbx-Tiles button")
        expect(tiles.nth(0)).not_to_have_attribute("title", re.compile("Sphinx"))
        expect(tiles.nth(1)).to_have_attribute("title", re.compile("comes with HTML"))
        expect(tiles.nth(2)).to_have_attribute("title", re.compile("hides its cell"))
        # Jupyter Notebook's file page cannot reach a notebook, which opens in another tab.
        is_out_of_reach = ui.is_notebook and show is select_with_panel
        expect(button(panel, re.compile("^Use "))).to_have_count(0 if is_out_of_reach else 4)

    tiles.nth(1).click()
    expect(panel.locator("[data-severity=warning]")).to_contain_text("will lack the marked image")
    assert ui.serious_axe_findings("#nbextract-thumbnail") == []
    button(panel, "Use Cell 1's Image").click()
    expect(panel.locator(".nbx-Notice")).to_have_count(0)
    assert markers(ui) == [{}, None, None]


def test_a_chart_can_be_the_cover(lab, root):
    panel = select_with_panel(lab, "charts.ipynb")
    expect(panel).to_contain_text("the chart in cell 3")
    expect(panel).to_contain_text("Sphinx cannot use an interactive chart.")

    button(panel, "Use chart 1 of cell 2").click()
    expect(panel).to_contain_text(re.compile("Unsaved changes.*marker in cell 2.*Sphinx cannot use this"))
    expect(panel.get_by_role("img", name="Thumbnail", exact=True)).to_have_js_property("complete", True)
    button(panel, "Save").click()
    expect(panel).to_contain_text("All changes are saved.")
    assert lab.server.get("document/charts.ipynb").json()["cover"]["title"] == "First"

    lab.page.evaluate(
        "output => jupyterapp.shell.currentWidget.model.cells.get(2).outputs.add(output)", chart("Third")
    )
    expect(button(panel, "Use chart 2 of cell 3")).to_contain_text("Save the notebook to see this chart")

    # As Plotly's renderer does it.
    lab.page.evaluate(
        "data => jupyterapp.shell.currentWidget.model.cells.get(1).outputs.get(0).setData({data})",
        plot(RED)["data"],
    )
    expect(button(panel, "Use image 1 of cell 2")).to_have_attribute("aria-pressed", "true")
    expect(panel).not_to_contain_text("Sphinx cannot use this")


def test_a_read_only_notebook_says_so_and_offers_no_edit(ui):
    def unwritable(route):
        # A file's mode would not do: tests may run as root.
        route.fulfill(body=json.dumps(route.fetch().json() | {"writable": False}))

    ui.page.route(re.compile(r"/api/contents/locked\.ipynb\?"), unwritable)
    ui.visit()
    for show in select_with_panel, open_with_panel:
        panel = show(ui, "locked.ipynb")
        expect(panel).to_contain_text("This notebook is read-only.")
        expect(panel).to_contain_text("names an output that the cell does not have")
        expect(button(panel, re.compile("^(Use|Remove|Clear|Open to)"))).to_have_count(0)
        expect(panel.get_by_label("Tooltip")).to_have_count(0)
    for command in "use-as-thumbnail", "clear-thumbnail":
        assert not ui.page.evaluate("id => jupyterapp.commands.isEnabled(id)", f"nbextract:{command}")
    ui.page.unroute_all(behavior="ignoreErrors")
