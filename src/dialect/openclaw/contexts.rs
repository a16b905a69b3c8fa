//! The kinds of session that the config tells apart.

use indexmap::IndexSet;

use super::OpenClaw;
use super::channels::{self, Channel};
use super::config::{Node, Read};
use super::session::{Block, Session, WEB_UI, child_of};
use crate::model::{AgentNode, ContextChoice, LinkKind, Subject};
use crate::text::Msg;

/// The most options of one choice, and the most conversations that are reviewed for one agent.
const MOST: usize = 200;
/// The agent tree lists children while it stays under this many rows for each agent.
const MOST_CHILDREN: usize = 12;

pub fn chat_label(group: Option<&str>, sender: Option<&str>) -> Msg {
    match (group, sender) {
        (Some("*"), _) => msg!("oc-chat-any-group"),
        (Some(group), _) => msg!("oc-chat-group", group = group),
        (None, Some(sender)) => msg!("oc-chat-direct-from", sender = sender),
        (None, None) => msg!("oc-chat-direct"),
    }
}

impl<'a> Session<'a> {
    /// The `tools` blocks of every session in the chain.
    fn tool_blocks(self) -> impl Iterator<Item = Block<'a>> {
        let chain = std::iter::successors(Some(self), |session| session.parent());
        self.global_tools().into_iter().chain(chain.filter_map(Self::agent_tools))
    }

    fn keys_of(self, map: &'static str) -> impl Iterator<Item = &'a str> {
        self.tool_blocks().flat_map(move |tools| tools.node.get(map).members()).map(|(key, _)| key)
    }

    fn models(self) -> IndexSet<&'a str> {
        self.keys_of("byProvider")
            .chain(self.setting("tools.exec.applyPatch").get("allowModels").texts())
            .take(MOST)
            .collect()
    }

    fn channel_names(self) -> IndexSet<String> {
        let mut names: IndexSet<String> =
            channels::configured(self.config).into_iter().map(|channel| channel.name).collect();
        let of_keys = self.keys_of("toolsBySender").filter_map(|key| key.strip_prefix("channel:")?.split(':').next());
        names.extend(of_keys.map(str::to_lowercase));
        if names.is_empty() && self.keys_of("toolsBySender").next().is_some() {
            names.insert(WEB_UI.to_owned());
        }
        names
    }

    /// The senders that have rules of their own in a conversation.
    fn senders(self, channel: &Channel<'a>, group: Option<&str>) -> IndexSet<&'a str> {
        let scopes = channel.scopes(group, None);
        let of_group = scopes.iter().flat_map(|scope| scope.node.get("toolsBySender").members());
        let direct = channel.setting("direct").filter(|_| group.is_none()).map(|block| block.node);
        let keys = self.keys_of("toolsBySender").chain(of_group.chain(direct.members()).map(|(key, _)| key));
        let sender = |key: &'a str| match key.strip_prefix("channel:").and_then(|rest| rest.split_once(':')) {
            Some((on, id)) => on.eq_ignore_ascii_case(&channel.id).then_some(id),
            None => Some(key.strip_prefix("id:").unwrap_or(key)).filter(|id| *id != "*"),
        };
        keys.filter_map(sender).take(MOST).collect()
    }
}

/// `None` if there is nothing to choose. `own` labels the current subject if no option stands for it.
fn choice(
    label: &'static str,
    current: &Subject,
    own: Msg,
    options: impl IntoIterator<Item = (Msg, Subject)>,
) -> Option<ContextChoice> {
    let mut options: Vec<(Msg, Subject)> = options.into_iter().take(MOST).collect();
    let selected = options.iter().position(|(_, subject)| subject == current).unwrap_or(options.len());
    if selected == options.len() {
        options.push((own, current.clone()));
    }
    (options.len() > 1).then(|| ContextChoice { label: msg!(label), options, selected })
}

fn named(name: &Option<String>) -> Msg {
    Msg::verbatim(name.as_deref().unwrap_or_default())
}

impl OpenClaw {
    pub(super) fn tree(&self) -> Vec<AgentNode> {
        // Only an agent with a list can start another, and the window asks for the tree after every edit.
        let reach = self.find_reach(|agent| self.config.setting(agent, "subagents.allowAgents").is_some());
        let mut children: rustc_hash::FxHashMap<&str, Vec<&Subject>> = rustc_hash::FxHashMap::default();
        for link in reach.links.iter().filter(|link| link.kind == LinkKind::Spawn && link.from.agent != link.to.agent) {
            children.entry(link.from.name()).or_default().push(&link.to);
        }
        if children.values().map(Vec::len).sum::<usize>() > MOST_CHILDREN * self.config.agent_count() {
            children.clear();
        }
        let mut rows = Vec::new();
        for agent in self.config.agents() {
            let note = agent.node.is_none().then(|| msg!("oc-agent-implied"));
            let (label, location) = (Msg::verbatim(agent.id), agent.node.map(|node| node.key_location()));
            rows.push(AgentNode {
                subject: Subject::agent(agent.id),
                label,
                indent: 0,
                note,
                location,
                editable: true,
            });
            rows.extend(children.get(agent.id).into_iter().flatten().map(|child| AgentNode {
                subject: (*child).clone(),
                label: Msg::verbatim(child.name()),
                indent: 1,
                location: self.config.agent(child.name()).map(|child| child.location()),
                editable: true,
                note: None,
            }));
        }
        rows
    }

    fn start_choice(&self, session: Session<'_>) -> Option<ContextChoice> {
        let (subject, id) = (session.subject, session.agent.id);
        let top = Subject { parent: None, via: Vec::new(), depth: None, ..subject.clone() };
        let mut options = match subject.channel {
            Some(_) => vec![(msg!("oc-session-top"), top.clone())],
            None => vec![(msg!("oc-session-main"), Subject { session: None, ..top.clone() })],
        };
        if subject.channel.is_none() && session.sandbox_mode() == "non-main" {
            options.push((msg!("oc-session-other"), Subject { session: Some("other".to_owned()), ..top.clone() }));
        }
        let may_start = |list: Option<&Node>| list.holds(id) || list.holds("*");
        let reach =
            self.find_reach(|agent| agent.id == id || may_start(self.config.setting(agent, "subagents.allowAgents")));
        let listed = reach.links.iter().filter(|link| link.kind == LinkKind::Spawn && link.to.name() == id);
        let broad = reach.broad.iter().filter(|link| link.kind == LinkKind::Spawn && link.to.iter().any(|to| to == id));
        let parents = listed.map(|link| link.from.name()).chain(broad.flat_map(|link| &link.from).map(String::as_str));
        options.extend(parents.take(MOST).map(|parent| {
            let child = match subject.parent.as_deref() == Some(parent) {
                true => subject.clone(),
                false => child_of(&Subject { agent: Some(parent.to_owned()), ..top.clone() }, id),
            };
            (msg!("oc-session-spawned", parent = parent), child)
        }));
        let own = subject
            .parent
            .as_ref()
            .map_or(msg!("oc-session-other"), |parent| msg!("oc-session-spawned", parent = parent));
        choice("oc-context-session", subject, own, options)
    }

    pub(super) fn choices(&self, subject: &Subject) -> Vec<ContextChoice> {
        let session = Session::new(&self.config, subject);
        let with = |change: &dyn Fn(&mut Subject)| {
            let mut changed = subject.clone();
            change(&mut changed);
            changed
        };
        let depths = (subject.via.len() as u32 + 1..=session.max_depth()).filter(|_| session.depth > 0);
        let depths = depths.map(|depth| (Msg::verbatim(depth.to_string()), with(&|other| other.depth = Some(depth))));
        let models = session.models().into_iter().map(|model| (Msg::verbatim(model), Some(model.to_owned())));
        let models = [(msg!("oc-model-configured"), None)].into_iter().chain(models);
        let models = models.map(|(label, model)| (label, Subject { provider: model, ..subject.clone() }));
        let on_channel = |name: Option<String>| match name == subject.channel {
            true => subject.clone(),
            false => {
                Subject { channel: name, group: None, sender: None, owner: false, session: None, ..subject.clone() }
            }
        };
        let channels = session.channel_names().into_iter().map(|name| (Msg::verbatim(&*name), on_channel(Some(name))));
        let channels = [(msg!("oc-channel-local"), on_channel(None))].into_iter().chain(channels);
        let mut choices = vec![
            self.start_choice(session),
            choice("oc-context-depth", subject, Msg::verbatim(session.depth.to_string()), depths),
            choice("oc-context-model", subject, named(&subject.provider), models),
            choice("oc-context-channel", subject, named(&subject.channel), channels),
        ];
        if let Some(channel) = session.conversation() {
            let groups: IndexSet<_> =
                [None].into_iter().chain(channel.groups().into_iter().map(|(name, _)| Some(name))).collect();
            let chats = groups
                .into_iter()
                .map(|group| (chat_label(group.as_deref(), None), Subject { group, ..subject.clone() }));
            choices.push(choice("oc-context-chat", subject, named(&subject.group), chats));
            let senders = session.senders(&channel, subject.group.as_deref()).into_iter();
            let senders = senders.map(|id| (Msg::verbatim(id), with(&|other| other.sender = Some(id.to_owned()))));
            let senders = [(msg!("oc-sender-anyone"), with(&|other| other.sender = None))].into_iter().chain(senders);
            choices.push(choice("oc-context-sender", subject, named(&subject.sender), senders));
            let guest = with(&|other| other.owner = false);
            if !Session::new(&self.config, &guest).sender_is_owner() {
                let roles =
                    [(msg!("oc-role-guest"), guest), (msg!("oc-role-owner"), with(&|other| other.owner = true))];
                choices.push(choice("oc-context-role", subject, Msg::default(), roles));
            }
        }
        choices.into_iter().flatten().collect()
    }

    /// Each agent on its own, on each model, in each conversation that reaches it, and under each parent.
    pub(super) fn every_subject(&self) -> Vec<Subject> {
        let config = &self.config;
        let mut subjects = IndexSet::new();
        let configured = channels::configured(config);
        let in_conversation = |top: &Subject, channel: &Channel<'_>, group: Option<String>, sender: Option<String>| {
            let senders = Session::new(config, top).senders(channel, group.as_deref());
            let senders: Vec<_> =
                [sender].into_iter().chain(senders.into_iter().map(|id| Some(id.to_owned()))).collect();
            let there = Subject { channel: Some(channel.name.clone()), group, ..top.clone() };
            senders.into_iter().map(move |sender| Subject { sender, ..there.clone() })
        };
        for top in config.agents().map(|agent| Subject::agent(agent.id)) {
            let session = Session::new(config, &top);
            subjects.insert(top.clone());
            if session.sandbox_mode() == "non-main" {
                subjects.insert(Subject { session: Some("other".to_owned()), ..top.clone() });
            }
            subjects.extend(
                session.models().into_iter().map(|model| Subject { provider: Some(model.to_owned()), ..top.clone() }),
            );
            if session.keys_of("toolsBySender").next().is_some() && configured.is_empty() {
                for name in session.channel_names() {
                    subjects.extend(in_conversation(&top, &Channel::new(config, &name), None, None));
                }
            }
        }
        for channel in &configured {
            for (group, sender) in channel.conversations() {
                let agent =
                    channel.route(group.as_deref(), sender.as_deref()).0.unwrap_or_else(|| config.first_agent());
                subjects.extend(in_conversation(&Subject::agent(agent.id), channel, group, sender));
            }
        }
        let spawns = self.reach().links.iter().filter(|link| link.kind == LinkKind::Spawn);
        subjects.extend(spawns.map(|link| link.to.clone()));
        let broad = self.reach().broad.iter().filter(|link| link.kind == LinkKind::Spawn);
        subjects.extend(broad.flat_map(|link| &link.from).map(|id| child_of(&Subject::agent(id), id)));
        subjects.into_iter().collect()
    }
}
