"""Installs the package as users do, on top of the libraries that are already here."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.services import Installation, program

ROOT = Path(__file__).parents[2]


def pip(command, *arguments):
    offline = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    result = subprocess.run(
        [sys.executable, "-m", "pip", command, *offline, *arguments], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "vitrine", folder / "vitrine", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = [program("git"), "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_has_every_file_and_serves_styled_pages_from_any_folder(source, tmp_path, way):
    requirement, packages = f"git+{source.as_uri()}", tmp_path / "packages"
    if way == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, source)
        (requirement,) = tmp_path.glob("*.whl")
    pip("install", "--no-compile", "--target", packages, requirement)
    assert files(packages / "vitrine") == files(source / "vitrine")
    style = packages / "vitrine/static/vitrine.css"
    style.write_text(f"{style.read_text()}/* the installed copy */")

    with closing(Installation(tmp_path / "elsewhere", [packages / "bin/vitrine"], PYTHONPATH=str(packages))) as site:
        up = site.up(ready=False)
        page = site.get("/")
        assert (page.status_code, "/static/vitrine.css" in page.text) == (200, True)
        assert site.get("/static/vitrine.css").text == style.read_text()
        assert up.stop() == 0
        assert up.family() == {}
