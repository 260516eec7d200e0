// Emscripten's loader for the engine. browser.cpp is the other side.
declare module "jvmsim-engine" {
  interface Host {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
    readRequest(address: number): void;
    readFile(file: number, address: number, size: number): number;
    postReply(address: number, size: number): void;
  }
  export interface Engine {
    HEAPU8: Uint8Array;
    _answer_request(size: number): void;
  }
  export default function load(host: Host): Promise<Engine>;
}

/** Only workers have it, so the DOM's types leave it out. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
