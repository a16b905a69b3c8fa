//! The three columns: a control for every setting.

use std::sync::Arc;

use super::ThreeLayer;
use super::access::layer_name;
use super::roster::Agent;
use super::rule_file::{RuleFile, shown};
use super::session::Session;
use super::settings::{
    self, ALLOWLIST, BLOCKLIST, DELEGATED, GLOBAL_BLOCKLIST, Kind, MAX_NUMBER, OWN_TOOLS, Reading, SHARD, Setting,
    Settings, WITHHELD,
};
use crate::model::{Column, Control, Field, Item, Items, Layer, List, Remark, Section, Subject, Tone};
use crate::syntax::markdown::Word;
use crate::text::Msg;

pub struct Form<'a> {
    policy: &'a Arc<ThreeLayer>,
    subject: &'a Subject,
    session: Session<'a>,
    agent_names: Arc<[Arc<str>]>,
}

fn section(title: Option<Msg>, fields: Vec<Field>) -> Section {
    Section { title, fields, ..Section::default() }
}

fn control(value: &Reading) -> Control {
    let text = value.text.to_string();
    match value.setting.kind {
        Kind::Number => Control::Number { value: value.rank, min: 0, max: MAX_NUMBER },
        Kind::Switch(_) => Control::Switch(value.is_on()),
        Kind::Choice(options) => {
            let option = |option: &&str| ((*option).to_owned(), msg!(format!("{}.{option}", value.setting.id)));
            Control::Choice { value: text, options: options.iter().map(option).collect() }
        }
        _ => Control::Text(text),
    }
}

impl<'a> Form<'a> {
    pub fn new(policy: &'a Arc<ThreeLayer>, subject: &'a Subject) -> Self {
        Self { policy, subject, session: policy.session(subject), agent_names: policy.agents.keys().cloned().collect() }
    }

    pub fn columns(&self) -> [Column; 3] {
        [self.global(), self.parent(), self.subagent()]
    }

    fn global(&self) -> Column {
        let (file, config) = (&self.policy.global, &self.policy.config);
        let mut remarks = vec![Remark::new(Tone::Caution, msg!("tl-not-enforced"))];
        if !self.session.is_subagent() {
            remarks.push(Remark::new(Tone::Muted, msg!("tl-layer-binds-subagents")));
        }
        let in_config = |title: Msg, settings: Settings| Section {
            collapsed: true,
            ..section(Some(title), settings.iter().map(|setting| self.config_field(setting)).collect())
        };
        let files = std::slice::from_ref(file);
        Column {
            title: layer_name(Layer::Left),
            files: vec![file.path.clone(), config.path.clone()],
            remarks,
            sections: vec![
                self.section(None, files, &[&GLOBAL_BLOCKLIST]),
                self.section(Some(msg!("tl-section-limits")), files, settings::LIMITS),
                in_config(msg!("tl-section-config-limits"), settings::CONFIG_LIMITS),
                in_config(msg!("tl-section-config-isolation"), settings::CONFIG_ISOLATION),
                in_config(msg!("tl-section-config-paths"), settings::CONFIG_PATHS),
            ],
        }
    }

    fn parent(&self) -> Column {
        let session = &self.session;
        let parent = session.above.last().copied().unwrap_or(session.agent);
        let name = &parent.name;
        let mut remarks = Vec::new();
        if session.is_subagent() && parent.admission(session.name()).is_none() {
            remarks.push(Remark::new(Tone::Bad, msg!("tl-remark-not-admitted", parent = name, agent = session.name())));
        }
        if let [.., above, _] = session.above.as_slice() {
            remarks.push(Remark::new(Tone::Plain, msg!("tl-remark-nested", parent = name, above = &above.name)));
        }
        Column {
            title: msg!("tl-title-parent", agent = name),
            files: vec![parent.as_parent.path.clone()],
            remarks,
            sections: vec![self.as_parent(None, parent)],
        }
    }

    fn as_parent(&self, title: Option<Msg>, agent: &Agent) -> Section {
        self.section(title, std::slice::from_ref(&agent.as_parent), settings::OF_PARENT)
    }

    fn subagent(&self) -> Column {
        let agent = self.session.agent;
        if !self.session.is_subagent() {
            return Column {
                title: layer_name(Layer::Right),
                remarks: vec![Remark::new(Tone::Muted, msg!("tl-remark-top-level", agent = &agent.name))],
                ..Column::default()
            };
        }
        let files = &agent.as_subagent;
        let (tools, rest) = settings::OF_SUBAGENT.split_at(2);
        let (sandbox, memory) = rest.split_at(4);
        let mut sections = vec![
            self.section(None, files, tools),
            self.section(Some(msg!("tl-section-sandbox")), files, sandbox),
            self.section(Some(msg!("tl-section-memory")), files, memory),
        ];
        let is_twice = |setting: &&&'static Setting| files.iter().all(|file| file.list(setting).is_some());
        let twice: Vec<&Setting> = settings::OF_SUBAGENT.iter().filter(is_twice).copied().collect();
        if !twice.is_empty() {
            let remarks = vec![Remark::new(Tone::Plain, msg!("tl-remark-both-files"))];
            let title = Some(Msg::verbatim(files[1].path.name()));
            sections.insert(1, Section { remarks, ..self.section(title, &files[1..], &twice) });
        }
        let as_parent = self.as_parent(Some(msg!("tl-section-as-parent")), agent);
        sections.push(Section { collapsed: !agent.as_parent.has_keys(), ..as_parent });
        let others = [&files[1], &agent.as_parent].into_iter().filter(|file| file.exists());
        Column {
            title: msg!("tl-title-subagent", agent = &agent.name),
            files: [&files[0]].into_iter().chain(others).map(|file| file.path.clone()).collect(),
            remarks: Vec::new(),
            sections,
        }
    }

    /// Each setting from the first of `files` that has it.
    fn section(&self, title: Option<Msg>, files: &[RuleFile], settings: &[&'static Setting]) -> Section {
        let mut section = section(title, Vec::new());
        for setting in settings {
            let file = files.iter().find(|file| file.list(setting).is_some()).unwrap_or(&files[0]);
            let control = if setting.is_list() {
                Control::List(self.list(file, setting))
            } else {
                let holding = if **setting == SHARD { self.session.shard() } else { self.policy.value(setting, files) };
                let written = file.readings(setting).next().unwrap_or_else(|| holding.clone());
                if let Some(place) = holding.location.as_ref().filter(|_| holding.rank < written.rank) {
                    let text =
                        msg!("tl-remark-stricter", setting = msg!(setting.id), place = place, value = &holding.text);
                    section.remarks.push(Remark::new(Tone::Caution, text));
                }
                control(&written)
            };
            let field =
                Field::new(file.key(setting), setting.id, control).at(file.list(setting).map(|list| list.location()));
            section.fields.push(Field { locked: file.unreadable.clone(), ..field });
        }
        section
    }

    fn config_field(&self, setting: &'static Setting) -> Field {
        let config = &self.policy.config;
        let value = config.reading(setting).unwrap_or_else(|| {
            let twin = settings::LIMITS.iter().find(|limit| limit.twin == Some(setting));
            self.policy.global_value(twin.unwrap_or(&setting))
        });
        let location = config.node(setting).map(|node| config.locate(&node.span));
        let locked = config.is_broken().then(|| msg!("tl-mend-first", file = &config.path));
        Field { locked, ..Field::new(config.key(setting), setting.id, control(&value)).at(location) }
    }

    fn list(&self, file: &RuleFile, setting: &'static Setting) -> List {
        let state = if file.list(setting).is_some() { "empty" } else { "unset" };
        let opposite =
            [(&ALLOWLIST, &BLOCKLIST), (&BLOCKLIST, &ALLOWLIST), (&DELEGATED, &WITHHELD), (&WITHHELD, &DELEGATED)];
        let opposite = opposite.into_iter().filter(|(one, _)| *one == setting);
        let (policy, subject, own) = (self.policy.clone(), self.subject.clone(), file.clone());
        let item =
            move |index| own.words(setting).nth(index).map(|word| policy.session(&subject).item(&own, setting, word));
        let texts = file.words(setting).map(|word| shown(setting, word)).collect();
        List {
            items: Items::lazy(texts, move |index| item(index).unwrap_or_default()),
            completions: match setting.kind {
                Kind::Tools => self.policy.named_tools().names.clone(),
                Kind::Agents => self.agent_names.clone(),
                _ => self.used_elsewhere(setting),
            },
            when_empty: Some(msg!(format!("{}.{state}", setting.id))),
            move_to: opposite.map(|(_, other)| (msg!(other.id), file.key(other))).collect(),
        }
    }

    fn used_elsewhere(&self, setting: &'static Setting) -> Arc<[Arc<str>]> {
        let words = self.policy.rule_files().flat_map(|file| file.words(setting));
        let plain = words.filter(|word| shown(setting, word) == word.text).map(|word| &word.text);
        plain.collect::<std::collections::BTreeSet<_>>().into_iter().cloned().collect()
    }
}

impl Session<'_> {
    fn item(&self, file: &RuleFile, setting: &'static Setting, word: &Word) -> Item {
        let name = &word.text;
        let (tone, note) = match setting.kind {
            Kind::Agents if self.policy.agents.get(name).is_none_or(|agent| agent.location().is_none()) => {
                (Tone::Caution, Some(msg!("tl-note-no-files")))
            }
            _ if *setting == ALLOWLIST => self.fate(name),
            _ if *setting == DELEGATED && file.lists(&OWN_TOOLS).any(|own| !own.has(name)) => {
                (Tone::Muted, Some(msg!("tl-note-not-owned")))
            }
            _ if [&GLOBAL_BLOCKLIST, &WITHHELD, &BLOCKLIST].contains(&setting) => (Tone::Bad, None),
            _ if *setting == settings::APPROVAL => (Tone::Caution, None),
            _ => (Tone::Plain, None),
        };
        let tools = if setting.kind == Kind::Tools { vec![name.clone()] } else { Vec::new() };
        Item { text: shown(setting, word), tone, tools, note, location: Some(file.locate(&word.span)) }
    }

    /// What becomes of a tool that the subagent lists.
    fn fate(&self, tool: &str) -> (Tone, Option<Msg>) {
        match self.gates.iter().find(|gate| !gate.passes(tool)) {
            Some(gate) => (Tone::Muted, Some(gate.step(tool).detail)),
            None => self.approval_step(tool).map_or((Tone::Plain, None), |step| (Tone::Caution, Some(step.detail))),
        }
    }
}
