"""Khronos' glTF validator, which `npm install --prefix .venv gltf-validator` puts in place."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

_MODULE = Path(sys.prefix, "node_modules", "gltf-validator")
_SCRIPT = """
const [validator, ...files] = process.argv.slice(1);
const check = file => require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(file)));
const print = reports => console.log(JSON.stringify(reports.flatMap(report => report.issues.messages)));
Promise.all(files.map(check)).then(print);
"""

needs_validator = pytest.mark.skipif(
    not (shutil.which("node") and _MODULE.is_dir()), reason="needs node and npm's gltf-validator"
)


def complaints(*paths):
    """The errors and warnings for these files."""
    result = subprocess.run(["node", "-e", _SCRIPT, _MODULE, *paths], capture_output=True, check=True)
    return [message for message in json.loads(result.stdout) if message["severity"] < 2]
