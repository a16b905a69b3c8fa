//! What a review needs to know of this dialect.

mod probes;
mod terms;
mod uses;

use super::OpenClaw;
use super::config::Read;
use super::session::{Session, child_of};
use crate::model::{Capability, Conduct, Effect, Handler, Question, Review, Subject, Term, Use};
use crate::text::Msg;

impl Review for OpenClaw {
    fn terms(&self) -> Vec<Term> {
        terms::of_config(&self.config)
    }

    fn session_terms(&self, subject: &Subject) -> Vec<Term> {
        terms::of_session(Session::new(&self.config, subject))
    }

    fn session_probes(&self, subject: &Subject, term: &Term) -> Vec<Question> {
        probes::of(Session::new(&self.config, subject), term)
    }

    fn freest_inputs(&self, subject: &Subject, tool: &str) -> Vec<serde_json::Value> {
        probes::freest_inputs(Session::new(&self.config, subject), tool)
    }

    /// An owner in each conversation, and what each session can start of itself: one level down, and at the last.
    fn launch_options(&self) -> Vec<Subject> {
        let mut options = Vec::new();
        for subject in self.every_subject() {
            let pipeline = self.pipeline(&subject);
            let session = pipeline.session;
            if subject.channel.is_some() {
                options.push(Subject { owner: true, ..subject.clone() });
            }
            if pipeline.has("sessions_spawn") && (session.may_spawn(None) || session.may_spawn(Some(subject.name()))) {
                let child = child_of(&subject, subject.name());
                options.extend([child.clone(), Subject { depth: Some(session.max_depth()), ..child }]);
            }
        }
        options
    }

    /// A plugin runs with the gateway's own rights.
    fn conduct(&self, _handler: &Handler) -> Conduct {
        Conduct { can_widen: true, ..Conduct::default() }
    }

    fn hears_strangers(&self, subject: &Subject) -> bool {
        let session = Session::new(&self.config, subject);
        match session.conversation() {
            _ if session.depth > 0 => false,
            Some(channel) => {
                let (effect, _) = channel.admits(subject.group.as_deref(), subject.sender.as_deref());
                !session.sender_is_owner() && matches!(effect, Effect::Pass | Effect::Unknown)
            }
            None => self.config.at("hooks.enabled").is_on() && self.config.webhooks_admit(session.agent.id),
        }
    }

    fn uses(&self, tool: &str) -> Option<Vec<Use>> {
        uses::of(tool)
    }

    fn rules_out(&self, subject: &Subject, tool: &str, capability: Capability) -> bool {
        uses::sandbox_rules_out(Session::new(&self.config, subject), tool, capability)
    }

    fn knows_every_source(&self) -> bool {
        true
    }

    fn not_checked(&self) -> Vec<Msg> {
        vec![msg!("unchecked-oc-approvals"), msg!("unchecked-oc-plugins")]
    }
}
