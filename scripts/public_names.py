"""Compares the public names of the Rust crate and the Python package with public-names.txt.

A line holds one promise, so a compatible change only adds lines, and a break loses one.
"""

from __future__ import annotations

import argparse
import html
import importlib
import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

ROOT = Path(__file__).resolve().parents[1]
LIST = ROOT / "scripts/public-names.txt"

PYTHON_MODULES = ("", ".allennlp", ".allennlp.pretrained", ".spacy", ".spark")
SPECIAL_METHODS = ("__init__", "__call__")

# Rustdoc's headers of members and of implemented traits, and its fields.
RUST_MEMBER = re.compile(
    r'<h[34] class="code-header">(.*?)</h[34]>'
    r'|<span id="(?:struct|variant\.\w+\.)field\.[^>]*>.*?<code>(.*?)</code>',
    re.DOTALL,
)
# Traits that a type lacks, and those that only the compiler may name.
NO_PROMISE = re.compile(r"(!\w+|\b(Freeze|UnsafeUnpin|StructuralPartialEq)) for ")


def rust_names(docs: Path) -> Iterator[str]:
    """Reads rustdoc's pages, which unlike its JSON need no nightly compiler."""
    index = (docs / "all.html").read_text("utf-8")
    for link in re.findall(r'<li><a href="([^"#]+\.html)">', index):
        page = (docs / link).read_text("utf-8").split('id="blanket-implementations"')[0]
        name = "::".join(["rolecall", *link.split("/")[:-1], link.split(".")[-2]])
        declaration = rust_text(page.split('<pre class="rust item-decl">')[1].split("</pre>")[0])
        # A type that others can build or match in full also breaks when it gains a member.
        if "non_exhaustive" in declaration or "private fields" in declaration:
            declaration = re.split(r" \{|\(/\*", declaration)[0]
        yield f"rust {name}: {declaration}"
        if link.split("/")[-1].startswith("type."):
            continue
        owner = ""
        for match in RUST_MEMBER.finditer(page):
            member = rust_text(match[1] or match[2])
            if member.startswith("impl"):
                owner = member
                if " for " in member and not NO_PROMISE.search(member):
                    yield f"rust {name}: {member}"
            # A trait fixes its methods, but not its associated types.
            elif " for " not in owner or member.startswith("type "):
                yield f"rust {name}: {member}"


def rust_text(markup: str) -> str:
    markup = re.sub(r'<summary.*?</summary>|<a [^>]*class="tooltip".*?</a>', "", markup)
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div"))).split())
    # Long signatures are broken over lines, with a comma at the end.
    text = re.sub(r"(?<=\() |, (?=\))|,$", "", text)
    # No caller depends on the names of parameters.
    return re.sub(r"(?:(?<=\()|(?<=, ))[a-z_]\w*: ", "", text) if "fn " in text else text


def python_names(source: Path) -> Iterator[str]:
    sys.path.insert(0, str(source))
    # The native module is private, so it need not be built.
    sys.modules["rolecall._native"] = MagicMock(__version__="")
    for suffix in PYTHON_MODULES:
        module = importlib.import_module(f"rolecall{suffix}")
        seen: dict[int, str] = {}
        for name in module.__all__:
            path, value = f"python {module.__name__}.{name}", getattr(module, name)
            if seen.setdefault(id(value), name) != name:
                yield f"{path} is {seen[id(value)]}"
            elif inspect.isclass(value):
                yield from class_names(path, value)
            elif callable(value) and not isinstance(value, ModuleType):
                yield from function_names(path, value)
            else:
                yield path


def class_names(path: str, kind: type) -> Iterator[str]:
    yield path
    for base in kind.__mro__[1:-1]:
        if not base.__name__.startswith("_"):
            yield f"{path} is a {base.__name__}"
    own = [base for base in kind.__mro__ if base.__module__.startswith("rolecall")]
    for name in {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}:
        if name.startswith("_") and name not in SPECIAL_METHODS:
            continue
        value = getattr(kind, name, None)
        if inspect.isfunction(value) or inspect.ismethod(value):
            yield from function_names(f"{path}.{name}", value)
        else:
            yield f"{path}.{name}"


def function_names(path: str, function: Any) -> Iterator[str]:
    """The required arguments share a line, so that a further one is a change."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    required = []
    for index, parameter in enumerate(parameters):
        is_positional = parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        place = f" at {index}" if is_positional else ""
        if parameter.default is parameter.empty and not str(parameter).startswith("*"):
            required.append(f"{parameter}{place}")
        else:
            yield f"{path} takes {parameter}{place}"
    yield f"{path}({', '.join(required)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path, help="what `cargo doc` wrote for the crate rolecall")
    parser.add_argument("--python", type=Path, default=ROOT / "bindings/python", help="the source")
    parser.add_argument("--update", action="store_true", help="add the new names to the list")
    arguments = parser.parse_args()
    stored = set(LIST.read_text("utf-8").splitlines())
    found = {*rust_names(arguments.docs), *python_names(arguments.python)}
    if arguments.update:
        stored |= found
        LIST.write_text("".join(f"{line}\n" for line in sorted(stored)), "utf-8")
    faults = {
        "these were removed or changed, which breaks programs; restore them": stored - found,
        "these are new; if they are to stay, run scripts/check-release --update": found - stored,
    }
    for fault, lines in faults.items():
        if lines:
            print(f"error: {fault}:", *sorted(lines), sep="\n  ", file=sys.stderr)
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
