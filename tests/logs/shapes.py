"""The shapes of the lines that real JVMs and their tools print: each line without its numbers and its cause.

Run it with a folder of JDKs, as scripts/install-jdks leaves one, to record shapes.json.gz again.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
RECORD = HERE / "shapes.json.gz"
CAUSE = re.compile(
    r"\((Allocation (Failure|Rate|Stall)|G1 [A-Z][\w ]+|Metadata GC [\w ]+|Last ditch collection|System\.gc\(\)"
    r"|Ergonomics|Permanent Generation Full|Warmup|Proactive|High Usage|Outside of Cycle|Mark|Evacuation)\)"
)
COLLECTORS = ["Serial", "Parallel", "ConcMarkSweep", "G1", "Z", "Shenandoah"]


def shape(line):
    line = re.sub(r"0x[0-9a-f]+|(?<![A-Za-z])\d+(\.\d+)?([BKMG]\b)?", "0", CAUSE.sub("(cause)", line))
    line = re.sub(r"\((Normal|Concurrent Start|Prepare Mixed|Mixed|young|mixed)\)( \(initial-mark\))?", "(kind)", line)
    return (
        re.sub(r" +", " ", re.sub(r" +\]\[| +\] (?=\S)", lambda m: m[0].lstrip(), line)).replace(" ] ", "] ").rstrip()
    )


def recorded():
    return json.loads(gzip.decompress(RECORD.read_bytes()))


def log_shapes(home, jdk, folder):
    log = folder / "gc.log"
    logging = [f"-Xlog:gc*:file={log}:uptime,level,tags:filecount=0"]
    if jdk <= 8:
        logging = [f"-Xloggc:{log}", "-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps", "-XX:+PrintGCCause"]
    small = ["-XX:MaxPermSize=5m", "-XX:PermSize=4m"] if jdk == 7 else [f"-XX:MetaspaceSize={6 if jdk < 17 else 1}m"]
    runs = [
        (["-Xmx256m"], "explicit"),
        (["-Xmx20m", "-Xms20m"], "promotion"),
        (["-Xmx14m"], "promotion"),
        (["-Xmx16m", "-Xmn6m"], "promotion"),
        (["-Xmx8m"], "promotion"),
        (["-Xmx32m"], "humongous"),
        (["-Xmx64m", *small], "class-churn"),
    ]
    choices = [[f"-XX:+Use{name}GC"] for name in COLLECTORS] + [["-XX:+UseZGC", "-XX:+ZGenerational"]] * (jdk == 21)
    shapes = set()
    for collector in choices:
        for flags, kind in runs:
            log.write_text("")
            java = [home / "bin/java", *logging, "-XX:+UnlockExperimentalVMOptions", *collector, *flags]
            subprocess.run(
                [*java, "-cp", folder, "Workload", kind, "110"], capture_output=True, check=False, cwd=folder
            )
            shapes |= set(map(shape, log.read_text().splitlines()))
    return sorted(shapes)


def tool_headers(home, folder):
    with subprocess.Popen([home / "bin/java", "-cp", folder, "Workload", "steady", "100000"]) as jvm:
        time.sleep(2)
        try:
            return {
                view: subprocess.check_output([home / "bin/jstat", view, str(jvm.pid)], text=True)
                .split("\n")[0]
                .split()
                for view in ["-gc", "-gcutil", "-gccause"]
            }
        finally:
            jvm.terminate()


def record(jdks):
    homes = {int(home.name): home for home in jdks.iterdir() if home.name.isdigit()}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([homes[min(homes)] / "bin/javac", "-d", folder, HERE / "Workload.java"], check=True)
        shapes = {
            jdk: {"log": log_shapes(home, jdk, folder), "jstat": tool_headers(home, folder)}
            for jdk, home in sorted(homes.items())
        }
    RECORD.write_bytes(gzip.compress(json.dumps(shapes, indent=0).encode(), mtime=0))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
