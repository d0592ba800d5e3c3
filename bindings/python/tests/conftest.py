import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import rolecall

# Spark's processes start sooner without the optimising compiler, and these jobs are tiny.
os.environ.setdefault("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")

FRAME_FILE = """<frameset><predicate lemma="give"><roleset id="give.01" name="hand over"><roles>
<role n="0" descr="who hands over"/><role n="1" descr="the gift"/><role n="2" descr="who gets it"/>
</roles></roleset></predicate></frameset>"""


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def labeler():
    return rolecall.load(threads=2)


@pytest.fixture
def texts():
    return [
        "Ada gave Bob a book.",
        "",
        "Zoë\t\tsold 🚲 to Renée.",
        "Dr. O’Neil didn’t pay $3.50 on Jan. 3. She left.",
        "They called the match off.",
        "Nice hat!",
        'He typed "a, b"\nand <script>alert(1)</script>.',
        "Она ушла домой.",
    ]


@pytest.fixture
def model_file(root, tmp_path):
    return Path(shutil.copy(root / "models" / "embedded.rolecall", tmp_path / "my-srl.rolecall"))


@pytest.fixture
def frame_files(tmp_path):
    folder = tmp_path / "frames"
    folder.mkdir()
    (folder / "give.xml").write_text(FRAME_FILE)
    return folder


@pytest.fixture(scope="session")
def command():
    """Gives `rolecall label`'s output for some JSON inputs."""

    def label(inputs, *options):
        lines = "".join(json.dumps(item) + "\n" for item in inputs)
        arguments = ["rolecall", "label", "--from", "jsonl", *options]
        done = subprocess.run(arguments, input=lines.encode(), capture_output=True, check=False)
        assert done.returncode in (0, 3), done.stderr
        return done.stdout.decode()

    return label


@pytest.fixture(scope="session")
def command_json(command):
    return lambda *arguments: [json.loads(line) for line in command(*arguments).split("\n")[:-1]]


@pytest.fixture(scope="session")
def script():
    """Runs Python code in a process of its own, which must succeed."""

    def run(code, **options):
        arguments = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(
            arguments, capture_output=True, text=True, timeout=300, check=False, **options
        )
        assert done.returncode == 0, done.stderr
        return done

    return run
