//! The calls and requests on which a setting shows.

use serde_json::{Value, json};

use crate::dialect::openclaw::config::Read;
use crate::dialect::openclaw::paths::Bind;
use crate::dialect::openclaw::session::Session;
use crate::model::{Action, Bearing, Call, Question, Subject, Term};
use crate::text::wildcard;

/// Of the agents that an entry such as `*` stands for.
const AGENTS_TRIED: usize = 8;
const STRANGER: &str = "stranger";

fn call(tool: &str, input: Value) -> Question {
    Question::Call(Call::new(tool, input))
}

fn request(via: &str, input: Value) -> Action {
    Action::Request { via: via.to_owned(), input }
}

fn play(actions: impl IntoIterator<Item = Action>) -> Question {
    Question::Play { actions: actions.into_iter().collect() }
}

fn on_paths(paths: &[&str]) -> Vec<Question> {
    let tools = ["read", "write", "edit", "apply_patch"];
    tools.into_iter().flat_map(|tool| paths.iter().map(move |path| call(tool, json!({ "path": path })))).collect()
}

/// A few other agents: those that a pattern matches, those that lists name, then any.
fn others<'a>(session: Session<'a>, pattern: &str) -> Vec<&'a str> {
    let config = session.config;
    let pattern = pattern.to_lowercase();
    let ids = || config.agents().map(|agent| agent.id);
    let listed = config.at("tools.agentToAgent.allow").texts().filter_map(|id| Some(config.agent(id)?.id));
    let named = listed.chain(session.named_targets().map(|agent| agent.id)).take(AGENTS_TRIED);
    let matching = ids().filter(|id| wildcard(&pattern, id)).take(AGENTS_TRIED);
    let found: indexmap::IndexSet<&str> = matching.chain(named).chain(ids().take(AGENTS_TRIED)).collect();
    found.into_iter().filter(|id| *id != session.agent.id).collect()
}

fn spawns(session: Session<'_>, pattern: &str) -> Vec<Question> {
    let targets = others(session, pattern).into_iter().chain([session.agent.id]).map(Some).chain([None]);
    targets.map(|target| Question::Spawn { target: target.map(str::to_owned) }).collect()
}

fn reaches(session: Session<'_>, pattern: &str) -> Vec<Question> {
    let tools = ["sessions_send", "sessions_history", "sessions_list", "sessions_search", "session_status"];
    let others = others(session, pattern);
    tools.into_iter().flat_map(|tool| others.iter().map(move |id| call(tool, json!({ "agentId": id })))).collect()
}

pub fn freest_inputs(session: Session<'_>, tool: &str) -> Vec<Value> {
    let named = session.named_targets().take(AGENTS_TRIED).map(|target| target.id).chain([session.agent.id]);
    let targets = named.filter(|_| tool == "sessions_spawn").map(|id| json!({ "agentId": id }));
    let elevated = (tool == "exec" && session.may_elevate().0).then(|| json!({ "command": "id", "elevated": true }));
    [json!({})].into_iter().chain(targets).chain(elevated).collect()
}

pub fn of(session: Session<'_>, term: &Term) -> Vec<Question> {
    let (name, value) = (&*term.name, term.value.as_str());
    let exec = || call("exec", json!({ "command": "id" }));
    let elevated = Call::new("exec", json!({ "command": "id", "elevated": true }));
    let outside = "/etc/passwd";
    let is_top = *session.subject == Subject::agent(session.agent.id);
    match name {
        "sandbox.mode" => [on_paths(&[outside]), vec![exec()], spawns(session, ""), reaches(session, "")].concat(),
        "sandbox.workspaceAccess" | "workspace" | "tools.fs.workspaceOnly" | "tools.exec.applyPatch.workspaceOnly" => {
            on_paths(&[outside, &format!("{}/notes.md", session.workspace()), "/agent/notes.md", "notes.md"])
        }
        "sandbox.docker.binds" => on_paths(&[&format!("{}/notes.md", Bind::parse(value).target)]),
        "tools.exec.mode" | "tools.exec.host" => vec![exec(), Question::Call(elevated)],
        "subagents.allowAgents" | "subagents.requireAgentId" | "subagents.maxSpawnDepth" => spawns(session, value),
        "subagents.maxChildrenPerAgent" => {
            let count = value.parse::<u32>().unwrap_or_default().saturating_add(1);
            let target = session.named_targets().next().map_or(session.agent.id, |target| target.id);
            vec![play([Action::Spawn { target: target.to_owned(), count, enter: false }])]
        }
        "tools.sessions.visibility" | "sandbox.sessionToolsVisibility" => reaches(session, ""),
        "commands.ownerAllowFrom" => {
            let owners_only = ["gateway", "automations", "nodes", "sessions"];
            owners_only.into_iter().filter_map(|tool| from_sender(session, value, Call::new(tool, json!({})))).collect()
        }
        "gateway.auth.mode" if is_top && session.agent.id == session.config.first_agent().id => {
            vec![play([request("gateway", json!({ "token": false }))])]
        }
        _ if name.starts_with("tools.agentToAgent.") => reaches(session, value),
        _ if name.contains("elevated.") => {
            from_sender(session, value, elevated.clone()).into_iter().chain([Question::Call(elevated)]).collect()
        }
        _ if name.ends_with(".sandbox.mode") => spawns(session, name.split('.').nth(2).unwrap_or_default()),
        _ if name.starts_with("gateway.tools.") && is_top => {
            vec![play([request("gateway", json!({ "token": true, "agentId": session.agent.id, "tool": value }))])]
        }
        _ if name.starts_with("hooks.") && is_top => {
            let prefix = session.config.at("hooks.allowedSessionKeyPrefixes").texts().next().unwrap_or("hook:");
            let listed = Some(value).filter(|_| name.ends_with("Prefixes")).unwrap_or(prefix);
            let keys = [None, Some(format!("{listed}1")), Some(format!("agent:{}:main", session.agent.id))];
            let webhook = |key: Option<String>| {
                let mut input = json!({ "token": true, "agentId": session.agent.id });
                key.into_iter().for_each(|key| input["sessionKey"] = key.into());
                play([request("webhook", input)])
            };
            keys.map(webhook).into()
        }
        _ if name.starts_with("channels") || name == "bindings" || name == "default" => {
            let is_sender = term.bearing == Bearing::Rule && (name.ends_with("From") || name.ends_with(".users"));
            let listed = session.conversation().and_then(|channel| channel.setting("allowFrom")).map(|list| list.node);
            let senders =
                [session.subject.sender.as_deref(), Some(STRANGER), is_sender.then_some(value), listed.texts().next()];
            let arrivals = senders.into_iter().flatten().filter_map(|sender| arrival(session, sender));
            let mut arrivals: Vec<Value> = arrivals.collect();
            // Whoever is let in at all is then routed.
            if let Some(mut admitted) = arrivals.first().cloned().filter(|_| !name.starts_with("channels.")) {
                admitted["admitted"] = true.into();
                arrivals.push(admitted);
            }
            arrivals.into_iter().map(|input| play([request("channel", input)])).collect()
        }
        _ => Vec::new(),
    }
}

/// A message that starts this very session, if it is a conversation. `sender` is as a list spells it.
fn arrival(session: Session<'_>, sender: &str) -> Option<Value> {
    let subject = session.subject;
    let channel = subject.channel.as_ref().filter(|_| session.depth == 0 && !subject.owner)?;
    let prefix = format!("{}:", session.channel()?);
    let sender = sender.strip_prefix(&prefix).or(sender.strip_prefix("id:")).unwrap_or(sender);
    let mut input = json!({ "channel": channel, "sender": if sender == "*" { STRANGER } else { sender }, "agentId": session.agent.id });
    subject.group.iter().for_each(|group| input["group"] = group.as_str().into());
    Some(input)
}

fn from_sender(session: Session<'_>, sender: &str, call: Call) -> Option<Question> {
    let mut input = arrival(session, sender)?;
    input["admitted"] = true.into();
    Some(play([request("channel", input), Action::Call(call)]))
}
