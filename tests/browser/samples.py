"""Notebooks that several browser tests use. Images are told apart by their colour."""

from support.notebooks import code, display, markdown, notebook, png

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
MARKER = "nbsphinx-thumbnail"
HTML = '<img src=x onerror="window.pwned=1"><b>bold</b>'


def plot(colour: tuple[int, int, int]) -> dict:
    return display(png(colour, size=(120, 90)))


def marked(cell: dict, marker: object) -> dict:
    return cell | {"metadata": {MARKER: marker}}


def roc_notebook() -> dict:
    cells = [
        markdown("# Classifier scores\n\nHow good is the model?"),
        code("from sklearn.metrics import auc"),
        markdown("## The ROC curve"),
        marked(code("fpr, tpr, _ = roc_curve(truth, scores)", plot(RED)), {"tooltip": "Better than chance"}),
        markdown("## Residuals"),
        code("plot_residuals()", plot(BLUE)),
    ]
    return notebook(*(cell | {"id": f"cell-{n}"} for n, cell in enumerate(cells)), minor=5)
