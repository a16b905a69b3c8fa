//! Why the selected tool is where it is, and the edits that would change that.

use std::sync::Arc;

use eframe::egui::Ui;
use serde_json::Value;

use super::offer::{self, Move, Offer};
use crate::model::{Access, Call, Cancel, Dialog, Layer, Region, Run, Step, Tone, Verdict};
use crate::text::{Msg, visible};
use crate::ui::kit::{self, Derived, Icon, Memo, tr};
use crate::ui::{Cx, Request, request, send};

/// With a thousand rules for one tool, the rest are a click away.
const FIRST_STEPS: usize = 12;
const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct Inspector {
    facts: Memo<(u64, Arc<str>), Facts>,
    /// Kept while the same tool stays selected.
    trial: Memo<Arc<str>, Trial>,
    verdict: Derived<(u64, Call), Verdict>,
    offers: Derived<(u64, Arc<str>), Offers>,
}

/// Each with its label.
type Offers = Vec<(Msg, Result<Offer, Msg>)>;

struct Facts {
    why: Vec<Step>,
    example: Option<Value>,
    builder: Option<Dialog>,
}

#[derive(Default)]
struct Trial {
    input: String,
    all_steps: bool,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, tool: &Arc<str>) {
        let access = cx.tools.access(tool);
        let heading = |ui: &mut Ui| {
            if kit::icon_button(Icon::ArrowLeft, t!("layers-all-tools")).clicked(ui) {
                send(ui, Request::SelectTool(None));
            }
            kit::line(ui, kit::code(visible(tool)).size(14.0).color(kit::colors().text));
        };
        kit::bar(ui, heading, |ui| kit::badge(ui, access, &tr(&access.label())));
        let follow = kit::chips(ui, |ui| self.actions(ui, cx, tool));
        kit::scroll(("inspector", tool)).show(ui, |ui| {
            let call = self.explain(ui, cx, tool, access);
            if follow {
                send(ui, Request::Try(cx.subject.clone(), call));
            }
            kit::rule(ui);
            self.offer(ui, cx, tool);
        });
    }

    fn facts<'a>(facts: &'a mut Memo<(u64, Arc<str>), Facts>, cx: &Cx, tool: &Arc<str>) -> &'a Facts {
        facts.get((cx.stamp, tool.clone()), || {
            let policy = &cx.project.policy;
            let why = policy.why(&cx.subject, tool);
            let example =
                policy.example_inputs(tool).into_iter().find(|input| input.as_object().is_some_and(|o| !o.is_empty()));
            Facts { why, example, builder: policy.rule_builder(&cx.subject, tool) }
        })
    }

    /// Each layer's part; or, once an input is typed, the steps of that call. Returns the call.
    fn explain(&mut self, ui: &mut Ui, cx: &Cx, tool: &Arc<str>, access: Access) -> Call {
        let facts = Self::facts(&mut self.facts, cx, tool);
        let trial = self.trial.get(tool.clone(), Trial::default);
        if facts.example.is_some() && access != Access::Blocked {
            ui.label(kit::caption(t!("layers-try")));
            kit::call_input(ui, &mut trial.input, &t!("layers-try"), facts.example.as_ref());
        }
        let input = kit::typed_input(&trial.input, facts.example.as_ref());
        let input = input.inspect_err(|why| kit::note(ui, Tone::Caution, tr(why))).unwrap_or_default();
        let call = Call::new(&**tool, input);
        let verdict = self.verdict.get(ui, (cx.stamp, call.clone()), || {
            let (project, subject, call) = (cx.project.clone(), cx.subject.clone(), call.clone());
            move |cancel: &Cancel| {
                project.policy.decide(&subject, &call, &Run { cancel: cancel.clone(), ..Run::default() })
            }
        });
        let is_typed = !call.input.is_null();
        // While typing, the last verdict stands in for a moment; another tool's never does.
        let fitting = if is_typed { verdict } else { self.verdict.current(&(cx.stamp, call.clone())) };
        let verdict = fitting.filter(|_| is_typed || access != Access::Conditional);
        match verdict {
            Some(verdict) if is_typed || !verdict.depends_on.is_empty() => kit::verdict(ui, verdict),
            // The badge above already gives the decision.
            Some(verdict) => drop(kit::paragraph(ui, tr(&verdict.summary))),
            None => {}
        }

        let steps = verdict.filter(|_| is_typed).map_or(&facts.why, |verdict| &verdict.trace);
        let shown = if trial.all_steps { MOST_STEPS } else { FIRST_STEPS };
        steps.iter().take(shown).for_each(|step| kit::step(ui, step));
        if steps.len() > shown {
            let more = kit::button(t!("form-more", count = steps.len() - shown)).small();
            trial.all_steps |= more.enabled(!trial.all_steps).clicked(ui);
        }
        call
    }

    fn offer(&mut self, ui: &mut Ui, cx: &Cx, tool: &Arc<str>) {
        let region = cx.tools.get(tool).map(|state| state.region);
        let has_it = region.map_or(cx.tools.unbounded, |region| region == Region::CENTRE);
        let key = (cx.stamp, tool.clone());
        self.offers.get(ui, key.clone(), || {
            let block = |layer: Layer| {
                let label =
                    msg!("layers-block-in", tool = tool, layer = cx.columns[layer as usize].layer_name(kit::lang()));
                (label, Region::CENTRE.with(layer, false))
            };
            let targets = match has_it {
                true => Layer::ALL.into_iter().rev().map(block).collect(),
                false => vec![(msg!("layers-allow", tool = tool, agent = cx.subject.name()), Region::CENTRE)],
            };
            let of_tool = Move::of(cx, tool);
            move |cancel: &Cancel| {
                targets.into_iter().map(|(label, target)| (label, of_tool.offer(target, cancel))).collect()
            }
        });
        ui.label(kit::caption(if has_it { t!("layers-to-block") } else { t!("layers-to-allow") }));
        let offers = self.offers.current(&key).map_or(&[][..], Vec::as_slice);
        let any_works = offers.iter().any(|(_, offer)| offer.is_ok());
        for (label, offer) in offers {
            match offer {
                Ok(Offer { intent, .. }) => {
                    let content = |ui: &mut Ui| {
                        kit::paragraph(ui, kit::strong(tr(label)));
                        offer::describe(ui, offer);
                    };
                    if kit::tile(ui, &tr(label), false, content).clicked() {
                        request::edit(ui, label.clone(), intent.clone());
                    }
                }
                Err(_) if any_works => {}
                Err(_) => offer::describe(ui, offer),
            }
        }
    }

    /// Returns whether the user wants to follow the call.
    fn actions(&mut self, ui: &mut Ui, cx: &Cx, tool: &Arc<str>) -> bool {
        if let Some(builder) = &Self::facts(&mut self.facts, cx, tool).builder
            && kit::button(t!("layers-write-rule")).icon(Icon::Plus).small().clicked(ui)
        {
            send(ui, Request::Dialog(Box::new(builder.clone())));
        }
        kit::menu(&kit::button(t!("layers-move-to")).dropdown().small().show(ui), 380.0, |ui| {
            let here = cx.tools.get(tool).map(|state| state.region);
            for region in Region::all().collect::<Vec<_>>().into_iter().rev() {
                let row = kit::row(tr(&cx.region_name(region))).ticked(here == Some(region));
                if row.clicked(ui) && here != Some(region) {
                    offer::move_now(ui, cx, tool, region);
                    ui.close();
                }
            }
        });
        kit::button(t!("layers-follow-call")).icon(Icon::Play).small().clicked(ui)
    }
}
