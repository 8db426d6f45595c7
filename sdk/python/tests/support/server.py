"""A real Holdpoint server, and a project on it whose person answers as a test tells them to."""

import json
import os
import re
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from uuid import uuid4

from holdpoint import AsyncHoldpoint, Holdpoint

ROOT = Path(__file__).parents[4]
ADMIN_TOKEN = "test-admin-token-0123456789abcdef0123456789"

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_until(find, seconds=60):
    give_up_at = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < give_up_at, "What the test waited for did not happen."
        time.sleep(0.03)
    return found


@contextmanager
def running_server(folder):
    """Yields the address of the built server, which has none of the developer's own settings."""
    command, log = ROOT / "dist/cli/holdpoint.cjs", folder / "server.log"
    assert command.exists(), "These tests need the server. Run `npm run build` first."
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "HOLDPOINT_DATA_DIR": str(folder / "data"),
        "HOLDPOINT_INIT_ADMIN_TOKEN": ADMIN_TOKEN,
        "HOLDPOINT_SLACK_API_URL": "http://127.0.0.1:1",
    }
    with log.open("w") as output:
        server = subprocess.Popen(
            ["node", command, "serve", "--port", "0"], cwd=folder, env=env, stdout=output, stderr=output
        )

    def sign_in_link():
        assert server.poll() is None, f"The server ended: {log.read_text()}"
        return re.search(r"http://[^:]+:(\d+)\S*token=", log.read_text())

    try:
        yield f"http://127.0.0.1:{wait_until(sign_in_link, 110)[1]}"
    finally:
        server.kill()
        server.wait()


class Project:
    def __init__(self, url):
        self.url, self.slug = url, f"p-{uuid4().hex[:8]}"
        self.admin("POST", "/projects", {"slug": self.slug, "name": "Test"})
        self.key = self.admin("POST", f"/projects/{self.slug}/keys", {"name": "test-agent"})["key"]
        self.cards = []
        """Every review that an agent has waited for."""
        self._answers = []

    def admin(self, method, path, body=None):
        """A body that is text is sent as it is. Fractions come back as Decimals."""
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}", "Holdpoint-Project": self.slug}
        request = urllib.request.Request(f"{self.url}/api/v1{path}", text and text.encode(), headers, method=method)
        try:
            with _direct.open(request, timeout=30) as reply:
                return json.load(reply, parse_float=Decimal)
        except urllib.error.HTTPError as error:
            raise AssertionError(f"{method} {path}: {error.read().decode()}") from None

    def set_policy(self, **policy):
        self.admin("PUT", f"/projects/{self.slug}/policy", policy)

    def decide(self, review, action, **more):
        self.admin("POST", f"/reviews/{review['id']}/decision", {"action": action, **more})

    def will(self, action, **more):
        """Lines up the answer to the next card."""
        self.when_asked(lambda review: self.decide(review, action, **more))

    def will_edit(self, text):
        """Lines up an edit as JSON text, in which a number keeps all its digits."""
        body = f'{{"action": "edit", "edits": {text}}}'
        self.when_asked(lambda review: self.admin("POST", f"/reviews/{review['id']}/decision", body))

    def will_not_answer(self):
        self.when_asked(lambda review: None)

    def when_asked(self, act):
        self._answers.append(act)

    def on_waiting(self, review):
        self.cards.append(review)
        assert self._answers, f"The test expected no card, and got: {review['title']}"
        self._answers.pop(0)(review)

    def client(self, kind=Holdpoint, **options):
        return kind(**{"url": self.url, "key": self.key, "on_waiting": self.on_waiting, **options})

    def run(self, **options):
        return self.client(**options).run("run")

    def async_run(self, **options):
        return self.client(AsyncHoldpoint, **options).run("run")

    def reviews(self, status="pending"):
        return self.admin("GET", f"/reviews?status={status}")["items"]

    def calls(self):
        return self.admin("GET", "/runs/run/call-log")["items"]

    def tell(self, text):
        self.admin("POST", "/runs/run/messages", {"text": text})

    def messages(self):
        return self.admin("GET", "/runs/run/messages")["items"]
