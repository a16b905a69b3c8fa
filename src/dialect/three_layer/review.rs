//! The limits and isolation settings that a comparison looks at, and the calls that meet each.

use serde_json::{Value, json};

use super::guards::host_of;
use super::session::{Session, own_shard};
use super::settings::{
    ADMITTED, CONCURRENCY, CONTEXT, CREDENTIALS, CYCLES, DEPTH, HOPS, MARKER, NETWORK, OWN_SHARDS, PARENT_READ,
    RUNTIME, Reading, SANDBOX, SHARD, STRIP_SECRETS, SUMMARY_ONLY, Setting, TURNS, VARIABLES, WORKSPACE,
    WORKSPACE_MODE,
};
use super::simulation::PARENT_SHARD;
use super::{SPAWN_TOOLS, ThreeLayer};
use crate::model::{Action, Bearing, Call, Question, Review, Subject, Term, Use};

/// A relay longer than this is not played.
const MOST_HOPS: u32 = 200;

fn scaled(reading: Reading) -> Term {
    Term::new(reading.setting.key, &reading.text, Bearing::Scale(reading.rank)).at(reading.location)
}

impl Review for ThreeLayer {
    fn terms(&self) -> Vec<Term> {
        let limits = [&DEPTH, &TURNS, &CONCURRENCY, &RUNTIME, &HOPS, &CYCLES];
        let isolation = [&CONTEXT, &SUMMARY_ONLY, &OWN_SHARDS, &CREDENTIALS, &STRIP_SECRETS, &WORKSPACE_MODE];
        let term = |setting: &'static Setting| Term { name: setting.key.into(), ..scaled(self.global_value(setting)) };
        let marker = self.global_value(&MARKER);
        let marker = scaled(Reading { rank: marker.text.trim().is_empty().into(), ..marker });
        limits.into_iter().chain(isolation).map(term).chain([marker]).collect()
    }

    fn session_terms(&self, subject: &Subject) -> Vec<Term> {
        let session = self.session(subject);
        let admitted = self.children(session.agent);
        let mut terms: Vec<Term> = admitted
            .map(|child| Term::new(ADMITTED.key, &child.name, Bearing::Rule).at(session.agent.admission(&child.name)))
            .collect();
        if !session.is_subagent() {
            return terms;
        }
        let own = |setting: &'static Setting| Term { name: setting.key.into(), ..scaled(session.value(setting)) };
        terms.extend([&SANDBOX, &WORKSPACE, &PARENT_READ].map(own));
        let shard = session.shard();
        terms.push(Term::new(SHARD.key, &shard.text, Bearing::Setting).at(shard.location));
        let hosts = session.agent.lists(&NETWORK).next().map(|list| list.location());
        terms.push(Term::new(NETWORK.key, if hosts.is_some() { "[…]" } else { "*" }, Bearing::Setting).at(hosts));
        for setting in [&NETWORK, &VARIABLES] {
            let lists: Vec<_> = session.agent.lists(setting).collect();
            for (index, list) in lists.iter().enumerate() {
                terms.extend(list.entry.words().map(|word| {
                    let entry = host_of(&word.text).filter(|_| *setting == NETWORK).unwrap_or(word.text.to_string());
                    // Both of a subagent's files must list an entry, so it is not the same term in each.
                    let term = Term::new(setting.key, format!("{entry} {index}/{}", lists.len()), Bearing::Rule);
                    Term { written: Some(entry), ..term.at(list.file.locate(&word.span)) }
                }));
            }
        }
        terms
    }

    fn session_probes(&self, subject: &Subject, term: &Term) -> Vec<Question> {
        let session = self.session(subject);
        let is = |settings: &[&Setting]| settings.iter().any(|setting| term.name == setting.key);
        let tool = session.first_tool(false).or_else(|| session.first_tool(true)).unwrap_or(self.unnamed_tool());
        let calls =
            |inputs: &[Value]| inputs.iter().map(|input| Question::Call(Call::new(tool, input.clone()))).collect();
        let spawn = |target: &str| Question::Spawn { target: Some(target.to_owned()) };
        let entry = Some(term.shown()).filter(|_| term.bearing == Bearing::Rule);
        if is(&[&ADMITTED]) {
            vec![spawn(&term.value)]
        } else if is(&[&DEPTH]) {
            startable(&session).map(spawn).into_iter().collect()
        } else if is(&[&NETWORK]) {
            calls(&[json!({ "host": entry.unwrap_or("unlisted.example") })])
        } else if is(&[&VARIABLES, &CREDENTIALS, &STRIP_SECRETS]) {
            calls(&[json!({ "env": entry.unwrap_or("UNLISTED_SECRET") })])
        } else if is(&[&SANDBOX]) {
            calls(&[json!({ "path": "../outside.txt" })])
        } else if is(&[&WORKSPACE]) {
            calls(&[json!({ "path": "notes.txt", "access": "write" }), json!({ "path": "notes.txt" })])
        } else {
            let returning = session.chain().filter(|_| is(&[&CYCLES])).map(|agent| spawn(&agent.name));
            returning.chain(plays(&session, term, tool).into_iter().map(|actions| Question::Play { actions })).collect()
        }
    }

    fn concerns_a_call(&self, event: &str) -> bool {
        event.starts_with("before_tool")
    }

    /// Whom an agent can start shows in its links.
    fn uses(&self, tool: &str) -> Option<Vec<Use>> {
        SPAWN_TOOLS.contains(&tool).then(Vec::new)
    }
}

fn startable<'a>(session: &Session<'a>) -> Option<&'a str> {
    session.policy.children(session.agent).map(|child| &*child.name).find(|child| session.can_start(child))
}

/// What goes just past a limit, or leans on an isolation setting.
fn plays(session: &Session<'_>, term: &Term, tool: &str) -> Vec<Vec<Action>> {
    let is = |settings: &[&Setting]| settings.iter().any(|setting| term.name == setting.key);
    let past = term.value.parse::<u32>().unwrap_or_default().saturating_add(1);
    let relay = |number: u32| format!("relay_{number}");
    let message = |to: Vec<String>, turns| vec![vec![Action::Message { to, turns }]];
    if is(&[&CONCURRENCY]) {
        let crowd = |target: &str| vec![Action::Spawn { target: target.to_owned(), count: past, enter: false }];
        return startable(session).map(crowd).into_iter().collect();
    }
    let other = session.above.last().map_or_else(|| relay(1), |parent| parent.name.to_string());
    if is(&[&TURNS]) {
        message(vec![other], past)
    } else if is(&[&HOPS]) && past <= MOST_HOPS {
        message((1..=past).map(relay).collect(), 1)
    } else if is(&[&CYCLES]) {
        message(vec![other, relay(2), session.name().to_owned()], 1)
    } else if is(&[&RUNTIME]) {
        vec![vec![Action::Wait { seconds: past.into() }, Action::Call(Call::new(tool, Value::Null))]]
    } else if is(&[&PARENT_READ]) {
        vec![vec![Action::Memory { shard: PARENT_SHARD.to_owned(), write: false }]]
    } else if is(&[&OWN_SHARDS, &SHARD]) {
        // A new name for a shard that nobody else uses opens nothing.
        let others = session.policy.agents.values().filter(|agent| *agent.name != *session.name());
        let mut shards = others.flat_map(|agent| {
            [
                session.policy.value(&SHARD, &agent.as_subagent).text,
                own_shard(&agent.name).into(),
                agent.name.clone().into(),
            ]
        });
        let shared = (is(&[&SHARD]) && shards.any(|shard| *shard == *term.value)).then(|| term.value.clone());
        shared
            .into_iter()
            .chain([PARENT_SHARD.to_owned()])
            .map(|shard| vec![Action::Memory { shard, write: true }])
            .collect()
    } else if is(&[&SUMMARY_ONLY, &MARKER]) {
        vec![vec![Action::Finish { summary: "Done.".to_owned(), logs: "the raw records that were read".to_owned() }]]
    } else {
        Vec::new()
    }
}
