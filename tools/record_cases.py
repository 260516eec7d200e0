#!/usr/bin/env python3
"""Measures scenarios on real JVMs with `jvmsim verify`, and prints lines for measurements/.

Usage, after scripts/install-jdks: tools/record_cases.py probes|process|mechanisms | tools/record_cases.py SEED COUNT
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from case_families import Json, random_cases
from fixed_cases import mechanisms, probes, process_probes

JDKS = Path(os.environ.get("JDKS", Path.home() / ".cache/jdks"))
PROGRAM = os.environ.get("JVMSIM", "build/jvmsim")


def record(name: str, scenario: Json, runs: int) -> Json:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scenario, file)
        file.flush()
        java = JDKS / f"{scenario['jvm']['jdk']}/bin/java"
        command = [PROGRAM, "verify", file.name, "--java", str(java), "--runs", str(runs), "--json"]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{name} could not be run")
    answer = json.loads(done.stdout)
    measured = [{key: value for key, value in run.items() if value is not None} for run in answer["runs"]]
    return {"case": name, "scenario": scenario | {"baseline": answer["baseline"]}, "runs": measured}


def main() -> None:
    fixed = {"probes": (probes(), 1), "process": (process_probes(), 1), "mechanisms": (mechanisms(), 1)}
    if len(sys.argv) == 2 and sys.argv[1] in fixed:
        cases, runs = fixed[sys.argv[1]]
    elif len(sys.argv) == 3:
        cases, runs = random_cases(int(sys.argv[1]), int(sys.argv[2])), 3
    else:
        sys.exit(__doc__)
    for name, scenario in cases:
        print(json.dumps(record(name, scenario, runs), separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
