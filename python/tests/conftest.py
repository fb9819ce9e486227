import json
import subprocess
import sys
from pathlib import Path

import pytest
from drawn import write_fish, write_wings

import aog

ROOT = Path(__file__).parents[2]


def command(*words, cwd=None, status=0):
    """Runs the command that the package holds, and returns its `--json`."""
    done = subprocess.run([sys.executable, "-m", "aog", *map(str, words), "--json"], capture_output=True, cwd=cwd)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def files(folder):
    return {file.relative_to(folder): file.read_bytes() for file in sorted(folder.rglob("*")) if file.is_file()}


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    write_wings(root / "wings/train", range(5))
    write_wings(root / "wings/test", range(50, 52))
    write_wings(root / "wings/new", range(1, 4), first_seed=100, is_labelled=False)
    write_fish(root / "fish", range(3))
    return root


@pytest.fixture(scope="session")
def page(data):
    """The names that the code of docs/python.md defines. Other tests share its models."""
    blocks = [block.split("```")[0] for block in (ROOT / "docs/python.md").read_text("utf-8").split("```python\n")[1:]]
    names = {"__name__": "__main__"}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(data)
        exec("\n".join(blocks), names)
    return names


@pytest.fixture(scope="session")
def wings(page):
    return page["model"]


@pytest.fixture(scope="session")
def fish(page):
    return page["fish"]


@pytest.fixture(scope="session")
def scenes():
    return aog.load(ROOT / "tests/models/scene-2.aog")
