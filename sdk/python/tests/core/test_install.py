import shutil
import subprocess
import sys

import pytest

import holdpoint

from ..support.server import ROOT

FIRST_CALL = """
from importlib import metadata, resources
from holdpoint import Holdpoint

assert resources.files("holdpoint").joinpath("py.typed").is_file()
assert all("extra ==" in each for each in metadata.requires("holdpoint"))
print(metadata.version("holdpoint"), Holdpoint().run("hello").end()["status"])
"""


@pytest.mark.parametrize("source", ["./sdk/python", "git+{url}#subdirectory=sdk/python"])
def test_it_installs_from_the_repository_and_needs_no_other_package(project, tmp_path, source):
    clone, site = tmp_path / "clone", tmp_path / "site"
    shutil.copytree(ROOT / "sdk/python", clone / "sdk/python", ignore=shutil.ignore_patterns(".*", "build"))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in ["init"], ["add", "."], ["commit", "-m", "Add the SDK"]:
        subprocess.run([*git, *command], cwd=clone, check=True)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", site]
    subprocess.run([*pip, source.format(url=clone.as_uri())], cwd=clone, check=True)

    env = {"PYTHONPATH": str(site), "HOLDPOINT_URL": project.url, "HOLDPOINT_KEY": project.key}
    # With -S, Python sees no installed package but this one.
    printed = subprocess.check_output([sys.executable, "-S", "-c", FIRST_CALL], cwd=tmp_path, env=env, text=True)
    assert printed.split() == [holdpoint.__version__, "completed"]
