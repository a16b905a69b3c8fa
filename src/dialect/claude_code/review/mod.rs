//! What a review needs to know beyond the verdicts.

mod meet;
mod probes;
mod terms;
mod uses;

use serde_json::Value;

use super::ClaudeCode;
use super::catalog::CATALOG;
use super::session::Mode;
use crate::model::{Conduct, Handler, Question, Review, Subject, Term, Use};
use crate::text::Msg;

impl Review for ClaudeCode {
    fn terms(&self) -> Vec<Term> {
        self.all_terms()
    }

    fn session_terms(&self, subject: &Subject) -> Vec<Term> {
        self.agent_terms(subject)
    }

    fn stance(&self, subject: &Subject) -> Option<String> {
        let session = self.session(subject);
        let alike = session.subagent().filter(|agent| agent.hooks.is_empty() && self.agent_terms(subject).is_empty());
        alike.map(|_| format!("{} {}", session.mode.id(), session.never_asks))
    }

    fn offers_unnamed(&self, subject: &Subject, tool: &str) -> Option<bool> {
        Some(self.withheld(&self.session(subject), tool).is_none() && self.removing_rules(tool).is_empty())
    }

    fn unnamed_tool(&self) -> &'static str {
        "mcp__any_server__any_tool"
    }

    fn probes(&self, term: &Term) -> Vec<Question> {
        self.term_probes(term)
    }

    fn session_probes(&self, subject: &Subject, term: &Term) -> Vec<Question> {
        self.freest_probes(subject, term)
    }

    fn freest_inputs(&self, subject: &Subject, tool: &str) -> Vec<Value> {
        self.freest_calls(subject, tool).into_iter().map(|call| call.input).collect()
    }

    fn launch_options(&self) -> Vec<Subject> {
        let started_in = |mode: Mode, subject| Subject { mode: Some(mode.id().to_owned()), ..subject };
        let main = [Mode::Default, Mode::AcceptEdits, Mode::Bypass].map(|mode| started_in(mode, Subject::default()));
        // Where prompts become denials, a tool that an agent gains may show only in another mode.
        let never_asks = self.session(&Subject::default()).never_asks;
        let agents = self.agents.all().flat_map(|agent| {
            let modes: &[Mode] = match agent.mode {
                Some(_) => &[Mode::Default, Mode::AcceptEdits, Mode::Plan, Mode::DontAsk],
                None if never_asks => &[Mode::Default],
                None => &[],
            };
            modes.iter().map(move |mode| started_in(*mode, Subject::agent(&agent.name)))
        });
        main.into_iter().chain(agents).collect()
    }

    fn conduct(&self, handler: &Handler) -> Conduct {
        self.hook_conduct(handler).unwrap_or_default()
    }

    fn concerns_a_call(&self, event: &str) -> bool {
        CATALOG.event(event).is_about_tool()
    }

    fn uses(&self, tool: &str) -> Option<Vec<Use>> {
        CATALOG.knows_tool(tool).then(|| self.tool_uses(tool))
    }

    fn doubts_only_prompts(&self) -> bool {
        true
    }

    fn knows_every_source(&self) -> bool {
        true
    }

    fn not_checked(&self) -> Vec<Msg> {
        vec![msg!("unchecked-cc-launch"), msg!("unchecked-cc-extensions")]
    }
}
