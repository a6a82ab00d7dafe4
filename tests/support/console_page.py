"""Fixtures and steps for the console's page. Every test also fails on a script error, or on a request elsewhere."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.console import PATIENCE_MS, running
from support.invoices import NORTH, Invoices


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


@pytest.fixture
def console(shop):
    with running(shop.folder, *NORTH) as started:
        yield started


@pytest.fixture
def new_page(browser):
    """Each call gives a page in a browser profile of its own."""
    contexts, faults, requests = [], [], []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def make():
        size = {"width": 1280, "height": 800}
        contexts.append(browser.new_context(viewport=size, permissions=["clipboard-read", "clipboard-write"]))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", note)
        page.on("request", lambda request: requests.append(request.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "blob:")) or "planted" in url] == []


@pytest.fixture
def page(new_page, console):
    page = new_page()
    page.goto(console.link)
    expect(card(page, "invoices")).to_be_visible()
    return page


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def field(page, name, bar="Caller"):
    return page.get_by_role("group", name=bar, exact=True).get_by_label(name, exact=True)


def show(page, tab):
    page.get_by_role("tab", name=tab).click()


def editor(page):
    return page.get_by_role("textbox", name="The plan")


def write(page, plan):
    show(page, "Plan")
    editor(page).press("Control+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(plan if isinstance(plan, str) else json.dumps(plan))


def run(page, plan):
    write(page, plan)
    page.keyboard.press("Control+Enter")
    expect(card(page, "Result").get_by_role("status")).to_have_text(re.compile(r"^\s*(truncated )?\d+ rows? ·"))


def cells(page, title="Result"):
    return card(page, title).get_by_role("cell")
