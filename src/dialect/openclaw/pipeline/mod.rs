//! The filters that a tool must pass to reach a session. Each only removes.

mod gate;
mod trace;

pub use gate::{Gate, Stage, filled};
pub use trace::layer_id;

use std::sync::Arc;

use super::catalog::{CATALOG, WRITING_TOOLS, canonical, sandbox_denies};
use super::config::{Node, Read, path};
use super::session::{Block, Session};
use super::toolbox::{List, Toolbox, Tools, Use};
use crate::model::Layer;
use crate::text::wildcard;

pub struct Pipeline<'a> {
    pub toolbox: &'a Toolbox,
    pub session: Session<'a>,
    pub gates: Vec<Gate<'a>>,
    pub parent: Option<Box<Self>>,
    /// What each layer lets through.
    pub circles: [Tools; 3],
    pub tools: Tools,
}

impl<'a> Pipeline<'a> {
    pub fn new(toolbox: &'a Toolbox, session: Session<'a>) -> Self {
        let parent = session.parent().map(|parent| Box::new(Self::new(toolbox, parent)));
        let circles = [toolbox.all(), toolbox.all(), toolbox.all()];
        let mut pipeline =
            Self { toolbox, session, gates: Vec::with_capacity(8), parent, circles, tools: toolbox.all() };
        pipeline.add_building();
        pipeline.add_rules();
        pipeline.add_session();
        pipeline.add_selection();
        pipeline
    }

    pub fn has(&self, tool: &str) -> bool {
        self.toolbox.index(tool).is_some_and(|index| self.tools[index])
    }

    pub fn gate(&self, stage: Stage) -> Option<&Gate<'a>> {
        self.gates.iter().find(|gate| gate.stage == stage)
    }

    /// The first gate that stops a tool.
    pub fn stopper(&self, tool: usize) -> Option<&Gate<'a>> {
        self.gates.iter().find(|gate| !gate.passes(tool))
    }

    /// The tools that a child would have but for its parent.
    pub fn lost_to_parent(&self) -> Tools {
        let mut lost = self.toolbox.all();
        for gate in self.gates.iter().filter(|gate| gate.stage != Stage::Inherited) {
            lost.intersect_with(&gate.allowed);
            lost.difference_with(&gate.denied);
        }
        lost.difference_with(&self.tools);
        lost
    }

    fn add(&mut self, gate: Gate<'a>) {
        for tools in [&mut self.circles[gate.layer as usize], &mut self.tools] {
            if !Arc::ptr_eq(&gate.allowed, &self.toolbox.everything) {
                tools.intersect_with(&gate.allowed);
            }
            if !Arc::ptr_eq(&gate.denied, &self.toolbox.nothing) {
                tools.difference_with(&gate.denied);
            }
        }
        self.gates.push(gate);
    }

    fn remove(&mut self, stage: Stage, layer: Layer, tools: &'static [&'static str], cause: Option<&'a Node>) {
        self.add(Gate::removing(self.toolbox, stage, layer, tools).from(Vec::new(), cause));
    }

    /// Removes tools because of a setting under `tools`, the agent's own or the global one.
    fn switch_off(&mut self, dotted: &str, own: bool, tools: &'static [&'static str]) {
        let (layer, path) =
            if own { (Layer::Middle, self.session.agent.path(dotted)) } else { (Layer::Left, path(dotted)) };
        let cause = self.session.config.lookup(&path);
        self.add(Gate::removing(self.toolbox, Stage::Switch, layer, tools).from(path, cause));
    }

    fn add_building(&mut self) {
        let session = self.session;
        const SWITCHES: [(&str, &[&str]); 3] = [
            ("tools.updatePlan", &["progress_card"]),
            ("tools.web.fetch.enabled", &["web_fetch"]),
            ("tools.web.search.enabled", &["web_search"]),
        ];
        for (dotted, tools) in SWITCHES.into_iter().filter(|(dotted, _)| session.config.at(dotted).is_off()) {
            self.switch_off(dotted, false, tools);
        }
        let swarm = [(true, session.agent.node), (false, session.config.node())].into_iter().find_map(|(own, base)| {
            ["tools.swarm", "tools.swarm.enabled"].into_iter().find_map(|key| Some((own, key, base.at(key).flag()?)))
        });
        if let Some((own, dotted, false)) = swarm {
            self.switch_off(dotted, own, &["agents_wait"]);
        }
        let (patch, own) =
            (session.setting("tools.exec.applyPatch"), session.agent.at("tools.exec.applyPatch").is_some());
        let models = patch.get("allowModels");
        let listed = |model: &str| models.holds(model) || model.split_once('/').is_some_and(|(_, id)| models.holds(id));
        if patch.get("enabled").is_off() {
            self.switch_off("tools.exec.applyPatch.enabled", own, &["apply_patch"]);
        } else if !models.items().is_empty() && !session.model().is_some_and(listed) {
            self.switch_off("tools.exec.applyPatch.allowModels", own, &["apply_patch"]);
        }
        if !self.toolbox.disabled.is_clear() {
            let gate = Gate::removing(self.toolbox, Stage::Plugin, Layer::Left, &[]);
            self.add(Gate { denied: self.toolbox.disabled.clone().into(), ..gate });
        }
        if session.is_sandboxed() {
            let host_only = &["terminal", "portal", "openclaw", "skill_workshop"];
            self.remove(Stage::NotInSandbox, Layer::Right, host_only, session.setting("sandbox.mode"));
            if session.workspace_access() == "ro" {
                let cause = session.setting("sandbox.workspaceAccess");
                self.remove(Stage::ReadOnlyWorkspace, Layer::Right, &WRITING_TOOLS, cause);
            }
        }
        if session.depth > 0 {
            self.remove(Stage::NotInSubagent, Layer::Right, &["ask_user", "secrets"], None);
        }
    }

    fn add_rules(&mut self) {
        let session = self.session;
        let (global, own) = (session.global_tools(), session.agent_tools());
        let first = |blocks: Vec<Block<'a>>| blocks.into_iter().next();
        let [global_provider, own_provider] =
            [&global, &own].map(|tools| first(session.provider_blocks(tools.clone())));
        self.add_profile(Stage::Profile, own.as_ref(), global.as_ref());
        self.add_profile(Stage::ProviderProfile, own_provider.as_ref(), global_provider.as_ref());
        for (stage, layer, block) in [
            (Stage::Global, Layer::Left, global),
            (Stage::GlobalProvider, Layer::Left, global_provider),
            (Stage::Agent, Layer::Middle, own),
            (Stage::AgentProvider, Layer::Middle, own_provider),
            (Stage::Group, Layer::Middle, first(session.group_blocks())),
            (Stage::Sender, Layer::Middle, first(session.sender_blocks())),
        ] {
            if let Some(block) = block {
                self.add(Gate::of_block(self.toolbox, stage, layer, block));
            }
        }
    }

    /// The agent's `profile` and `alsoAllow` each replace the global one.
    fn add_profile(&mut self, stage: Stage, own: Option<&Block<'a>>, global: Option<&Block<'a>>) {
        let holder = |key| own.into_iter().chain(global).find(|block| block.node.get(key).is_some());
        let Some(chooser) = holder("profile") else { return };
        let cause = chooser.node.get("profile");
        let Some((name, tools)) = cause.text().and_then(|name| CATALOG.profiles.get_key_value(name)) else { return };
        let extender = holder("alsoAllow").unwrap_or(chooser);
        let allow = [List::BuiltIn(tools)].into_iter().chain(filled(extender.node.get("alsoAllow"))).collect();
        let layer = if own.is_some_and(|own| own.path == chooser.path) { Layer::Middle } else { Layer::Left };
        let mut gate = Gate::new(self.toolbox, stage, layer, allow, Vec::new()).from(extender.path.clone(), cause);
        Arc::make_mut(&mut gate.allowed).extend(self.toolbox.added_to_profile(name));
        gate.restricts = *name != "full";
        self.add(gate);
    }

    fn add_session(&mut self) {
        let session = self.session;
        if session.is_sandboxed() {
            self.add(self.sandbox_gate());
        }
        if session.depth > 0 || !session.sender_is_owner() {
            let layer = if session.depth > 0 { Layer::Right } else { Layer::Middle };
            self.remove(Stage::OwnerOnly, layer, &CATALOG.owner_only, None);
        }
        let Some(parent) = &self.parent else { return };
        let mut inherited = Gate::removing(self.toolbox, Stage::Inherited, Layer::Right, &[]);
        for gate in parent.gates.iter().filter(|gate| !gate.stage.builds()) {
            Arc::make_mut(&mut inherited.denied).union_with(&gate.denied);
            inherited.restricts |= gate.restricts;
        }
        if inherited.restricts {
            inherited.allowed = parent.tools.clone().into();
            Arc::make_mut(&mut inherited.allowed)
                .extend(self.toolbox.index("apply_patch").filter(|_| parent.has("write")));
        }
        self.add(self.subagent_gate());
        self.add(inherited);
    }

    fn sandbox_gate(&self) -> Gate<'a> {
        let (session, toolbox) = (self.session, self.toolbox);
        let list = |key: &str| session.setting(&format!("tools.sandbox.tools.{key}")).list();
        let (written, also) = (list("allow"), filled(list("alsoAllow")));
        let base = written.map_or(List::BuiltIn(&CATALOG.sandbox_default_allow), List::Written);
        let allow = match base.is_empty() {
            true => Vec::new(),
            false => [base].into_iter().chain(also).chain([List::BuiltIn(&["view_image"])]).collect(),
        };
        let deny = match list("deny") {
            Some(deny) => {
                let image = deny.texts().any(|entry| wildcard(&canonical(entry), "image"));
                [List::Written(deny)].into_iter().chain(image.then_some(List::BuiltIn(&["view_image"]))).collect()
            }
            None => {
                let denied = sandbox_denies(written.texts().chain(list("alsoAllow").texts()).collect());
                let staying = denied.filter(|name| toolbox.index(name).is_some() || toolbox.is_plugin(name));
                staying.map(|name| List::BuiltIn(std::slice::from_ref(name))).collect()
            }
        };
        let gate = Gate::new(toolbox, Stage::Sandbox, Layer::Right, allow, deny);
        gate.from(session.agent.path("tools.sandbox.tools"), session.setting("sandbox.mode"))
    }

    fn subagent_gate(&self) -> Gate<'a> {
        let rules = self.session.config.at("tools.subagents.tools");
        let lists = [rules.get("allow"), rules.get("alsoAllow")];
        let allow = lists.into_iter().filter(|_| rules.get("allow").is_some()).filter_map(filled).collect();
        let leaf =
            (self.session.depth >= self.session.max_depth()).then_some(List::BuiltIn(&CATALOG.subagent_deny_leaf));
        let deny = [Some(List::BuiltIn(&CATALOG.subagent_deny_always)), leaf, filled(rules.get("deny"))];
        let gate = Gate::new(self.toolbox, Stage::Subagent, Layer::Right, allow, deny.into_iter().flatten().collect());
        gate.from(path("tools.subagents.tools"), rules)
    }

    /// A plugin's tool is built only if some list asks for it, or no list asks for anything.
    fn add_selection(&mut self) {
        let toolbox = self.toolbox;
        let (mut selected, mut asking, mut open) = (toolbox.none(), None, false);
        for gate in self.gates.iter().filter(|gate| !gate.stage.builds()) {
            let mut lists = gate.allow.clone();
            match gate.stage {
                Stage::Inherited if gate.restricts => selected.union_with(&gate.allowed),
                Stage::Profile | Stage::ProviderProfile => {
                    selected.extend(toolbox.added_to_profile(gate.cause.text().unwrap_or_default()));
                }
                Stage::Sandbox | Stage::Subagent => {}
                _ if lists.is_empty() => {
                    lists.extend(filled(gate.cause.get("alsoAllow")));
                    open |= !lists.is_empty();
                }
                _ => {}
            }
            let purpose = if gate.stage == Stage::Sandbox { Use::Allow } else { Use::Select };
            lists.iter().for_each(|list| selected.union_with(&toolbox.of_list(*list, purpose)));
            asking = asking.or((!lists.is_empty() || gate.restricts).then_some(gate));
        }
        if open || asking.is_none() {
            let mut required = toolbox.of_plugins.clone();
            required.difference_with(&toolbox.optional);
            selected.union_with(&required);
        }
        let mut gate = Gate::removing(toolbox, Stage::Selection, asking.map_or(Layer::Left, |gate| gate.layer), &[]);
        selected.toggle_range(..);
        selected.intersect_with(&toolbox.of_plugins);
        gate.denied = selected.into();
        gate.path = asking.map_or_else(|| path("tools"), |gate| gate.path.clone());
        gate.cause = asking.and_then(|gate| gate.allow.iter().find_map(|list| list.node()).or(gate.cause));
        self.add(gate);
    }
}
