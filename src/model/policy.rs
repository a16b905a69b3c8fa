//! The one trait behind which every dialect stands.

use std::sync::Arc;

use serde::Serialize;

use super::{
    AgentNode, BroadLink, Call, ContextChoice, Editing, Finding, Hooks, Link, Review, Run, Simulate, Step, Subject,
    ToolSet, Verdict,
};
use crate::text::Msg;
use crate::workspace::Location;

/// A project's policy, read from one snapshot.
pub trait Policy: Evaluate + Editing + Hooks + Simulate + Review + Send + Sync {}

impl<T: Evaluate + Editing + Hooks + Simulate + Review + Send + Sync> Policy for T {}

pub trait Evaluate {
    /// Whether the runtime would take these files.
    fn health(&self) -> Health;

    /// The agent tree, parents before their children.
    fn agents(&self) -> Vec<AgentNode>;

    /// Fills in what a subject leaves out, or says why there is no such session.
    /// Every other method takes the result, and answers something harmless for any other subject.
    fn resolve(&self, subject: &Subject) -> Result<Subject, Msg>;

    /// The contexts that the files tell apart for this subject's agent.
    fn contexts(&self, subject: &Subject) -> Vec<ContextChoice>;

    /// Every agent in every context that the files tell apart, each resolved.
    fn subjects(&self) -> Vec<Subject> {
        self.agents().into_iter().map(|node| node.subject).collect()
    }

    fn tools(&self, subject: &Subject) -> ToolSet;

    /// The same policy for subjects that all have this [`Subject::mcp`], and may then leave it out.
    /// `None` where that makes no difference.
    fn offering(&self, _mcp: &[String]) -> Option<Arc<dyn Policy>> {
        None
    }

    /// Each layer's part in a tool's place in the diagram: at least one step for each layer.
    fn why(&self, subject: &Subject, tool: &str) -> Vec<Step>;

    fn decide(&self, subject: &Subject, call: &Call, run: &Run) -> Verdict;

    fn spawn(&self, subject: &Subject, target: Option<&str>, run: &Run) -> Verdict;

    /// The agents outside which [`Self::spawn`] refuses every target, if the files name them.
    fn spawn_targets(&self, _subject: &Subject) -> Option<Vec<String>> {
        None
    }

    /// Who can start or message whom.
    fn links(&self) -> Vec<Link>;

    /// The links that are too many to list pair by pair, and so are not in [`Self::links`].
    fn broad_links(&self) -> Vec<BroadLink> {
        Vec::new()
    }

    /// In any order.
    fn findings(&self) -> Vec<Finding>;

    /// Values that are masked on screen and left out of reports, diffs and logs.
    fn secrets(&self) -> Vec<Location>;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Health {
    /// What the runtime would do instead of enforcing these files: refuse to start, ignore one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Msg>,
    /// What anyone who relies on these files must know, even if they are valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<Msg>,
    /// The dotted paths of the values that it refuses.
    pub paths: Vec<String>,
    /// The personal settings files and environment variables that the answers rest on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub personal: Vec<String>,
}
