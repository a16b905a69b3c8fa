//! The three columns: Global, Agent and Session.

mod form;
mod global;
mod shared;

use std::sync::Arc;

use super::OpenClaw;
use super::channels;
use super::config::{Read, below, main_file, path};
use super::contexts::chat_label;
use super::edit::NEW_GROUP;
use super::pipeline::{Pipeline, Stage, layer_id};
use super::session::Session;
use super::toolbox::Use;
use crate::model::{Column, Control, Editing, Intent, Layer, Policy, Remark, Section, Subject, Tone};
use crate::text::Msg;
use crate::workspace::{Edit, FilePath, Location, Snapshot};
use form::{Form, Remarked, ask, dialog, field, options, section};
use shared::joined;

const MOST_GROUPS: usize = 8;

impl Form<'_> {
    fn agent_sections(self) -> Vec<Section> {
        let session = self.pipeline.session;
        let (own, tools) = (session.agent.path(""), session.agent.path("tools"));
        let global = self.config.at("tools.profile").text();
        let unset = global.map_or_else(|| msg!("oc-profile-none"), |name| msg!("oc-profile-global", profile = name));
        let fields = [self.profile(&tools, unset)].into_iter().chain(self.rules(&tools));
        let mut sections = vec![Section { fields: fields.collect(), ..Section::default() }];
        sections.extend(self.blocks(&below(&tools, "byProvider"), "oc-section-provider"));
        sections.extend(self.channel_sections());
        sections.extend(self.blocks(&below(&tools, "toolsBySender"), "oc-section-sender"));
        sections.extend(self.blocks(&path("tools.toolsBySender"), "oc-section-sender-global"));
        let cannot_spawn = (!self.pipeline.has("sessions_spawn")).then(|| msg!("oc-remark-no-spawn"));
        let group =
            vec![ask("channel", "channel", session.channel().unwrap_or("telegram")), ask("group", "group-id", "*")];
        let more = vec![
            self.new_block(&below(&tools, "byProvider"), "add-own-provider", "provider-key"),
            self.new_block(&below(&tools, "toolsBySender"), "add-own-sender", "sender-key"),
            self.new_block(&path("tools.toolsBySender"), "add-sender", "sender-key"),
            dialog(&path(NEW_GROUP), "add-group", group),
        ];
        sections.extend([
            section(msg!("oc-section-spawning"), false, self.spawn_fields(&own)).remark(Tone::Muted, cannot_spawn),
            self.commands_and_files(&own),
            section(msg!("oc-section-add-rules"), false, more),
        ]);
        sections
    }

    /// The settings of the chosen conversation, or else of the first few groups that have rules.
    fn channel_sections(self) -> Vec<Section> {
        let session = self.pipeline.session;
        let Some(channel) =
            session.conversation().filter(|channel| self.config.get("channels").get(&channel.id).is_some())
        else {
            let channels = channels::configured(self.config);
            let groups =
                channels.iter().flat_map(|channel| channel.groups().into_iter().map(|group| (&channel.name, group)));
            let sections = groups.filter_map(|(channel, (name, group))| {
                let title = msg!("oc-on-channel", channel = channel, chat = chat_label(Some(&name), None));
                Some(self.block_section(title, &group.child("tools")?.path, false))
            });
            return sections.take(MOST_GROUPS).collect();
        };
        let (group, sender) = (session.subject.group.as_deref(), session.subject.sender.as_deref());
        let at = |key| channel.setting(key).map_or_else(|| below(&channel.path(), key), |block| block.path);
        let mut admission = vec![
            self.choice(
                &at("dmPolicy"),
                "dm-policy",
                "pairing",
                options(&["pairing", "allowlist", "open", "disabled"]),
            ),
            self.list(&at("allowFrom"), "allow-from", "nobody", Arc::default()),
            self.choice(&at("groupPolicy"), "group-policy", "allowlist", options(&["allowlist", "open", "disabled"])),
        ];
        admission.retain(|field| super::validate::has_place(&field.key.path));
        let mut sections = Vec::new();
        for scope in channel.scopes(group, sender) {
            let chat = if group.is_some() { chat_label(Some(scope.key()), None) } else { chat_label(None, sender) };
            let title = msg!("oc-on-channel", channel = &channel.name, chat = chat);
            sections.extend(scope.child("tools").map(|tools| self.block_section(title, &tools.path, false)));
            sections.extend(self.blocks(&below(&scope.path, "toolsBySender"), "oc-section-sender-group"));
        }
        let here = channel.scopes(group, sender).into_iter().next();
        admission.extend(
            here.map(|scope| self.new_block(&below(&scope.path, "toolsBySender"), "add-group-sender", "sender-key")),
        );
        sections.push(section(msg!("oc-section-channel", channel = &channel.name), false, admission));
        sections
    }

    fn session_sections(self) -> Vec<Section> {
        let session = self.pipeline.session;
        let (own, defaults) = (session.agent.path(""), path("agents.defaults"));
        let (sandboxed, is_child) = (session.is_sandboxed(), session.depth > 0);
        let mut container = self.sandbox_fields(&own);
        let first: Vec<_> = container.drain(..2).collect();
        let no_sandbox = || (!sandboxed).then(|| msg!("oc-remark-not-sandboxed"));
        let limit =
            |key, id, default, range| self.number(&joined(&path("agents.defaults.subagents"), key), id, default, range);
        let mut limits = vec![
            limit("maxSpawnDepth", "max-depth", 5, 1..=5),
            limit("maxChildrenPerAgent", "max-children", 5, 1..=20),
            limit("maxConcurrent", "max-concurrent", 8, 1..=1000),
            limit("runTimeoutSeconds", "run-timeout", 0, 0..=604_800),
        ];
        limits.extend(self.spawn_fields(&defaults));
        let shared_sandbox = self.sandbox_fields(&defaults).into_iter().chain(self.rules(&path("tools.sandbox.tools")));
        let subagents = section(msg!("oc-section-subagents"), is_child, self.rules(&path("tools.subagents.tools")));
        let mut sections = vec![
            Section { fields: first, ..Section::default() },
            section(msg!("oc-section-sandbox-tools"), sandboxed, self.rules(&joined(&own, "tools.sandbox.tools")))
                .remark(Tone::Muted, no_sandbox()),
            section(msg!("oc-section-container"), false, container).remark(Tone::Muted, no_sandbox()),
            subagents.remark(Tone::Muted, (!is_child).then(|| msg!("oc-remark-not-a-subagent"))),
        ];
        sections.extend(self.pipeline.parent.as_deref().map(|parent| self.inherited_section(parent)));
        sections.push(section(msg!("oc-section-limits"), false, limits));
        sections.push(section(msg!("oc-section-sandbox-defaults"), false, shared_sandbox.collect()));
        sections
    }

    fn inherited_section(self, parent: &Pipeline<'_>) -> Section {
        let lost = self.pipeline.lost_to_parent();
        let prose = msg!(
            "oc-inherited",
            count = lost.count_ones(..lost.len() - 1),
            tools = Msg::names(self.pipeline.toolbox.named(&lost))
        );
        let fields = vec![field(&path("+inherited"), "inherited", Control::Prose(prose))];
        section(msg!("oc-section-inherited", parent = parent.session.agent.id), true, fields)
    }

    fn remarks(self, layer: Layer) -> Vec<Remark> {
        let session = self.pipeline.session;
        let replaced = |key: &str| session.agent.get("tools").get(key).and(self.config.get("tools").get(key)).is_some();
        let overrides = |id| {
            ["profile", "alsoAllow"]
                .into_iter()
                .filter(|key| replaced(key))
                .map(move |key| msg!(id, agent = session.agent.id, key = key))
        };
        let caution = |text| Remark::new(Tone::Caution, text);
        match layer {
            Layer::Left => overrides("oc-remark-replaced").map(caution).collect(),
            Layer::Middle => {
                let backend =
                    session.own_backend().map(|(backend, _)| caution(msg!("oc-remark-backend", backend = backend)));
                let guest = self.pipeline.gate(Stage::OwnerOnly).filter(|gate| gate.layer == layer);
                backend.into_iter().chain(guest.map(|_| Remark::new(Tone::Plain, msg!("oc-remark-guest")))).collect()
            }
            Layer::Right if session.sandbox_mode() == "non-main" && !session.is_sandboxed() => {
                vec![caution(msg!("oc-remark-main-spared"))]
            }
            Layer::Right => Vec::new(),
        }
    }

    /// The file that holds most of a column's settings, then the others.
    fn files(self, layer: Layer) -> Vec<FilePath> {
        let agent = self.pipeline.session.agent;
        let main = match layer {
            Layer::Left => self.config.get("tools"),
            Layer::Middle => agent.get("tools").or(agent.node),
            Layer::Right => self.pipeline.session.setting("sandbox"),
        };
        let first = main.map_or_else(main_file, |node| node.spot.source.path.clone());
        let others = self.config.sources.iter().map(|source| source.path.clone()).filter(|path| *path != first);
        [first.clone()].into_iter().chain(others).collect()
    }
}

fn circle(session: Session<'_>, layer: Layer) -> Msg {
    match (layer, session.is_sandboxed(), session.depth > 0) {
        (Layer::Left, ..) => msg!("oc-column-global"),
        (Layer::Middle, ..) => msg!("oc-circle-agent", agent = session.agent.id),
        (Layer::Right, true, true) => msg!("oc-circle-sandboxed-subagent"),
        (Layer::Right, true, false) => msg!("oc-circle-sandbox"),
        (Layer::Right, false, true) => msg!("oc-circle-subagent"),
        (Layer::Right, false, false) => msg!("oc-circle-host"),
    }
}

impl Editing for OpenClaw {
    fn columns(self: Arc<Self>, subject: &Subject) -> [Column; 3] {
        let toolbox = self.toolbox_for(subject, None);
        let pipeline = Pipeline::new(&toolbox, Session::new(&self.config, subject));
        let agent_ids = self.config.agents().map(|agent| Arc::from(agent.id)).collect();
        let form = Form { config: &self.config, pipeline: &pipeline, agent_ids: &agent_ids };
        Layer::ALL.map(|layer| Column {
            title: match layer {
                Layer::Middle => msg!("oc-column-agent-named", agent = pipeline.session.agent.id),
                _ => msg!(format!("oc-column-{}", layer_id(layer))),
            },
            files: form.files(layer),
            remarks: form.remarks(layer),
            sections: match layer {
                Layer::Left => form.global_sections(),
                Layer::Middle => form.agent_sections(),
                Layer::Right => form.session_sections(),
            },
        })
    }

    fn circles(&self, subject: &Subject) -> [Msg; 3] {
        Layer::ALL.map(|layer| circle(Session::new(&self.config, subject), layer))
    }

    fn successor(&self, files: &Snapshot) -> Option<Arc<dyn Policy>> {
        Some(Arc::new(Self::load(files, None, Some(&self.toolbox))))
    }

    fn plan(&self, files: &Snapshot, intent: &Intent) -> Result<Edit, Msg> {
        super::edit::plan(self, files, intent)
    }

    fn mentions(&self, subject: &Subject, tool: &str) -> Vec<Location> {
        let toolbox = self.toolbox_for(subject, None);
        let Some(index) = toolbox.index(tool) else { return Vec::new() };
        let pipeline = Pipeline::new(&toolbox, Session::new(&self.config, subject));
        let gates = std::iter::successors(Some(&pipeline), |child| child.parent.as_deref()).flat_map(|one| &one.gates);
        let entries = gates
            .flat_map(|gate| [Use::Allow, Use::Deny].map(|purpose| gate.matching(&toolbox, index, purpose)))
            .flatten();
        entries.filter_map(|entry| entry.node.place()).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}
