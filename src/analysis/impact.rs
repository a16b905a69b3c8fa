//! What an edit does to tool lists beyond what was asked of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Project;
use super::pairing::Pairing;
use crate::model::{Access, AgentNode, Cancel, Control, Intent, List, Subject};
use crate::text::Msg;

/// The same change of access to the same tools, for one or more agents.
#[derive(Clone, Debug, PartialEq)]
pub struct SideEffect {
    pub agents: Vec<String>,
    pub tools: Vec<Arc<str>>,
    pub after: Access,
    pub wider: bool,
}

impl SideEffect {
    pub fn describe(&self) -> Msg {
        let tools = if self.tools.is_empty() { msg!("impact-unnamed-tools") } else { Msg::names(&self.tools) };
        msg!("impact-line", agents = Msg::names(&self.agents), tools = tools, access = self.after.label())
    }
}

/// The changes that `intent`, meant for `subject`, brings to other agents or to other tools; widenings first.
pub fn side_effects(
    before: &Project,
    after: &Project,
    subject: &Subject,
    intent: &Intent,
    cancel: &Cancel,
) -> Vec<SideEffect> {
    let asked = asked_tools([before, after], subject, intent);
    let agents = after.policy.agents();
    let owner = owner(&agents, intent).map(str::to_owned);
    let remaining: BTreeSet<Subject> = agents.into_iter().map(|node| node.subject).collect();
    let others = before.policy.agents().into_iter().map(|node| node.subject).filter(|other| remaining.contains(other));
    let subjects: BTreeSet<Subject> = others.chain(after.policy.resolve(subject).ok()).collect();

    let mut groups: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
    let mut pairing = Pairing::default();
    for other in subjects.iter().take_while(|_| !cancel.is_cancelled()) {
        let (old, new) = (before.policy.tools(other), after.policy.tools(other));
        let own = other.agent == subject.agent || owner.as_deref() == Some(other.name());
        let mut changed: BTreeMap<(bool, Access), Vec<Arc<str>>> = BTreeMap::new();
        for (tool, [before, after]) in pairing.differences([&old, &new]) {
            let (before, after) = (before.unwrap_or(old.unnamed()), after.unwrap_or(new.unnamed()));
            if before != after && (!own || asked.as_ref().is_some_and(|asked| !asked.contains(&tool))) {
                changed.entry((after > before, after)).or_default().push(tool);
            }
        }
        if old.unbounded != new.unbounded && (!own || asked.is_some()) {
            changed.entry((old.unbounded, new.unnamed())).or_default();
        }
        for ((narrower, access), tools) in changed {
            groups.entry((narrower, access, tools)).or_default().insert(other.name().to_owned());
        }
    }
    let effect = |((narrower, after, tools), agents): ((bool, _, _), BTreeSet<_>)| SideEffect {
        agents: agents.into_iter().collect(),
        tools,
        after,
        wider: !narrower,
    };
    groups.into_iter().map(effect).collect()
}

/// The agent whose own file holds the list that is changed, as a parent's does while its subagent is shown.
fn owner<'a>(agents: &'a [AgentNode], intent: &Intent) -> Option<&'a str> {
    match intent {
        Intent::Add(key, _) | Intent::Remove(key, _) => {
            let in_file =
                agents.iter().filter(|node| node.location.as_ref().is_some_and(|place| place.file == key.file));
            let mut names = in_file.map(|node| node.subject.name());
            names.next().filter(|first| names.all(|name| name == *first))
        }
        Intent::All(intents) => owner(agents, intents.first()?),
        _ => None,
    }
}

/// The tools that an intent names, the members of a group included; `None` if it is not about particular tools.
fn asked_tools(projects: [&Project; 2], subject: &Subject, intent: &Intent) -> Option<BTreeSet<Arc<str>>> {
    match intent {
        Intent::Place { tool, .. } => Some([tool.as_str().into()].into()),
        Intent::Add(key, entry) | Intent::Remove(key, entry) => {
            let sections = projects.iter().flat_map(|project| project.columns(subject)).flat_map(|c| c.sections);
            let fields = sections.flat_map(|section| section.fields).filter(|field| field.key == *key);
            let members = fields.flat_map(|field| {
                let Control::List(List { items, .. }) = field.control else { return Vec::new() };
                let same = (0..items.texts().len()).filter(|index| *items.texts()[*index] == **entry);
                same.flat_map(|index| items.get(index).tools).collect()
            });
            Some(members.chain([entry.as_str().into()]).collect())
        }
        Intent::All(intents) => {
            let each: Option<Vec<_>> = intents.iter().map(|intent| asked_tools(projects, subject, intent)).collect();
            Some(each?.into_iter().flatten().collect())
        }
        _ => None,
    }
}
