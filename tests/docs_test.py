"""Do the commands and scenarios that the docs show work, and do their links lead somewhere?

The `sh` blocks of a page run in order in one empty folder. A line that ends in `# exit status N` must end so.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JVMSIM = Path(os.environ["JVMSIM"]).resolve()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# These need the checkout or root. scripts/test-package and scripts/test-clean-root run them.
BUILDS = re.compile(r"(\w+=\S* )*(sudo |git |cd |cmake |cpack |ctest |scripts/|tools/|build\S*/|\.ci/)")


def blocks(page, languages):
    return re.findall(rf"^ *```(?:{languages})\n(.*?)^ *```", page.read_text(), re.S | re.M)


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


def script_of(page):
    lines = []
    for line in "".join(blocks(page, "sh|bash|shell")).replace("\\\n", " ").splitlines():
        if status := re.fullmatch(r"(.*?)#.*exit status (\d)", line):
            lines.append(f"status=0; {status[1]} || status=$?; test $status = {status[2]}")
        elif not BUILDS.match(line.strip()):
            lines.append(line)
    return "\n".join(lines)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def output_of(*words):
    return subprocess.run([JVMSIM, *words], capture_output=True, text=True, check=True).stdout


class Docs(unittest.TestCase):
    def test_the_commands_run(self):
        scripts = {page: script for page in PAGES if (script := script_of(page))}
        self.assertIn(ROOT / "docs/tutorial.md", scripts)
        for page, script in scripts.items():
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                Path(folder, "jvmsim").symlink_to(JVMSIM)
                done = subprocess.run(
                    ["bash", "-exo", "pipefail", "-c", script],
                    cwd=folder,
                    env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    timeout=900,
                )
                self.assertEqual(done.returncode, 0, done.stdout[-1000:] + done.stderr[-1500:])

    def test_whole_scenarios_are_valid(self):
        found = [
            (page, text)
            for page in PAGES
            for text in blocks(page, "jsonc?")
            if re.search(r'"jvm".*"steps"', text, re.S)
        ]
        self.assertTrue(found)
        for page, text in found:
            with self.subTest(page.name):
                done = subprocess.run(
                    [JVMSIM, "run", "-", "--duration", "1s"], input=text, capture_output=True, text=True
                )
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_links_and_scripts_exist(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor and target.suffix == ".md":
                        self.assertIn(anchor, anchors(target))
            for script in re.findall(r"(?<![\w/])scripts/[\w.-]*\w", page.read_text()):
                self.assertTrue((ROOT / script).exists(), f"{page.name}: {script}")

    def test_every_command_and_option_is_documented(self):
        page = (ROOT / "docs/commands.md").read_text()
        commands = [word for word in output_of("completion", "--after=jvmsim ").split() if word[0] != "-"]
        self.assertIn("run", commands)
        for command in commands:
            options = output_of("completion", f"--after=jvmsim {command} --").split()
            missing = [word for word in [command, *options] if not re.search(rf"`{word}[` ]", page)]
            with self.subTest(command):
                self.assertEqual(missing, [], "missing from docs/commands.md")

    def test_the_api_page_shows_the_example(self):
        example = (ROOT / "apps/library/example/metaspace_size.cpp").read_text()
        self.assertIn(blocks(ROOT / "docs/api.md", "cpp")[0], example)


if __name__ == "__main__":
    unittest.main()
