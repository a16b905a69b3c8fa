// The part of Node that a hook can have without touching the machine, and stand-ins for the rest.
const installNode = (natives, state) => {
  // Stands for something that the engine lacks. Using it spoils the run, which goes on so that a loading script
  // still registers its hooks. A module's members can be named without being used.
  const lacking = (name, isModule = false) => {
    const used = () => (natives.need(name), lacking(name));
    return new Proxy(function () {}, {
      get(target, key) {
        if (key === "then" || key === "__esModule") return undefined;
        if (key === "prototype") return target.prototype;
        if (isModule && typeof key === "string") return lacking(name, key === "promises");
        used();
        return key === Symbol.toPrimitive ? () => "" : key === Symbol.iterator ? function* () {} : lacking(name);
      },
      set: () => !!used(),
      has: () => !!used(),
      ownKeys: (target) => (used(), Reflect.ownKeys(target)),
      apply: used,
      construct: used,
    });
  };
  const partly = (name, offered) =>
    new Proxy(offered, {
      get: (target, key) =>
        key in target || typeof key !== "string" || key === "then" || key === "__esModule"
          ? target[key]
          : lacking(`${name}.${key}`),
    });

  const show = (value) => {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return "[object]";
    }
  };
  const log = (...values) => {
    if (state.logs.length < 3) state.logs.push(values.map(show).join(" ").slice(0, 200).toWellFormed());
  };
  const logger = new Proxy({}, { get: (_, key) => (key === "child" ? () => logger : log) });

  let timerCount = 0;
  const timer = (repeats) => (run, delay, ...args) => {
    const wait = Math.max(1, Number(delay) || 0);
    const id = ++timerCount;
    state.timers.set(id, { at: state.elapsed + wait, every: repeats && wait, run: () => run(...args) });
    return { ref() { return this; }, unref() { return this; }, valueOf: () => id };
  };
  const clear = (handle) => void state.timers.delete(Number(handle));

  // The clock and chance are fixed, so that a question has one answer. The studio asks again at other moments.
  const now = () => ((state.varies = true), state.moment.now + state.elapsed);
  const RealDate = Date;
  RealDate.now = now;
  Math.random = () => ((state.varies = true), (state.moment.chance + 0.6180339887 * state.draws++) % 1);

  class URL {
    constructor(text, base) {
      const fields = natives.url(String(text), base === undefined ? undefined : String(base));
      if (!fields) throw new TypeError("Invalid URL");
      for (const [key, value] of Object.entries(JSON.parse(fields))) {
        Object.defineProperty(this, key, { get: () => value, set: () => natives.need(`URL.${key} =`) });
      }
    }
    static canParse = (text, base) => !!natives.url(String(text), base === undefined ? undefined : String(base));
    static parse = (text, base) => (URL.canParse(text, base) ? new URL(text, base) : null);
    get searchParams() { return lacking("URLSearchParams"); }
    toString() { return this.href; }
    toJSON() { return this.href; }
  }

  const structuredClone = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(structuredClone);
    if (Object.getPrototypeOf(value) !== Object.prototype) natives.need("structuredClone");
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, structuredClone(inner)]));
  };

  const absent = `process fetch Buffer crypto require module exports __dirname __filename Intl WebAssembly navigator
    TextEncoder TextDecoder URLSearchParams AbortController AbortSignal Headers Request Response FormData Blob File
    WebSocket EventSource Event EventTarget CustomEvent MessageChannel BroadcastChannel ReadableStream WritableStream
    TransformStream CompressionStream DecompressionStream URLPattern Temporal localStorage atob btoa`;
  for (const name of absent.split(/\s+/)) globalThis[name] ??= lacking(name);
  Object.assign(globalThis, {
    global: globalThis,
    console: logger,
    setTimeout: timer(false),
    setInterval: timer(true),
    setImmediate: (run, ...args) => setTimeout(run, 0, ...args),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    Date: new Proxy(RealDate, {
      construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [now()], kind),
      apply: () => new RealDate(now()).toString(),
    }),
    URL,
    structuredClone,
  });
  Object.defineProperty(globalThis, "performance", { value: partly("performance", { now: () => state.elapsed }) });

  const segments = (text) => {
    if (typeof text !== "string") throw new TypeError('The "path" argument must be of type string');
    return text.split("/").filter(Boolean);
  };
  const path = {
    sep: "/",
    isAbsolute: (text) => (segments(text), text.startsWith("/")),
    normalize(text) {
      const kept = [];
      for (const part of segments(text)) {
        if (part === ".." && kept.length && kept.at(-1) !== "..") kept.pop();
        else if (part !== "." && !(part === ".." && text.startsWith("/"))) kept.push(part);
      }
      const joined = (text.startsWith("/") ? "/" : "") + kept.join("/") || ".";
      return text.endsWith("/") && joined !== "/" ? `${joined}/` : joined;
    },
    join: (...parts) => path.normalize(parts.filter((part) => (segments(part), part)).join("/")),
    resolve(...parts) {
      const from = parts.findLastIndex(path.isAbsolute);
      if (from < 0) natives.need("process.cwd");
      return path.join(...parts.slice(Math.max(from, 0)), ".");
    },
    relative(from, to) {
      const [here, there] = [from, to].map((text) => segments(path.resolve(text)));
      while (here.length && here[0] === there[0]) here.shift(), there.shift();
      return [...here.map(() => ".."), ...there].join("/");
    },
    basename(text, suffix) {
      const name = segments(text).at(-1) ?? "";
      return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    },
    dirname: (text) => (segments(text), text.replace(/\/?[^/]+\/*$/, "") || (text.startsWith("/") ? "/" : ".")),
    extname: (text) => /(?!^)\.[^.]*$/.exec(path.basename(text).replace(/^\.\.$/, ""))?.[0] ?? "",
  };
  path.posix = partly("path", path);

  const builtIn = /^(node:.*|(assert|async_hooks|buffer|child_process|crypto|dgram|dns|events|fs|http2?|https|module|net|os|perf_hooks|querystring|readline|stream|timers|tls|util|vm|worker_threads|zlib)(\/.*)?)$/;
  const bareModule = (specifier) => {
    const name = specifier.replace(/^node:/, "");
    if (name === "path" || name === "path/posix") return path.posix;
    if (name === "url") return partly(name, { URL });
    if (name === "process") return globalThis.process;
    if (name === "timers/promises") {
      return partly(name, { setTimeout: (delay, value) => new Promise((done) => setTimeout(done, delay, value)) });
    }
    if (/^openclaw\/plugin-sdk(\/|$)/.test(name)) {
      return partly(name, { definePluginEntry: (entry) => entry, emptyPluginConfigSchema: () => ({}) });
    }
    // A package runs code of its own as it loads, and may not even be installed.
    if (!builtIn.test(specifier)) natives.need(name);
    return lacking(name, true);
  };

  return { lacking, logger, show, bareModule };
};
