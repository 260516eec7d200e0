"""Random scenarios of a few seconds each, one family for each mechanism."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

Json = dict[str, Any]
Drawn = tuple[str, Json]  # flags, and the rest of the scenario
RELEASES = (7, 8, 11, 17, 21, 25)
COLLECTOR_FLAGS = {
    "serial": "-XX:+UseSerialGC",
    "parallel": "-XX:+UseParallelGC",
    "cms": "-XX:+UseConcMarkSweepGC",
    "g1": "-XX:+UseG1GC",
    "zgc": "-XX:+UseZGC",
    "shenandoah": "-XX:+UseShenandoahGC",
}
NATIVE = "-Dsun.reflect.inflationThreshold=2147483647"


def heap(megabytes: int) -> str:
    return f"-Xms{megabytes}m -Xmx{megabytes}m"


def paced(count: int, steps: list[Json], seconds: int = 3, threads: int = 1) -> Json:
    return {"threads": threads, "count": count, "rate": f"{count // seconds}/s", "steps": steps}


def logging(pattern: str, depth: int, jars: int, parallel: bool, methods: int) -> tuple[Json, list[Json]]:
    """The loaders and methods, and the steps, of logging an exception behind so many reflective calls."""
    steps: list[Json] = [{"log_exception": pattern}]
    for layer in range(depth):
        steps = [{"invoke": f"layer{layer}", "steps": steps}]
    groups = {f"layer{layer}": {"count": methods + layer, "loader": "webapp"} for layer in range(depth)}
    return {"loaders": {"webapp": {"jars": jars, "parallel_capable": parallel}}, "methods": groups}, steps


class Families:
    def __init__(self, random: Random, jdk: int, collector: str) -> None:
        self.pick, self.between, self.share = random.choice, random.randint, random.uniform
        self.jdk, self.collector = jdk, collector

    def cap(self, megabytes: int) -> str:
        return f"-XX:Max{'Perm' if self.jdk == 7 else 'Metaspace'}Size={megabytes}m"

    def shape(self, large: bool) -> Json:
        ranges = ((6, 30), (20, 150), (0, 11), (10, 120)) if large else ((1, 4), (16, 115), (0, 3), (3, 30))
        keys = ("methods", "code", "fields", "constants")
        return {key: self.between(*bounds) for key, bounds in zip(keys, ranges, strict=True)}

    def generations(self, size: int) -> str:
        if self.collector in ("zgc", "shenandoah"):
            return heap(size)
        flags = [self.pick([heap(size), heap(size), f"-Xms{size // 4}m -Xmx{size}m"])]
        if self.collector == "g1":
            flags.append(self.pick(["", "", f"-Xmn{size // 4}m", "-XX:InitiatingHeapOccupancyPercent=30"]))
        else:
            flags.append(self.pick(["", f"-Xmn{size // self.pick([3, 4, 6])}m", f"-XX:NewRatio={self.pick([1, 3])}"]))
            flags.append(self.pick(["", f"-XX:SurvivorRatio={self.pick([3, 6, 16])}", "-XX:MaxTenuringThreshold=3"]))
        if self.collector == "cms":
            flags.append(self.pick(["", "-XX:CMSInitiatingOccupancyFraction=70 -XX:+UseCMSInitiatingOccupancyOnly"]))
        return " ".join(flags)

    def churn(self) -> Drawn:
        shape = self.shape(self.pick([True, False]))
        count = int(6e4 / (1 + shape["methods"] * (shape["code"] + 160) / 3500 + shape["constants"] / 300))
        limit = self.pick(["", self.cap(56), "-XX:MetaspaceSize=48m", "-XX:MinMetaspaceFreeRatio=10"])
        steps: list[Json] = [
            {"define": "script", "loader": "new", "keep": self.pick([0, self.between(1000, 2300)])},
            {"allocate": self.pick(["2k", "8k", "16k"])},
        ]
        flags = f"{heap(self.pick([256, 512]))} {self.cap(48) if self.jdk == 7 else limit}"
        return flags, {"classes": {"script": shape}, "activities": {"requests": paced(count, steps)}}

    def leak(self) -> Drawn:
        each = self.pick([1, 1, self.between(4, 32)])
        define = {"define": "generated", "loader": self.pick(["new", "new", "app"]), "count": each, "keep": "forever"}
        main = {"count": 1000000, "rate": f"{16000 // each}/s", "steps": [define, {"allocate": "4k"}]}
        classes = {"generated": self.shape(self.pick([True, False]))}
        return f"{heap(384)} {self.cap(self.pick([32, 48, 64]))}", {"classes": classes, "activities": {"main": main}}

    def redeploy(self) -> Drawn:
        steps: list[Json] = [
            {"define": "webapp", "loader": "new", "count": self.between(800, 1800), "keep": self.pick([1, "forever"])},
            {"allocate": "2m", "keep": 1},
            {"allocate": "12m"},
        ]
        deploys = {"count": 30, "rate": "12/s", "steps": steps}
        flags = f"{heap(256)} {self.cap(self.pick([64, 96, 128]))}"
        return flags, {"classes": {"webapp": self.shape(True)}, "activities": {"deploys": deploys}}

    def heap(self) -> Drawn:
        size, garbage, kept = self.pick([96, 128, 192]), self.pick([64, 128]), self.pick([2, 4, 8])
        keep = int(self.share(0.08, 0.33) * size * 1024 / kept)
        steps: list[Json] = [
            {"allocate": f"{garbage}k"},
            {"allocate": f"{kept}k", "object_size": self.pick([128, 256, 1024]), "keep": keep},
        ]
        requests = paced(size * 16384 // garbage, steps, threads=self.pick([1, 4]))
        return self.generations(size), {"activities": {"requests": requests}}

    def inflation(self) -> Drawn:
        methods = self.between(3500, 9000)
        flags = self.pick(["", "", self.cap(40), "-Dsun.reflect.noInflation=true"])
        requests = paced(methods * self.pick([14, 20, 40]), [{"invoke": "getters"}, {"allocate": 256}], seconds=2)
        return f"{heap(256)} {flags}", {"methods": {"getters": {"count": methods}}, "activities": {"main": requests}}

    def softref(self) -> Drawn:
        methods = self.between(1800, 2800)
        flags = f"{heap(256)} -Xmn{self.pick([24, 32, 48])}m -XX:SoftRefLRUPolicyMSPerMB={self.pick([0, 1])}"
        group = {"count": methods, "per_class": self.pick([2, 5]), "lookup": "each_call"}
        requests = paced(methods * 6, [{"invoke": "getters", "count": 20}, {"allocate": self.pick(["64k", "96k"])}])
        return flags, {"methods": {"getters": group}, "activities": {"requests": requests}}

    def lock(self) -> Drawn:
        pattern, jars = self.pick(["extended", "extended", "plain"]), self.between(100, 390)
        scenario, steps = logging(pattern, self.between(1, 2), jars, self.pick([True, False]), self.between(3, 20))
        requests = {"threads": self.pick([1, 4, 10]), "count": 15000, "loader": "webapp", "steps": steps}
        return f"{heap(512)} {self.pick(['', '', NATIVE])}", scenario | {"activities": {"requests": requests}}

    def latency(self) -> Drawn:
        """A Poisson service that keeps a third to two thirds of one CPU busy."""
        compute = self.pick([1, 2, 4])
        steps: list[Json] = [
            {"allocate": "128k"},
            {"allocate": "16k", "keep": "1s"},
            {"compute": f"{compute}ms", "distribution": self.pick(["constant", "exponential"])},
            {"sleep": self.pick(["0ms", "5ms"])},
        ]
        rate = int(self.share(330, 660) / compute)
        threads = 1 if steps[-1]["sleep"] == "0ms" else 32
        requests = paced(rate * 6, steps, seconds=6, threads=threads) | {"arrivals": "poisson"}
        return heap(128), {"activities": {"requests": requests}}


FAMILIES: dict[str, Callable[[Families], Drawn]] = {
    family.__name__: family
    for family in (
        Families.churn,
        Families.heap,
        Families.latency,
        Families.leak,
        Families.lock,
        Families.inflation,
        Families.redeploy,
        Families.softref,
    )
}


def scenario(jdk: int, flags: str, rest: Json) -> Json:
    return {"format": 1, "jvm": {"jdk": jdk, "flags": " ".join(flags.split()), "cpus": 2, "memory": "24g"}} | rest


def random_cases(seed: int, count: int) -> Iterator[tuple[str, Json]]:
    random = Random(seed)
    for number in range(count):
        family = list(FAMILIES)[number % len(FAMILIES)]
        jdk = random.choice([8, 8, 11, 17, 21, 25] + ([] if family in ("lock", "softref") else [7]))
        collectors = ["serial", "parallel", "g1", "g1"] + (["cms"] if jdk <= 11 else [])
        collector = random.choice(collectors + (["zgc", "shenandoah"] if jdk >= 17 and family == "heap" else []))
        flags, rest = FAMILIES[family](Families(random, jdk, collector))
        name = f"{family}-jdk{jdk}-{collector}-{seed}.{number}"
        yield name, scenario(jdk, f"{COLLECTOR_FLAGS[collector]} {flags}", rest)
