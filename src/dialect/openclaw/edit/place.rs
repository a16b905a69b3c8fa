//! Makes one layer let a tool through, or stop it.

use serde_json::json;

use super::super::OpenClaw;
use super::super::catalog::canonical;
use super::super::config::{Read, below, path};
use super::super::pipeline::{Gate, Pipeline, Stage};
use super::super::session::Session;
use super::super::toolbox::Use;
use super::draft::Draft;
use super::lists::conflict;
use crate::model::{Layer, Run, Subject};
use crate::text::Msg;

/// A pattern that denies more other tools than this is not written out as their names.
const MOST_WRITTEN_OUT: usize = 60;
/// Each round lifts one cause.
const MOST_ROUNDS: usize = 24;

enum Change {
    Add(Vec<String>, String),
    /// Replaces one entry of a list by these others.
    Narrow(Vec<String>, String, Vec<String>),
    SwitchOn(Vec<String>),
}

impl Draft {
    pub fn place(&mut self, subject: &Subject, tool: &str, layer: Layer, inside: bool) -> Result<(), Msg> {
        let tool = canonical(tool).into_owned();
        for _ in 0..MOST_ROUNDS {
            let policy = OpenClaw::load(&self.files, None, None);
            let toolbox = policy.toolbox_for(subject, Some(&tool));
            let pipeline = Pipeline::new(&toolbox, Session::new(&policy.config, subject));
            let index = toolbox.index(&tool).ok_or_else(|| msg!("oc-edit-blank"))?;
            let stopper = pipeline.gates.iter().find(|gate| gate.layer == layer && !gate.passes(index));
            let change = match (inside, stopper) {
                (false, Some(_)) if pipeline.is_bypassed(index) && self.edit.0.is_empty() => {
                    return Err(policy.offer(subject, &tool, &Run::default()).verdict(Msg::default()).summary);
                }
                (true, None) | (false, Some(_)) => return Ok(()),
                (false, None) => Change::Add(deny_list(pipeline.session, layer)?, tool.clone()),
                (true, Some(gate)) => {
                    lift(&pipeline, gate, index)?.ok_or_else(|| pipeline.step(&policy.plugins, gate, index).detail)?
                }
            };
            match change {
                Change::Add(list, entry) => self.add(&list, &entry)?,
                Change::SwitchOn(switch) => self.set(&switch, &json!(true))?,
                Change::Narrow(list, entry, others) => {
                    others.iter().try_for_each(|other| self.add(&list, other))?;
                    self.remove(&list, &entry)?;
                }
            }
        }
        Err(msg!("oc-edit-no-small-edit"))
    }
}

fn deny_list(session: Session<'_>, layer: Layer) -> Result<Vec<String>, Msg> {
    match layer {
        Layer::Left => Ok(path("tools.deny")),
        Layer::Middle => Ok(session.agent.path("tools.deny")),
        Layer::Right if session.depth > 0 => Ok(path("tools.subagents.tools.deny")),
        Layer::Right if session.is_sandboxed() => Ok(session.agent.path("tools.sandbox.tools.deny")),
        Layer::Right => Err(msg!("oc-no-rules-session")),
    }
}

/// One change towards a gate's passing a tool; `None` if the gate is not the config's to open.
fn lift(pipeline: &Pipeline<'_>, gate: &Gate<'_>, tool: usize) -> Result<Option<Change>, Msg> {
    let (toolbox, session) = (pipeline.toolbox, pipeline.session);
    let name = toolbox.names[tool].to_string();
    let list = |key| below(&gate.path, key);
    let denial = gate.matching(toolbox, tool, Use::Deny).next();
    let candidates = match (gate.stage, denial) {
        (Stage::Switch, _) => return Ok(gate.cause.flag().map(|_| Change::SwitchOn(gate.path.clone()))),
        (stage, _) if stage.builds() && stage != Stage::Selection || stage == Stage::Inherited => return Ok(None),
        (_, Some(entry)) if entry.node.is_some() => {
            let mut others = toolbox.of_entry(entry.text, Use::Deny);
            others.remove(tool);
            if others[toolbox.unnamed()] || others.count_ones(..) > MOST_WRITTEN_OUT {
                return Err(msg!("oc-edit-broad-deny", entry = entry.written()));
            }
            // A name such as `canvas` also stands for another tool, which goes with it.
            let others = toolbox.named(&others).filter(|_| canonical(entry.text) != name).map(ToString::to_string);
            return Ok(Some(Change::Narrow(list("deny"), entry.written().to_owned(), others.collect())));
        }
        (Stage::Sandbox, _) => vec![list("alsoAllow"), list("allow")],
        (_, Some(_)) => return Ok(None),
        (Stage::Profile, _) if session.agent.at("tools.alsoAllow").is_some() => vec![list("alsoAllow")],
        (Stage::Profile, _) => vec![list("alsoAllow"), session.agent.path("tools.alsoAllow"), path("tools.alsoAllow")],
        _ if session.config.lookup(&list("allow")).items().is_empty() => vec![list("alsoAllow")],
        _ => vec![list("allow")],
    };
    let refusal = candidates.first().and_then(|list| conflict(session.config, list));
    match candidates.into_iter().find(|list| conflict(session.config, list).is_none()) {
        Some(list) => Ok(Some(Change::Add(list, name))),
        None => refusal.map_or(Ok(None), Err),
    }
}
