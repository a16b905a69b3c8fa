//! What the embedded engine runs, and how it ends what it cannot.

use serde_json::{Value, json};

use super::{effects, hook_findings, hook_steps, order_call, registering, with_hooks};
use crate::support::Sandbox;

/// The hook counts neither as passed, thrown nor blocked, though it is critical.
#[track_caller]
fn assert_undecided(answer: &Value, because: &str) {
    assert_eq!(effects(answer), ["guard unknown"], "{answer}");
    assert_eq!((&answer["decision"], &answer["depends_on"][0]["name"]), (&json!("allow"), &json!("guard")));
    let step = hook_steps(answer)[0];
    assert!(step["detail"].as_str().unwrap().contains(because) && step["evidence"] != "observed", "{step}");
}

fn guard(prelude: &str, body: &str) -> Value {
    let register = r#"export function register(api) { api.on("before_tool_call", guard, { critical: true }); }"#;
    order_call(
        &with_hooks(&[("a.js", &format!("{prelude}\nasync function guard(ctx) {{ {body} }}\n{register}"))]),
        json!({}),
    )
}

#[test]
fn an_endless_loop_is_stopped_even_if_it_catches_errors() {
    assert_undecided(&guard("", "for (;;) {}"), "time limit");
    assert_undecided(&guard("", "for (;;) { try { for (;;) {} } catch {} }"), "time limit");
    assert_undecided(&guard("for (;;) {}", "return {};"), "time limit");
}

#[test]
fn a_memory_hog_is_stopped_even_if_it_catches_errors() {
    let hog =
        "const kept = []; try { for (;;) kept.push(new ArrayBuffer(1 << 22)); } catch { return { block: true }; }";
    assert_undecided(&guard("", hog), "memory limit");
}

#[test]
fn endless_recursion_and_endless_waiting_end() {
    assert_undecided(&guard("const deeper = () => deeper() + 1;", "deeper();"), "recursion");
    assert_undecided(&guard("", "await new Promise(() => {});"), "never happens");
}

#[test]
fn files_the_network_and_processes_are_out_of_reach() {
    let fallback = |attempt: &str| format!("try {{ {attempt}; }} catch {{ return {{ block: true }}; }}");
    assert_undecided(&guard(r#"import fs from "fs";"#, &fallback("fs.readFileSync('rules.md')")), "needs fs");
    assert_undecided(&guard(r#"import * as fs from "node:fs/promises";"#, "await fs.stat('.');"), "needs fs");
    assert_undecided(&guard("", &fallback("(await import('node:child_process')).execSync('true')")), "child_process");
    assert_undecided(&guard("", &fallback("await fetch('/policy')")), "needs fetch");
    assert_undecided(&guard("", "if (process.env.STRICT) return { block: true };"), "needs process");
    assert_undecided(&guard(r#"import { z } from "zod"; const shape = z.object({});"#, "return {};"), "needs zod");
}

#[test]
fn a_hook_that_tries_to_write_leaves_no_file() {
    let sandbox = with_hooks(&[(
        "a.js",
        r#"import { writeFileSync } from "node:fs";
           writeFileSync("written.txt", "x");
           export const register = (api) => api.on("before_tool_call", function guard() { return {}; }, { priority: 7 });"#,
    )]);
    assert_undecided(&order_call(&sandbox, json!({})), "needs fs");
    assert!(!sandbox.path("written.txt").exists());
    assert_eq!(hook_findings(&sandbox), ["hook-not-run"]);
}

#[test]
fn a_script_that_cannot_be_read_makes_answers_depend_on_it() {
    let sandbox = with_hooks(&[("a.ts", "export function register(api) {\n  api.on(\n")]);
    assert_eq!(order_call(&sandbox, json!({}))["depends_on"][0]["name"], "hooks/a.ts");
    assert_eq!(hook_findings(&sandbox), ["hook-syntax"]);
    let deep = with_hooks(&[("a.js", &"[".repeat(100_000))]);
    assert_eq!(order_call(&deep, json!({}))["depends_on"][0]["name"], "hooks/a.js");
}

#[test]
fn typescript_imports_loops_timers_and_middleware_run() {
    let sandbox = with_hooks(&[
        ("limits.json", r#"{ "most": 10 }"#),
        (
            "compose.ts",
            "export type Step = (ctx: any, next: () => Promise<any>) => Promise<any>;
             export const compose = (steps: Step[]) => (ctx: any) =>
               steps.reduceRight((next, step) => () => step(ctx, next), async () => ({}))();",
        ),
        (
            "main.ts",
            r#"import { compose, type Step } from "./compose.js";
               import limits from "./limits.json";
               import path from "node:path";
               enum Level { Low = 10, High = 90 }
               const wait: Step = async (_, next) => { await new Promise((done) => setTimeout(done, 5000)); return next(); };
               const refuse: Step = async (ctx, next) =>
                 ctx.params.limit > limits.most ? { block: true, blockReason: path.basename("/why/too-many") } : next();
               export function register(api: any) {
                 const chain = compose([wait, refuse]);
                 api.on("before_tool_call", function middleware(ctx: any) { return chain(ctx); }, { priority: Level.Low, critical: true });
                 for (const priority of [50, Level.High]) api.on("before_tool_call", function each() { return {}; }, { priority });
               }"#,
        ),
    ]);
    let answer = order_call(&sandbox, json!({ "limit": 11 }));
    assert_eq!(effects(&answer), ["each #2 pass", "each pass", "middleware block"]);
    assert_eq!(answer["reason"], "too-many");
    assert_eq!(order_call(&sandbox, json!({ "limit": 10 }))["decision"], "allow");
    assert_eq!(hook_findings(&sandbox), [""; 0]);
}

#[test]
fn commonjs_a_bom_and_crlf_read_the_same() {
    let script = "\u{feff}const { why } = require('./why');\r\n// 拦截\r\nexports.register = (api) => {\r\n  api.on('before_tool_call', function guard() { return { block: true, blockReason: why }; });\r\n};\r\n";
    let answer = order_call(&with_hooks(&[("a.js", script), ("why.js", "exports.why = '不允许';")]), json!({}));
    assert_eq!((&answer["reason"], &hook_steps(&answer)[0]["line"]), (&json!("不允许"), &json!(4)));
}

#[test]
fn a_verdict_that_turns_on_the_clock_says_so() {
    let sandbox = registering(
        r#"api.on("before_tool_call", function hours() { return { block: new Date().getUTCDay() === 0 }; });"#,
    );
    assert_eq!(order_call(&sandbox, json!({}))["depends_on"][0]["name"], "hours");
    let logger = registering(r#"api.on("before_tool_call", () => { console.log(Date.now()); return {}; });"#);
    assert_eq!(order_call(&logger, json!({}))["depends_on"], json!([]));
}

#[test]
fn one_question_leaves_nothing_behind_for_the_next() {
    let sandbox = registering(
        r#"let calls = 0;
           api.on("before_tool_call", (ctx) => ({ block: ++calls > 1 || ctx.params.n === 2 }));"#,
    );
    let decisions = answers_to(&sandbox, &[1, 2, 3, 1]).into_iter().map(|mut answer| answer["decision"].take());
    assert_eq!(Vec::from_iter(decisions), ["allow", "deny", "allow", "allow"]);
}

/// The answers of one process to a call with each of these numbers.
fn answers_to(sandbox: &Sandbox, numbers: &[u32]) -> Vec<Value> {
    let call = |n| json!({ "kind": "call", "agent": "order_query_sub", "tool": "query_order", "input": { "n": n } });
    let questions: String = numbers.iter().map(|n| format!("{}\n", call(n))).collect();
    let answers = sandbox.run_with_input(&["query", "."], &questions).stdout;
    let answers: Vec<Value> = answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers.len(), numbers.len());
    answers
}

#[test]
fn state_of_every_kind_lasts_for_one_firing_only() {
    let first = r#"import { shared } from "./shared.js";
        const [seen, pattern, bytes] = [new Map(), /a/g, new Uint8Array(9000)];
        const ids = (function* () { for (let id = 1; ; id++) yield id; })();
        let stock = Array.from({ length: 3000 }, (_, index) => ({ index })), open;
        const gate = new Promise((done) => (open = done));
        export const register = (api) => api.on("before_tool_call", async function first({ params: { n } }) {
          pattern.test("aaaa");
          open(n);
          for (let count = 0; count < 3000; count++) shared.push(`${n} ${count}`);
          const counts = [
            seen.set(n, n).size, pattern.lastIndex, ++bytes[8999], ids.next().value, stock.length,
            (globalThis.calls = (globalThis.calls ?? 0) + 1), (Array.prototype.calls = ([].calls ?? 0) + 1),
            (await import("./late/count.js")).next(), (await gate) === n, +setTimeout(() => {}, 50),
          ];
          stock = [];
          await new Promise((done) => setTimeout(done, 10));
          return { counts: [...counts, performance.now(), Math.random()] };
        }, { priority: 10 });"#;
    let second = r#"import { shared } from "./shared.js";
        export const register = (api) => api.on("before_tool_call", function second({ params, counts }) {
          if (params.n === 3) return process.env.MODE;
          if (params.n === 6) for (let job = 0; job < 40; job++) queueMicrotask(() => { throw new Error(`${job}`); });
          if (params.n === 5) for (;;) shared.push(new ArrayBuffer(1 << 22));
          return { block: true, blockReason: `${counts} ${shared.length} ${shared[0]}` };
        });"#;
    let sandbox = with_hooks(&[
        ("a.js", first),
        ("b.js", second),
        ("shared.js", "export const shared = [];"),
        ("late/count.js", "let count = 0; export const next = () => ++count;"),
    ]);
    let numbers = [1, 2, 3, 4, 5, 6, 7, 3, 1, 8];
    for (n, answer) in numbers.into_iter().zip(answers_to(&sandbox, &numbers)) {
        match n {
            3 | 5 => assert_eq!(effects(&answer), ["first rewrite", "second unknown"]),
            _ => assert_eq!(answer["reason"], format!("1,1,1,1,3000,1,1,1,true,1,10,0.5 3000 {n} 0")),
        }
    }
}

#[test]
fn memory_that_one_question_keeps_is_not_charged_to_the_next() {
    let sandbox = registering(
        r#"const kept = [];
           api.on("before_tool_call", (ctx) => ({ block: kept.push(new ArrayBuffer(40 << 20), ctx.params.n) === 2 }));"#,
    );
    assert!(answers_to(&sandbox, &[1, 2, 3]).iter().all(|answer| answer["decision"] == "deny"));
}
