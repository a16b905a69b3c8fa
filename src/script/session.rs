//! The calls of one firing. No firing sees what another left behind, and none repeats work already done.
//!
//! Scripts that can keep state are loaded afresh for each firing. The others share one engine for good.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use super::engine::{Answer, Engine};
use super::meter::{Caps, Halt};
use super::{Hook, Scripts};
use crate::model::Cancel;

/// The times and chances at which a handler that looks at the clock or draws a number is tried: a Wednesday noon,
/// a Sunday night, a Monday morning and a Friday evening, in milliseconds since 1970.
pub const MOMENTS: [(u64, f64); 4] =
    [(1_799_236_800_000, 0.5), (1_799_550_000_000, 0.0), (1_799_650_800_000, 0.999), (1_800_046_800_000, 0.25)];

pub fn moment(index: usize) -> Value {
    json!({ "now": MOMENTS[index].0, "chance": MOMENTS[index].1 })
}

/// What `host.js` says of a call.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// Empty for `undefined`, which some events tell from `null`.
    pub returned: Vec<Value>,
    pub threw: Option<String>,
    overflow: bool,
    /// It had not finished by its timeout.
    pub pending: bool,
    /// It returned a promise where the runtime does not wait.
    pub late: bool,
    /// It changed its arguments in place.
    pub mutated: bool,
    /// It looked at the clock or drew a number.
    pub varies: bool,
    pub logs: Vec<String>,
    /// Of a row of handlers, how many said nothing before one spoke.
    silent: usize,
}

pub type Outcome = Arc<Result<Reply, Halt>>;

/// An engine that starts when it is first asked, and again after a halt.
#[derive(Default)]
pub struct Runner {
    engine: Option<Engine>,
    loaded: FxHashSet<usize>,
}

impl Runner {
    pub fn load(&mut self, scripts: &Scripts, script: usize, moment: usize, cancel: &Cancel) -> Answer {
        self.loaded.insert(script);
        self.ask(scripts, &scripts.entries[script].request(script, moment), Caps::FULL, cancel)
    }

    fn ask(&mut self, scripts: &Scripts, request: &Value, caps: Caps, cancel: &Cancel) -> Answer {
        let answer = self.engine.get_or_insert_with(|| Engine::start(&scripts.host)).ask(request, caps, cancel);
        if answer.halt.is_some() {
            *self = Self::default();
        }
        answer
    }
}

/// What holds for all the calls of a firing.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub scripts: &'a Scripts,
    pub cancel: &'a Cancel,
    pub moment: usize,
    pub sync: bool,
    pub unknown: &'a [&'a str],
}

impl Setting<'_> {
    /// Loads what the request needs, then puts it.
    fn ask(self, runner: &mut Runner, needed: impl Iterator<Item = usize>, mut request: Value, caps: Caps) -> Answer {
        for script in needed {
            if !runner.loaded.contains(&script) {
                let loading = runner.load(self.scripts, script, self.moment, self.cancel);
                if loading.halt.is_some() {
                    return loading;
                }
            }
        }
        (request["sync"], request["unknown"]) = (self.sync.into(), self.unknown.into());
        request["moment"] = moment(self.moment);
        runner.ask(self.scripts, &request, caps, self.cancel)
    }

    fn call(self, runner: &mut Runner, call: &Call<'_>, caps: Caps) -> Answer {
        let Hook { script, slot, .. } = *call.hook;
        let request = json!({ "script": script, "slot": slot, "args": call.args, "timeout": call.timeout_ms });
        self.ask(runner, self.scripts.setting_globals().chain([script]), request, caps)
    }
}

pub struct Call<'a> {
    pub hook: &'a Hook,
    pub args: Vec<Value>,
    pub timeout_ms: Option<u64>,
}

pub struct Session<'a> {
    setting: Setting<'a>,
    own: Runner,
    /// Calls answered from memory. The engine makes up for them before its next, for the state that they leave.
    owed: Vec<Call<'a>>,
    history: usize,
}

impl<'a> Session<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        Self { setting, own: Runner::default(), owed: Vec::new(), history: 0 }
    }

    pub fn call(&mut self, call: Call<'a>) -> Outcome {
        let Setting { scripts, cancel, moment, .. } = self.setting;
        if cancel.is_cancelled() {
            return Arc::new(Err(Halt::Cancelled));
        }
        let is_stateless = scripts.is_stateless(call.hook);
        let situation = (if is_stateless { 0 } else { self.history }, call.hook.script, call.hook.slot, moment);
        let known = scripts.memo.lock().calls.recall(&situation, &call.args);
        let is_known = known.is_some();
        let (number, outcome) = known.unwrap_or_else(|| {
            let answer = self.run(&call, is_stateless);
            let (outcome, mut memo) = (Arc::new(self.read(&answer, &call)), scripts.memo.lock());
            match &answer.halt {
                Some(Halt::Cancelled | Halt::Engine(_)) => return (0, outcome),
                Some(halt) => memo.note_halt(call.hook, halt),
                None => {}
            }
            (memo.calls.keep(situation, &call.args, answer.reads, outcome.clone()), outcome)
        });
        if outcome.is_err() {
            *self = Self::new(self.setting);
        } else if !is_stateless {
            self.history = number;
            self.owed.extend(is_known.then_some(call));
        }
        outcome
    }

    fn run(&mut self, call: &Call<'_>, is_stateless: bool) -> Answer {
        let (setting, memo) = (self.setting, self.setting.scripts.memo.lock());
        let (caps, has_halted) = (memo.caps(call.hook), memo.has_halted(call.hook));
        drop(memo);
        if is_stateless {
            // A halt would cost the shared engine all that it has loaded.
            return match has_halted {
                true => setting.call(&mut Runner::default(), call, caps),
                false => setting.call(&mut setting.scripts.shared.lock(), call, caps),
            };
        }
        let owed = std::mem::take(&mut self.owed);
        match owed.iter().find_map(|owed| setting.call(&mut self.own, owed, Caps::FULL).halt) {
            Some(halt) => Answer { reply: None, halt: Some(halt), reads: Vec::new() },
            None => setting.call(&mut self.own, call, caps),
        }
    }

    /// How many of the hooks, from the first on, are seen in one request to return nothing and do nothing.
    /// With `takes_empty`, `{}` is nothing too. `None` if the request failed, and would again.
    pub fn silent(&self, hooks: impl Iterator<Item = &'a Hook>, args: &[Value], takes_empty: bool) -> Option<usize> {
        let (scripts, memo) = (self.setting.scripts, self.setting.scripts.memo.lock());
        let shared = hooks.take_while(|hook| scripts.is_stateless(hook) && !memo.has_halted(hook));
        let question = (Vec::from_iter(shared.map(|hook| (hook.script, hook.slot))), takes_empty);
        if question.0.len() < 2 {
            return Some(0);
        } else if let Some((_, count)) = memo.silences.recall(&question, args) {
            return Some(count);
        }
        drop(memo);
        let request = json!({ "hooks": question.0, "args": args, "takesEmpty": takes_empty });
        let needed = question.0.iter().map(|(script, _)| *script);
        let answer = self.setting.ask(&mut scripts.shared.lock(), needed, request, Caps::FULL);
        let reply: Reply = scripts.host.read_reply(answer.reply.as_deref()).ok().filter(|_| answer.halt.is_none())?;
        scripts.memo.lock().silences.keep(question, args, answer.reads, reply.silent);
        Some(reply.silent)
    }

    fn read(&self, answer: &Answer, call: &Call<'_>) -> Result<Reply, Halt> {
        answer.halt.clone().map_or(Ok(()), Err)?;
        let reply: Reply = self.setting.scripts.host.read_reply(answer.reply.as_deref())?;
        match reply {
            Reply { overflow: true, .. } => Err(Halt::Stack),
            Reply { pending: true, .. } if call.timeout_ms.is_none() => Err(Halt::Stalled),
            _ => Ok(reply),
        }
    }
}
