"""--notebook, --csv and --picture: validated and executed by Jupyter's own libraries, and read by pandas."""

import base64
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# Debian's Jupyter belongs to the system's Python, which need not be the first on PATH.
if importlib.util.find_spec("nbclient") is None and sys.executable != "/usr/bin/python3":
    os.execv("/usr/bin/python3", ["/usr/bin/python3", "-B", *sys.argv])

import mistune
import nbclient
import nbformat
import pandas as pd

HOSTILE = "=cmd|'''<img src=x onerror=alert(1)> [a](http://b) $x$ \"\"\" \\ *b* 元"


class Exports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def jvmsim(self, *words, status=0, env=None):
        done = subprocess.run(
            [os.environ["JVMSIM"], *words], cwd=self.folder, capture_output=True, encoding="utf-8", env=env, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def notebook(self, *words):
        self.jvmsim(*words, "--notebook", "a.ipynb")
        notebook = nbformat.read(self.folder / "a.ipynb", as_version=4)
        nbformat.validate(notebook)
        return notebook

    def execute(self, notebook):
        """Runs it in an empty folder, and returns the outputs of the two cells that call jvmsim."""
        empty = self.enterContext(tempfile.TemporaryDirectory())
        nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": empty}}).execute()
        return outputs_of(notebook)

    def test_a_hostile_scenario_stays_text_and_its_cells_give_the_outputs_that_were_stored(self):
        scenario = {
            "title": HOSTILE,
            "jvm": {"jdk": 8, "flags": "-Xmx256m"},
            "duration": "10min",
            "classes": {"script": {"size": "2k"}},
            "activities": {"a": {"rate": "50/s", "steps": [{"define": "script", "loader": "new"}]}},
            "variants": {HOSTILE: {"flags": "-XX:MetaspaceSize=128m"}},
        }
        (self.folder / "s.json").write_text(json.dumps(scenario))
        notebook = self.notebook("compare", "s.json", "--seed", "3", "--csv", "a.csv")

        html = mistune.html("\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown"))
        self.assertIn("&lt;img src=x", html.replace("&#60;", "&lt;"))
        for markup in ["<img", "<a ", "<em>", "$x$"]:
            self.assertNotIn(markup, html)
        self.assertEqual(set(pd.read_csv(self.folder / "a.csv").variant), {"base", "'" + HOSTILE})

        stored, _ = outputs_of(notebook)
        self.assertTrue(base64.b64decode(stored["image/png"]).startswith(b"\x89PNG"))
        self.assertEqual(stored["text/csv"], (self.folder / "a.csv").read_text(encoding="utf-8"))
        again, trial = self.execute(notebook)
        self.assertEqual(again, stored)
        self.assertIn("after (-XX:MetaspaceSize=256m)", trial["stdout"])

    def test_the_notebook_of_a_sweep_runs_again(self):
        notebook = self.notebook("sweep", "high-water-mark", "--duration", "1h", "--vary", "MetaspaceSize=32m,256m")
        stored, _ = outputs_of(notebook)
        self.assertEqual(self.execute(notebook)[0], stored)

    def test_the_notebooks_of_tuning_and_of_a_log_hold_their_findings(self):
        goal = ["--limit", "metadata_gcs == 0", "--vary", "MetaspaceSize=32m,1g"]
        tuned = self.notebook("tune", "high-water-mark", "--duration", "5min", *goal)
        self.assertIn("The goal is met with -XX:MetaspaceSize=1g.", tuned.cells[0].source)
        self.jvmsim("run", "high-water-mark", "--gc-log", "gc.log")
        stored, _ = outputs_of(self.notebook("inspect", "gc.log"))
        self.assertIn("pause_full_s,Metadata GC Threshold", stored["text/csv"])

    def test_the_csv_is_tidy_and_agrees_with_the_metrics(self):
        metrics = json.loads(self.jvmsim("run", "high-water-mark", "--json", "--csv", "a.csv"))["metrics"]
        data = pd.read_csv(self.folder / "a.csv")
        self.assertEqual(list(data.columns), ["variant", "series", "cause", "time_s", "value", "events"])
        self.assertEqual(data.value.dtype, float)
        peaks = data.groupby("series").value.max()
        self.assertEqual(peaks["metaspace_committed"], metrics["metaspace_peak_committed"])
        self.assertAlmostEqual(peaks["pause_full_s"], metrics["pause_max_s"])
        self.assertEqual(data[data.series == "pause_full_s"].events.sum(), metrics["full_gcs"])

    def test_nothing_that_a_user_made_is_replaced(self):
        (self.folder / "gc.log").write_text("precious")
        for option in ["--html", "--csv", "--notebook"]:
            self.assertIn("not replaced", self.jvmsim("run", "service", option, "gc.log", status=2))
        self.assertEqual((self.folder / "gc.log").read_text(), "precious")

        words = ["run", "service", "--duration", "1min"]
        notebook = self.notebook(*words)
        # Saving alone changes no cell.
        nbformat.write(notebook, self.folder / "a.ipynb")
        self.notebook(*words)
        notebook.cells.append(nbformat.v4.new_markdown_cell("My notes"))
        nbformat.write(notebook, self.folder / "a.ipynb")
        self.assertIn("did not write", self.jvmsim(*words, "--notebook", "a.ipynb", status=2))

    def test_only_pictures_need_node(self):
        bare = {**os.environ, "PATH": str(self.folder)}
        words = ["run", "service", "--duration", "1min"]
        self.jvmsim(*words, "--html", "a.html", "--csv", "a.csv", env=bare)
        self.assertIn("Node.js", self.jvmsim(*words, "--picture", "a.png", status=2, env=bare))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.csv", "a.html"])


def outputs_of(notebook):
    found = []
    for cell in notebook.cells:
        if cell.cell_type == "code" and " = jvmsim(" in cell.source:
            shown = {"stdout": "".join(output.text for output in cell.outputs if output.output_type == "stream")}
            for output in cell.outputs:
                shown |= {
                    kind: data.strip() if "png" in kind else data for kind, data in output.get("data", {}).items()
                }
            found.append(shown)
    return found


if __name__ == "__main__":
    unittest.main()
