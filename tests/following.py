"""Follows a page of the manual as a reader would."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from forking import run_forked
from loopback import ROOT

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_FILE_NAME = re.compile(r"# ([\w.]+\.\w+)\n")


def read_page(name, replacements=None):
    """`name` starts from docs/. The replacements put loopback in place of examples."""
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    for example, real in (replacements or {}).items():
        text = text.replace(example, real)
    return text


def blocks_of(text):
    """Return the language and the content of each fenced block."""
    return _BLOCK.findall(text)


def follow(text, folder):
    """Save each block that opens with `# name.ext`, and run each `sh` block.

    Return what the `sh` blocks printed. Every command must succeed.
    """
    printed = []
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with patch.dict(os.environ, PATH=path), ExitStack() as stack:
        stack.callback(os.chdir, Path.cwd())
        os.chdir(folder)
        for language, block in blocks_of(text):
            if language == "sh":
                lines = block.replace("\\\n", " ").splitlines()
                printed.append("".join(map(_run, lines)))
            elif name := _FILE_NAME.match(block):
                Path(name[1]).write_text(block, encoding="utf-8")
    return printed


def shows(printed, example):
    """Whether the output holds the example, in which `…` stands for anything."""
    parts = (r"\s+".join(map(re.escape, part.split())) for part in example.split("…"))
    return bool(re.search(".*".join(parts), printed, re.DOTALL))


def _run(line):
    program, *arguments = shlex.split(line, comments=True)
    if program == "cd":
        os.chdir(*arguments)
        return ""
    if program == "newsclip" and not set(line) & set("$|<>*"):
        run = run_forked(arguments)  # far cheaper, where no shell is needed
    else:
        run = subprocess.run(
            line, shell=True, capture_output=True, encoding="utf-8", timeout=180
        )
    assert run.returncode == 0, f"{line}\n{run.stdout}{run.stderr}"
    assert "Traceback" not in run.stderr, f"{line}\n{run.stderr}"
    return run.stdout + run.stderr
