//! What a tool can do: as the runtime has it, as the project says, or as its name suggests.

use std::sync::Arc;

use super::Notes;
use crate::model::Capability::{
    self, ChangeFiles, PrivateData, ReachNetwork, ReadSecrets, RunCommands, SendMessages, StartAgents, UntrustedInput,
};
use crate::model::{Policy, Use};

/// A tool that the runtime does not bring.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnTool {
    pub name: Arc<str>,
    pub capabilities: Vec<Capability>,
    /// The project says so; otherwise they are guessed from the name.
    pub declared: bool,
}

impl OwnTool {
    pub fn named(name: &str, notes: &Notes) -> Self {
        let declared = notes.capabilities.get(name).map(|(capabilities, _)| capabilities.clone());
        Self { name: name.into(), declared: declared.is_some(), capabilities: declared.unwrap_or_else(|| guess(name)) }
    }
}

/// A project can add to what the runtime's own tool does, but take nothing from it.
pub(super) fn uses(policy: &dyn Policy, notes: &Notes, tool: &str) -> Vec<Use> {
    let Some(mut uses) = policy.uses(tool) else {
        let own = OwnTool::named(tool, notes);
        // A name that ends in `*` stands for all the other tools of a server.
        let unknown =
            Capability::ALL.into_iter().filter(|given| !own.declared && tool.ends_with('*') && *given != StartAgents);
        let doubtful = unknown.map(|given| Use { doubtful: true, ..Use::with(given, []) });
        return Use::any(&own.capabilities).into_iter().chain(doubtful).collect();
    };
    uses.extend(notes.capabilities.get(tool).into_iter().flat_map(|(declared, _)| Use::any(declared)));
    uses
}

pub fn capabilities_of(policy: &dyn Policy, notes: &Notes, tool: &str) -> Vec<Capability> {
    let uses = uses(policy, notes, tool);
    Capability::ALL.into_iter().filter(|capability| uses.iter().any(|way| way.capability == *capability)).collect()
}

/// A name gives the capabilities if it has one word of each list; an empty list asks for none.
const HINTS: [(&str, &str, &[Capability]); 10] = [
    (
        "exec shell bash terminal powershell ssh",
        "",
        &[RunCommands, ChangeFiles, ReadSecrets, ReachNetwork, PrivateData, UntrustedInput],
    ),
    ("run execute eval", "command code script process", &[RunCommands, ChangeFiles, ReachNetwork]),
    ("write edit delete remove move patch create", "fs file files folder directory", &[ChangeFiles]),
    ("secret secrets cred creds credential credentials password passwords vault", "", &[ReadSecrets, PrivateData]),
    ("web http url fetch browser browse crawl download", "", &[ReachNetwork, UntrustedInput]),
    ("network upload webhook", "", &[ReachNetwork]),
    ("send notify reply publish post", "", &[SendMessages]),
    ("spawn delegate", "", &[StartAgents]),
    (
        "read query get list search export",
        "customer customers order orders user users database db file files fs memory record records mail email inbox",
        &[PrivateData],
    ),
    ("read get list search", "mail email inbox ticket tickets issue issues comment comments", &[UntrustedInput]),
];

fn guess(tool: &str) -> Vec<Capability> {
    let mut spaced = String::with_capacity(tool.len());
    for character in tool.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    let spaced = spaced.to_lowercase();
    let words: Vec<&str> = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |list: &str| list.is_empty() || list.split(' ').any(|word| words.contains(&word));
    let hinted = HINTS.iter().filter(|(first, second, _)| has(first) && has(second));
    let mut capabilities: Vec<Capability> = hinted.flat_map(|(_, _, given)| given.iter().copied()).collect();
    capabilities.sort_unstable();
    capabilities.dedup();
    capabilities
}
