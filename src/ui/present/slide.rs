//! What one slide shows, and the words that go with it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::lesson::Words;
use crate::analysis::Project;
use crate::model::{Action, Assumption, Call, Playback, Policy, Run, Subject};
use crate::workspace::FilePath;

pub struct Slide {
    pub show: Show,
    /// What the slide shows until the presenter edits it.
    pub project: Project,
    pub script: Script,
    /// What the lesson changed for this slide.
    pub changes: Vec<ChangedLine>,
    /// It is one of the calls picked for the session that is shown.
    pub is_suggested: bool,
}

impl Slide {
    pub fn new(show: Show, project: &Project) -> Self {
        Self { show, project: project.clone(), script: Script::default(), changes: Vec::new(), is_suggested: false }
    }
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Show {
    Cover,
    /// The tools that are left after this many layers.
    Sieve(usize),
    Diagram,
    Hooks,
    Question(Question),
}

impl Show {
    /// How the presentation of any project begins.
    pub const BUILD_UP: [Self; 6] =
        [Self::Sieve(0), Self::Sieve(1), Self::Sieve(2), Self::Sieve(3), Self::Diagram, Self::Hooks];
}

impl From<Question> for Show {
    fn from(question: Question) -> Self {
        Self::Question(question)
    }
}

/// A lesson's words in place of the usual ones.
#[derive(Clone, Default)]
pub struct Script {
    pub title: Option<Words>,
    pub say: Option<Words>,
    /// Replaces `say` once the answer is out.
    pub moral: Option<Words>,
}

pub struct ChangedLine {
    pub file: FilePath,
    pub added: bool,
    pub text: String,
}

/// "Will this be allowed?" It holds no answer: that is always the evaluator's.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub steps: Vec<Action>,
    #[serde(default)]
    pub assume: BTreeMap<String, Assumption>,
    /// A lesson's words for the steps.
    pub worded: Option<Words>,
}

impl Question {
    pub fn of(call: Call) -> Self {
        Self { steps: vec![Action::Call(call)], assume: BTreeMap::new(), worded: None }
    }

    /// A lone call is put to a session that is running already, as in the diagram.
    pub fn answer(&self, policy: &dyn Policy, subject: &Subject, run: Run) -> Playback {
        let run = Run { assume: self.assume.clone(), ..run };
        match self.steps.as_slice() {
            [Action::Call(call)] => policy.decide(subject, call, &run).into(),
            steps => policy.play(subject, steps, &run),
        }
    }
}
