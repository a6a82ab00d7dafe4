"""A running `querygate console`, and Chromium to look at it."""

import contextlib
import http.client
import json
import os
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

import pytest

from support import cli

# Chromium's own calls home would only be refused, or be mistaken for the page's.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Only a failing test waits this long.
PATIENCE_MS = 60_000
MARKUP = '<img id=planted src=/planted.png><b id="planted">&amp;</b></script>'


def lacking(part):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(part)


class Console:
    def __init__(self, process, link):
        self.process = process
        self.link = link
        self.origin, self.token = link.split("/#")
        self.key = ""

    def request(self, method, path, body=None, **headers):
        """Gives the response, with its body as `text`."""
        with contextlib.closing(http.client.HTTPConnection(urlsplit(self.origin).netloc, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def enter(self):
        self.key = json.loads(self.request("POST", "/api/enter", self.token).text)["key"]
        return self

    def ask(self, topic, status=200, **question):
        """A `caller` or `plan` that is not text yet is made so, as the page sends it."""
        question |= {key: json.dumps(question[key]) for key in ("caller", "plan") if type(question.get(key)) is dict}
        response = self.request("POST", f"/api/{topic}", json.dumps(question), Authorization=f"Bearer {self.key}")
        assert response.status == status, response.text
        return json.loads(response.text)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)


@contextlib.contextmanager
def running(folder, *args):
    command = [cli.BINARY, "console", *args]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = os.environ | {"XDG_STATE_HOME": str(folder / "state")}
    with subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes) as process:
        try:
            link = process.stdout.readline().strip()
            if not link:
                cause = process.stderr.read()
                (lacking if "built without the console" in cause else pytest.fail)(cause)
            console = Console(process, link)
            yield console
            assert console.stop() == 0, process.stderr.read()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which(os.environ.get("QUERYGATE_TEST_CHROMIUM", "chromium"))
    if not program:
        lacking("Chromium is not installed. Put it on PATH, or set QUERYGATE_TEST_CHROMIUM.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)
