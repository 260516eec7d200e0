"""`fit`, judged by what real JVMs did with the same program under other flags."""

import json
import re
import unittest
import zipfile

from recorded import LOGS, RECORDED, Case, collections_in, text_of

NATIVE = "-Dsun.reflect.inflationThreshold=2147483647"


class Fitting(Case):
    def fit(self, *words):
        return self.answer("fit", *words, "-o", "fitted.json", "--force")

    def scenario(self):
        return json.loads(re.sub(r"(?m)^ *//.*", "", (self.folder / "fitted.json").read_text()))


class Collections(Fitting):
    def test_the_scenario_reproduces_its_log(self):
        for name in (
            "7-parallel",
            "7-cms-permgen",
            "8-g1-humongous",
            "8-serial-plain",
            "8-class-leak",
            "11-cms",
            "17-serial-bare",
            "17-shenandoah",
        ):
            with self.subTest(name):
                self.fit(LOGS / f"{name}.log.gz")
                log = self.answer("inspect", LOGS / f"{name}.log.gz")["metrics"]
                run = self.answer("run", "fitted.json")["metrics"]
                for metric, slack in (("young_gcs", 2), ("full_gcs", 2), ("pause_total_s", 0.01), ("elapsed_s", 0.1)):
                    if log[metric] is not None:
                        self.assertAlmostEqual(run[metric], log[metric], delta=0.2 * log[metric] + slack, msg=metric)
                self.assertLess(len((self.folder / "fitted.json").read_text().splitlines()), 80)

    def test_it_predicts_the_program_under_other_flags(self):
        for name, facts in RECORDED.items():
            changes = [change for change in facts.get("runs", ()) if change]
            if changes:
                self.fit(LOGS / f"{name}.log.gz", "--jdk", facts["jdk"], "--cpus", 2, "--flags", facts["flags"])
            for change in changes:
                with self.subTest(f"{name} {change}"):
                    real = facts["runs"][change]
                    run = self.answer("run", "fitted.json", *change.split())["metrics"]
                    self.assertEqual(run["outcome"], real["outcome"])
                    if real["outcome"] != "completed":
                        continue
                    young, old = collections_in(real)
                    self.assertAlmostEqual(run["young_gcs"], young, delta=0.2 * young + 2)
                    predicted = run["full_gcs"] + (run["concurrent_cycles"] if "cms" in name else 0)
                    self.assertAlmostEqual(predicted, old, delta=0.25 * old + 2)

    def test_the_jvm_is_inferred_where_the_log_does_not_state_it(self):
        answer = self.fit(self.write("gc.log", text_of("8-cms-ages").split("\n", 3)[3]))
        self.assertEqual((answer["jdk"], answer["collector"]), ("8", "cms"))
        self.assertLessEqual({"-Xms96m", "-Xmx96m", "-Xmn24m"}, set(answer["flags"]))
        self.assertLessEqual({"jdk", "flags", "cpus"}, set(answer["unknown"]))
        self.assertNotIn("ages", answer["unknown"])

    def test_flags_that_contradict_the_log_are_refused(self):
        self.assertIn(
            "the log is from G1", self.refusal("fit", LOGS / "11-g1.log.gz", "-o", "x.json", "-XX:+UseSerialGC")
        )

    def test_a_leak_goes_on_and_a_steady_service_does_not(self):
        for name, outcome in (
            ("8-serial-leak", "oom_heap"),
            ("25-serial", "completed"),
            ("8-class-leak", "oom_metaspace"),
        ):
            self.fit(LOGS / f"{name}.log.gz")
            longer = f"{10 * self.answer('run', 'fitted.json')['metrics']['elapsed_s']}s"
            self.assertEqual(
                self.answer("run", "fitted.json", "--duration", longer)["metrics"]["outcome"], outcome, name
            )

    def test_a_prediction_says_what_it_leans_on(self):
        self.fit(LOGS / "21-parallel.log.gz")
        self.assertIn("-Xlog:gc+age", self.jvmsim("run", "fitted.json", "-XX:MaxTenuringThreshold=1").stderr)
        self.assertEqual(self.jvmsim("run", "fitted.json").stderr, "")

    def test_commands_take_a_log_as_their_scenario(self):
        log = LOGS / "21-parallel.log.gz"
        young = self.answer("inspect", log)["metrics"]["young_gcs"]
        self.assertAlmostEqual(self.answer("run", log)["metrics"]["young_gcs"], young, delta=3)
        self.assertGreater(self.answer("compare", log, "-Xmn8m")["variants"]["after"]["young_gcs"], 2 * young)
        self.assertEqual(len(self.answer("sweep", log, "--vary", "Xmn=8m,16m")["points"]), 2)
        self.assertIn("0 failed", self.jvmsim("check", log).stdout)

    def test_a_file_is_not_replaced_unasked_nor_left_after_a_failure(self):
        self.write("mine.json", "mine")
        self.assertIn("--force", self.refusal("fit", LOGS / "21-parallel.log.gz", "-o", "mine.json"))
        self.assertIn(
            "is no GC log", self.refusal("fit", self.write("notes.txt", "hello"), "-o", "mine.json", "--force")
        )
        self.assertEqual((self.folder / "mine.json").read_text(), "mine")
        self.assertEqual(sorted(file.name for file in self.folder.iterdir()), ["mine.json", "notes.txt"])

    def test_a_files_name_stays_text(self):
        name = 'a "b" \\ ${c}\n é.log'
        self.fit(self.write(name, text_of("21-parallel")).name)
        self.assertIn('a "b" \\ $', self.answer("run", "fitted.json")["title"])


class OtherEvidence(Fitting):
    def war(self, jars, log4j, pattern):
        with zipfile.ZipFile(self.folder / "shop.war", "w", zipfile.ZIP_DEFLATED) as war:
            for name in (f"log4j-core-{log4j}", *range(jars - 1)):
                war.writestr(f"WEB-INF/lib/{name}.jar", "")
            war.writestr("WEB-INF/classes/log4j2.xml", f'<PatternLayout pattern="%m {pattern}"/>')
        return "shop.war"

    def test_a_gc_log_alone_cannot_tell_what_a_reflection_flag_does(self):
        self.fit(LOGS / "8-parallel-churn.log.gz")
        text = self.jvmsim("compare", "fitted.json", NATIVE).stdout
        self.assertRegex(text, r"(?s)cannot tell.*jstack")
        answer = self.answer("compare", "fitted.json", NATIVE)
        self.assertTrue(answer["details"]["after"]["cannot_tell"])
        self.assertIsNone(answer["variants"]["after"]["young_gcs"])
        self.assertIsNone(answer["variants"]["before"]["loader_blocked_s"])

    def test_the_gain_from_native_reflection_is_predicted(self):
        for name, facts in RECORDED.items():
            if "native_rate" not in facts:
                continue
            with self.subTest(name):
                answer = self.fit(LOGS / f"{name}-dumps.txt.gz", LOGS / f"{name}-app.log.gz", "--cpus", 2)
                self.assertEqual(answer["jdk"], str(facts["jdk"]))
                variants = self.answer("compare", "fitted.json", NATIVE, "--runs", 1)["variants"]
                gain = variants["after"]["iterations"] / variants["before"]["iterations"]
                error = gain / (facts["native_rate"] / facts["rate"])
                self.assertTrue(1 / 1.5 < error < 1.5, f"predicted {gain}")

    def test_files_of_different_jvms_are_refused(self):
        files = LOGS / "21-parallel.log.gz", LOGS / "storm-8-dumps.txt.gz"
        self.assertIn("not from one JVM", self.refusal("fit", *files, "-o", "x.json"))

    def test_a_storm_and_a_gc_log_make_one_scenario(self):
        answer = self.fit(
            *(LOGS / name for name in ("8-serial-plain.log.gz", "storm-8-dumps.txt.gz", "storm-8-app.log.gz")),
            "--cpus",
            2,
        )
        for figure in ("young_gcs", "heap_allocated", "exceptions_per_s"):
            self.assertTrue(answer["figures"][figure]["agrees"], figure)

    def test_dumps_give_the_pool_and_a_war_its_jars(self):
        answer = self.fit(LOGS / "storm-8-dumps.txt.gz", self.war(120, "2.17.1", "%xEx"))
        self.assertIn("error_rate", answer["unknown"])
        scenario = self.scenario()
        self.assertEqual(scenario["loaders"]["webapp"]["jars"], 120)
        self.assertEqual(scenario["activities"]["errors"]["threads"], 16)
        self.assertEqual(len(scenario["methods"]), 2)
        self.assertIn('"log4j": "2.17.1"', json.dumps(scenario))

    def test_a_lib_folder_counts_as_the_class_path(self):
        (self.folder / "lib").mkdir()
        self.write("lib/NOTICE", "words")
        for number in range(7):
            with zipfile.ZipFile(self.folder / f"lib/{number}.jar", "w") as jar:
                jar.writestr("a", "")
        self.fit(LOGS / "storm-8-app.log.gz", "lib")
        self.assertEqual(self.scenario()["loaders"]["app"]["jars"], 7)

    def test_jstat_stands_in_for_a_log(self):
        for jdk in (8, 17):
            rows = [line.split() for line in text_of(f"{jdk}-jstat", "txt").splitlines()]
            column = rows[0].index("YGC")
            self.assertEqual(self.fit(LOGS / f"{jdk}-jstat.txt.gz")["collector"], "serial")
            young = int(rows[-1][column]) - int(rows[1][column])
            self.assertAlmostEqual(
                self.answer("run", "fitted.json")["metrics"]["young_gcs"], young, delta=young / 10 + 1
            )

    def test_jcmd_gives_the_flags_the_accessors_and_the_metaspace(self):
        answer = self.fit(LOGS / "8-jcmd.txt.gz")
        self.assertEqual((answer["jdk"], answer["collector"]), ("8", "serial"))
        self.assertEqual(
            self.scenario()["methods"]["others"]["count"], text_of("8-jcmd", "txt").count("DelegatingClassLoader")
        )
        self.assertIn("metaspace", self.fit(LOGS / "17-serial-bare.log.gz")["unknown"])
        for jdk in (11, 17):
            self.assertNotIn(
                "metaspace", self.fit(LOGS / "17-serial-bare.log.gz", LOGS / f"{jdk}-jcmd.txt.gz")["unknown"]
            )


if __name__ == "__main__":
    unittest.main()
