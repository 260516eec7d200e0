"""For tests on the files in logs/, which logs/record.py took from real JVMs."""

import gzip
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

LOGS = Path(__file__).resolve().parent / "logs"
RECORDED = json.loads((LOGS / "recorded.json").read_text())
PROGRAM = Path(os.environ["JVMSIM"]).resolve()


def text_of(name, ending="log"):
    return gzip.decompress((LOGS / f"{name}.{ending}.gz").read_bytes()).decode()


def collections_in(beans):
    """Young and old collections, from the counts of the JVM's management beans."""
    young = ("Copy", "ParNew", "PS Scavenge", "G1 Young Generation")
    old = ("MarkSweepCompact", "ConcurrentMarkSweep", "PS MarkSweep", "G1 Old Generation")
    return [sum(beans.get(name, 0) for name in names) for names in (young, old)]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def jvmsim(self, *words, status=0, **options):
        command = [PROGRAM, *map(str, words)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300, **options)
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        return done

    def answer(self, *words, **options):
        return json.loads(self.jvmsim(*words, "--json", **options).stdout)

    def refusal(self, *words):
        return self.jvmsim(*words, status=2).stderr
