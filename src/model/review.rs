//! What a review needs to know of a dialect beyond its verdicts.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Call, Handler, Question, Subject};
use crate::text::Msg;
use crate::workspace::Location;

/// Two versions of a policy are compared in three steps: find the terms that differ, let both versions
/// say which questions could turn on them, and put those questions to both evaluators.
pub trait Review {
    /// What bears on the whole project's answers, apart from tool lists and hooks.
    fn terms(&self) -> Vec<Term> {
        Vec::new()
    }

    /// The same for one session.
    fn session_terms(&self, _subject: &Subject) -> Vec<Term> {
        Vec::new()
    }

    /// Sessions with the same stance have the same terms and guards, and get the same answer to any call
    /// of a tool that they both have. A review then asks only one of them.
    fn stance(&self, _subject: &Subject) -> Option<String> {
        None
    }

    /// Whether a session has a tool that its [`ToolSet`](super::ToolSet) does not name.
    /// `None` leaves it to the evaluator.
    fn offers_unnamed(&self, _subject: &Subject, _tool: &str) -> Option<bool> {
        None
    }

    /// A name that stands for the tools that no file names.
    fn unnamed_tool(&self) -> &'static str {
        "any_other_tool"
    }

    /// Questions whose answers could turn on a term, which may come from another version of the project.
    fn probes(&self, _term: &Term) -> Vec<Question> {
        Vec::new()
    }

    /// More such questions, for one session.
    fn session_probes(&self, _subject: &Subject, _term: &Term) -> Vec<Question> {
        Vec::new()
    }

    /// Inputs among which is the one that the session is most free to use with a tool.
    fn freest_inputs(&self, _subject: &Subject, _tool: &str) -> Vec<Value> {
        Vec::new()
    }

    /// Sessions that can arise although no file describes them, such as one started in another mode.
    fn launch_options(&self) -> Vec<Subject> {
        Vec::new()
    }

    fn conduct(&self, _handler: &Handler) -> Conduct {
        Conduct::default()
    }

    /// Whether a lifecycle event is fired for a call, and so tells tools apart.
    fn concerns_a_call(&self, event: &str) -> bool {
        event.to_ascii_lowercase().contains("tool")
    }

    /// Whether anyone but the owner can write to this session.
    fn hears_strangers(&self, _subject: &Subject) -> bool {
        false
    }

    /// What the runtime's own tool can do; `None` for any other tool.
    fn uses(&self, _tool: &str) -> Option<Vec<Use>> {
        None
    }

    /// Whether the session's surroundings keep a tool that it has from giving a capability.
    fn rules_out(&self, _subject: &Subject, _tool: &str, _capability: Capability) -> bool {
        false
    }

    /// An unknown answer is a prompt that may be skipped, so one that is certain to be shown is stricter.
    fn doubts_only_prompts(&self) -> bool {
        false
    }

    /// Every tool comes from the runtime, or from a plugin or server that the files name.
    fn knows_every_source(&self) -> bool {
        false
    }

    /// What bears on access but lies outside the files.
    fn not_checked(&self) -> Vec<Msg> {
        Vec::new()
    }
}

/// A rule or setting, spelt so that two ways of writing it are equal.
#[derive(Clone, Debug)]
pub struct Term {
    /// The setting, or the list that holds the entry.
    pub name: Cow<'static, str>,
    pub value: String,
    /// How the file spells the value, if not like that.
    pub written: Option<String>,
    pub bearing: Bearing,
    /// `None` for a default.
    pub location: Option<Location>,
}

/// What it means that a term differs when no probe's answer does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bearing {
    /// An entry of a list whose whole effect shows in answers: nothing.
    Rule,
    /// A setting of that kind.
    Setting,
    /// A setting that permits more the higher it stands.
    Scale(i64),
    /// An entry that permits more by being there.
    Grant,
    /// An entry that permits less by being there.
    Restriction,
    /// A setting whose effect the files do not tell.
    Opaque,
    /// Something that runs, or steers what does. Its value may hold a secret, and is never shown.
    Code,
}

impl Term {
    pub fn new(name: impl Into<Cow<'static, str>>, value: impl ToString, bearing: Bearing) -> Self {
        Self { name: name.into(), value: value.to_string(), written: None, bearing, location: None }
    }

    #[must_use]
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }

    pub fn shown(&self) -> &str {
        self.written.as_deref().unwrap_or(&self.value)
    }
}

/// What decides a handler's behaviour, beyond what [`Handler`] says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conduct {
    /// What it runs. `None` stands for the whole file that registers it.
    pub code: Option<String>,
    /// What a call must meet besides the matcher.
    pub condition: Option<String>,
    /// Calls that meet the condition.
    pub calls: Vec<Call>,
    /// It could do more than stop calls: approve them, or act by itself.
    pub can_widen: bool,
}

/// One way in which a tool gives a capability.
#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub capability: Capability,
    /// Inputs that do it. With none, any call does.
    pub inputs: Vec<Value>,
    /// The inputs only might do it, as a script might do anything.
    pub doubtful: bool,
}

impl Use {
    pub fn any(capabilities: &[Capability]) -> Vec<Self> {
        capabilities.iter().map(|capability| Self::with(*capability, [])).collect()
    }

    pub fn with(capability: Capability, inputs: impl IntoIterator<Item = Value>) -> Self {
        Self { capability, inputs: inputs.into_iter().collect(), doubtful: false }
    }
}

/// Something that a tool lets an agent do, whatever the tool is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Capability {
    RunCommands,
    ChangeFiles,
    ReadSecrets,
    ReachNetwork,
    SendMessages,
    StartAgents,
    PrivateData,
    UntrustedInput,
}

impl Capability {
    pub const ALL: [Self; 8] = [
        Self::RunCommands,
        Self::ChangeFiles,
        Self::ReadSecrets,
        Self::ReachNetwork,
        Self::SendMessages,
        Self::StartAgents,
        Self::PrivateData,
        Self::UntrustedInput,
    ];

    /// As it is written in a project's review file.
    pub fn id(self) -> &'static str {
        match self {
            Self::RunCommands => "run-commands",
            Self::ChangeFiles => "change-files",
            Self::ReadSecrets => "read-secrets",
            Self::ReachNetwork => "reach-network",
            Self::SendMessages => "send-messages",
            Self::StartAgents => "start-agents",
            Self::PrivateData => "private-data",
            Self::UntrustedInput => "untrusted-input",
        }
    }

    pub fn label(self) -> Msg {
        msg!(format!("capability-{}", self.id()))
    }
}
