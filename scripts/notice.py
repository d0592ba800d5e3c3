"""Writes NOTICE from the credits in docs/models.md and the licence files of the linked crates."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 100

INTRODUCTION = """\
rolecall

The code is under the MIT licence or the Apache License 2.0, as you choose: see LICENSE-MIT and
LICENSE-APACHE. This file names the works of others that a build of rolecall holds or fetches."""

MODELS = """\
The models, and the function tags taken from PropBank's frame files, are under Creative Commons
Attribution-ShareAlike 4.0, https://creativecommons.org/licenses/by-sa/4.0/. They come without
warranty. They were made from these works; the encoders were changed by further training."""

CRATES = """\
The program links Rust's standard library (MIT OR Apache-2.0) and, on one platform or another, these
crates, whose sources are published under their names. Where Apache-2.0 is a choice, it is the one
taken, and its text is in LICENSE-APACHE. All other terms and notices follow the list."""

# What comes before a licence's terms: a title, and the holders of the copyright.
HEAD = re.compile(
    r"(?:\s*(?:.{0,20}licen[cs]e(?: \(\w+\))?|copyright.*|all rights.*)\n)*", re.IGNORECASE
)
APACHE = re.compile(
    r"Apache License\s+Version 2\.0, January 2004.*?END OF TERMS AND \w+", re.DOTALL
)


@dataclass(frozen=True, order=True)
class Crate:
    name: str
    licence: str
    folder: Path

    def apache_suffices(self) -> bool:
        choices = re.split(r" OR | */ *", self.licence)
        return " AND " not in self.licence and "Apache-2.0" in choices

    def texts(self) -> list[str]:
        """What must be passed on with a binary, besides the Apache License itself."""
        if self.apache_suffices():
            return self._read("notice")
        terms = self._read("(licen[cs]e|copyright)(?!.*apache)") or self._read("copying")
        if not terms:
            sys.exit(f"error: {self.name} is under {self.licence}, but has no licence file")
        return terms + self._read("notice")

    def _read(self, pattern: str) -> list[str]:
        files = (path for path in sorted(self.folder.iterdir()) if path.is_file())
        texts = (
            path.read_text("utf-8") for path in files if re.match(pattern, path.name, re.IGNORECASE)
        )
        texts = (APACHE.sub("[The Apache License 2.0: see LICENSE-APACHE]", text) for text in texts)
        return [re.sub(r"[ \t]+$", "", text, flags=re.MULTILINE).strip("\n") for text in texts]


def cargo(command: str, target_option: str) -> str:
    """Its output for all the platforms that get a wheel."""
    workflow = (ROOT / ".github/workflows/wheels.yml").read_text("utf-8")
    targets = (f"{target_option}={name}" for name in re.findall(r" target: (\S+)", workflow))
    arguments = ["cargo", *command.split(), "--locked", "--quiet", *targets]
    return subprocess.check_output(arguments, cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[Crate]:
    # Only `cargo tree` leaves out the crates that no enabled feature needs.
    tree = cargo("tree -p rolecall-python -e normal,no-proc-macro --prefix none", "--target")
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    packages = json.loads(cargo("metadata --format-version 1", "--filter-platform"))["packages"]
    # Without versions, so that an update changes NOTICE only if it changes the terms.
    return sorted(
        Crate(each["name"], each["license"], Path(each["manifest_path"]).parent)
        for each in packages
        if each["source"] and (each["name"], each["version"]) in linked
    )


def credits_of_models() -> Iterator[str]:
    section = (ROOT / "docs/models.md").read_text("utf-8").split("\n## Credit\n")[1]
    rows = re.findall(r"^\| (.+) \| (.+) \| (.+) \|$", section.split("\n## ")[0], re.MULTILINE)
    for work, makers, licence in rows[1:]:
        yield f"- {work}\n  made by: {makers}\n  licence: {licence}".replace("`", "")


def crates_by_licence(crates: Iterable[Crate]) -> Iterator[str]:
    names = defaultdict(set)
    for crate in crates:
        names["Apache-2.0" if crate.apache_suffices() else crate.licence].add(crate.name)
    for licence in sorted(names):
        yield wrapped(f"- {licence}: {', '.join(sorted(names[licence]))}", "  ")


def terms_of(crates: Iterable[Crate]) -> Iterator[str]:
    """Each text once, below the crates that are under it and their copyright lines."""
    texts: dict[str, str] = {}
    holders: dict[str, list[str]] = defaultdict(list)
    for crate in crates:
        for text in crate.texts():
            terms = HEAD.sub("", text, count=1)
            rights = re.findall(
                r"(?:copyright|all rights).*", text.removesuffix(terms), re.IGNORECASE
            )
            words = " ".join(re.findall(r"\w+", terms.lower()))
            texts.setdefault(words, terms.strip("\n"))
            holders[words].append(f"{crate.name}: {' '.join(rights)}".removesuffix(": "))
    for words, terms in texts.items():
        yield heading(*dict.fromkeys(holders[words]))
        yield terms


def wrapped(line: str, indent: str = "") -> str:
    return textwrap.fill(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def heading(*lines: str) -> str:
    return "\n".join(["=" * WIDTH, *(wrapped(line, "  ") for line in lines), "=" * WIDTH])


def notice() -> str:
    crates = linked_crates()
    parts = [INTRODUCTION, heading("Models"), MODELS, "\n".join(credits_of_models())]
    parts += [heading("Crates"), CRATES, "\n".join(crates_by_licence(crates)), *terms_of(crates)]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="write it, rather than check it")
    update = parser.parse_args().update
    path, current = ROOT / "NOTICE", notice()
    if update:
        path.write_text(current, "utf-8")
    elif path.read_text("utf-8") != current:
        sys.exit("error: NOTICE is out of date; run scripts/check-release --update")


if __name__ == "__main__":
    main()
