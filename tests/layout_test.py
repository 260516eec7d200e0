"""The design's rules that a compiler does not enforce."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ("sim", "models", "study", "notebooks-export", "apps")
PROFILES = {"models/flags/jdk_profile.cpp"}


def matches(pattern, *folders):
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp")]
    assert files, folders
    return [(str(path.relative_to(ROOT)), found) for path in files for found in re.findall(pattern, path.read_text())]


class Layout(unittest.TestCase):
    def test_includes_point_one_way(self):
        for rank, layer in enumerate(LAYERS):
            later = "|".join((*LAYERS[rank + 1 :], "tests", "tools", "bench"))
            self.assertEqual(matches(rf'#include "(?:{later})/.*', layer), [])

    def test_the_model_knows_no_files_json_or_printing(self):
        pattern = r"#include <(?:fstream|iostream|cstdio|filesystem|nlohmann/.*)>|fmt::print"
        self.assertEqual(matches(pattern, "sim", "models"), [])

    def test_threads_and_processes_stay_out_of_what_a_browser_runs(self):
        self.assertEqual(matches(r"#include <(?:thread|future|spawn\.h|unistd\.h)>", *LAYERS[:-1]), [])

    def test_only_the_profiles_test_a_jdk_number(self):
        found = matches(r"\b(?:feature|update)\b(?:\.value_or\(\w*\))? *(?:[<>]=?|[=!]=) *(?:[7-9]|\d\d+)\b", *LAYERS)
        self.assertTrue(any(path in PROFILES for path, _ in found))
        self.assertEqual([each for each in found if each[0] not in PROFILES], [])


if __name__ == "__main__":
    unittest.main()
