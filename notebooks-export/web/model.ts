// A report, as report/report_data.cpp writes it. Times are in seconds, and sizes in bytes.

export type Topic = "heap" | "metaspace" | "pauses" | "threads" | "latency" | "process";
export type Unit = "count" | "bytes" | "seconds" | "share";

export interface Series {
  /** A level's values hold at their times. Otherwise each is about the slice that starts at its time. */
  level: boolean;
  /** For a level, the bucket of which only the extremes are left, or zero. Otherwise a slice's length. */
  resolution: number;
  times: number[];
  values: number[];
}

export type MomentKind =
  "young" | "mixed" | "full" | "phase" | "stall" | "mark" | "error" | "blocked" | "unload" | "held";

/** `height` is a pause's length, the mark's new value or a count. It is the largest of `events` like it. */
export type Moment = [time: number, height: number, events: number, explanation: string, until?: number];

export interface MomentGroup {
  kind: MomentKind;
  cause: string;
  events: number;
  total: number;
  kept: Moment[];
}

export interface Timeline {
  name: string;
  machine: string;
  changes: string;
  outcome: string;
  from: number;
  to: number;
  permgen: boolean;
  simulated: boolean;
  heapCap?: number;
  metaspaceCap?: number;
  story: { time: number; text: string }[];
  series: Partial<Record<string, Series>>;
  moments: MomentGroup[];
}

/** The runs that share a place on one axis or two. The three lists have an entry for each of the sweep's figures. */
export interface Cell {
  at: number[];
  runs: number;
  failed: number;
  typical: (number | null)[];
  least: (number | null)[];
  most: (number | null)[];
}

export interface Cliff {
  axis: number;
  /** Places on that axis. */
  good: number;
  bad: number;
  /** Null if runs begin to fail there. */
  figure: number | null;
  /** The places on all axes, if it holds only there. */
  where: number[];
}

export interface Sweep {
  axes: { name: string; labels: string[]; ordered: boolean; cells: Cell[] }[];
  figures: { label: string; unit: Unit }[];
  /** The two axes that matter most. */
  map?: { x: number; y: number; cells: Cell[] };
  cliffs: Cliff[];
}

export interface Table {
  title: string;
  rows: string[][];
  note: string;
}

export interface Report {
  title: string;
  finding: string;
  topic: Topic;
  notes: string[];
  flags: string;
  answer: string;
  warnings: string[];
  command: string;
  simulated: boolean;
  tables: Table[];
  timelines: Timeline[];
  sweep?: Sweep;
}

/** The stretch of time that the charts show. */
export type Window = [from: number, to: number];
