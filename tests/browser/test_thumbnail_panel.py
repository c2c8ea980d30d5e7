import io

import nbformat
import nbsphinx
from browser.lab import colour_of
from browser.samples import BLUE, GREEN, MARKER, RED, marked, plot, roc_notebook
from PIL import Image
from playwright.sync_api import expect
from support.notebooks import code, notebook, stream, write

UNSAVED = "Unsaved changes."


def two_plots(*more: dict) -> dict:
    return code("draw()", plot(RED), plot(GREEN), *more)


# By warning code: the cells, the fix to take, and the colour that the thumbnail then has.
BROKEN = {
    "marker-not-object": ([marked(two_plots(), True)], "Use This Cell's Image", GREEN),
    "marker-invalid-keys": ([marked(two_plots(), {"output-index": 0, "x": 1})], "Remove Unknown Keys", RED),
    "marker-not-code-cell": (
        [marked({"cell_type": "raw", "source": "x"}, {})],
        "Remove Marker",
        BLUE,
    ),
    "marker-duplicate": (
        [marked(code("a", plot(RED)), {}), marked(two_plots(), {})],
        "Keep Only This Marker",
        GREEN,
    ),
    "marker-no-outputs": ([code("a") | {"metadata": {"tags": [MARKER]}}], "Remove Marker", BLUE),
    "marker-bad-index": ([marked(two_plots(), {"output-index": "0"})], "Use This Cell's Image", RED),
    "marker-no-image": ([marked(two_plots(stream("done\n")), {})], "Use This Cell's Image", GREEN),
    "marker-split-streams": (
        [marked(code("a", stream("1\n"), stream("2\n"), plot(RED), plot(GREEN)), {"output-index": 2})],
        "Join the Printed Text",
        RED,
    ),
    "marker-image-omitted": (
        [code("a", plot(RED), metadata={"tags": [MARKER], "nbsphinx": "hidden"})],
        "Show Cell in Sphinx",
        RED,
    ),
}


def populate(root):
    write(root / "roc.ipynb", roc_notebook())
    for name in ("plain", "closed"):
        write(root / f"{name}.ipynb", notebook(two_plots(), code("last()", plot(BLUE))))
    streams = [stream("one\n"), stream("two\n"), stream("three\n")]
    tagged = code("old()", plot(BLUE)) | {"metadata": {"tags": ["keep", MARKER]}}
    write(
        root / "streams.ipynb", notebook(code("train()", *streams, plot(RED), *streams, plot(GREEN)), tagged)
    )
    for name, (cells, _, _) in BROKEN.items():
        write(root / f"broken/{name}.ipynb", notebook(code("pass"), *cells, code("last()", plot(BLUE))))


def nbsphinx_choice(path) -> tuple[tuple[int, ...], str | None]:
    """The colour of the image that nbsphinx would put in its gallery, and the tooltip."""
    resources = {"unique_key": "notebook", "metadata": {"path": str(path.parent)}}
    _, resources = nbsphinx.Exporter(execute="never").from_notebook_node(nbformat.read(path, 4), resources)
    thumbnail = resources["nbsphinx_thumbnail"]
    image = Image.open(io.BytesIO(resources["outputs"][thumbnail["filename"]]))
    return image.convert("RGB").getpixel((0, 0)), thumbnail.get("tooltip")


def open_with_panel(lab, path):
    lab.open_notebook(path)
    lab.run("nbextract:show-thumbnail")
    expect(lab.thumbnail).to_contain_text(path)


def save(lab):
    expect(lab.thumbnail).to_contain_text(UNSAVED)
    lab.thumbnail.get_by_role("button", name="Save", exact=True).click()
    expect(lab.thumbnail).to_contain_text("All changes are saved.")


def shown(lab):
    return lab.thumbnail.get_by_role("img", name="Thumbnail", exact=True)


def test_the_panel_shows_the_selected_notebook_or_the_open_one(lab):
    lab.run_from_palette("Show Notebook Thumbnail")
    expect(lab.thumbnail).to_contain_text("No notebook")

    lab.file("roc.ipynb").click()
    for text in ["marker in cell 4", "Better than chance", "Kernelpython3", "Languagepython", "nbformat 4.5"]:
        expect(lab.thumbnail).to_contain_text(text)
    assert colour_of(shown(lab)) == RED

    lab.open_notebook("plain.ipynb")
    expect(lab.thumbnail).to_contain_text("the last image: cell 2")
    lab.file("streams.ipynb").click()
    expect(lab.thumbnail).to_contain_text("streams.ipynb")
    lab.active_cell.locator(".cm-content").click()
    expect(lab.thumbnail).to_contain_text("plain.ipynb")


def test_nbsphinx_resolves_an_image_chosen_after_several_streams(lab, root):
    path = root / "streams.ipynb"
    open_with_panel(lab, "streams.ipynb")
    for position, colour in enumerate([RED, GREEN]):
        lab.page.locator(".jp-OutputArea-output img").nth(position).click(button="right")
        lab.choose_in_menu("Use as Thumbnail")
        save(lab)
        assert nbsphinx_choice(path) == (colour, None)
        with Image.open(io.BytesIO(lab.server.get("thumbnail/streams.ipynb").content)) as served:
            assert served.convert("RGB").getpixel((0, 0)) == colour

    chosen, other = nbformat.read(path, 4).cells
    assert [output.text for output in chosen.outputs if "text" in output] == ["one\ntwo\nthree\n"] * 2
    assert other.metadata.tags == ["keep"]
    expect(lab.page.locator(".jp-Cell").first.locator(".jp-OutputArea-child")).to_have_count(4)

    lab.page.locator(".jp-OutputArea-output", has_text="three").first.click(button="right")
    expect(lab.page.locator(".lm-Menu")).to_be_visible()
    expect(lab.page.get_by_role("menuitem", name="Use as Thumbnail")).to_be_hidden()


def test_the_strip_chooses_and_the_tooltip_and_choice_can_be_changed(lab, root):
    path = root / "plain.ipynb"
    open_with_panel(lab, "plain.ipynb")
    lab.thumbnail.get_by_label("Tooltip").fill("Mostly blue")
    save(lab)
    assert nbsphinx_choice(path) == (BLUE, "Mostly blue")

    tile = lab.thumbnail.get_by_role("button", name="Use image 1 of cell 1")
    tile.click()
    expect(tile).to_have_attribute("aria-pressed", "true")
    expect(lab.thumbnail).to_contain_text("marker in cell 1")
    save(lab)
    assert nbsphinx_choice(path) == (RED, "Mostly blue")

    lab.thumbnail.get_by_role("button", name="Clear Choice").click()
    save(lab)
    expect(lab.thumbnail).to_contain_text("the last image")
    assert MARKER not in path.read_text()


def test_choosing_for_a_closed_notebook_opens_it(lab, root):
    lab.run("nbextract:show-thumbnail")
    lab.file("closed.ipynb").click()
    lab.thumbnail.get_by_role("button", name="Use image 2 of cell 1").click()
    save(lab)
    assert nbsphinx_choice(root / "closed.ipynb") == (GREEN, None)


def test_each_marker_warning_leads_to_its_cell_and_offers_a_fix(lab, root):
    for name, (cells, fix, colour) in BROKEN.items():
        path = f"broken/{name}.ipynb"
        (warning,) = lab.server.get(f"document/{path}").json()["warnings"]
        assert warning["code"] == name
        open_with_panel(lab, path)
        lab.run("notebook:insert-cell-above")  # Unsaved, so the file's cell numbers no longer hold.
        lab.thumbnail.get_by_role("button", name=f"Go to cell {len(cells) + 2}").click()
        lab.page.wait_for_function(
            "index => jupyterapp.shell.currentWidget.content.activeCellIndex === index", arg=len(cells) + 1
        )
        lab.thumbnail.get_by_role("button", name=fix).click()
        expect(lab.thumbnail).to_contain_text("Fixed.")
        save(lab)
        assert colour_of(shown(lab)) == colour
        assert nbsphinx_choice(root / path)[0] == colour
