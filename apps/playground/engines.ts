// Two workers. One gives a preview at once; the other runs to the end, and is thrown away if the question changes.

import type { Reply, Request } from "./protocol.ts";

type Listener = (reply: Reply) => void;

class Engine {
  private worker: Worker;
  private listener: Listener | undefined;

  constructor(
    private readonly script: string,
    private readonly module: WebAssembly.Module,
  ) {
    this.worker = this.start();
  }

  get busy(): boolean {
    return this.listener !== undefined;
  }

  ask(request: Request, listener: Listener): void {
    this.cancel();
    this.listener = listener;
    this.worker.postMessage(request);
  }

  /** A busy worker reads no messages, so only its end can stop it. */
  cancel(): void {
    if (!this.busy) return;
    this.worker.terminate();
    this.worker = this.start();
    this.listener = undefined;
  }

  private start(): Worker {
    const worker = new Worker(this.script);
    worker.postMessage(this.module);
    worker.addEventListener("message", ({ data }: MessageEvent<string>) => {
      if (worker !== this.worker) return;
      const reply = JSON.parse(data) as Reply;
      const listener = this.listener;
      if (reply.last) this.listener = undefined;
      listener?.(reply);
    });
    return worker;
  }
}

/** A slider that is still moving should not start long runs. */
const restBeforeLongRun = 120;
/** A preview this slow is stuck where it cannot look at the clock. */
const patience = 1000;

export class Engines {
  private readonly quick: Engine;
  private readonly long: Engine;
  private waiting: (() => void) | undefined;
  private timer = 0;
  private latest = 0;

  constructor(script: string, module: WebAssembly.Module) {
    const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.quick = new Engine(address, module);
    this.long = new Engine(address, module);
  }

  /** Replaces any earlier request. Its preview may still arrive, so that charts follow a slider as it moves. */
  ask(request: Request, listener: (reply: Reply, isLatest: boolean) => void): void {
    const number = ++this.latest;
    const tell: Listener = (reply) => listener(reply, number === this.latest);
    clearTimeout(this.timer);
    this.long.cancel();
    this.waiting = undefined;
    if (request.kind !== "run") {
      this.quick.cancel();
      this.long.ask(request, tell);
      return;
    }
    const preview = (): void => {
      clearTimeout(this.timer);
      this.waiting = undefined;
      this.quick.ask({ ...request, preview: true }, (reply) => {
        tell(reply);
        if (!reply.last) return;
        if (this.waiting) this.waiting();
        else if (reply.partial) this.timer = window.setTimeout(() => this.long.ask(request, tell), restBeforeLongRun);
      });
    };
    if (!this.quick.busy) {
      preview();
      return;
    }
    this.waiting = preview;
    this.timer = window.setTimeout(preview, patience);
  }
}
