import re
from concurrent.futures import ThreadPoolExecutor, wait

from .server import ROOT


def example_with(words):
    """The one Python example of the manual's page that has these words."""
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.M | re.S)
    [example] = [block for block in blocks if words in block]
    return example


def run_example(words, project, monkeypatch, **names):
    """Runs it while a person approves whatever waits, and returns the approved reviews."""
    monkeypatch.setenv("HOLDPOINT_URL", project.url)
    monkeypatch.setenv("HOLDPOINT_KEY", project.key)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(exec, example_with(words), {"__name__": "__main__", **names})
        while not wait([running], 0.05).done:
            for review in project.reviews():
                project.decide(review, "continue")
    running.result()
    return project.reviews("decided")
