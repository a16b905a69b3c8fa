//! Texts together with the policy that they mean.

use std::sync::Arc;

use serde_json::{Value, json};

use super::scenarios::follow_rename;
use crate::dialect::Dialect;
use crate::model::{Access, Column, Intent, Policy, Query, Question, Run, Subject};
use crate::text::Msg;
use crate::workspace::{Edit, Snapshot};

/// Immutable and cheap to clone: an edit makes a new one.
#[derive(Clone)]
pub struct Project {
    pub dialect: &'static Dialect,
    pub files: Snapshot,
    pub policy: Arc<dyn Policy>,
}

impl Project {
    pub fn load(dialect: &'static Dialect, files: Snapshot) -> Self {
        Self { dialect, policy: (dialect.load)(&files), files }
    }

    pub fn with(&self, edit: &Edit) -> Result<Self, Msg> {
        Ok(self.on(self.files.with(edit)?))
    }

    /// The same project with other texts. What an edit left alone need not be worked out again.
    #[must_use]
    pub fn on(&self, files: Snapshot) -> Self {
        let policy = self.policy.successor(&files).unwrap_or_else(|| (self.dialect.load)(&files));
        Self { dialect: self.dialect, policy, files }
    }

    /// The project once the intent is carried out.
    pub fn after(&self, intent: &Intent) -> Result<Self, Msg> {
        match intent {
            Intent::All(intents) => intents.iter().try_fold(self.clone(), |project, intent| project.after(intent)),
            Intent::Text(edit) => self.with(edit),
            Intent::RenameAgent { from, to } => {
                self.with(&self.policy.plan(&self.files, intent)?.then(follow_rename(&self.files, from, to)))
            }
            _ => self.with(&self.policy.plan(&self.files, intent)?),
        }
    }

    pub fn columns(&self, subject: &Subject) -> [Column; 3] {
        self.policy.clone().columns(subject)
    }

    /// The answer to a query, as `query` prints it.
    pub fn answer(&self, query: &Query, run: &Run) -> Result<Value, Msg> {
        let policy = &self.policy;
        let subject = || policy.resolve(&query.subject);
        let answer = match &query.question {
            Question::Valid => {
                let health = policy.health();
                json!({ "valid": health.refusal.is_none(), "paths": health.paths })
            }
            Question::Tools => self.tools_answer(&subject()?),
            Question::Call(call) => json!(policy.decide(&subject()?, call, run)),
            Question::Spawn { target } => json!(policy.spawn(&subject()?, target.as_deref(), run)),
            Question::Play { actions } => json!(policy.play(&subject()?, actions, run)),
            Question::Hooks(firing) => json!(policy.fire(&subject()?, firing, run)),
        };
        Ok(self.qualified(answer))
    }

    /// An answer with what it holds for: the runtime, its refusal of the files, and personal settings.
    pub fn qualified(&self, mut answer: Value) -> Value {
        let health = self.policy.health();
        answer["runtime"] = json!(self.dialect.runtime);
        if let Some(refusal) = health.refusal {
            answer["refusal"] = json!(refusal);
        }
        if !health.personal.is_empty() {
            answer["personal"] = json!(health.personal);
        }
        answer
    }

    fn tools_answer(&self, subject: &Subject) -> Value {
        let set = self.policy.tools(subject);
        let with = |access: Access| set.iter().filter(move |(_, state)| state.access == access).map(|(name, _)| name);
        json!({
            "tools": set.effective().collect::<Vec<_>>(),
            "ask": with(Access::Ask).collect::<Vec<_>>(),
            "conditional": with(Access::Conditional).collect::<Vec<_>>(),
            "unknown": with(Access::Unknown).collect::<Vec<_>>(),
            "unbounded": set.unbounded,
        })
    }
}
