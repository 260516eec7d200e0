// What the page and the engine in its worker say to each other.

import type { Report } from "../../notebooks-export/web/model.ts";

export interface Simulation {
  kind: "run";
  name: string;
  text: string;
  variant: string;
  /** Empty for the scenario's own. */
  jdk: string;
  flags: string;
  /** Stop after a moment, with what there is. */
  preview?: boolean;
}

export type Request = Simulation | { kind: "list" } | { kind: "inspect"; files: File[] };

export interface Catalogue {
  scenarios: { folder: string; name: string; text: string }[];
  jdks: number[];
  collectors: { name: string; title: string; flag: string }[];
}

export interface Settings {
  jdk: string;
  collector: string | null;
  values: Partial<Record<string, number | boolean>>;
  variants: string[];
}

export interface Reply {
  last?: boolean;
  catalogue?: Catalogue;
  settings?: Settings;
  report?: Report;
  /** The report covers only the start of a run, which will last until `horizon` if that is known. */
  partial?: boolean;
  horizon?: number;
  /** As `--json` gives them. */
  metrics?: Record<string, number | string | null>;
  error?: string;
}
