//! The calls of one firing. Each firing starts from freshly loaded scripts, and repeats no work already done.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Value, json};

use super::engine::{Answer, Engine};
use super::meter::{Caps, Halt, Read};
use super::{Hook, Scripts};
use crate::model::Cancel;

/// The times and chances at which a handler that looks at the clock or draws a number is tried: a Wednesday noon,
/// a Sunday night, a Monday morning and a Friday evening, in milliseconds since 1970.
pub const MOMENTS: [(u64, f64); 4] =
    [(1_799_236_800_000, 0.5), (1_799_550_000_000, 0.0), (1_799_650_800_000, 0.999), (1_800_046_800_000, 0.25)];

/// After this many runaways a handler gets [`Caps::SHORT`].
const PATIENCE: usize = 3;
const MAX_REMEMBERED: usize = 20_000;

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
}

pub type Outcome = Arc<Result<Reply, Halt>>;

/// The earlier calls of the firing, as the number of the last one's outcome; the script; its handler; the moment.
type Situation = (usize, usize, usize, usize);

#[derive(Default)]
pub struct Memo(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    /// For each set of fields that was read, the numbered outcomes by the values of those fields.
    outcomes: FxHashMap<Situation, FxHashMap<Vec<Read>, ByValues>>,
    count: usize,
    runaways: FxHashMap<(usize, usize), usize>,
}

type ByValues = FxHashMap<String, (usize, Outcome)>;

fn values_of(reads: &[Read], args: &[Value]) -> String {
    let value = |(argument, field): &Read| {
        let argument = args.get(*argument)?;
        field.as_ref().map_or(Some(argument), |field| argument.get(field))
    };
    reads.iter().map(|read| value(read).map_or_else(|| "\n".to_owned(), |value| format!("{value}\n"))).collect()
}

impl Memo {
    fn lock(&self) -> MutexGuard<'_, Remembered> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recall(&self, situation: Situation, args: &[Value]) -> Option<(usize, Outcome)> {
        let memo = self.lock();
        memo.outcomes.get(&situation)?.iter().find_map(|(reads, known)| known.get(&values_of(reads, args)).cloned())
    }

    fn keep(&self, situation: Situation, args: &[Value], reads: Vec<Read>, outcome: &Outcome) -> usize {
        let mut memo = self.lock();
        memo.count += 1;
        let number = memo.count;
        if number.is_multiple_of(MAX_REMEMBERED) {
            memo.outcomes.clear();
        }
        if outcome.as_ref().as_ref().is_err_and(Halt::is_runaway) {
            *memo.runaways.entry((situation.1, situation.2)).or_default() += 1;
        }
        let values = values_of(&reads, args);
        memo.outcomes.entry(situation).or_default().entry(reads).or_default().insert(values, (number, outcome.clone()));
        number
    }

    fn caps(&self, hook: &Hook) -> Caps {
        let runaways = self.lock().runaways.get(&(hook.script, hook.slot)).copied().unwrap_or_default();
        if runaways < PATIENCE { Caps::FULL } else { Caps::SHORT }
    }
}

pub struct Call<'a> {
    pub hook: &'a Hook,
    pub args: Vec<Value>,
    pub timeout_ms: Option<u64>,
    pub sync: bool,
    pub unknown: &'a [&'a str],
}

pub struct Session<'a> {
    scripts: &'a Scripts,
    cancel: &'a Cancel,
    moment: usize,
    engine: Option<Engine>,
    loaded: FxHashSet<usize>,
    /// Calls answered from memory. The engine makes up for them before its next, for the state that they leave.
    owed: Vec<Call<'a>>,
    history: usize,
}

impl<'a> Session<'a> {
    pub fn new(scripts: &'a Scripts, moment: usize, cancel: &'a Cancel) -> Self {
        Self { scripts, cancel, moment, engine: None, loaded: FxHashSet::default(), owed: Vec::new(), history: 0 }
    }

    pub fn call(&mut self, call: Call<'a>) -> Outcome {
        if self.cancel.is_cancelled() {
            return Arc::new(Err(Halt::Cancelled));
        }
        let situation = (self.history, call.hook.script, call.hook.slot, self.moment);
        let outcome;
        if let Some(known) = self.scripts.memo.recall(situation, &call.args) {
            (self.history, outcome) = known;
            self.owed.push(call);
        } else {
            let failed = std::mem::take(&mut self.owed).iter().find_map(|owed| self.ask(owed, Caps::FULL).halt);
            let answer = match failed {
                Some(halt) => Answer { reply: None, halt: Some(halt), reads: Vec::new() },
                None => self.ask(&call, self.scripts.memo.caps(call.hook)),
            };
            outcome = Arc::new(self.read(&answer, &call));
            if !matches!(answer.halt, Some(Halt::Cancelled | Halt::Engine(_))) {
                self.history = self.scripts.memo.keep(situation, &call.args, answer.reads, &outcome);
            }
        }
        if outcome.is_err() {
            *self = Self::new(self.scripts, self.moment, self.cancel);
        }
        outcome
    }

    fn ask(&mut self, call: &Call<'_>, caps: Caps) -> Answer {
        let engine = self.engine.get_or_insert_with(|| Engine::start(&self.scripts.host));
        let Hook { script, slot, .. } = *call.hook;
        if self.loaded.insert(script) {
            let loading =
                engine.ask(&self.scripts.entries[script].request(script, self.moment), Caps::FULL, self.cancel);
            if loading.halt.is_some() {
                return loading;
            }
        }
        let request = json!({
            "script": script,
            "slot": slot,
            "args": call.args,
            "timeout": call.timeout_ms,
            "sync": call.sync,
            "unknown": call.unknown,
            "moment": moment(self.moment),
        });
        engine.ask(&request, caps, self.cancel)
    }

    fn read(&self, answer: &Answer, call: &Call<'_>) -> Result<Reply, Halt> {
        answer.halt.clone().map_or(Ok(()), Err)?;
        let reply: Reply = self.scripts.host.read_reply(answer.reply.as_deref())?;
        match reply {
            Reply { overflow: true, .. } => Err(Halt::Stack),
            Reply { pending: true, .. } if call.timeout_ms.is_none() => Err(Halt::Stalled),
            _ => Ok(reply),
        }
    }
}
