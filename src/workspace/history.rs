//! Undo and redo. A step keeps only the bytes that differ, so history needs no limit.

use std::collections::BTreeSet;

use super::{FilePath, Snapshot, Splice};
use crate::text::Msg;

/// One file's change. `None` on a side means that the file does not exist there.
pub(super) struct Patch {
    path: FilePath,
    at: usize,
    removed: Option<String>,
    inserted: Option<String>,
}

impl Patch {
    pub fn between(path: &FilePath, before: Option<&str>, after: Option<&str>) -> Self {
        let (old, new) = (before.unwrap_or_default(), after.unwrap_or_default());
        let at = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let same_end = old[at..].bytes().rev().zip(new[at..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let tail = old.len() - old.ceil_char_boundary(old.len() - same_end);
        let middle = |text: &str| text[at..text.len() - tail].to_owned();
        Self { path: path.clone(), at, removed: before.map(middle), inserted: after.map(middle) }
    }

    /// Takes the change back, and becomes the patch that makes it again.
    fn revert(&mut self, files: &mut Snapshot) {
        std::mem::swap(&mut self.removed, &mut self.inserted);
        let current = files.read(&self.path).ok();
        let current = current.as_ref().map_or("", |source| &source.text);
        let range = self.at..self.at + self.removed.as_ref().map_or(0, String::len);
        match &self.inserted {
            None => files.write(&self.path, None),
            Some(text) => {
                if let Some(text) = Splice::apply(&[Splice::replace(range, text)], current) {
                    files.write(&self.path, Some(text));
                }
            }
        }
    }
}

struct Step {
    label: Msg,
    patches: Vec<Patch>,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The last thing that happened was an edit, which typing may continue.
    open: bool,
}

impl History {
    pub fn record(&mut self, label: Msg, patches: Vec<Patch>, merge: bool) {
        if patches.is_empty() {
            return;
        }
        match self.done.last_mut() {
            Some(last) if merge && self.open => last.patches.extend(patches),
            _ => self.done.push(Step { label, patches }),
        }
        self.undone.clear();
        self.open = true;
    }

    /// Makes the next edit a step of its own.
    pub fn seal(&mut self) {
        self.open = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self, files: &mut Snapshot) -> Option<Msg> {
        self.seal();
        revert_last(&mut self.done, &mut self.undone, files)
    }

    pub fn redo(&mut self, files: &mut Snapshot) -> Option<Msg> {
        self.seal();
        revert_last(&mut self.undone, &mut self.done, files)
    }

    /// Drops the steps that no longer fit because these files were replaced from outside,
    /// and the steps that could be reached only through those.
    pub fn forget(&mut self, replaced: &[FilePath]) {
        for steps in [&mut self.done, &mut self.undone] {
            let mut stale: BTreeSet<FilePath> = replaced.iter().cloned().collect();
            steps.reverse();
            steps.retain(|step| {
                let fits = !step.patches.iter().any(|patch| stale.contains(&patch.path));
                if !fits {
                    stale.extend(step.patches.iter().map(|patch| patch.path.clone()));
                    self.open = false;
                }
                fits
            });
            steps.reverse();
        }
    }
}

fn revert_last(from: &mut Vec<Step>, to: &mut Vec<Step>, files: &mut Snapshot) -> Option<Msg> {
    let mut step = from.pop()?;
    step.patches.reverse();
    step.patches.iter_mut().for_each(|patch| patch.revert(files));
    let label = step.label.clone();
    to.push(step);
    Some(label)
}
