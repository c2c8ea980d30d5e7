"""A gallery of charts in Chromium, against one of text cards and one of images.

    python -m benchmarks.charts

Half of the charts are Plotly's and half Altair's. Exits with 1 if a target is missed.
"""

import argparse
import io
import json
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import altair as alt
import numpy as np
import plotly.graph_objects as go
from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.gallery import LONGEST_TASK_MS, SLOWDOWN, VIEWPORT, WAIT_FOR_SCREEN, report
from tests.browser.chromium import MISSING, find_chromium, launch
from tests.browser.lab import Lab
from tests.support.live import LiveServer
from tests.support.notebooks import code, display, markdown, notebook, write

POINTS = 300
# Two runs of the same gallery differ by about this much.
SAME = 1.2

OPEN = """async folder => {
  window.start = performance.now();
  await jupyterapp.commands.execute('nbextract:open-gallery', {folder, sort: 'path'});
  for (;;) {
    await new Promise(requestAnimationFrame);
    const cards = [...document.querySelectorAll('.nbx-Card')];
    if (cards.length > 0 && cards.every(card => card.querySelector('.nbx-Path'))) break;
  }
  return performance.now() - start;
}"""

PICTURES = f"async () => (await ({WAIT_FOR_SCREEN})(), performance.now() - start)"

# From each key to the frame that shows it.
WATCH_KEYS = """() => {
  window.delays = [];
  addEventListener('keydown', ({timeStamp}) =>
    requestAnimationFrame(() => delays.push(performance.now() - timeStamp)), true);
}"""


def chart(number: int, heights: np.ndarray) -> dict:
    if number % 2:
        rows = [{"step": step, "height": height} for step, height in enumerate(heights.tolist())]
        line = alt.Chart(alt.Data(values=rows)).mark_line().encode(x="step:Q", y="height:Q")
        return display(html=line.to_html(fullhtml=False))
    spec = json.loads(go.Figure(go.Scatter(y=heights)).to_json())
    return {"output_type": "display_data", "metadata": {}, "data": {"application/vnd.plotly.v1+json": spec}}


def image(heights: np.ndarray) -> dict:
    picture, encoded = Image.new("RGB", (1400, 900), "white"), io.BytesIO()
    line = [(step * 1400 / POINTS, 450 + 15 * height) for step, height in enumerate(heights)]
    ImageDraw.Draw(picture).line(line, "blue", 4)
    picture.reduce(2).save(encoded, "PNG")
    return display(encoded.getvalue())


def populate(root: Path, count: int) -> None:
    for number in range(count):
        heights = np.random.default_rng(number).normal(size=POINTS).cumsum()
        for folder, outputs in {
            "text": [],
            "charts": [chart(number, heights)],
            "images": [image(heights)],
        }.items():
            cells = [markdown(f"# Walk {number}\n\nA random walk of many steps."), code("show()", *outputs)]
            write(root / f"{folder}/{number}.ipynb", notebook(*cells))


def longest_key_ms(page: Page) -> float:
    """Type words that every notebook has, with pauses in which drawing goes on."""
    page.evaluate(WATCH_KEYS)
    for word in ["random ", "walk ", "many ", "steps "]:
        page.keyboard.type(word, delay=80)
        page.wait_for_timeout(600)
    return max(page.evaluate("delays"))


def visit_twice(browser: Browser, server: LiveServer, folder: str) -> dict[str, float]:
    with browser.new_context(viewport=VIEWPORT) as context:
        page = context.new_page()
        Lab(page, server).visit()
        times = {"text": page.evaluate(OPEN, folder), "key": longest_key_ms(page)}
        times["first"] = page.evaluate(PICTURES)
        if folder != "text":
            Lab(page, server).visit()
            page.evaluate(OPEN, folder)
            times["second"] = page.evaluate(PICTURES)
        return times


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure a gallery of charts in Chromium.")
    parser.add_argument("--count", type=int, default=200, help="notebooks of each kind")
    parser.add_argument("--runs", type=int, default=5, help="visits to take the median of")
    options = parser.parse_args()
    executable = find_chromium() or sys.exit(MISSING)
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = Path(scratch, "notebooks")
        populate(root, options.count)
        args = ["--LabApp.expose_app_in_browser=True"]
        with (
            LiveServer(root, Path(scratch), app="jupyterlab", args=args) as server,
            launch(playwright, executable) as browser,
        ):
            server.wait_idle()
            print(f"Chromium {browser.version}, {VIEWPORT['width']} x {VIEWPORT['height']}")
            for _ in range(options.runs):  # In turns, so that a busy machine slows all alike.
                for folder in ("text", "images", "charts"):
                    for name, value in visit_twice(browser, server, folder).items():
                        times[folder, name].append(value)

    median = {key: statistics.median(values) for key, values in times.items()}
    print(f"  first screen of charts, all drawn, while typing: {median['charts', 'first']:.0f} ms")
    for label, name, peer in [
        ("cards with their text", "text", "text"),
        ("slowest key", "key", "text"),
        ("second visit", "second", "images"),
    ]:
        print(
            f"  {label}: {median['charts', name]:.0f} ms with charts, {median[peer, name]:.0f} ms with {peer}"
        )
    met = report(
        [
            ("cards with their text, charts / text", median["charts", "text"] / median["text", "text"], SAME),
            ("slowest key in ms", median["charts", "key"], LONGEST_TASK_MS),
            (
                "second visit, charts / images",
                median["charts", "second"] / median["images", "second"],
                SLOWDOWN,
            ),
        ]
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
