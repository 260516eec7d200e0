// The script of a report that --html writes.

import { byId } from "./dom.ts";
import type { Report } from "./model.ts";
import { ReportView } from "./report_view.ts";

void new ReportView(byId("report", HTMLElement)).show(JSON.parse(byId("data", HTMLScriptElement).text) as Report);
