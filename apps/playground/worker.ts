// Runs the engine off the page's thread. Its first message is the compiled WebAssembly, and the others are requests.

import load, { type Engine } from "jvmsim-engine";
import type { Reply, Request } from "./protocol.ts";

const chunkSize = 8 << 20;

/** Reads a file of any size, a few megabytes at a time. */
class Reader {
  private chunk = new Uint8Array();
  private offset = 0;

  constructor(private readonly blob: Blob) {}

  read(buffer: Uint8Array): number {
    if (this.chunk.length === 0) {
      this.chunk = new Uint8Array(
        new FileReaderSync().readAsArrayBuffer(this.blob.slice(this.offset, this.offset + chunkSize)),
      );
      this.offset += this.chunk.length;
    }
    const part = this.chunk.subarray(0, buffer.length);
    buffer.set(part);
    this.chunk = this.chunk.subarray(part.length);
    return part.length;
  }
}

async function unpacked(file: File): Promise<Blob> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return file;
  const parts: Blob[] = [];
  try {
    for await (const part of file.stream().pipeThrough(new DecompressionStream("gzip"))) parts.push(new Blob([part]));
  } catch {
    throw new Error(
      `${file.name}: the browser cannot unpack all of this gzip file. Unpack it first, or use jvmsim inspect.`,
    );
  }
  return new Blob(parts);
}

let engine: Engine;
let ready: Promise<Engine>;
let question = new Uint8Array();
let readers: Reader[] = [];

function start(module: WebAssembly.Module): Promise<Engine> {
  return load({
    instantiateWasm: (imports, done) => void WebAssembly.instantiate(module, imports).then(done),
    readRequest: (address) => engine.HEAPU8.set(question, address),
    readFile: (file, address, size) => readers[file]?.read(engine.HEAPU8.subarray(address, address + size)) ?? 0,
    postReply: (address, size) =>
      postMessage(new TextDecoder().decode(engine.HEAPU8.subarray(address, address + size))),
  });
}

async function answer(request: Request): Promise<void> {
  engine = await ready;
  const files = request.kind === "inspect" ? request.files : [];
  readers = await Promise.all(files.map(async (file) => new Reader(await unpacked(file))));
  question = new TextEncoder().encode(JSON.stringify({ ...request, files: files.map(({ name }) => name) }, wellFormed));
  engine._answer_request(question.length);
}

/** Half a surrogate pair would not be valid JSON to the engine. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value;
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) {
    ready = start(data);
    return;
  }
  answer(data).catch((error: unknown) => {
    const reply: Reply = { last: true, error: error instanceof Error ? error.message : String(error) };
    postMessage(JSON.stringify(reply));
  });
});
