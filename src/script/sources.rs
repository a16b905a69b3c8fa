//! What follows from the files that the entries are made of, and from those that they share.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::script::{Memory, Script};
use crate::workspace::{FilePath, ReadError, Source};

/// An entry's file, then those that it imports.
pub type Sources = Result<Vec<Arc<Source>>, ReadError>;

fn paths(sources: &[Arc<Source>]) -> impl Iterator<Item = &FilePath> {
    sources.iter().map(|source| &source.path)
}

/// The files that are imported by an entry which no other entry imports.
pub fn helpers(entries: &[Sources]) -> FxHashSet<FilePath> {
    let parts = || entries.iter().flatten().filter_map(|sources| sources.split_first());
    let imported: FxHashSet<&FilePath> = parts().flat_map(|(_, imports)| paths(imports)).collect();
    let roots = parts().filter(|(own, _)| !imported.contains(&own.path));
    roots.flat_map(|(_, imports)| paths(imports)).cloned().collect()
}

/// An entry is stateless only if nothing that it can see could be changed by any entry.
pub fn memories(entries: &[Sources]) -> Vec<Memory> {
    let entries: Vec<&[Arc<Source>]> = entries.iter().map(|sources| sources.as_deref().unwrap_or_default()).collect();
    let most = |sources: &&[Arc<Source>]| sources.iter().map(|source| Script::of(source).memory).max();
    let own: Vec<Memory> = entries.iter().map(|sources| most(sources).unwrap_or_default()).collect();
    let stateful = entries.iter().zip(&own).filter(|(_, memory)| **memory != Memory::None);
    let touched: FxHashSet<&FilePath> = stateful.flat_map(|(sources, _)| paths(sources)).collect();
    let has_globals = own.contains(&Memory::Global);
    let is_exposed = |sources| has_globals || paths(sources).any(|path| touched.contains(path));
    entries.iter().zip(own).map(|(sources, own)| if is_exposed(sources) { own.max(Memory::Own) } else { own }).collect()
}
