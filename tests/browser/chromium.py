"""Finds and starts the Chromium that the browser tests and the gallery benchmark drive."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = "no Chromium: put `chromium` on PATH, or its path in NBEXTRACT_CHROMIUM"


def find_chromium() -> str | None:
    chosen = os.environ.get("NBEXTRACT_CHROMIUM")
    return next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)


def launch(playwright: Playwright, executable: str) -> Browser:
    return playwright.chromium.launch(
        executable_path=executable,
        # Desktop Chromium gives a chart's frame its own thread. The headless shell must be told to.
        args=["--site-per-process"],
        # Playwright hides scroll bars by default, and the grid's layout has to allow for them.
        ignore_default_args=["--hide-scrollbars"],
    )
