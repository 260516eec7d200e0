"""The Tomcat presets, against Debian's Tomcat 9.0 (which has 8.5's loader) and 10.1 (which has 9.0.97's)."""

import json
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

JARS = 20
SEARCHES = 60
MILLIS = 100
OPEN = "--add-exports=java.base/jdk.internal.perf=ALL-UNNAMED"
PARTS = "annotations-api api catalina coyote jaspic-api juli servlet-api util util-scan".split()


def on_tomcat(release, names):
    class_path = ":".join(f"/usr/share/java/tomcat{release}-{part}.jar" for part in PARTS)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(__file__).parent / "tomcat/Misses.java"
        subprocess.run(["javac", OPEN, "-nowarn", "-cp", class_path, "-d", folder, source], check=True)
        lib = Path(folder, "app/WEB-INF/lib")
        lib.mkdir(parents=True)
        (lib.parent / "classes").mkdir()
        (lib.parent / "classes/Misses.class").write_bytes(Path(folder, "Misses.class").read_bytes())
        for number in range(JARS):
            with zipfile.ZipFile(lib / f"{number}.jar", "w") as jar:
                jar.writestr(f"lib{number}/resource", "")
        command = ["java", OPEN, "-cp", f"{folder}:{class_path}", "Misses", f"{folder}/app", SEARCHES, MILLIS, names]
        return json.loads(subprocess.run(map(str, command), capture_output=True, check=True, timeout=120).stdout)


def predicted_opens(preset, names):
    searches = {"count": SEARCHES, "rate": f"{1000 / MILLIS}/s", "steps": [{"find_class": "webapp", "names": names}]}
    scenario = {
        "jvm": {"jdk": 17},
        "loaders": {"webapp": {"preset": preset, "jars": JARS, "close_jars_every": "1s"}},
        "activities": {"searches": searches},
    }
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scenario, file)
        file.flush()
        answer = subprocess.check_output([os.environ["JVMSIM"], "run", file.name, "--json"])
    return json.loads(answer)["metrics"]["jar_opens"]


class Presets(unittest.TestCase):
    def compare(self, release, preset, names):
        real, predicted = on_tomcat(release, names), predicted_opens(preset, names)
        print(f"Tomcat {release}, {names} names: {real['jar_opens']} jars opened, {predicted} predicted")
        self.assertTrue(real["parallel_capable"] and real["child_first"])
        # Where the closings fall among the searches is chance.
        self.assertAlmostEqual(real["jar_opens"], predicted, delta=2 * JARS)
        return real["jar_opens"]

    def test_a_repeated_miss_reopens_every_jar_after_each_closing(self):
        self.assertGreater(self.compare(9, "tomcat8.5", 2), 4 * JARS)

    def test_the_not_found_cache_spares_the_jars(self):
        self.assertLess(self.compare(10, "tomcat9.0.97", 2), 2 * JARS)

    def test_the_cache_is_no_help_with_new_names(self):
        self.assertGreater(self.compare(10, "tomcat9.0.97", 5000), 4 * JARS)


if __name__ == "__main__":
    unittest.main()
