"""check: the language of expect, platforms, verdicts on advice, and JUnit."""

import unittest
from xml.etree import ElementTree

from whatif_support import InFolder, scenario

# 1,000 iterations, which inflate ten methods up to JDK 17.
CALLS = scenario(
    "-Xmx256m",
    [{"invoke": "getters"}, {"sleep": "1ms"}],
    methods={"getters": {"count": 10}},
    variants={
        "advised": {"flags": "-Dsun.reflect.inflationThreshold=2147483647"},
        "starved": {"baseline": {"heap_live": "1g"}},
    },
)


class Check(InFolder):
    def claims(self, *expect, status=0, **rest):
        return self.answer("check", self.write(CALLS | {"expect": expect} | rest), status=status)["expectations"]

    def test_what_holds_and_what_does_not(self):
        truths = {
            "iterations == 1,000": True,
            "iterations within 10% of 1100": True,
            "iterations within 9% of 1100": False,
            "iterations within 5 of 1005": True,
            "iterations within 5 of 1006": False,
            "999 < iterations <= 1000": True,
            "999 < iterations < 1000": False,
            "2 + 3 * accessors_generated == 32": True,
            "(2 + 3) * accessors_generated == 32": False,
            "elapsed_s > 900ms": True,
            "iterations[0s..500ms] within 10% of iterations / 2": True,
            "advised.accessors_generated < base.accessors_generated": True,
            "iterations / advised.accessors_generated > 0": False,
            "outcome != completed": False,
        }
        self.assertEqual({claim["claim"]: claim["holds"] for claim in self.claims(*truths, status=1)}, truths)

    def test_a_failure_shows_both_sides_its_place_and_its_reason(self):
        self.write(CALLS | {"expect": [{"claim": "iterations < accessors_generated", "because": "It is so."}]})
        text = self.jvmsim("check", "s.json", status=1)
        for part in ("1,000 < 10", "s.json:1:", "It is so."):
            self.assertIn(part, text)

    def test_one_claim_runs_on_each_jdk_and_each_collector_that_it_has(self):
        claim = {"claim": "accessors_generated == 10", "jdk": [8, 21], "collector": ["cms", "g1"]}
        found = {each["on"]: each["holds"] for each in self.claims(claim, status=1)}
        self.assertEqual(found, {"JDK 8, cms": True, "JDK 8, g1": True, "JDK 21, g1": False})

    def test_a_variant_that_dies_fails_every_claim_unless_that_is_expected(self):
        self.assertIn("no claim expects", self.claims("starved.full_gcs >= 0", status=1)[0]["detail"])
        self.claims("starved.full_gcs >= 0", "starved.outcome != completed")

    def test_only_the_true_verdict_on_advice_holds(self):
        for lowers, truths in {
            "accessors_generated": ("holds", "no effect"),
            "-classes_peak": ("no effect",) * 2,
        }.items():
            verdicts = [
                {"jdk": jdk, "verdict": verdict, "because": verdict}
                for jdk in (8, 21)
                for verdict in ("holds", "no effect", "harms")
            ]
            claims = self.claims(status=1, advice={"lowers": lowers, "verdicts": verdicts})
            self.assertEqual(tuple(claim["because"] for claim in claims if claim["holds"]), truths)

    def test_what_cannot_be_checked_is_an_error(self):
        for expect, cause in [
            (["ful_gcs == 0"], "full_gcs"),
            (["advise.full_gcs == 0"], "advised"),
            (["outcome == complete"], "completed"),
            (["1 < 2"], "no metric"),
            (["elapsed_s < 5m"], "minutes are min"),
            (["full_gcs"], "expected one of"),
            ([{"claim": "full_gcs == 0", "jdk": []}], "empty"),
            ([{"claim": "full_gcs == 0", "jdk": 21, "collector": "cms"}], "nothing would be checked"),
            ([], 'no "expect"'),
        ]:
            with self.subTest(expect):
                self.assertIn(cause, self.jvmsim("check", self.write(CALLS | {"expect": expect}), status=2))
        (self.folder / "empty").mkdir()
        self.assertIn("empty", self.jvmsim("check", "service", "empty", status=2))

    def test_junit_counts_the_failures_and_keeps_text_as_text(self):
        reason = '<b>&amp; ]]> "元"'
        self.write(CALLS | {"expect": ["iterations > 0", {"claim": "iterations < 1", "because": reason}]})
        self.jvmsim("check", ".", "--junit", "report.xml", status=1)
        suite = ElementTree.parse(self.folder / "report.xml").getroot().find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        failure = suite.find("testcase[@name='iterations < 1']/failure")
        self.assertEqual(failure.get("message"), "1,000 < 1")
        self.assertIn(reason, failure.text)

    def test_every_piece_of_advice_has_a_verdict_on_every_jdk_and_a_price(self):
        claims = self.answer("check", "advice")["expectations"]
        names = {claim["scenario"] for claim in claims}
        self.assertGreaterEqual(len(names), 20)
        for name in names:
            own = [claim for claim in claims if claim["scenario"] == name]
            verdicts = [claim for claim in own if claim["claim"].startswith("the advice")]
            jdks = {claim["on"].split(",")[0] for claim in verdicts}
            self.assertEqual(jdks, {f"JDK {jdk}" for jdk in (7, 8, 11, 17, 21, 25)}, name)
            self.assertLess(len(verdicts), len(own), name)


if __name__ == "__main__":
    unittest.main()
