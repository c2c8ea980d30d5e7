"""The gallery in Chromium, on a small workspace and on a large one.

    python -m benchmarks.gallery FOLDER

Measures the time to the first screen, and while scrolling: the cards in the page, the images
fetched and the longest task. Exits with 1 if a target is missed.
"""

import argparse
import statistics
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.workload import multiply
from tests.browser.chromium import MISSING, find_chromium, launch
from tests.browser.lab import Lab
from tests.support.live import LiveServer

VIEWPORT = {"width": 1600, "height": 1000}
MOST_CARDS = 100
LONGEST_TASK_MS = 100
SLOWDOWN = 1.5

# Resolves once every card in view has its text and its image.
WAIT_FOR_SCREEN = """async () => {
  const isDrawn = card => card.querySelector('.nbx-Card-content') &&
    [...card.querySelectorAll('.nbx-Picture')].every(frame =>
      frame.querySelector('.nbx-Tile:not([data-reason=drawing])') || frame.querySelector('img')?.complete);
  const isInView = card => {
    const {top, bottom} = (card.querySelector('.nbx-Picture') ?? card).getBoundingClientRect();
    const grid = card.closest('.nbx-Grid').getBoundingClientRect();
    return top < grid.bottom && bottom > grid.top;
  };
  for (;;) {
    await new Promise(requestAnimationFrame);
    const cards = [...document.querySelectorAll('.nbx-Card')].filter(isInView);
    if (cards.length > 0 && cards.every(isDrawn)) return;
  }
}"""

FIRST_SCREEN = f"""async view => {{
  const start = performance.now();
  await jupyterapp.commands.execute('nbextract:open-gallery', {{view}});
  await ({WAIT_FOR_SCREEN})();
  return performance.now() - start;
}}"""

WATCH = """() => {
  window.seen = {tasks: [], mostCards: 0};
  new PerformanceObserver(list => seen.tasks.push(...list.getEntries().map(task => task.duration)))
    .observe({type: 'longtask'});
  const cards = document.getElementsByClassName('nbx-Card');
  new MutationObserver(() => (seen.mostCards = Math.max(seen.mostCards, cards.length)))
    .observe(document.querySelector('.nbx-Grid'), {childList: true, subtree: true});
}"""


@dataclass
class Scrolling:
    most_cards: int
    longest_task_ms: float
    first_screen_images: int
    most_images_per_jump: int


def new_lab(browser: Browser, server: LiveServer) -> Lab:
    """A page with an empty cache, once JupyterLab has finished starting."""
    lab = Lab(browser.new_page(viewport=VIEWPORT), server).visit()
    lab.page.wait_for_timeout(1500)
    return lab


def first_screen_ms(browser: Browser, server: LiveServer, view: str) -> float:
    with new_lab(browser, server).page as page:
        return page.evaluate(FIRST_SCREEN, view)


def scroll(page: Page, view: str) -> Scrolling:
    """Turn the wheel through 30,000 pixels, then jump to 20 places as with the scroll bar."""
    images: list[str] = []
    page.on("request", lambda request: "/nbextract/figure/" in request.url and images.append(request.url))
    page.evaluate(FIRST_SCREEN, view)
    page.wait_for_timeout(500)
    first_screen_images = len(images)
    page.evaluate(WATCH)
    grid = page.locator(".nbx-Grid")
    grid.hover()
    for _ in range(300):
        page.mouse.wheel(0, 100)
        page.wait_for_timeout(16)
    per_jump = []
    for step in range(1, 21):
        page.wait_for_timeout(300)
        before = len(images)
        grid.evaluate("(grid, part) => grid.scrollTo(0, part * grid.scrollHeight)", step / 20)
        page.evaluate(WAIT_FOR_SCREEN)
        page.wait_for_timeout(300)
        per_jump.append(len(images) - before)
    seen = page.evaluate("seen")
    return Scrolling(seen["mostCards"], max(seen["tasks"], default=0), first_screen_images, max(per_jump))


def serve(stack: ExitStack, source: Path, scratch: Path, count: int) -> LiveServer:
    root, state = scratch / f"notebooks-{count}", scratch / f"server-{count}"
    state.mkdir()
    multiply(source, root, count)
    args = ["--LabApp.expose_app_in_browser=True"]
    server = stack.enter_context(LiveServer(root, state, app="jupyterlab", args=args))
    server.wait_idle(3600)
    return server


def measure(browser: Browser, servers: dict[int, LiveServer], view: str, runs: int) -> bool:
    small, large = servers
    times: dict[int, list[float]] = {count: [] for count in servers}
    for _ in range(1 + runs):  # In turns, so that a busy machine slows both alike.
        for count, server in servers.items():
            times[count].append(first_screen_ms(browser, server, view))
    medians = {count: statistics.median(later) for count, (_, *later) in times.items()}
    with new_lab(browser, servers[large]).page as page:
        scrolling = scroll(page, view)

    print(f"\n{view.capitalize()} view")
    for count, (cold, *_) in times.items():
        print(f"  first screen, {count:,} notebooks: {medians[count]:.0f} ms ({cold:.0f} ms the first time)")
    checks = [
        ("first screen, large / small", medians[large] / medians[small], SLOWDOWN),
        ("most cards in the page", scrolling.most_cards, MOST_CARDS),
        ("images fetched for the first screen", scrolling.first_screen_images, scrolling.most_cards),
        ("most images fetched after a jump", scrolling.most_images_per_jump, scrolling.most_cards),
        ("longest task in ms (0: none over 50)", scrolling.longest_task_ms, LONGEST_TASK_MS),
    ]
    return report(checks)


def report(checks: list[tuple[str, float, float]]) -> bool:
    for name, value, limit in checks:
        print(f"  {name}: {value:.3g} (at most {limit}){'' if value <= limit else '  MISSED'}")
    return all(value <= limit for _, value, limit in checks)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the gallery in Chromium.")
    parser.add_argument("folder", type=Path, help="notebooks to multiply")
    parser.add_argument("--small", type=int, default=100, help="notebooks in the small workspace")
    parser.add_argument("--large", type=int, default=10_000, help="notebooks in the large workspace")
    parser.add_argument("--runs", type=int, default=5, help="first screens to take the median of")
    options = parser.parse_args()
    executable = find_chromium() or sys.exit(MISSING)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = {n: serve(stack, options.folder, scratch, n) for n in (options.small, options.large)}
        browser = stack.enter_context(launch(stack.enter_context(sync_playwright()), executable))
        print(f"Chromium {browser.version}, {VIEWPORT['width']} x {VIEWPORT['height']}")
        met = [measure(browser, servers, view, options.runs) for view in ("notebooks", "figures")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
