//! One tool call: the pipeline, then the hooks, then the tool's own checks.

use serde_json::Value;

use super::OpenClaw;
use super::catalog::{CATALOG, canonical};
use super::config::Read;
use super::inventory::Origin;
use super::pipeline::{Pipeline, Stage};
use super::plugins::local_folder;
use super::ruling::{Ruling, check};
use super::session::Session;
use crate::model::{Access, Call, Decision, Effect, Layer, Region, Run, Step, Subject, ToolSet, ToolState};
use crate::text::Msg;
use crate::workspace::Location;

const FILE_TOOLS: [&str; 5] = ["read", "ls", "write", "edit", "apply_patch"];
const SESSION_TOOLS: [&str; 5] =
    ["sessions_send", "sessions_history", "sessions_list", "sessions_search", "session_status"];
/// What a command-line backend can do with tools of its own.
pub const NATIVE_TOOLS: [&str; 6] = ["exec", "read", "write", "edit", "web_fetch", "web_search"];

impl Pipeline<'_> {
    /// The policy removes the tool, but the agent's backend has one like it.
    pub fn is_bypassed(&self, tool: usize) -> bool {
        !self.tools[tool] && NATIVE_TOOLS.contains(&&*self.toolbox.names[tool]) && self.session.own_backend().is_some()
    }

    pub fn tool_set(&self) -> ToolSet {
        let (toolbox, is_read) = (self.toolbox, self.session.config.unread.is_none());
        let usual = if is_read { Access::Allowed } else { Access::Unknown };
        let unbounded = self.tools[toolbox.unnamed()];
        let mut set = ToolSet::of_circles(toolbox.names.clone(), self.circles.each_ref(), usual, unbounded);
        for (name, tool) in NATIVE_TOOLS.into_iter().filter_map(|name| Some((name, toolbox.index(name)?))) {
            let access = match name {
                _ if self.is_bypassed(tool) => Access::Unknown,
                _ if !self.tools[tool] || !is_read => continue,
                "exec" => self.session.exec_access(),
                "read" | "write" | "edit" if self.session.confinement(name).is_some() => Access::Conditional,
                _ => continue,
            };
            set.put(tool, ToolState { region: Region::CENTRE, access });
        }
        set
    }

    /// Whatever outside the files could give this session another answer for the tool.
    fn note_dependencies(&self, tool: usize, ruling: &mut Ruling) {
        let session = self.session;
        let gates = self.gates.iter().filter(|_| session.config.has_unset_variables);
        let lists = gates.flat_map(|gate| gate.allow.iter().chain(&gate.deny));
        lists.filter_map(|list| list.node()).flat_map(Read::items).for_each(|entry| ruling.reads(Some(entry)));
        let tools = [session.global_tools(), session.agent_tools()];
        let maps = |key| tools.iter().flatten().filter_map(move |tools| tools.node.get(key));
        if session.subject.provider.is_none() && maps("byProvider").next().is_some() {
            ruling.reads(session.setting("model").get("primary").or(session.setting("model")));
        }
        let mut stoppers = self.gates.iter().filter(|gate| !gate.passes(tool));
        if let (Some(gate), None) = (stoppers.next(), stoppers.next()) {
            let by_name = |key: &str| ["e164:", "username:", "name:"].iter().any(|kind| key.starts_with(kind));
            let by_model = matches!(gate.stage, Stage::ProviderProfile | Stage::GlobalProvider | Stage::AgentProvider)
                || gate.path.last().is_some_and(|key| key == "allowModels");
            if by_model && session.subject.provider.is_none() {
                ruling.unless("model", msg!("oc-unless-model"), session.setting("model"));
            } else if gate.stage == Stage::Group
                && (session.channel() != Some("telegram") || session.subject.group.is_none())
            {
                ruling.unless("channel", msg!("oc-unless-lookup"), gate.cause);
            } else if gate.stage == Stage::Sender && gate.path.last().is_some_and(|key| key == "*") {
                let named = maps("toolsBySender").flat_map(Read::members).find(|(key, _)| by_name(key));
                named
                    .into_iter()
                    .for_each(|(key, block)| ruling.unless(key, msg!("oc-unless-sender", key = key), Some(block)));
            }
        }
        self.parent.iter().for_each(|parent| parent.note_dependencies(tool, ruling));
    }
}

impl OpenClaw {
    /// What the pipeline says of a tool, whatever its input.
    pub(super) fn offer(&self, subject: &Subject, tool: &str, run: &Run) -> Ruling {
        let tool = canonical(tool);
        let toolbox = self.toolbox_for(subject, Some(&tool));
        let pipeline = Pipeline::new(&toolbox, Session::new(&self.config, subject));
        let mut ruling = Ruling::default();
        let Some(index) = toolbox.index(&tool) else { return ruling };
        ruling.trace = match run.brief && pipeline.tools[index] {
            true => {
                vec![check("tool-policy", &tool, Effect::Pass, msg!("oc-nothing-stops"), None).in_layer(Layer::Right)]
            }
            false => pipeline.trace(&self.plugins, index),
        };
        pipeline.note_dependencies(index, &mut ruling);
        if let Some((backend, cause)) = pipeline.session.own_backend().filter(|_| pipeline.is_bypassed(index)) {
            let detail = msg!("oc-step-backend", backend = backend, tool = &tool);
            ruling
                .trace
                .iter_mut()
                .filter(|step| step.effect == Effect::Block)
                .for_each(|step| step.effect = Effect::Unknown);
            ruling
                .trace
                .insert(0, check("tool-policy", backend, Effect::Unknown, detail, cause).in_layer(Layer::Middle));
        } else if let Some(unread) = self.config.unread.as_ref().filter(|_| pipeline.tools[index]) {
            let detail = msg!("oc-step-unread", file = &unread.file);
            ruling.step(check("tool-policy", &tool, Effect::Unknown, detail, None).at(unread.clone()));
        } else if pipeline.tools[index] && toolbox.origins[index] == Origin::Unlisted {
            ruling.step(check("tool-policy", &tool, Effect::Unknown, msg!("oc-step-unlisted", tool = &tool), None));
        } else if pipeline.tools[index] && CATALOG.core_tools.contains(&&*tool) && !CATALOG.candidates.contains(&&*tool)
        {
            ruling.step(check(
                "tool-policy",
                &tool,
                Effect::Pass,
                msg!("oc-step-needs-credentials", tool = &tool),
                None,
            ));
        }
        ruling
    }

    /// The pipeline's steps, and what then limits the tool for some inputs.
    pub(super) fn explain(&self, subject: &Subject, tool: &str) -> Vec<Step> {
        let (mut ruling, session) = (self.offer(subject, tool, &Run::default()), Session::new(&self.config, subject));
        match (&*canonical(tool), ruling.decision()) {
            ("exec", Decision::Allow) => session.check_exec(false, &mut ruling),
            (tool @ ("read" | "write" | "edit"), Decision::Allow) => {
                let confined =
                    |(setting, cause)| check("tool-checks", setting, Effect::Pass, msg!("oc-path-confined"), cause);
                ruling.trace.extend(session.confinement(tool).map(confined));
            }
            _ => {}
        }
        ruling.trace
    }

    /// `running` is how many children the session has already.
    pub(super) fn rule_on(&self, subject: &Subject, call: &Call, running: u32, run: &Run) -> Ruling {
        let call = Call::new(canonical(&call.tool), call.input.clone());
        let mut ruling = self.offer(subject, &call.tool, run);
        if ruling.decision() == Decision::Allow
            && let Some(call) = self.hook_call(subject, call, run, &mut ruling)
        {
            self.check_input(Session::new(&self.config, subject), &call, running, &mut ruling);
        }
        ruling
    }

    fn check_input(&self, session: Session<'_>, call: &Call, running: u32, ruling: &mut Ruling) {
        let text = |key: &str| call.input.get(key).and_then(Value::as_str);
        match &*call.tool {
            "exec" => session.check_exec(call.input.get("elevated") == Some(&Value::Bool(true)), ruling),
            "sessions_spawn" => session.check_spawn(text("agentId"), running, ruling),
            tool if FILE_TOOLS.contains(&tool) => {
                if let Some(path) = text("path").or(text("file_path")) {
                    ruling.trace.extend(self.advice(session));
                    session.check_path(tool, path, ruling);
                }
            }
            tool if SESSION_TOOLS.contains(&tool) => {
                let of_key = text("sessionKey").and_then(|key| key.strip_prefix("agent:")?.split(':').next());
                if let Some(target) = text("agentId").or(of_key).filter(|id| !id.eq_ignore_ascii_case(session.agent.id))
                {
                    session.check_reach(&target.to_lowercase(), ruling);
                }
            }
            _ => {}
        }
    }

    /// A step that shows the agent's `AGENTS.md` for what it is: prose, which stops nothing.
    fn advice(&self, session: Session<'_>) -> Option<Step> {
        let file = local_folder(&self.files, &session.workspace())?.child("AGENTS.md");
        let step =
            Step::new(msg!("oc-at-tool-checks"), Msg::verbatim("AGENTS.md"), Effect::Pass, msg!("oc-step-advice"));
        self.files.exists(&file).then(|| step.at(Location::start_of(file)))
    }
}
