"""The verbs of PropBank's frame files."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

# The preposition that a role most likely takes, by its function tag or description.
_MARKERS = {
    "with": r"^COM |instrument",
    "for": r"benefact|beneficiary",
    "from": r"^SRC |^DIR (source|start)",
    "to": r"^GOL (recipient|hearer|listener|destination|end ?point|entity \w+ to)",
}


@dataclass
class Roleset:
    name: str
    # Each is a verb and its particles.
    aliases: list[list[str]]
    # Each numbered role's function tag and description, and its VerbNet roles.
    roles: dict[str, str]

    def role_matching(self, pattern: str) -> str | None:
        found = (role for role, text in self.roles.items() if re.search(pattern, text))
        return next((role for role in found if role > "ARG1"), None)

    @property
    def instrument(self) -> str | None:
        return self.role_matching(r"instrument|^MNR .*(tool|weapon|implement| with\b)")

    def likely_markers(self) -> dict[str, str]:
        found = {self.role_matching(pattern): marker for marker, pattern in _MARKERS.items()}
        return {role: marker for role, marker in found.items() if role}


def _roleset(node: ElementTree.Element) -> Roleset:
    verbs = [it.text or "" for it in node.iter("alias") if it.get("pos") == "v"]
    roles = {}
    for role in node.iter("role"):
        links = {it.text or "" for it in role.iter("rolelink") if it.get("resource") == "VerbNet"}
        if role.get("n", "").isdigit():
            text = " ".join([role.get("descr", ""), *sorted(links)]).lower()
            roles[f"ARG{role.get('n')}"] = f"{role.get('f', '').upper()} {text}"
    aliases = [re.split("[_ ]", it) for it in verbs if re.fullmatch("[a-z][a-z_ -]+", it)]
    return Roleset(node.get("id", ""), aliases, roles)


def read(folder: Path) -> dict[str, Roleset]:
    found: list[Roleset] = []
    for path in sorted(folder.glob("frames/*.xml")):
        # Two of the files are not well-formed.
        with contextlib.suppress(ElementTree.ParseError):
            found += map(_roleset, ElementTree.parse(path).iter("roleset"))
    return {it.name: it for it in found if it.aliases and not it.name.endswith("LV")}
