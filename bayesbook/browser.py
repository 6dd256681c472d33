"""Start the Chromium that is already on this machine, for the PDF and the browser tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bayesbook import UserError

if TYPE_CHECKING:
    from playwright.sync_api import Browser

# The shell comes first: it builds no window around each page, which saves a second every time.
NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "msedge",
)


@contextmanager
def chromium() -> Iterator["Browser"]:
    """A headless browser: the one named by ``CHROMIUM``, on the path, or Playwright's own."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise UserError('Playwright is missing. Install it with: pip install -e ".[pdf]"') from None
    with sync_playwright() as playwright:
        chosen = os.environ.get("CHROMIUM")
        names = [chosen] if chosen else [*NAMES, playwright.chromium.executable_path]
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            raise UserError(
                "No browser found. Install Chromium (apt-get install chromium, or "
                ".venv/bin/playwright install chromium), or set CHROMIUM to the path of Chrome."
            )
        with playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser:
            yield browser
