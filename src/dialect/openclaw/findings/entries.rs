//! Entries that match nothing or grant nothing, and blocks that no session uses.

use indexmap::IndexMap;

use super::super::OpenClaw;
use super::super::catalog::{ALL_MCP, CATALOG, NO_TOOLS, canonical, covers};
use super::super::config::{Node, Read, below};
use super::super::edit::rewrite;
use super::super::exec::ExecPolicy;
use super::super::pipeline::{Pipeline, Stage};
use super::super::session::Block;
use super::super::toolbox::{Entry, List, Tools, Use};
use super::{Found, add_to};
use crate::finding;
use crate::model::{Intent, Proposal, Severity, Subject};
use crate::text::{Msg, deceptive, nearest, wildcard};

/// Words that add nothing to a tool's name, as in `run_shell`.
const FILLERS: [&str; 9] = ["run", "execute", "file", "fs", "request", "task", "agent", "subagent", "tool"];
/// What other runtimes call a tool, and the name here.
const SYNONYMS: [(&str, &str); 12] = [
    ("shell", "exec"),
    ("command", "exec"),
    ("spawn", "sessions_spawn"),
    ("delegate", "sessions_spawn"),
    ("http", "web_fetch"),
    ("fetch", "web_fetch"),
    ("webfetch", "web_fetch"),
    ("read", "read"),
    ("write", "write"),
    ("edit", "edit"),
    ("image", "view_image"),
    ("memory", "group:memory"),
];

/// An allow list, the first session that it applies to, and what all such sessions end up with.
struct Seen<'a> {
    list: &'a Node,
    subject: &'a Subject,
    tools: Tools,
}

pub struct Survey<'a> {
    policy: &'a OpenClaw,
    lists: IndexMap<*const Node, Seen<'a>>,
    agents: IndexMap<&'a str, Ever>,
    anywhere: Ever,
}

/// What holds for at least one session.
#[derive(Clone, Copy, Default)]
struct Ever {
    exec: bool,
    exec_on_host: bool,
    sandboxed: bool,
}

pub fn respelling(entry: &Node, meant: &str) -> Proposal {
    Proposal::new(msg!("oc-fix-rename", from = entry.written(), to = meant), Intent::Text(rewrite(&entry.spot, meant)))
}

pub fn hint(written: &str, meant: Option<&str>, otherwise: Msg) -> Msg {
    let hidden = deceptive(written).map(|why| msg!("oc-hint-deceptive", why = why));
    hidden.or_else(|| meant.map(|meant| msg!("oc-hint-nearest", name = meant))).unwrap_or(otherwise)
}

impl<'a> Survey<'a> {
    pub fn new(policy: &'a OpenClaw) -> Self {
        Self { policy, lists: IndexMap::new(), agents: IndexMap::new(), anywhere: Ever::default() }
    }

    pub fn see(&mut self, pipeline: &Pipeline<'a>) {
        let session = pipeline.session;
        let may_elevate = session.config.at("tools.elevated.allowFrom").is_some();
        for ever in [self.agents.entry(session.agent.id).or_default(), &mut self.anywhere] {
            ever.exec |= pipeline.has("exec");
            ever.exec_on_host |= pipeline.has("exec") && (!session.runs_commands_in_sandbox() || may_elevate);
            ever.sandboxed |= session.sandbox_mode() != "off";
        }
        for gate in pipeline.gates.iter().filter(|gate| !gate.stage.builds()) {
            for list in gate.allow.iter().filter_map(|list| list.node()).chain(gate.cause.get("alsoAllow")) {
                let first = || Seen { list, subject: session.subject, tools: pipeline.toolbox.none() };
                self.lists.entry(std::ptr::from_ref(list)).or_insert_with(first).tools.union_with(&pipeline.tools);
            }
        }
    }

    pub fn report(&self, found: &mut Found) {
        for block in self.policy.config.rule_blocks() {
            self.check_block(&block, found);
        }
        for seen in self.lists.values() {
            let pipeline = std::cell::LazyCell::new(|| self.policy.pipeline(seen.subject));
            for entry in List::Written(seen.list).entries() {
                let tools = self.policy.toolbox.of_entry(entry.text, Use::Allow);
                if tools.is_clear() || !tools.is_subset(&seen.tools) {
                    self.check_grant(entry, &tools, &seen.tools, &pipeline, found);
                }
            }
        }
        self.check_idle_blocks(found);
    }

    fn check_block(&self, block: &Block<'_>, found: &mut Found) {
        let allow = block.node.get("allow").list().filter(|list| List::Written(list).is_empty());
        let restricts_anyway = block.path.contains(&"subagents".to_owned()) && block.node.get("alsoAllow").is_some();
        if let Some(list) = allow.filter(|_| !restricts_anyway && !block.node.get("deny").holds("*")) {
            let passing = self.passing(block);
            let finding = finding!(Warning, "oc-empty-allow", list.location(), key = block.dotted(), tools = passing);
            found.add(finding.with_fix(add_to(&below(&block.path, "deny"), &["*"])));
        }
        if block.path.iter().rev().nth(1).is_some_and(|map| map == "byProvider") && block.key().contains('*') {
            let cause = msg!("oc-idle-provider-pattern");
            found.add(finding!(
                Warning,
                "oc-block-idle",
                block.node.key_location(),
                key = block.dotted(),
                cause = cause
            ));
        }
        let in_sandbox = block.path.iter().rev().nth(1).is_some_and(|holder| holder == "sandbox");
        for key in ["allow", "alsoAllow", "deny"] {
            for entry in block.node.get(key).into_iter().flat_map(|list| List::Written(list).entries()) {
                let built_in = entry.text == "image" || CATALOG.sandbox_default_deny.contains(&entry.text);
                if !(in_sandbox && key == "deny" && built_in) {
                    self.check_name(entry, key == "deny", found);
                }
            }
        }
    }

    /// What the agent of a block, or the first agent, ends up with.
    fn passing(&self, block: &Block<'_>) -> Msg {
        let agent = block.path.get(2).filter(|_| block.path[0] == "agents");
        let subject = Subject { agent: agent.cloned(), session: Some("other".to_owned()), ..Subject::default() };
        let pipeline = self.policy.pipeline(&subject);
        let risky = ["exec", "write", "read"].into_iter().filter(|tool| pipeline.has(tool));
        let all: indexmap::IndexSet<&str> =
            risky.chain(pipeline.toolbox.named(&pipeline.tools).map(|name| &**name)).collect();
        Msg::names(all)
    }

    fn check_name(&self, entry: Entry<'_>, denies: bool, found: &mut Found) {
        let (config, toolbox) = (&self.policy.config, &self.policy.toolbox);
        let (Some(node), name) = (entry.node, canonical(entry.text)) else { return };
        let purpose = if denies { Use::Deny } else { Use::Allow };
        let of_server = name
            .split_once("__")
            .is_some_and(|(server, _)| toolbox.of_entry(&format!("{server}__*"), purpose).ones().next().is_some());
        let mut bundled = CATALOG.bundled_plugin_tools.iter().flat_map(|(id, tools)| tools.iter().chain([id]));
        if !toolbox.of_entry(&name, purpose).is_clear()
            || of_server
            || matches!(&*name, NO_TOOLS | ALL_MCP)
            || toolbox.is_plugin(&name)
            || config.at("plugins.entries").get(&name).is_some()
            || node.string().is_some_and(|text| text.unset.is_some())
            || bundled.any(|known| wildcard(&name, known))
        {
            return;
        }
        let known = toolbox.completions();
        let telling: Vec<&str> = name.split(['_', '-', '.']).filter(|word| !FILLERS.contains(word)).collect();
        let synonym = || SYNONYMS.iter().find(|(word, _)| telling == [*word]);
        let meant = nearest(&name, known.iter().map(|name| &**name)).or_else(|| synonym().map(|(_, tool)| *tool));
        let hint = hint(entry.text, meant, msg!("oc-hint-elsewhere"));
        let effect = if denies { "deny" } else { "allow" };
        let mut finding =
            finding!(Warning, "oc-unknown-tool", node.location(), entry = node.written(), list = effect, hint = hint);
        if meant.is_none() && deceptive(entry.text).is_none() && !name.starts_with("group:") {
            finding.severity = Severity::Note;
        }
        found.add(finding.with_fix(meant.map(|meant| respelling(node, meant))));
    }

    /// An allow entry of which some tools reach no session.
    fn check_grant(
        &self,
        entry: Entry<'_>,
        tools: &Tools,
        reached: &Tools,
        pipeline: &Pipeline<'_>,
        found: &mut Found,
    ) {
        let (toolbox, Some(node)) = (pipeline.toolbox, entry.node) else { return };
        let agent = pipeline.session.agent.id;
        let idle = |cause: Msg| {
            finding!(Warning, "oc-entry-idle", node.location(), entry = node.written(), agent = agent, cause = cause)
        };
        let lost = || tools.difference(reached).filter(|tool| *tool != toolbox.unnamed());
        if tools.is_clear() {
            let misspelt =
                found.0.get(&("oc-unknown-tool", node.location())).is_some_and(|unknown| unknown.fix.is_some());
            let sandbox = pipeline.gate(Stage::Sandbox).filter(|gate| !gate.allowed[toolbox.unnamed()] && !misspelt);
            let lists_it = |list: &List<'_>| list.entries().any(|listed| covers(listed.text, &canonical(entry.text)));
            if let Some(gate) = sandbox.filter(|gate| !gate.allow.iter().any(lists_it) && entry.text != NO_TOOLS) {
                let key = if gate.allow[0].node().is_some() { "allow" } else { "alsoAllow" };
                let fix = add_to(&below(&gate.path, key), &[node.written()]);
                found.add(idle(msg!("oc-idle-in-sandbox", key = key)).with_fix(fix));
            }
        } else if tools.is_disjoint(reached) {
            let Some((tool, gate)) = lost().find_map(|tool| Some((tool, pipeline.stopper(tool)?))) else { return };
            let step = pipeline.step(&self.policy.plugins, gate, tool);
            let left = Msg::names(toolbox.named(&pipeline.tools));
            let mut finding = idle(msg!("oc-idle-stopped", stage = &step.name, cause = &step.detail, left = left));
            finding.related.extend(step.location.map(|place| (place, step.name)));
            let (subject, name) = (pipeline.session.subject.clone(), toolbox.names[tool].to_string());
            let label = msg!("oc-fix-let-through", tool = &name);
            let lift = Intent::Place { subject, tool: name, layer: gate.layer, inside: true };
            let by_default =
                gate.stage == Stage::Sandbox && gate.allow.first().is_some_and(|list| list.node().is_none());
            found.add(finding.with_fix((by_default && lost().count() == 1).then(|| Proposal::new(label, lift))));
        } else if entry.text.starts_with("group:") {
            let unselected =
                lost().filter(|tool| pipeline.stopper(*tool).is_some_and(|gate| gate.stage == Stage::Selection));
            let names = unselected.map(|tool| &*toolbox.names[tool]).filter(|name| CATALOG.candidates.contains(name));
            let names: Vec<&str> = names.collect();
            if !names.is_empty() {
                found.add(finding!(
                    Note,
                    "oc-group-skips-plugin",
                    node.location(),
                    entry = node.written(),
                    tools = Msg::names(names)
                ));
            }
        }
    }

    fn check_idle_blocks(&self, found: &mut Found) {
        let config = &self.policy.config;
        for owner in config.owners() {
            let agent = owner.path.get(2).and_then(|id| config.agent(id));
            let Ever { exec, exec_on_host, sandboxed } =
                *agent.and_then(|agent| self.agents.get(agent.id)).unwrap_or(&self.anywhere);
            let idle = |block: &Block<'_>, cause| {
                finding!(Warning, "oc-block-idle", block.node.key_location(), key = block.dotted(), cause = cause)
            };
            let of_tools = |key| owner.child("tools").and_then(|tools| tools.child(key));
            let grants = |block: &Block<'_>| {
                ExecPolicy::of(&[Some(block.node)]).mode() != "deny"
                    && block.node.members().any(|(key, _)| key != "applyPatch")
            };
            if let Some(block) = of_tools("exec").filter(|block| !exec && grants(block)) {
                let subject = Subject::agent(agent.unwrap_or_else(|| config.first_agent()).id);
                let pipeline = self.policy.pipeline(&subject);
                let stopped = pipeline.toolbox.index("exec").and_then(|tool| Some((tool, pipeline.stopper(tool)?)));
                if let Some((tool, gate)) = stopped {
                    let step = pipeline.step(&self.policy.plugins, gate, tool);
                    let list = below(&gate.path, "alsoAllow");
                    let fixable = gate.stage.is_profile() && super::super::edit::conflict(config, &list).is_none();
                    let cause = msg!(
                        "oc-idle-no-exec",
                        stage = step.name,
                        cause = step.detail,
                        version = super::super::DIALECT.runtime
                    );
                    found.add(idle(&block, cause).with_fix(fixable.then(|| add_to(&list, &["exec"]))));
                }
            }
            let limits = |block: &Block<'_>| {
                block.node.get("safeBins").is_some()
                    || matches!(ExecPolicy::of(&[Some(block.node)]).mode(), "allowlist" | "ask" | "auto")
            };
            if let Some(block) = of_tools("exec").filter(|block| exec && !exec_on_host && limits(block)) {
                found.add(idle(&block, msg!("oc-idle-host-only")));
            }
            let sandbox = if agent.is_some() {
                owner.child("sandbox")
            } else {
                config.sandboxes().find(|block| block.path[1] == "defaults")
            };
            let container =
                sandbox.and_then(|sandbox| sandbox.child("docker").or_else(|| sandbox.child("workspaceAccess")));
            for block in container.into_iter().chain(of_tools("sandbox")).filter(|_| !sandboxed) {
                found.add(idle(&block, msg!("oc-idle-no-sandbox")));
            }
        }
    }
}
