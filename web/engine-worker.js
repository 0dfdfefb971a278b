// The host of the engine in bindings/wasm. A worker runs these functions from their text, so they use nothing outside.

/**
 * @typedef {(name: string, input: ArrayBuffer | Uint8Array, megabytes?: number) => void} EngineCall
 * @typedef {{module: WebAssembly.Module, name: string, input: ArrayBuffer, megabytes: number, carried?: ArrayBuffer}} Job
 */

/**
 * Starts an engine, and gives a function that calls its exports.
 * @type {(module: WebAssembly.Module, onMessage: (json: string, memoryBytes: number) => void) => EngineCall}
 */
export function startEngine(module, onMessage) {
  const bytesAt = (/** @type {number} */ address, /** @type {number} */ length) =>
    new Uint8Array(engine.memory.buffer, address >>> 0, length);
  /** @type {number[]} */
  const freePositions = [];
  const host = {
    now: () => performance.now(),
    /** @type {(address: number, length: number) => void} */
    send: (address, length) =>
      onMessage(new TextDecoder().decode(bytesAt(address, length)), engine.memory.buffer.byteLength),
    /** @type {(address: number, length: number) => number} */
    link(address, length) {
      const code = bytesAt(address, length).slice();
      // A browser has limits on the size of a function. The engine then interprets the moves.
      if (!WebAssembly.validate(code)) return 0;
      const imports = { engine: { memory: engine.memory, table } };
      const position = freePositions.pop() ?? table.grow(1);
      table.set(position, new WebAssembly.Instance(new WebAssembly.Module(code), imports).exports.run);
      return position;
    },
    /** @param {number} position */
    unlink(position) {
      table.set(position, null);
      freePositions.push(position);
    },
  };
  /** @type {Record<string, any>} */
  const engine = new WebAssembly.Instance(module, { host }).exports;
  /** @type {WebAssembly.Table} */
  const table = engine.__indirect_function_table;
  return (name, input, megabytes) => {
    bytesAt(engine.input(input.byteLength), input.byteLength).set(new Uint8Array(input));
    engine[name](megabytes);
  };
}

/** Answers each job with its messages, or with the error that ended the engine. @param {typeof startEngine} start */
export function serveJobs(start) {
  /** @type {EngineCall | undefined} */
  let call;
  onmessage = (/** @type {MessageEvent<Job>} */ { data: { module, name, input, megabytes, carried } }) => {
    try {
      call ??= start(module, (json, bytes) => postMessage({ json, bytes }));
      if (carried) call("carry", carried);
      call(name, input, megabytes);
    } catch (error) {
      postMessage({ crash: String(error) });
    }
  };
}
