//! Adds, renames and removes agents, with the references to them.

use std::collections::BTreeSet;

use super::ThreeLayer;
use super::edit::Draft;
use super::roster::Agent;
use super::session::own_shard;
use super::settings::{ADMITTED, SHARD};
use crate::text::{Msg, deceptive, visible};
use crate::workspace::{Change, FilePath, Splice};

const MAX_NAME_LENGTH: usize = 64;

impl ThreeLayer {
    fn known(&self, name: &str) -> Result<&Agent, Msg> {
        self.agents.get(name).map(AsRef::as_ref).ok_or_else(|| self.no_such_agent(name))
    }

    /// A new name must suit a folder on any system, where upper and lower case may be the same.
    fn check_new_name(&self, name: &str) -> Result<(), Msg> {
        let is_plain = name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
            && name.chars().all(|sign| sign.is_alphanumeric() || matches!(sign, '_' | '-' | '.'))
            && !name.ends_with('.');
        if !is_plain || name.chars().count() > MAX_NAME_LENGTH || deceptive(name).is_some() {
            return Err(msg!("tl-bad-agent-name", name = visible(name), most = MAX_NAME_LENGTH));
        }
        let lower = name.to_lowercase();
        match self.agents.values().find(|agent| agent.name.to_lowercase() == lower && agent.location().is_some()) {
            Some(taken) => Err(msg!("tl-agent-exists", name = &taken.name)),
            None => Ok(()),
        }
    }

    /// A new agent starts with no tools. Under a parent, an existing one is only admitted.
    pub(super) fn add_agent(&self, draft: &mut Draft, name: &str, parent: Option<&str>) -> Result<(), Msg> {
        let layout = &self.config.layout;
        let Some(parent) = parent else {
            self.check_new_name(name)?;
            let text = format!("# {name}\n\ntools.allowlist:\n\nallowAgents:\n\ndelegateToolAllowlist:\n");
            return create(draft, layout.parent.of(name), text);
        };
        let parent = self.known(parent)?;
        let exists = self.agents.get(name).is_some_and(|agent| agent.location().is_some());
        if !exists || parent.admission(name).is_some() || *parent.name == *name {
            self.check_new_name(name)?;
            let text =
                format!("# {name}\n\ntools.allowlist:\n\nsandbox.mode: non-main\nsandbox.networkWhitelist: []\n");
            create(draft, layout.subagent.of(name), text)?;
        }
        draft.add(&parent.as_parent.path, &ADMITTED, &[name])
    }

    pub(super) fn rename_agent(&self, draft: &mut Draft, from: &str, to: &str) -> Result<(), Msg> {
        let agent = self.known(from)?;
        if from == to {
            return Ok(());
        }
        self.check_new_name(to)?;
        let (old_shard, new_shard) = (own_shard(from), own_shard(to));
        for file in self.distinct_files() {
            let admissions = file.words(&ADMITTED).map(|word| (word, from, to));
            let shards = file.words(&SHARD).flat_map(|word| [(word, &*old_shard, &*new_shard), (word, from, to)]);
            let references = admissions.chain(shards).filter(|(word, old, _)| *word.text == **old);
            let splices = references.map(|(word, _, new)| Splice::replace(word.span.clone(), new));
            draft.splice(&file.path, splices.collect())?;
        }
        let mut moves = BTreeSet::new();
        for (file, pattern) in agent.files().zip(self.config.layout.patterns()) {
            if file.exists() && pattern.is_personal() {
                moves.insert((file.path.clone(), pattern.of(to)));
            }
        }
        let patterns = self.config.layout.patterns();
        for (old, new) in patterns.iter().filter_map(|pattern| pattern.folder(from).zip(pattern.folder(to))) {
            let others = self.files.walk(&old).into_iter().filter(|path| agent.files().all(|file| file.path != *path));
            moves.extend(others.filter_map(|path| Some((path.clone(), new.child(path.under(&old)?)))));
        }
        if moves.is_empty() && agent.location().is_none() && self.tree().row_of(from).is_some_and(|row| row.len() == 1)
        {
            return self.add_agent(draft, to, None);
        }
        moves.into_iter().try_for_each(|(from, to)| {
            refuse_to_overwrite(draft, &to)?;
            draft.change(Change::Move { from, to })
        })
    }

    /// Its rule files go. Anything else in its folder stays.
    pub(super) fn remove_agent(&self, draft: &mut Draft, name: &str) -> Result<(), Msg> {
        let agent = self.known(name)?;
        for parent in self.agents.values().filter(|parent| parent.as_parent.lists(&ADMITTED).any(|list| list.has(name)))
        {
            draft.remove(&parent.as_parent.path, &ADMITTED, name)?;
        }
        let files = agent.files().zip(self.config.layout.patterns());
        let mut own = files.filter(|(file, pattern)| file.exists() && pattern.is_personal());
        own.try_for_each(|(file, _)| draft.change(Change::Delete(file.path.clone())))
    }
}

fn refuse_to_overwrite(draft: &Draft, path: &FilePath) -> Result<(), Msg> {
    if draft.files.exists(path) { Err(msg!("tl-file-exists", file = path)) } else { Ok(()) }
}

fn create(draft: &mut Draft, path: FilePath, text: String) -> Result<(), Msg> {
    refuse_to_overwrite(draft, &path)?;
    draft.change(Change::Write(path, text))
}
