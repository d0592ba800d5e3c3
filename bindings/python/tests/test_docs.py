"""Runs the examples of the README and the docs.

The blocks of a page run in order, in one empty folder. A shell block runs if its fence says
`sh run`, and a Python block unless its fence says `python no-run`.
"""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])


def examples(fence):
    pattern = re.compile(rf"^```{fence}\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    code = {page.name: "".join(pattern.findall(page.read_text("utf-8"))) for page in PAGES}
    return [pytest.param(blocks, id=name) for name, blocks in code.items() if blocks]


@pytest.mark.parametrize("code", examples("python"))
def test_python(code, script, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    script(code, cwd=tmp_path)


@pytest.mark.parametrize("code", examples("sh run"))
def test_shell(code, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = ["bash", "-euxo", "pipefail", "-c", code]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, timeout=300, check=True)
