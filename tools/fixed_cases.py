"""Scenarios that each isolate one thing: a mechanism to check, or a size to fit."""

from collections.abc import Iterator

from case_families import COLLECTOR_FLAGS, NATIVE, RELEASES, Json, heap, logging, paced, scenario


def service(rate: int, steps: list[Json], seconds: int = 3, threads: int = 1) -> Json:
    return {"activities": {"main": paced(rate * seconds, steps, seconds, threads)}}


def mechanism_drafts() -> Iterator[tuple[str, list[tuple[int, str]], str, Json]]:
    """A name, the JVMs to run on, flags, and the rest of the scenario."""
    classes: Json = {"classes": {"c": {"methods": 8, "code": 60, "fields": 3, "constants": 30}}}
    script = {"define": "c", "loader": "new", "pin": "p"}
    cap = f"{heap(256)} -XX:MaxMetaspaceSize=48m"
    for strength in ("strong", "soft"):
        pins = classes | {"pins": {"p": {"strength": strength}}}
        yield "pin", [(8, "parallel"), (17, "g1")], cap, pins | service(6000, [script, {"allocate": "4k"}])
    pins = classes | {"pins": {"p": {}}}
    yield "pin", [(11, "serial")], cap, pins | service(6000, [script, {"release": "p", "every": 1500}])
    cache = {"pins": {"p": {"strength": "soft"}}} | service(
        5000, [{"allocate": "32k"}, {"allocate": "16k", "pin": "p"}]
    )
    yield "pin", [(8, "serial"), (21, "serial")], heap(128), cache
    deploy = {"define": "c", "loader": "new", "count": 300, "heap": "12m", "keep": 1}
    yield "statics", [(8, "parallel"), (17, "serial")], heap(256), classes | service(15, [deploy, {"allocate": "8m"}])
    for keep in ({"exponential": "300ms"}, {"lognormal": "150ms", "sigma": 1.2}):
        steps: list[Json] = [{"allocate": "64k"}, {"allocate": "8k", "keep": keep}]
        yield "lifetimes", [(8, "serial"), (17, "parallel"), (21, "g1")], heap(128), service(10000, steps, 4)
    for kind in ("constructor", "serialization"):
        group = {"methods": {"g": {"kind": kind, "count": 4000}}}
        yield (
            kind,
            [(8, "parallel"), (17, "g1"), (21, "serial")],
            heap(256),
            group | service(40000, [{"invoke": "g"}], 2),
        )
    tiny: Json = {"classes": {"c": {"methods": 2, "code": 5}}}
    for loader, shapes in (("lambda", tiny), ("hidden", classes)):
        steps = [{"define": "c", "loader": loader}, {"allocate": "4k"}]
        yield loader, [(8, "parallel"), (11, "serial"), (21, "parallel")], heap(256), shapes | service(8000, steps)
    chain = {"loaders": {"core": {"jars": 20}, "plugin": {"parent": "core", "jars": 10, "child_first": True}}}
    unique = service(30000, [{"find_class": "plugin", "names": "unique"}, {"system_gc": True, "every": 90000}])
    yield "lockmap", [(8, "serial"), (17, "serial")], heap(256), chain | unique
    for remembered in (0, 1000):
        webapp = {"loaders": {"webapp": {"jars": 200, "parallel_capable": False, "not_found_cache": remembered}}}
        main = {"threads": 4, "count": 30000, "steps": [{"find_class": "webapp", "names": 50}]}
        yield "miss", [(8, "parallel"), (17, "g1")], heap(512), webapp | {"activities": {"main": main}}
    steps = [{"new_loader": True, "lookups": 20}, {"allocate": "200k"}]
    yield "dictionary", [(8, "g1"), (17, "g1")], f"{heap(512)} -Xmn128m", service(2500, steps, 4)
    rest, steps = logging("plain", 1, 100, False, 5)
    steps[0]["steps"][0]["async_appender"] = True
    main = {"threads": 4, "count": 15000, "loader": "webapp", "steps": steps}
    yield "async", [(8, "parallel")], heap(512), rest | {"activities": {"main": main}}
    pools: list[Json] = [{"threads": 400, "first_threads": 4}, {"threads": 40, "timeout": "300ms"}]
    for limits in pools:
        main = paced(3000, [{"allocate": "64k"}, {"sleep": "100ms"}], 4) | limits
        yield "pool", [(17, "g1")], heap(128), {"activities": {"main": main}}


def mechanisms() -> Iterator[tuple[str, Json]]:
    """One or two fixed cases for each step and setting that the random families lack."""
    for number, (name, jvms, flags, rest) in enumerate(mechanism_drafts()):
        for jdk, collector in jvms:
            yield f"{name}-jdk{jdk}-{collector}-m{number}", scenario(jdk, f"{COLLECTOR_FLAGS[collector]} {flags}", rest)


def process_probes() -> Iterator[tuple[str, Json]]:
    """For the memory that a process takes beyond its heap and Metaspace."""
    idle = service(20, [{"allocate": "1k"}], 1)
    drafts = [(jdk, "serial", heap(64), idle) for jdk in RELEASES]
    for jdk in (8, 17, 25):
        drafts.append((jdk, "serial", heap(64), service(1000, [{"sleep": "1ms"}], 1, 1000)))
        for loader in ("new", "app"):
            define = service(30000, [{"define": "c", "loader": loader, "keep": "forever"}], 1)
            drafts.append(
                (jdk, "serial", f"{heap(128)} -XX:+AlwaysPreTouch", {"classes": {"c": {"methods": 2}}} | define)
            )
    busy = service(6000, [{"allocate": "256k"}, {"allocate": "32k", "keep": 5000}], 2)
    for jdk, collectors in ((8, "serial parallel cms g1"), (17, "g1 shenandoah"), (25, "parallel g1 zgc")):
        drafts += [(jdk, collector, f"{heap(1024)} -XX:+AlwaysPreTouch", busy) for collector in collectors.split()]
    for number, (jdk, collector, flags, rest) in enumerate(drafts):
        yield f"process-jdk{jdk}-{collector}-{number}", scenario(jdk, f"{COLLECTOR_FLAGS[collector]} {flags}", rest)


def probes() -> Iterator[tuple[str, Json]]:
    """Each does one thing many times in a large JVM, and ends with a full collection."""
    for jdk in RELEASES:
        drafts: list[tuple[Json, list[Json], int]] = []
        for methods, code, fields, constants in ((1, 2, 0, 0), (10, 40, 2, 5), (2, 8, 60, 5), (2, 8, 2, 100)):
            classes = {"c": {"methods": methods, "code": code, "fields": fields, "constants": constants}}
            drafts.append(({"classes": classes}, [{"define": "c", "loader": "new", "keep": "forever"}], 20000))
        drafts.append(({"classes": {"c": {"methods": 2}}}, [{"define": "c", "loader": "app"}], 30000))
        for calls, lookup, rounds in ((1, "cached", 1), (140, "cached", 1), (1, "each_call", 1), (1, "each_call", 10)):
            group = {"count": 10000, "lookup": lookup, "per_class": 5}
            drafts.append(({"methods": {"g": group}}, [{"invoke": "g", "count": calls}], 10000 * rounds))
        layouts = (("plain", 1, 0), ("plain", 3, 0), ("extended", 1, 0), ("extended", 3, 0), ("extended", 1, 200))
        for pattern, depth, jars in layouts if jdk > 7 else ():
            drafts += [(*logging(pattern, depth, jars, True, 2), 10000)] * (2 if pattern == "extended" else 1)
        for number, (rest, steps, count) in enumerate(drafts):
            activity = {"count": count, "steps": [*steps, {"system_gc": True, "every": count}]}
            activity |= {"loader": "webapp"} if "loaders" in rest else {}
            mark = "-XX:PermSize=500m" if jdk == 7 else "-XX:MetaspaceSize=1g"
            native = NATIVE if number > 0 and drafts[number - 1] is drafts[number] else ""
            flags = f"-XX:+UseParallelGC {heap(1024)} {mark} {native}"
            yield f"probe-jdk{jdk}-parallel-{number}", scenario(jdk, flags, rest | {"activities": {"main": activity}})
