//! The dialogs that edit a saved scenario and waive a built-in one.

use std::collections::BTreeSet;

use eframe::egui::Ui;

use super::fields::{self, ASSUMPTIONS, Contexts, sized};
use super::steps::{self, StepDraft};
use super::work::Overview;
use super::{change, standing};
use crate::analysis::scenarios::{self, Case, Checked};
use crate::model::{Action, Assumption, Cancel, Expectation, Run, Scenario, Status, Tone};
use crate::text::Msg;
use crate::ui::Cx;
use crate::ui::kit::{self, Derived, Icon, button, icon_button, tr};

pub struct Editor {
    /// Of the scenario that is edited; `None` for a new one.
    id: Option<String>,
    name: String,
    /// The name takes the keyboard when it is next shown.
    grab_focus: bool,
    /// Holds the subject, the assumptions and the expected statuses.
    scenario: Scenario,
    steps: Vec<StepDraft>,
    hook: String,
    rule: String,
    /// The entries that the draft meets on its way, offered for `rule`.
    rules_met: BTreeSet<String>,
    contexts: Contexts,
    preview: Derived<(u64, Scenario), Checked>,
    refusal: Option<(Scenario, Msg)>,
}

impl Editor {
    pub fn new(id: Option<String>, scenario: Scenario) -> Self {
        Self {
            id,
            name: scenario.name.to_string(),
            grab_focus: true,
            steps: scenario.actions.iter().cloned().map(StepDraft::new).collect(),
            hook: scenario.expect.hook.clone().unwrap_or_default(),
            rule: scenario.expect.rule.clone().unwrap_or_default(),
            scenario,
            rules_met: BTreeSet::new(),
            contexts: Contexts::default(),
            preview: Derived::default(),
            refusal: None,
        }
    }

    /// The scenario as it stands, or what it still lacks.
    fn drafted(&self, cx: &Cx) -> Result<Scenario, Msg> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let actions = (1..).zip(&self.steps).map(|(number, step)| step.action(cx, number));
        let actions: Vec<Action> = actions.collect::<Result<_, _>>()?;
        let status = self.scenario.expect.status.clone();
        if status.is_empty() {
            return Err(msg!("scenarios-expect-missing"));
        }
        Ok(Scenario {
            name: Msg::verbatim(given(&self.name).unwrap_or_else(|| tr(&scenarios::describe(&actions)))),
            actions,
            expect: Expectation { status, hook: given(&self.hook), rule: given(&self.rule) },
            ..self.scenario.clone()
        })
    }

    /// Returns whether it is done with.
    pub fn show(
        &mut self,
        ui: &Ui,
        cx: &Cx,
        overview: &Overview,
        store: impl FnOnce(Option<&str>, &Scenario) -> Result<(), Msg>,
    ) -> bool {
        let heading = if self.id.is_some() { t!("scenarios-edit-title") } else { t!("scenarios-new-title") };
        kit::dialog(ui, &heading, 760.0, |ui| {
            kit::dialog_body(ui, |ui| self.form(ui, cx, overview));
            kit::rule(ui);
            let drafted = self.drafted(cx);
            self.outcome(ui, cx, &drafted);
            let confirmed = kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("scenarios-apply"), drafted.is_ok()));
            if let (true, Ok(scenario)) = (confirmed, drafted) {
                match store(self.id.as_deref(), &scenario) {
                    Ok(()) => ui.close(),
                    Err(why) => self.refusal = Some((scenario, why)),
                }
            }
        })
    }

    fn form(&mut self, ui: &mut Ui, cx: &Cx, overview: &Overview) {
        let section = |ui: &mut Ui, heading: String| {
            ui.add_space(4.0);
            ui.label(kit::caption(heading));
        };
        ui.spacing_mut().item_spacing.y = 6.0;
        let name = t!("scenarios-name");
        let field = kit::add_input(ui, kit::text_input(&mut self.name, &name), &name);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.grab_focus) {
            field.request_focus();
        }

        section(ui, t!("scenarios-session"));
        ui.horizontal_wrapped(|ui| {
            fields::agent(ui, cx, &mut self.scenario.subject, &t!("scenarios-session-agent"));
            self.contexts.show(ui, cx, &mut self.scenario.subject);
        });

        section(ui, t!("scenarios-steps"));
        steps::edit(ui, cx, &mut self.steps, &Vec::from_iter(overview.ways_in.iter().map(String::as_str)));

        if !overview.hooks.is_empty() || !self.scenario.assume.is_empty() {
            section(ui, t!("scenarios-assumptions"));
            self.assumptions(ui, overview);
        }
        section(ui, t!("scenarios-expectation"));
        self.expectation(ui, cx, overview);
    }

    fn assumptions(&mut self, ui: &mut Ui, overview: &Overview) {
        let assume = &mut self.scenario.assume;
        assume.retain(|hook, what| {
            let controls = |ui: &mut Ui| {
                sized(ui, 300.0, |ui| kit::line(ui, kit::code(&**hook)));
                let options = ASSUMPTIONS.map(|what| tr(&fields::assumption(what)));
                let name = t!("scenarios-assumption-about", hook = hook);
                if let Some(index) = kit::choice(ui, &name, &tr(&fields::assumption(*what)), options) {
                    *what = ASSUMPTIONS[index];
                }
                !icon_button(Icon::X, t!("scenarios-drop-assumption", hook = hook)).clicked(ui)
            };
            ui.push_id(hook, |ui| ui.horizontal(controls).inner).inner
        });
        let free: Vec<&String> = overview.hooks.values().filter(|hook| !assume.contains_key(*hook)).collect();
        let opener = button(t!("scenarios-add-assumption")).icon(Icon::Plus).small().enabled(!free.is_empty()).show(ui);
        if let Some(index) = kit::pick_from(&opener, "", free.iter().map(|hook| (*hook).clone())) {
            assume.insert(free[index].clone(), Assumption::Pass);
        }
    }

    fn expectation(&mut self, ui: &mut Ui, cx: &Cx, overview: &Overview) {
        let expected = &mut self.scenario.expect.status;
        ui.horizontal_wrapped(|ui| {
            for status in Status::KNOWN {
                let at = expected.iter().position(|other| *other == status);
                let toggle =
                    button(tr(&status.label())).icon(if at.is_some() { Icon::SquareCheck } else { Icon::Square });
                match (toggle.selected(at.is_some()).clicked(ui), at) {
                    (true, Some(_)) => expected.retain(|other| *other != status),
                    (true, None) => expected.push(status),
                    (false, _) => {}
                }
            }
        });
        ui.horizontal(|ui| {
            let hooks = overview.hooks.values().chain(&overview.events).map(String::as_str);
            let half = ui.available_width() / 2.0;
            sized(ui, half, |ui| kit::completing(ui, &mut self.hook, &t!("scenarios-expect-hook"), hooks));
            let rules = self.rules_met.iter().map(String::as_str);
            let rules = rules.filter(|rule| cx.secrets.scrub(rule) == *rule);
            kit::completing(ui, &mut self.rule, &t!("scenarios-expect-rule"), rules);
        });
    }

    /// How the draft would fare, as it is typed.
    fn outcome(&mut self, ui: &mut Ui, cx: &Cx, drafted: &Result<Scenario, Msg>) {
        let scenario = match (drafted, &self.refusal) {
            (Err(lack), _) => return kit::note(ui, Tone::Muted, tr(lack)),
            (Ok(scenario), Some((refused, why))) if scenario == refused => return kit::note(ui, Tone::Bad, tr(why)),
            (Ok(scenario), _) => scenario,
        };
        let check = || {
            let (project, case) = (cx.project.clone(), Case { scenario: scenario.clone(), ..Case::default() });
            move |cancel: &Cancel| scenarios::check(&project, case, &Run::cancelled_by(cancel))
        };
        let Some(checked) = self.preview.get(ui, (cx.revision, scenario.clone()), check) else {
            return kit::note(ui, Tone::Muted, t!("scenarios-running"));
        };
        let steps = checked.result.iter().flat_map(|result| &result.verdict.trace);
        self.rules_met = steps.filter_map(|step| step.rule.clone()).collect();
        let (mark, outcome) = standing(checked);
        let detail = checked.why.clone().unwrap_or_else(|| checked.ending());
        let text = t!("scenarios-preview", outcome = outcome, detail = detail);
        kit::marked(ui, mark, |ui| kit::paragraph(ui, kit::small(text).color(mark.color())));
    }
}

pub struct Waiver {
    scenario: Scenario,
    reason: String,
    is_new: bool,
}

impl Waiver {
    pub fn new(scenario: Scenario) -> Self {
        Self { scenario, reason: String::new(), is_new: true }
    }

    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, cx: &Cx) -> bool {
        kit::dialog(ui, &t!("scenarios-waive-title"), 480.0, |ui| {
            let Scenario { id, name, subject, .. } = &self.scenario;
            kit::paragraph(ui, kit::strong(t!("scenario-of-agent", name = name, agent = subject.label())));
            kit::paragraph(ui, kit::muted(t!("scenarios-waive-help")));
            let label = t!("scenarios-waive-reason");
            let field = kit::add_input(ui, kit::text_input(&mut self.reason, &label), &label);
            if std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            let has_reason = !self.reason.trim().is_empty();
            if kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("scenarios-waive-confirm"), has_reason)) {
                change(ui, msg!("scenarios-waive-title"), scenarios::waive(&cx.project.files, id, &self.reason));
                ui.close();
            }
        })
    }
}
