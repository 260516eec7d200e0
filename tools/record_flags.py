#!/usr/bin/env python3
"""Asks real JVMs which flags they take, and writes models/flags/real_flags.inc and real_options.inc.

Usage: tools/record_flags.py, after scripts/install-jdks.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

RELEASES = (7, 8, 11, 17, 21, 25)
JDKS = Path(os.environ.get("JDKS", Path.home() / ".cache/jdks"))
OUT = Path(__file__).resolve().parent.parent / "models/flags"
HEADER = "// Written by tools/record_flags.py from real JVMs. One letter for each of JDK 7, 8, 11, 17, 21 and 25.\n"
UNLOCK = ("-XX:+UnlockExperimentalVMOptions", "-XX:+UnlockDiagnosticVMOptions")
TYPES = {"bool": "b", "int": "i", "intx": "i", "double": "d", "ccstr": "s", "ccstrlist": "s"}
FLAG_LINE = re.compile(r"^ *(\w+) (\w+) +:?= (\S*?) *\{([^}]*)\}", re.MULTILINE)
RANGE_LINE = re.compile(r"^ *\w+ (\w+) +\[ (\S+) +\.\.\. +(\S+) \]", re.MULTILINE)
# Flags from before JDK 7, which some releases still accept and ignore.
FORMER_FLAGS = ("UseSplitVerifier", "UseSpinning", "PreBlockSpin", "UseCompressedStrings", "HandlePromotionFailure")
# Each other option, and a value to try it with. A prefix takes a value; a trailing space takes the next word.
OPTIONS = {
    "-Xss": "1m", "-Xloggc:": "gc.log", "-Xlog": ":gc:gc.log", "-Xshare:": "off", "-Xverify": ":none",
    "-Xcheck:": "jni", "-Xbootclasspath/a:": ".", "-Xbootclasspath/p:": ".", "-XshowSettings": ":vm",
    "-Xmaxjitcodesize": "64m", "-Xoss": "1m", "-Xminf": "0.3", "-Xmaxf": "0.8", "-verbose": ":gc", "-ea": ":a",
    "-da": ":a", "-enableassertions": ":a", "-disableassertions": ":a", "--add-opens=": "java.base/java.io=ALL-UNNAMED",
    "--add-exports=": "java.base/java.io=ALL-UNNAMED", "--add-modules=": "java.sql", "--illegal-access=": "permit",
    "--enable-native-access=": "ALL-UNNAMED", "-cp ": ".", "-classpath ": ".", "--class-path ": ".", "-p ": ".",
    "--module-path ": ".", "--add-opens ": "java.base/java.io=ALL-UNNAMED", "--add-modules ": "java.sql",
    "--add-exports ": "java.base/java.io=ALL-UNNAMED",
    **dict.fromkeys(
        "-server -client -d64 -esa -dsa -noverify -showversion -Xint -Xcomp -Xmixed -Xbatch -Xrs -Xdebug -Xdiag "
        "-Xfuture -Xincgc -Xprof -Xnoagent --enable-preview".split(), ""),
}  # fmt: skip


def java(release: int, *args: str) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(JDKS / f"{release}/bin/java"), *args, "-version"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, timeout=120, check=False)
    return done.returncode == 0, done.stdout + done.stderr


def listed_flags(release: int) -> dict[str, tuple[str, str, str]]:
    """Each flag's type letter, status letter, and an argument that sets it to the value it has."""
    flags = {}
    for kind, name, value, tags in FLAG_LINE.findall(java(release, *UNLOCK, "-XX:+PrintFlagsFinal")[1]):
        tags = "" if name.startswith("Unlock") else tags
        status = "e" if "experimental" in tags else "g" if "diagnostic" in tags else "p"
        argument = f"-XX:{'+' if value == 'true' else '-'}{name}" if kind == "bool" else f"-XX:{name}={value}"
        flags[name] = TYPES.get(kind, "u"), status, argument
    return flags


def warnings_about(release: int, arguments: list[str]) -> str:
    """The warnings are printed while parsing. The last argument then stops the JVM, which could not run like this."""
    text = java(release, "-XX:+IgnoreUnrecognizedVMOptions", *UNLOCK, *arguments, "-Xmx0")[1]
    if "-Xmx0" in text or len(arguments) == 1:
        return text
    half = len(arguments) // 2  # one of them ended the parsing early
    return warnings_about(release, arguments[:half]) + warnings_about(release, arguments[half:])


def flag_rows() -> list[str]:
    listed = {release: listed_flags(release) for release in RELEASES}
    every = {name: ("b", "p", f"-XX:+{name}") for name in FORMER_FLAGS}
    for flags in listed.values():
        every |= flags
    types, statuses = dict.fromkeys(every, ""), dict.fromkeys(every, "")
    ranges: dict[str, tuple[float, float]] = {}
    for release, flags in listed.items():
        text = warnings_about(release, [flags[name][2] for name in flags if "Flags" not in name])
        text += "".join(java(release, every[name][2], "-Xmx0")[1] for name in every if name not in flags)
        ignored = set(re.findall(r"[Ii]gnoring option [+-]?(\w+)", text))
        deprecated = set(re.findall(r"Option (\w+) was deprecated", text))
        for name, elsewhere in every.items():
            kind, status, _ = flags.get(name, (elsewhere[0], "-", ""))
            types[name] += kind
            statuses[name] += "i" if name in ignored else "d" if name in deprecated and status in "p-" else status
        for name, low, high in RANGE_LINE.findall(java(release, *UNLOCK, "-XX:+PrintFlagsRanges")[1]):
            known = ranges.get(name, (float(low), float(high)))
            ranges[name] = min(known[0], float(low)), max(known[1], float(high))
    rows = []
    for name in sorted(every):
        low, high = (max(-2e19, min(2e19, bound)) for bound in ranges.get(name, (-2e19, 2e19)))
        rows.append(f'{{"{name}", "{types[name]}", "{statuses[name]}", {low:.11g}, {high:.11g}}},\n')
    return rows


def option_rows() -> list[str]:
    rows = []
    for option, value in OPTIONS.items():
        statuses = ""
        for release in RELEASES:
            started, text = java(release, *(option + value).split())
            statuses += "-" if not started else "i" if "gnoring" in text else "d" if "deprecated" in text else "p"
        form = "next_word" if option.endswith(" ") else "prefix" if value else "alone"
        rows.append(f'{{"{option.strip()}", OptionForm::{form}, "{statuses}"}},\n')
    return rows


if __name__ == "__main__":
    (OUT / "real_flags.inc").write_text(HEADER + "".join(flag_rows()))
    (OUT / "real_options.inc").write_text(HEADER + "".join(option_rows()))
