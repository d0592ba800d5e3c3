"""Checks the installed package and its command, with the standard library alone."""

import importlib.metadata
import pathlib
import subprocess
import sys
import sysconfig

import rolecall

TEXT = "Ada gave Bob a book."

record = rolecall.load()(TEXT)
(frame,) = record.frames
assert (frame.predicate.roleset, frame.arguments[0].text) == ("give.01", "Ada"), frame
assert [statement.agent for statement in record.statements] == ["Ada"], record.statements

command = pathlib.Path(sysconfig.get_path("scripts"), "rolecall")
assert b'"roleset":"give.01"' in subprocess.check_output([command, "label", "--text", TEXT])

distribution = importlib.metadata.distribution("rolecall")
files = {file.name for file in distribution.files or ()}
assert files >= {"_native.pyi", "py.typed", "LICENSE-APACHE", "LICENSE-MIT", "NOTICE"}, files
assert all("extra ==" in needed for needed in distribution.requires or ())
print(f"ok: rolecall {rolecall.__version__} on {sys.platform}")
