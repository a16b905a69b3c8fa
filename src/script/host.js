// Loads scripts and calls their handlers. The studio starts a job, then lets it advance until it answers.
(natives) => {
  const { parse, stringify } = JSON;
  const state = { logs: [], timers: new Map(), elapsed: 0, draws: 0, varies: false, moment: null };
  const { lacking, logger, show, bareModule } = installNode(natives, state);

  const required = new Map();
  const require = (base, specifier) => {
    const found = parse(natives.find(base, specifier));
    if (found.bare) return bareModule(specifier);
    if (found.missing) throw new Error(`Cannot find module '${specifier}'`);
    if (!required.has(found.name)) {
      const module = { exports: {} };
      required.set(found.name, module);
      if ("json" in found) module.exports = parse(found.json);
      else {
        const run = new Function("exports", "require", "module", found.code);
        run.call(module.exports, module.exports, (inner) => require(found.name, String(inner)), module);
      }
    }
    return required.get(found.name).exports;
  };

  // Each call that may register a hook says where it stands as its first argument is evaluated.
  let marks = [];
  const studio = {
    at: (file, index, event) => (marks.push({ site: [file, index], event }), event),
    require,
    pick: (whole, name) => (name === "__whole" || (name === "default" && !whole?.__esModule) ? whole : whole[name]),
    meta: lacking("import.meta"),
  };
  Object.defineProperty(globalThis, "__studio", { value: studio });

  const handlers = new Map();
  let config;
  const load = async ({ script, entry, api: given, sync, declared }, reply) => {
    handlers.set(script, []);
    reply.registered = [];
    const registrar = (method) => (events, handler, options) => {
      const site = marks.findLast((mark) => mark.event === events)?.site;
      marks = [];
      for (const event of method === "on" ? [events] : [events].flat()) {
        if (typeof event !== "string") continue;
        const isFunction = typeof handler === "function";
        const source = isFunction ? Function.prototype.toString.call(handler) : "";
        const known = !source.includes("[native code]");
        handlers.get(script).push(handler);
        reply.registered.push({
          method,
          event,
          site,
          name: isFunction && typeof handler.name === "string" ? handler.name.replace(/^bound /, "") : "",
          source: known ? source : "",
          options: Object.fromEntries(
            Object.entries(options ?? {}).map(([key, value]) => [
              key,
              Math.abs(typeof value === "number" && value) === Infinity ? Math.sign(value) * 2 ** 53 : value,
            ]),
          ),
        });
      }
    };
    const offered = { ...given, logger, on: registrar("on"), registerHook: registrar("registerHook") };
    const api = new Proxy(offered, {
      get(target, key) {
        if (key in target || typeof key !== "string" || key === "pluginConfig" || key === "then") return target[key];
        if (key === "config") return (config ??= parse(natives.config()));
        // A trusted policy can block a call, and the studio does not model it.
        return /^register(?!TrustedToolPolicy)/.test(key) ? () => {} : lacking(`api.${key}`);
      },
    });
    const module = await import(entry);
    const main = module.default?.default ?? module.default;
    if (declared) {
      const handler = declared.export === "default" ? main : (module[declared.export] ?? main?.[declared.export]);
      if (typeof handler !== "function") throw new Error(`the export '${declared.export}' is not a function`);
      return api.registerHook(declared.events, handler);
    }
    const owner = [main, module].find((it) => typeof it?.register === "function");
    const register = owner ? owner.register.bind(owner) : main;
    if (typeof register !== "function" || /^class\b/.test(register)) return void (reply.noEntry = true);
    const done = register(api);
    if (sync && typeof done?.then === "function") throw new Error("register must be synchronous");
    await done;
  };

  // Tells the studio which fields a handler looks at: another call that agrees on those has the same result.
  const traps = ["set", "has", "deleteProperty", "defineProperty", "getOwnPropertyDescriptor"];
  const watched = (value, index, unknown) => {
    const seen = { __proto__: null };
    let whole = false;
    const see = (key) => {
      if (typeof key === "symbol") return;
      if (unknown.includes(key) && !(key in value)) natives.need(key);
      seen[key] = true;
      natives.read(index, key);
    };
    const handler = {
      get: (target, key) => (seen[key] || see(key), target[key]),
      ownKeys: (target) => (whole || natives.read(index, undefined), (whole = true), Reflect.ownKeys(target)),
    };
    for (const name of traps) handler[name] = (...args) => (seen[args[1]] || see(args[1]), Reflect[name](...args));
    return new Proxy(value, handler);
  };

  const call = async ({ script, slot, args, sync, unknown }, reply) => {
    const before = stringify(args);
    const returned = (0, handlers.get(script)[slot])(...args.map((value, index) => watched(value, index, unknown)));
    reply.late = sync && typeof returned?.then === "function";
    const result = stringify(reply.late ? undefined : await returned);
    reply.returned = result === undefined ? [] : [parse(result)];
    reply.mutated = stringify(args) !== before;
  };

  const isEmpty = (value) => value?.constructor === Object && Object.keys(value).length === 0;

  // Counts the handlers that have nothing to say, up to the first that has. Only stateless ones are asked so.
  const sweep = async ({ hooks, args, sync, unknown, takesEmpty }, reply) => {
    const seen = args.map((value, index) => watched(value, index, unknown));
    reply.silent = 0;
    for (const [script, slot] of hooks) {
      let result = (0, handlers.get(script)[slot])(...seen);
      if (typeof result?.then === "function") {
        if (sync) return;
        result = await result;
      }
      if (state.logs.length || state.varies || state.elapsed !== job.began) return;
      if (result !== undefined && !(takesEmpty && isEmpty(result))) return;
      reply.silent++;
    }
  };

  let job;
  const fail = (error) => {
    job.reply.overflow = error instanceof RangeError && /call stack/.test(error.message);
    job.reply.threw = show(error).slice(0, 300).toWellFormed();
  };
  return {
    start(text) {
      const request = parse(text);
      Object.assign(state, { logs: [], timers: new Map(), varies: false, moment: request.moment });
      job = { reply: {}, done: false, began: state.elapsed, deadline: state.elapsed + (request.timeout ?? Infinity) };
      const own = job;
      const settle = (then) => (value) => own === job && (then(value), (job.done = true));
      (request.entry ? load : request.hooks ? sweep : call)(request, job.reply).then(settle(() => {}), settle(fail));
    },
    // Called whenever no promise can make progress. Time passes only here, from one timer to the next.
    advance() {
      let id, next;
      for (const [key, timer] of state.timers) if (!next || timer.at < next.at) (id = key), (next = timer);
      if (job.done || !next || next.at > job.deadline) {
        return stringify({ ...job.reply, pending: !job.done, logs: state.logs, varies: state.varies });
      }
      state.elapsed = next.at;
      if (next.every) next.at += next.every;
      else state.timers.delete(id);
      try {
        next.run();
      } catch {
        // In Node this error is not the handler's: it goes to the process.
        natives.need("process.on('uncaughtException')");
      }
    },
  };
};
