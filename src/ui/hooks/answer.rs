//! An answer that is kept up to date without running commands, and that the user can have again with them.

use std::collections::BTreeMap;

use eframe::egui::Ui;

use super::Runner;
use crate::model::{Assumption, Cancel, Run};
use crate::ui::Cx;
use crate::ui::kit::Derived;

/// By the id of the handler.
pub type Assumptions = BTreeMap<String, Assumption>;

pub trait Question: Clone + PartialEq + Send + 'static {
    type Answer: Send + 'static;

    /// The work of answering it, for another thread.
    fn prepare(&self, cx: &Cx) -> impl FnOnce(Run) -> Self::Answer + Send + 'static + use<Self>;
}

pub struct Answer<Q: Question> {
    live: Derived<Q, Q::Answer>,
    ran: Option<(Q, Q::Answer)>,
    runner: Runner<(Q, Q::Answer)>,
}

impl<Q: Question> Default for Answer<Q> {
    fn default() -> Self {
        Self { live: Derived::default(), ran: None, runner: Runner::default() }
    }
}

impl<Q: Question> Answer<Q> {
    /// That of Run if it is for this very question; otherwise the newest one without commands.
    pub fn get(&mut self, ui: &Ui, cx: &Cx, question: &Q) -> Option<&Q::Answer> {
        let live = self.live.get(ui, question.clone(), || {
            let work = question.prepare(cx);
            move |cancel: &Cancel| work(Run { cancel: cancel.clone(), ..Run::default() })
        });
        self.ran.as_ref().filter(|(asked, _)| asked == question).map(|(_, answer)| answer).or(live)
    }

    /// What Run gave before the question or the files changed.
    pub fn stale(&self, question: &Q) -> Option<&(Q, Q::Answer)> {
        self.ran.as_ref().filter(|(asked, _)| asked != question)
    }

    pub fn is_working(&self) -> bool {
        self.live.is_working() || self.runner.is_working()
    }

    pub fn button(&mut self, ui: &mut Ui, cx: &Cx, question: &Q, name: String) {
        let prepare = || {
            let (work, question) = (question.prepare(cx), question.clone());
            move |run| (question, work(run))
        };
        self.ran = self.runner.button(ui, cx, name, prepare).or(self.ran.take());
    }
}
