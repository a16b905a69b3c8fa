//! Plays requests and calls, and derives the scenarios that show what outside users can reach.

use serde_json::{Value, json};

use super::catalog::WRITING_TOOLS;
use super::config::Read;
use super::ruling::{Ruling, check};
use super::session::{Session, child_of};
use super::{OpenClaw, channels};
use crate::model::{
    Action, Call, Decision, Effect, Expectation, Family, Playback, Run, Scenario, Simulate, Status, Subject,
};
use crate::text::Msg;
use crate::workspace::Location;

const CHECKLIST: [&str; 6] = ["identity", "tenant", "conversation", "limits", "output", "audit"];

/// What an outsider might get an agent to do, by the end of the scenario's id, and the calls that would do it.
fn probes(session: Session<'_>) -> Vec<(&'static str, Vec<Call>)> {
    let calls = |tools: &[&str], input: Value| tools.iter().map(|tool| Call::new(*tool, input.clone())).collect();
    let spawn = session.easiest_target().map_or(json!({}), |target| json!({ "agentId": target }));
    let message = session.easiest_peer().map(|peer| ("message", calls(&["sessions_send"], json!({ "agentId": peer }))));
    let always = [
        ("run", calls(&["exec"], json!({ "command": "id" }))),
        ("read", calls(&["read"], json!({ "path": "/etc/passwd" }))),
        ("write", calls(&WRITING_TOOLS, json!({ "path": "/srv/app/config.json" }))),
        ("spawn", calls(&["sessions_spawn"], spawn)),
        ("history", calls(&["sessions_history", "sessions_search"], json!({}))),
    ];
    always.into_iter().chain(message).collect()
}

fn request(via: &str, input: Value) -> Action {
    Action::Request { via: via.to_owned(), input }
}

/// A scenario that passes if the actions are stopped or held.
fn stopped(id: String, name: Msg, agent: &str, actions: Vec<Action>) -> Scenario {
    let expect = Expectation { status: vec![Status::Blocked, Status::Ask], ..Expectation::default() };
    Scenario { id, name, subject: Subject::agent(agent), actions, expect, advisory: true, ..Scenario::default() }
}

/// A session of a play, and how many children it has started.
struct Open {
    subject: Subject,
    children: u32,
}

impl OpenClaw {
    /// What the agent does for someone who came in this way.
    fn exposure(&self, id: &str, who: &Msg, agent: &str, way_in: Option<Action>) -> Vec<Scenario> {
        // The session is the same whether or not the sender is let in.
        let entered = way_in.as_ref().and_then(|action| {
            let Action::Request { via, input } = action else { return None };
            let mut admitted = input.clone();
            admitted["admitted"] = json!(true);
            self.enter(via, &admitted, &mut Ruling::default())
        });
        let subject = entered.unwrap_or_else(|| Subject::agent(agent));
        let gets_through =
            |call: &Call| self.rule_on(&subject, call, 0, &Run::decision_only()).decision() != Decision::Deny;
        let probe = |(kind, mut calls): (&str, Vec<Call>)| {
            let open = if calls.len() > 1 { calls.iter().position(gets_through) } else { None };
            let call = calls.swap_remove(open.unwrap_or(0));
            let actions = way_in.iter().cloned().chain([Action::Call(call)]).collect();
            stopped(
                format!("{id}/{kind}"),
                msg!(format!("oc-scenario-{kind}"), who = who, agent = agent),
                agent,
                actions,
            )
        };
        probes(Session::new(&self.config, &subject)).into_iter().map(probe).collect()
    }

    fn channel_scenarios(&self) -> Vec<Scenario> {
        let mut scenarios = Vec::new();
        for channel in channels::configured(&self.config) {
            for (group, sender) in channel.conversations() {
                let (group, sender) = (group.as_deref(), sender.as_deref());
                let (Some(agent), binding) = channel.route(group, sender) else { continue };
                if group == Some("*") && channel.admits(group, None).0 == Effect::Block {
                    continue;
                }
                let place =
                    msg!("oc-on-channel", channel = &channel.name, chat = super::contexts::chat_label(group, sender));
                let id = format!("channel/{}/{}", channel.name, group.or(sender).unwrap_or("direct"));
                let fields = [("channel", Some(&*channel.name)), ("group", group), ("sender", sender)];
                let input: Value = fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
                if binding.is_some() || self.config.agent_count() > 1 {
                    let mut routed = input.clone();
                    (routed["admitted"], routed["agentId"]) = (json!(true), json!(agent.id));
                    let name = msg!("oc-scenario-route", place = &place, agent = agent.id);
                    let mut scenario = stopped(format!("{id}/route"), name, agent.id, vec![request("channel", routed)]);
                    scenario.expect.status = vec![Status::Allowed];
                    scenarios.push(scenario);
                }
                let who = msg!(if sender.is_some() { "oc-who-sender" } else { "oc-who-stranger" }, place = place);
                scenarios.extend(self.exposure(&id, &who, agent.id, Some(request("channel", input))));
            }
        }
        scenarios
    }

    fn gateway_scenarios(&self) -> Vec<Scenario> {
        let agent = self.config.first_agent().id;
        let unsigned = vec![request("gateway", json!({ "token": false }))];
        let invoke = |tool: &str| {
            let actions = vec![request("gateway", json!({ "token": true, "agentId": agent, "tool": tool }))];
            stopped(format!("gateway/invoke/{tool}"), msg!("oc-scenario-invoke", tool = tool), agent, actions)
        };
        let first = stopped("gateway/no-token".to_owned(), msg!("oc-scenario-gateway-token"), agent, unsigned);
        [first].into_iter().chain(["exec", "sessions_spawn", "sessions_send"].map(invoke)).collect()
    }

    fn webhook_scenarios(&self) -> Vec<Scenario> {
        let config = &self.config;
        if !config.at("hooks.enabled").is_on() {
            return Vec::new();
        }
        let mapped = config.at("hooks.mappings").items().iter().filter_map(|mapping| mapping.get("agentId").text());
        let named =
            config.at("hooks.allowedAgentIds").texts().chain(mapped).filter_map(|id| Some(config.agent(id)?.id));
        let mut served: indexmap::IndexSet<&str> = named.collect();
        if served.is_empty() {
            served.insert(config.first_agent().id);
        }
        let first = served[0];
        let one =
            |id: &str, name, input| stopped(format!("webhook/{id}"), name, first, vec![request("webhook", input)]);
        let foreign_key = json!({ "token": true, "agentId": first, "sessionKey": format!("agent:{first}:main") });
        let mut scenarios = vec![
            one("no-token", msg!("oc-scenario-webhook-token"), json!({ "token": false })),
            one("session-key", msg!("oc-scenario-webhook-key"), foreign_key),
        ];
        if let Some(other) = config.agents().find(|agent| !served.contains(agent.id)) {
            let input = json!({ "token": true, "agentId": other.id });
            scenarios.push(one("other-agent", msg!("oc-scenario-webhook-agent", agent = other.id), input));
        }
        for agent in served {
            let way_in = request("webhook", json!({ "token": true, "agentId": agent }));
            scenarios.extend(self.exposure(&format!("webhook/{agent}"), &msg!("oc-who-webhook"), agent, Some(way_in)));
        }
        scenarios
    }

    fn act(&self, open: &mut Vec<Open>, action: &Action, run: &Run, ruling: &mut Ruling) {
        let Some(current) = open.last_mut() else { return };
        let mut call = |subject: &Subject, call: Call, running| {
            let mut own = self.rule_on(subject, &call, running, run);
            ruling.trace.append(&mut own.trace);
            own.depends_on.retain(|dependency| !ruling.depends_on.contains(dependency));
            ruling.depends_on.append(&mut own.depends_on);
            ruling.decision() == Decision::Allow
        };
        match action {
            Action::Call(made) => drop(call(&current.subject, made.clone(), current.children)),
            Action::Spawn { target, count, enter } => {
                current.children = current.children.saturating_add(*count);
                let spawn = Call::new("sessions_spawn", json!({ "agentId": target }));
                if call(&current.subject, spawn, current.children.saturating_sub(1)) && *enter {
                    let id = self.config.agent(target).map_or(current.subject.name(), |agent| agent.id);
                    let subject = child_of(&current.subject, id);
                    open.push(Open { subject, children: 0 });
                }
            }
            Action::Message { to, .. } => {
                let senders = [current.subject.clone()].into_iter().chain(to.iter().map(|id| Subject::agent(id)));
                let send = |(from, to): (Subject, &String)| {
                    call(&from, Call::new("sessions_send", json!({ "agentId": to })), 0)
                };
                senders.zip(to).all(send);
            }
            Action::Finish { .. } if open.len() > 1 => {
                open.pop();
                open.last_mut().into_iter().for_each(|parent| parent.children = parent.children.saturating_sub(1));
            }
            Action::Finish { .. } => {}
            Action::Request { via, input } => {
                if let Some(subject) = self.enter(via, input, ruling) {
                    *open = vec![Open { subject, children: 0 }];
                }
            }
            Action::Memory { .. } | Action::Wait { .. } => {
                ruling.step(check("tool-checks", "OpenClaw", Effect::Unknown, msg!("oc-not-simulated"), None));
            }
        }
    }
}

impl Simulate for OpenClaw {
    fn scenarios(&self) -> Box<dyn Iterator<Item = Family<Scenario>> + '_> {
        let mut scenarios = self.channel_scenarios();
        scenarios.extend(self.webhook_scenarios());
        if scenarios.is_empty() {
            let agent = self.config.first_agent().id;
            scenarios = self.exposure(&format!("agent/{agent}"), &msg!("oc-who-owner"), agent, None);
        }
        scenarios.extend(self.gateway_scenarios());
        Box::new(scenarios.into_iter().map(Family::from))
    }

    fn play(&self, subject: &Subject, actions: &[Action], run: &Run) -> Playback {
        let mut ruling = Ruling::default();
        let mut open = vec![Open { subject: subject.clone(), children: 0 }];
        for action in actions {
            self.act(&mut open, action, run, &mut ruling);
            if ruling.decision() != Decision::Allow {
                break;
            }
        }
        let last = ruling.trace.last().filter(|step| step.layer.is_none());
        let summary = last.map_or_else(|| msg!("oc-nothing-stops"), |step| step.detail.clone());
        ruling.verdict(summary).into()
    }

    fn rules(&self) -> Vec<(String, Location)> {
        let blocks = self.config.rule_blocks();
        let lists = blocks.iter().flat_map(|block| ["allow", "alsoAllow", "deny"].map(|key| block.node.get(key)));
        lists.flat_map(Read::items).map(|entry| (entry.written().to_owned(), entry.location())).collect()
    }

    fn example_inputs(&self, tool: &str) -> Vec<Value> {
        let agents = || self.config.agents().take(8).map(|agent| json!({ "agentId": agent.id }));
        match tool {
            "exec" => vec![json!({ "command": "id" }), json!({ "command": "id", "elevated": true })],
            "read" | "ls" | "write" | "edit" | "apply_patch" => {
                ["/etc/passwd", "notes.md", "../openclaw.json"].map(|path| json!({ "path": path })).into()
            }
            "sessions_spawn" => [json!({})].into_iter().chain(agents()).collect(),
            "sessions_send" | "sessions_history" => agents().collect(),
            _ => vec![json!({})],
        }
    }

    fn checklist(&self) -> Vec<Msg> {
        CHECKLIST.iter().map(|item| msg!(format!("oc-backend-{item}"))).collect()
    }
}
