#!/usr/bin/env python3
"""Runs the advice, or answers of `tune`, on real JVMs with `jvmsim verify`, and keeps the runs in measurements/.

Usage, after scripts/install-jdks: tools/record_whatif.py JDK|tune RUNS [ADVICE...]
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from case_families import Json
from record_cases import JDKS, PROGRAM

# A scenario, a JDK, a goal, and the figure to show.
QUESTIONS = [
    ("larger-young-generation", "8", "least pause_total_s with memory <= before.memory", "pause_total_s"),
    ("xms-equals-xmx", "8", "least memory with no full gcs", "full_gcs"),
    ("native-reflection", "8", "least elapsed_s with memory <= before.memory", "elapsed_s"),
    ("larger-max-metaspace", "17", "no OutOfMemoryError", "metaspace_peak_committed"),
    ("soft-references-zero", "11", "least young_gcs with memory <= before.memory", "young_gcs"),
]


def jvmsim(*arguments: str) -> Any:
    """Its JSON, or None where the JVM would not start."""
    done = subprocess.run([PROGRAM, *arguments, "--json"], stdout=subprocess.PIPE, text=True, check=False)
    return json.loads(done.stdout) if done.returncode <= 1 else None


def measure(scenario: str, jdk: str, runs: str, *arguments: str) -> list[Json]:
    java = str(JDKS / jdk / "bin/java")
    answer = jvmsim("verify", f"scenarios/advice/{scenario}.json", "--java", java, "--runs", runs, *arguments)
    return [{key: value for key, value in run.items() if value is not None} for run in answer["runs"]] if answer else []


def keep(name: str, row: Json, key: list[str]) -> None:
    """Replaces the line that has the same key."""
    path = Path("measurements") / name
    rows = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    by_key = {tuple(each[part] for part in key): each for each in [*rows, row]}
    path.write_text("".join(json.dumps(by_key[each], separators=(",", ":")) + "\n" for each in sorted(by_key)))


def record_advice(name: str, jdk: str, runs: str) -> None:
    claims = jvmsim("check", f"scenarios/advice/{name}.json")["expectations"]
    jobs = {(claim["on"], variant) for claim in claims for variant in claim["variants"]}
    for platform, variant in sorted(job for job in jobs if re.match(rf"JDK {jdk}\b", job[0])):
        collector = ["-XX:+UseConcMarkSweepGC"] if platform.endswith("cms") else []
        if measured := measure(name, jdk, runs, "--variant", variant, *collector):
            row = {"scenario": name, "on": platform, "variant": variant, "runs": measured}
            keep("advice.jsonl", row, ["scenario", "on", "variant"])


def record_answer(name: str, jdk: str, goal: str, figure: str, runs: str) -> None:
    changes = jvmsim("tune", f"scenarios/advice/{name}.json", "--jdk", jdk, "--goal", goal)["changes"]
    sides = {"before": measure(name, jdk, runs), "after": measure(name, jdk, runs, *changes)}
    question = {"scenario": name, "jdk": jdk, "goal": goal, "figure": figure, "changes": changes}
    keep("tuned.jsonl", question | sides, ["scenario"])


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    subject, runs, *names = sys.argv[1:]
    names = names or sorted(path.stem for path in Path("scenarios/advice").glob("*.json"))
    for name in names:
        if subject != "tune":
            record_advice(name, subject, runs)
        for scenario, jdk, goal, figure in QUESTIONS:
            if subject == "tune" and scenario == name:
                record_answer(name, jdk, goal, figure, runs)


if __name__ == "__main__":
    main()
