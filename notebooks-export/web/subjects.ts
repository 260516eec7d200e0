// Which series each panel of a timeline shows, and how.

import { ink, shapes, type Style } from "./chart.ts";
import type { MomentGroup, MomentKind, Report, Timeline, Topic, Unit } from "./model.ts";

export interface Track {
  series: string;
  label: string;
  style: Style;
  /** The series whose value a tooltip gives, for an area that stands on another. */
  reads?: string;
}

export interface Subject {
  id: Topic | "overhead" | "classes" | "turnover";
  title: string;
  unit: Unit;
  /** Its axis turns logarithmic if the values span much. */
  wide?: boolean;
  tracks: Track[];
  /** The series whose peak is written out. */
  labels?: string;
  cap?: { label: string; of: (timeline: Timeline) => number | undefined };
  /** The moments that are drawn as points, and those that a click finds. */
  draws?: MomentKind[];
  explains?: MomentKind[];
}

const pauses: MomentKind[] = ["young", "mixed", "phase", "stall", "full"];
const line = (color: string, width = 2, dash: number[] = []): Style => ({ color, width, dash });

export const capStyle = line(ink.black, 2, [2, 3]);
export const errorStyle: Style = { color: ink.black, shape: shapes.cross, size: 110 };

function heap(timelines: Timeline[]): Subject {
  const generations = timelines.some(({ series }) => series.heap_young && series.heap_old);
  const areas: Track[] = generations
    ? [
        { series: "heap_used", reads: "heap_young", label: "young", style: { color: ink.sky } },
        { series: "heap_old", label: "old", style: { color: ink.navy } },
      ]
    : [{ series: "heap_used", label: "used", style: { color: ink.sky } }];
  return {
    id: "heap",
    title: generations ? "Heap by generation" : "Heap",
    unit: "bytes",
    tracks: [...areas, { series: "heap_committed", label: "committed", style: line(ink.grey, 1.5) }],
    cap: { label: "-Xmx", of: (timeline) => timeline.heapCap },
    explains: [...pauses, "error"],
  };
}

function metaspace(timelines: Timeline[]): Subject {
  const permgen = timelines.filter((timeline) => timeline.permgen).length;
  const [title, cap] =
    permgen === 0
      ? ["Metaspace", "MaxMetaspaceSize"]
      : permgen === timelines.length
        ? ["PermGen", "MaxPermSize"]
        : ["Metaspace or PermGen", "cap"];
  return {
    id: "metaspace",
    title,
    unit: "bytes",
    tracks: [
      { series: "metaspace_used", label: "used", style: { color: ink.sky } },
      { series: "metaspace_committed", label: "committed", style: line(ink.navy) },
      { series: "high_water_mark", label: "high-water mark", style: line(ink.red, 2.5, [8, 4]) },
    ],
    cap: { label: cap, of: (timeline) => timeline.metaspaceCap },
    explains: ["mark", "full", "error", "held"],
  };
}

/** Where far more classes come and go than stay, one axis would flatten those that stay. */
function classes(timelines: Timeline[]): Subject[] {
  const inMemory: Track = { series: "classes", label: "in memory", style: { color: ink.sky } };
  const totals: Track[] = [
    { series: "classes_loaded", label: "loaded since the start", style: line(ink.navy) },
    { series: "classes_unloaded", label: "unloaded", style: line(ink.red, 2.5, [8, 4]) },
  ];
  const both: Subject = {
    id: "classes",
    title: "Classes",
    unit: "count",
    tracks: [inMemory, ...totals],
    explains: ["unload", "held"],
  };
  if (peakOf(timelines, "classes_loaded") < 4 * peakOf(timelines, "classes")) return [both];
  return [
    { ...both, tracks: [inMemory] },
    { ...both, id: "turnover", title: "Classes loaded and unloaded", tracks: totals },
  ];
}

const pauseSubjects: Subject[] = [
  { id: "pauses", title: "Pauses by cause", unit: "seconds", wide: true, tracks: [], draws: pauses, explains: pauses },
  {
    id: "overhead",
    title: "Time in pauses",
    unit: "share",
    tracks: [{ series: "gc_overhead", label: "share of the time", style: { color: "#f0c36d" } }],
    explains: pauses,
  },
];

const processSubjects: Subject[] = [
  {
    id: "threads",
    title: "Threads",
    labels: "threads_blocked_peak",
    unit: "count",
    wide: true,
    tracks: [
      { series: "threads_blocked", label: "blocked on a loader", style: { color: "#f2b88f" } },
      { series: "threads_blocked_peak", label: "blocked, at most", style: line(ink.red, 1.5, [5, 3]) },
      { series: "threads_running", label: "running, on average", style: line(ink.navy) },
    ],
    explains: ["blocked"],
  },
  {
    id: "latency",
    title: "Latency",
    labels: "latency_max_s",
    unit: "seconds",
    wide: true,
    tracks: [
      { series: "latency_max_s", label: "slowest", style: line("#b4bcc8", 1) },
      { series: "latency_p99_s", label: "p99", style: line(ink.orange, 1.75) },
      { series: "latency_mean_s", label: "mean", style: line(ink.navy, 2.5) },
    ],
  },
  {
    id: "process",
    title: "Memory of the process",
    unit: "bytes",
    tracks: [{ series: "process_memory", label: "resident", style: { color: ink.sky } }],
    cap: { label: "memory limit", of: (timeline) => timeline.series.memory_limit?.values[0] },
  },
];

export const peakOf = (timelines: Timeline[], name: string): number =>
  Math.max(0, ...timelines.map(({ series }) => Math.max(...(series[name]?.values ?? []))));

/** Where a trouble is felt. */
const consequences: Partial<Record<Topic, Topic>> = { threads: "latency", metaspace: "pauses" };

/** Those that have something to show; the finding's comes first. */
export function subjectsOf({ timelines, topic }: Report): Subject[] {
  const matters = (subject: Subject): boolean => {
    if (subject.draws)
      return timelines.some(({ moments }) => moments.some(({ kind }) => subject.draws?.includes(kind)));
    if (subject.id === "overhead") return peakOf(timelines, "gc_overhead") > 0.1 && timelines.some(isOftenPaused);
    if (subject.id === "latency") return peakOf(timelines, "latency_max_s") > 0;
    if (subject.id === "process") return timelines.some(nearsItsLimit);
    if (subject.id === "threads" && peakOf(timelines, "threads_running") < 0.05)
      return peakOf(timelines, "threads_blocked") > 0.01;
    return subject.tracks.some((track) => peakOf(timelines, track.series) > 0);
  };
  const all = [
    heap(timelines),
    metaspace(timelines),
    ...pauseSubjects,
    ...classes(timelines),
    ...processSubjects,
  ].filter(matters);
  const leads = (subject: Subject): boolean => subject.id === topic || subject.id === consequences[topic];
  return [...all.filter(leads), ...all.filter((subject) => !leads(subject))];
}

function isOftenPaused({ moments, from, to }: Timeline): boolean {
  return moments.reduce((sum, { kind, total }) => sum + (pauses.includes(kind) ? total : 0), 0) > 0.02 * (to - from);
}

function nearsItsLimit(timeline: Timeline): boolean {
  const limit = peakOf([timeline], "memory_limit");
  return limit > 0 && peakOf([timeline], "process_memory") > 0.7 * limit;
}

const kindNames: Record<MomentKind, string> = {
  young: "Young",
  mixed: "Mixed",
  full: "Full GC",
  phase: "",
  stall: "Allocation stall",
  mark: "The high-water mark moves",
  error: "OutOfMemoryError",
  blocked: "Threads wait for a loader's lock",
  unload: "Classes are unloaded",
  held: "What keeps the loaders alive",
};

export function labelOf({ kind, cause }: MomentGroup): string {
  if (kind === "phase") return cause || "Pause of a cycle";
  return cause && kind !== "error" ? `${kindNames[kind]} (${cause})` : kindNames[kind];
}

/** A style for each label. Full GCs are warm and large; no two of the first seven share a shape. */
export function stylesOf(groups: MomentGroup[]): Map<string, Style> {
  const outlines = [shapes.circle, shapes.diamond, shapes.up, shapes.square, shapes.down, shapes.plus, shapes.cross];
  const cool = [ink.blue, ink.green, ink.grey, ink.purple, ink.navy];
  const warm = [ink.red, ink.black, ink.orange];
  const styles = new Map<string, Style>();
  let [cools, warms] = [0, 0];
  for (const group of [...groups].sort((a, b) => pauses.indexOf(a.kind) - pauses.indexOf(b.kind))) {
    if (styles.has(labelOf(group))) continue;
    const severe = group.kind === "full" || group.kind === "stall";
    const color = (severe ? warm[warms++ % warm.length] : cool[cools++ % cool.length]) ?? ink.black;
    styles.set(labelOf(group), {
      color,
      shape: outlines[styles.size % outlines.length] ?? shapes.circle,
      size: severe ? 80 : 48,
    });
  }
  return styles;
}
