import pytest
from tab import Tab

from gridproof_bench import browser as browsers


@pytest.fixture(scope="session")
def server():
    with browsers.served() as address:
        yield address


@pytest.fixture(scope="module")  # not for the session: Playwright's event loop would be in other tests' way
def browser(needs_browser):
    with browsers.chromium() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens the page. No script may fail, and nothing may be asked of another server."""
    contexts, faults = [], []

    def open_tab(link="", *, size=(1200, 720), at=server):
        window, phone = dict(zip(("width", "height"), size, strict=True)), size[0] < 820
        contexts.append(browser.new_context(viewport=window, has_touch=phone, is_mobile=phone))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(at) or faults.append(sent.url)
        )
        page.goto(at + "".join(link.strip().partition("#")[1:]))
        return Tab(page).settled()

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults
