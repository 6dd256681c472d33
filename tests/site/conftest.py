import functools
import http.server
import threading
from pathlib import Path

import pytest

from bayesbook import UserError
from bayesbook.browser import chromium

SITE = Path(__file__).parents[2] / "_build/html"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    extensions_map = {".ipynb": "application/json"}  # which a browser would rather show than save

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    assert (SITE / "index.html").exists(), "Build the site first: make book"
    return SITE


@pytest.fixture(scope="session")
def site_url(site):
    """The site served from a sub-path, as GitHub Pages serves it."""
    handler = functools.partial(QuietHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


# Playwright holds the thread's event loop while it is open, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except UserError as error:
        pytest.skip(str(error))


def watched(context):
    """A new page that records its `requested` URLs and its `errors`."""
    page = context.new_page()
    page.set_default_timeout(90_000)
    page.requested, page.errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("response", lambda reply: reply.status < 400 or page.errors.append(reply.url))
    return page


@pytest.fixture(scope="module")
def visit(browser):
    """Go to an address at phone width in one lasting tab, which compiles MathJax only once."""
    page = watched(browser.new_context(viewport={"width": 390, "height": 800}))

    def visit(url):
        page.requested, page.errors = [], []
        page.goto(url)
        return page

    return visit


@pytest.fixture(scope="module")
def lasting_context(browser):
    return browser.new_context()


@pytest.fixture
def new_tab(lasting_context):
    """A tab that finds in the browser's cache what the module's earlier tabs have compiled."""
    with watched(lasting_context) as page:
        yield page


@pytest.fixture
def open_page(browser):
    """Open an address in a new context."""
    contexts = []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = watched(contexts[-1])
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
