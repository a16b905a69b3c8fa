//! Sessions that start, call, talk and finish, with the counters that the limits watch.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::dispatch::Dispatch;
use super::hooks::{self, AGENT_END, REQUEST_PATH};
use super::session::Session;
use super::settings::{HOPS, MARKER, PARENT_READ, RUNTIME, SUMMARY_ONLY, TURNS};
use super::trial::{CLOSE, DISPATCH, FINISH, MEMORY, Outcome, Refusal, SESSION_CREATE, Trial, guard};
use super::{SPAWN_TOOLS, ThreeLayer};
use crate::model::{Action, Call, Dependency, Effect, Layer, Playback, Run, Status, Step, Subject};
use crate::script::overlaid;
use crate::workspace::Location;

/// Any subagent can name its parent's memory so.
pub const PARENT_SHARD: &str = "parent";
/// The fields of a spawn tool's input that can name the subagent.
const TARGET_FIELDS: [&str; 4] = ["agent", "target", "agentId", "agent_id"];

struct Live<'a> {
    session: Session<'a>,
    started: u64,
    /// The subagents that it left running: when they started, and how many.
    running: Vec<(u64, u64)>,
}

impl<'a> Live<'a> {
    fn new(session: Session<'a>, started: u64) -> Self {
        Self { session, started, running: Vec::new() }
    }
}

pub struct Simulation<'a> {
    trial: Trial<'a>,
    current: Live<'a>,
    /// The sessions that wait for the current one, outermost first.
    waiting: Vec<Live<'a>>,
    /// Seconds since the start.
    clock: u64,
    /// The turns taken by each pair of agents.
    turns: FxHashMap<[String; 2], u64>,
    ended: bool,
}

impl<'a> Simulation<'a> {
    fn new(session: Session<'a>, run: &'a Run, subject: &Subject, question: impl Hash) -> Self {
        let current = Live::new(session, 0);
        let trial = Trial::new(run, (subject, question));
        Self { trial, current, waiting: Vec::new(), clock: 0, turns: FxHashMap::default(), ended: false }
    }

    /// Answers for a session that is taken to be running already.
    pub fn answer(
        policy: &'a ThreeLayer,
        subject: &Subject,
        run: &'a Run,
        question: &str,
        act: impl FnOnce(&mut Self) -> Outcome,
    ) -> Playback {
        let mut simulation = Self::new(policy.session(subject), run, subject, question);
        simulation.note_session();
        let outcome = act(&mut simulation).and_then(|()| simulation.trial.settle());
        simulation.trial.finish(outcome)
    }

    /// Starts the subject's session from the top, with any approval on the way given, and plays the actions.
    pub fn play(policy: &'a ThreeLayer, subject: &Subject, actions: &[Action], run: &'a Run) -> Playback {
        // Where the start leaves nothing to tell, all that matters of it is known from the other plays.
        let is_silent = run.brief && !policy.has_handlers(SESSION_CREATE) && !policy.has_handlers(DISPATCH);
        let running = is_silent.then(|| policy.session(subject)).filter(Session::starts);
        let chain = subject.via.iter().chain(&subject.parent).map(String::as_str).chain([subject.name()]);
        let mut chain = chain.take(if running.is_some() { 0 } else { usize::MAX });
        let top = running.unwrap_or_else(|| Session::new(policy, Vec::new(), policy.agent(chain.next().unwrap_or(""))));
        let mut simulation = Self::new(top, run, subject, actions);
        let started = simulation
            .create_session()
            .and_then(|()| chain.try_for_each(|agent| simulation.spawn(None, Some(agent), 1, true)));
        simulation.trial.held = None;
        simulation.trial.trace.iter_mut().filter(|step| step.effect == Effect::Ask).for_each(|step| {
            (step.effect, step.detail) = (Effect::Pass, msg!("tl-taken-as-approved", what = &step.detail));
        });
        let outcome = started.and_then(|()| actions.iter().try_for_each(|action| simulation.act(action)));
        simulation.trial.finish(outcome)
    }

    fn act(&mut self, action: &Action) -> Outcome {
        if self.ended {
            return Err(self.trial.stop(Status::Terminated, msg!("tl-session-over"), "session is closed".into()));
        }
        match action {
            Action::Spawn { target, count, enter } => self.spawn(None, Some(target), (*count).max(1).into(), *enter)?,
            Action::Call(call) => self.call(call)?,
            Action::Message { to, turns } => self.message(to, (*turns).into()).ending_as(Status::Terminated)?,
            Action::Memory { shard, write } => self.memory(shard, *write)?,
            Action::Wait { seconds } => self.clock = self.clock.saturating_add(*seconds),
            Action::Finish { summary, logs } => self.finish(summary, logs)?,
            Action::Request { input, .. } => self.request(input)?,
        }
        self.trial.settle()
    }

    fn note_session(&mut self) {
        let session = &self.current.session;
        let policy = session.policy;
        self.trial.hook = SESSION_CREATE;
        self.trial.note(guard!("session", true, agent = session.name(), depth = session.depth()));
        let files = session.chain().flat_map(|agent| agent.files()).chain([&policy.global]);
        let unread = files.filter(|file| file.unreadable.is_some()).map(|file| &file.path);
        for file in unread.chain(policy.config.is_broken().then_some(&policy.config.path)) {
            let (unless, location) = (msg!("tl-unless-unread", file = file), Some(Location::start_of(file.clone())));
            self.trial.depend_on(Dependency { name: file.to_string(), unless, location });
        }
    }

    fn create_session(&mut self) -> Outcome {
        self.note_session();
        self.trial.run_handlers(&self.current.session, || Value::Null).map(drop)
    }

    pub fn spawn(&mut self, tool: Option<&str>, target: Option<&str>, count: u64, enter: bool) -> Outcome {
        let Live { session, running, .. } = &mut self.current;
        let lifetime = session.policy.global_value(&RUNTIME).count();
        running.retain(|(started, _)| self.clock - started <= lifetime);
        let dispatch = Dispatch { tool, target, running: count + running.iter().map(|(_, count)| count).sum::<u64>() };
        let mut child = self.trial.guard_dispatch(session, &dispatch)?;
        let fields = || json!({ "toolName": tool, "targetId": child.name(), "params": { "agent": child.name() } });
        let changed = self.trial.run_handlers(session, fields)?;
        let redirected = changed.as_ref().and_then(|data| data["targetId"].as_str());
        if let Some(target) = redirected.filter(|target| *target != child.name()) {
            child = self.trial.guard_dispatch(session, &Dispatch { target: Some(target), ..dispatch })?;
        }
        running.push((self.clock, count - u64::from(enter)));
        if !enter {
            return Ok(());
        }
        self.waiting.push(std::mem::replace(&mut self.current, Live::new(child, self.clock)));
        self.create_session()
    }

    pub fn call(&mut self, call: &Call) -> Outcome {
        if SPAWN_TOOLS.contains(&call.tool.as_str()) {
            return self.spawn(Some(&call.tool), target_of(call), 1, false);
        }
        let (session, age) = (&self.current.session, self.clock - self.current.started);
        self.trial.guard_call(session, call, age)?;
        let params = if call.input.is_null() { json!({}) } else { call.input.clone() };
        let changed = self.trial.run_handlers(session, || json!({ "toolName": call.tool, "params": params }))?;
        let Some(mut data) = changed else { return Ok(()) };
        let rewritten = Call::new(data["toolName"].as_str().unwrap_or(&call.tool).to_owned(), data["params"].take());
        if rewritten.tool == call.tool && rewritten.input == params {
            Ok(())
        } else if SPAWN_TOOLS.contains(&rewritten.tool.as_str()) {
            self.spawn(Some(&rewritten.tool), target_of(&rewritten), 1, false)
        } else {
            self.trial.guard_call(session, &rewritten, age)
        }
    }

    /// Takes a user's message along the request path, up to the model.
    fn request(&mut self, input: &Value) -> Outcome {
        let session = &self.current.session;
        let mut data = overlaid(hooks::request(session.policy.instructions(&session.subject())), input);
        for event in REQUEST_PATH {
            self.trial.hook = event;
            data = self.trial.run_handlers(session, || data.clone())?.unwrap_or(data);
        }
        Ok(())
    }

    fn message(&mut self, to: &[String], turns: u64) -> Outcome {
        self.trial.hook = DISPATCH;
        let session = self.current.session.clone();
        let (policy, limit) = (session.policy, session.policy.global_value(&HOPS));
        let path: Vec<&str> = [session.name()].into_iter().chain(to.iter().map(String::as_str)).collect();
        let admits = |parent: &str, child: &str| policy.agent(parent).admission(child).is_some();
        let mut reached = FxHashSet::default();
        for hop in 1..path.len() {
            let (sender, receiver) = (path[hop - 1], path[hop]);
            reached.insert(sender);
            let step = guard!("hops", hop as u64 <= limit.count(), target = receiver, hop = hop, limit = limit.count());
            let step = step.at(limit.location.clone()).in_layer(Layer::Left);
            self.trial
                .take(step, || "max_hop_count exceeded".into())
                .with_field("hops_used", || hop - 1)
                .with_field("max_hop_count", || limit.count())?;
            let answers =
                hop > 1 && path[hop - 2] == receiver && (admits(sender, receiver) || admits(receiver, sender));
            if reached.contains(receiver) && !answers {
                self.trial.guard_cycle(&session, receiver, true)?;
            }
            self.take_turns([sender, receiver], if hop == to.len() { turns.max(1) } else { 1 })?;
        }
        Ok(())
    }

    fn take_turns(&mut self, agents: [&str; 2], turns: u64) -> Outcome {
        let limit = self.current.session.policy.global_value(&TURNS);
        let mut pair = agents.map(str::to_owned);
        pair.sort();
        let (taken, most) = (self.turns.entry(pair).or_default(), limit.count());
        *taken += turns;
        let step = guard!("turns", *taken <= most, one = agents[0], other = agents[1], turns = *taken, limit = most);
        self.trial
            .take(step.at(limit.location).in_layer(Layer::Left), || "max_ping_pong_turns exceeded".into())
            .with_field("turns_used", || most)
            .with_field("max_turns", || most)
    }

    fn memory(&mut self, shard: &str, write: bool) -> Outcome {
        self.trial.hook = MEMORY;
        let session = &self.current.session;
        if let Some(parent) = session.parent() {
            let (own, parents) = (session.shard(), parent.shard().text);
            let shard = if shard == PARENT_SHARD || shard == parent.name() { &parents } else { shard };
            if !own.is(shard) && *parents == *shard && !write {
                let allowed = session.value(&PARENT_READ);
                let step = guard!("parent-memory", allowed.is_on()).at(allowed.location).in_layer(Layer::Right);
                self.trial.take(step, || "parent memory is not readable".into()).ending_as(Status::Empty)?;
            } else {
                let step = guard!("shard", own.is(shard), shard = shard).at(own.location).in_layer(Layer::Right);
                self.trial.take(step, || format!("memory shard {shard} belongs to another agent"))?;
            }
        }
        let access = if write { "write" } else { "read" };
        self.trial.run_handlers(session, || json!({ "params": { "shard": shard, "access": access } })).map(drop)
    }

    fn finish(&mut self, summary: &str, logs: &str) -> Outcome {
        let parent = self.waiting.pop().or_else(|| Some(Live::new(self.current.session.parent()?, 0)));
        let is_filtered = parent.is_some() && self.pass_result_on(summary, logs)?;
        self.trial.hook = AGENT_END;
        self.trial.run_handlers(&self.current.session, || json!({ "input": summary }))?;
        self.trial.hook = CLOSE;
        self.trial.note(guard!("close", true, agent = self.current.session.name()));
        self.trial.run_handlers(&self.current.session, || Value::Null)?;
        match parent {
            Some(parent) => self.current = parent,
            None => self.ended = true,
        }
        if is_filtered {
            self.trial.hook = FINISH;
            return Err(self.trial.stop(Status::Filtered, msg!("tl-result-filtered"), "summary only, as data".into()));
        }
        Ok(())
    }

    /// Whether something was taken out of the result, and nothing of the kind got through.
    fn pass_result_on(&mut self, summary: &str, logs: &str) -> Outcome<bool> {
        self.trial.hook = FINISH;
        let session = &self.current.session;
        let (summary_only, marker) = (session.value(&SUMMARY_ONLY), session.value(&MARKER));
        let (drops_logs, mark) = (summary_only.is_on() && !logs.is_empty(), marker.text.trim());
        let mut body = if drops_logs || logs.is_empty() { summary.to_owned() } else { format!("{summary}\n{logs}") };
        let is_forged = !mark.is_empty() && body.contains(mark);
        if is_forged {
            // A stand-in that the marker lacks, so that the pieces around it cannot join into a new marker.
            let gap = ('\u{2588}'..).find(|sign| !mark.contains(*sign)).unwrap_or_default();
            body = body.replace(mark, gap.encode_utf8(&mut [0; 4]));
        }
        let rewriting =
            |step: Step, rewrote| Step { effect: if rewrote { Effect::Rewrite } else { Effect::Pass }, ..step };
        let step = guard!("summary", summary_only.is_on()).at(summary_only.location.clone());
        self.trial.note(rewriting(step, drops_logs).in_layer(Layer::Left));
        let step = guard!("boundary", !mark.is_empty()).at(marker.location.clone());
        self.trial.note(rewriting(step, is_forged).in_layer(Layer::Left));
        let delivered = if mark.is_empty() { body } else { format!("{mark}\n{body}\n{mark}") };
        let changed = self.trial.run_handlers(session, || json!({ "input": delivered }))?;
        self.trial.fields.insert("delivered".into(), changed.map_or(delivered.into(), |mut data| data["input"].take()));
        Ok(!mark.is_empty() && if logs.is_empty() { is_forged } else { drops_logs })
    }
}

fn target_of(call: &Call) -> Option<&str> {
    TARGET_FIELDS.iter().find_map(|field| call.input[field].as_str())
}
