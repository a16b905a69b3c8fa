//! What is worked out on other threads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Ui;

use super::CallPath;
use crate::analysis::Project;
use crate::analysis::chain::Board;
use crate::analysis::review::Secrets;
use crate::analysis::scenarios::{self, Case, Checked, Verification};
use crate::model::{Action, Cancel, Playback, Run, Scenario, Tone};
use crate::text::Msg;
use crate::ui::Cx;
use crate::ui::kit::Derived;

/// Seconds after which a run says that it is still going.
const PATIENCE: f64 = 0.4;

/// All scenarios of one revision of the project.
#[derive(Default)]
pub struct Overview {
    pub revision: Option<u64>,
    pub found: Verification,
    pub summary: Msg,
    pub tone: Tone,
    pub checklist: Vec<Msg>,
    /// By id, what an assumption calls each handler: its name, unless another has that too.
    pub hooks: BTreeMap<String, String>,
    pub events: Vec<String>,
    pub has_commands: bool,
    /// The ways in that the scenarios' requests take.
    pub ways_in: BTreeSet<String>,
}

impl Overview {
    fn next(&self, project: &Project, revision: u64, run: &Run) -> Self {
        let (found, board) = (self.found.again(project, run), Board::of(&*project.policy));
        let mut namesakes: BTreeMap<&str, usize> = BTreeMap::new();
        board.handlers().for_each(|(_, handler)| *namesakes.entry(&handler.name).or_default() += 1);
        let hooks = board.handlers().map(|(_, handler)| {
            (handler.id.clone(), if namesakes[&*handler.name] == 1 { &handler.name } else { &handler.id }.clone())
        });
        let actions = found.families.iter().flat_map(|family| &family.first.case.scenario.actions);
        let way_in = |action: &Action| if let Action::Request { via, .. } = action { Some(via.clone()) } else { None };
        Self {
            ways_in: actions.filter_map(way_in).collect(),
            revision: Some(revision),
            summary: found.summary(false),
            tone: found.tone(false),
            checklist: project.policy.checklist(),
            hooks: hooks.collect(),
            events: board.events.iter().map(|event| event.name.clone()).collect(),
            has_commands: !project.policy.commands().is_empty(),
            found,
        }
    }
}

/// Runs all scenarios again after each edit.
#[derive(Default)]
pub struct Runner {
    overview: Derived<u64, Arc<Overview>>,
    working_since: Option<f64>,
    /// The revision whose run the user stopped.
    stopped: Option<u64>,
}

impl Runner {
    /// The newest results, which may be a moment behind.
    pub fn poll(&mut self, ui: &Ui, cx: &Cx) -> Option<Arc<Overview>> {
        self.stopped.take_if(|revision| *revision != cx.revision);
        if self.stopped.is_some() {
            return None;
        }
        let earlier = self.overview.newest().cloned();
        let run_all = || {
            let (project, revision, earlier) = (cx.project.clone(), cx.revision, earlier.unwrap_or_default());
            move |cancel: &Cancel| Arc::new(earlier.next(&project, revision, &Run::cancelled_by(cancel)))
        };
        let overview = self.overview.get(ui, cx.revision, run_all).cloned();
        self.working_since = self.overview.is_working().then(|| self.working_since.unwrap_or(ui.time()));
        overview
    }

    pub fn is_slow(&self, ui: &Ui) -> bool {
        let Some(left) = self.working_since.map(|since| since + PATIENCE - ui.time()) else { return false };
        if left > 0.0 {
            ui.request_repaint_after(Duration::from_secs_f64(left));
        }
        left <= 0.0
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn stop(&mut self, cx: &Cx) {
        *self = Self { stopped: Some(cx.revision), ..Self::default() };
    }

    pub fn resume(&mut self) {
        self.stopped = None;
    }
}

/// One scenario played in full, with secrets masked.
#[derive(Default)]
pub struct Trial {
    pub checked: Checked,
    pub path: CallPath,
    /// The scenario that expects exactly this result.
    pub to_keep: Option<Scenario>,
}

impl Trial {
    pub fn of(project: &Project, secrets: &Secrets, case: Case, run: &Run) -> Self {
        let mut checked = scenarios::check(project, case, run);
        let mut to_keep = scenarios::pinned(project, &checked, run);
        if let Some(Scenario { expect, .. }) = &mut to_keep {
            expect.rule.take_if(|rule| secrets.scrub(rule) != *rule);
        }
        checked.why.iter_mut().for_each(|why| secrets.scrub_message(why));
        let mut path = CallPath::default();
        if let Some(Playback { verdict, .. }) = checked.result.as_deref_mut() {
            secrets.scrub_verdict(verdict);
            path = CallPath::new(&*project.policy, verdict);
        }
        Self { checked, path, to_keep }
    }
}
