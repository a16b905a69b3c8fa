//! What the selected agent is told: its own instructions, and beside them what each hook adds.

use std::sync::Arc;

use eframe::egui::{Label, Rect, Sense, Ui, vec2};

use super::answer::{Answer, Assumptions, Question};
use crate::model::{PromptPart, Run, Subject, Tone};
use crate::text::{estimate_tokens, visible};
use crate::ui::Cx;
use crate::ui::kit::{self, GAP, colors, tr};

const DEFAULT_BUDGET: i64 = 500;
/// Of one part. Its tokens are counted in full.
const MOST_SHOWN: usize = 6000;

pub struct Prompt {
    answer: Answer<Asked>,
    budget: i64,
}

impl Default for Prompt {
    fn default() -> Self {
        Self { answer: Answer::default(), budget: DEFAULT_BUDGET }
    }
}

#[derive(Clone, PartialEq)]
struct Asked {
    revision: u64,
    subject: Subject,
    assume: Assumptions,
}

struct Part {
    /// With its text ready to be shown.
    part: PromptPart,
    tokens: usize,
}

impl Question for Asked {
    type Answer = Arc<[Part]>;

    fn prepare(&self, cx: &Cx) -> impl FnOnce(Run) -> Arc<[Part]> + Send + 'static + use<> {
        let (policy, secrets) = (cx.project.policy.clone(), cx.secrets.clone());
        let Self { subject, assume, .. } = self.clone();
        move |run| {
            let run = &Run { assume, ..run };
            let ready = |mut part: PromptPart| {
                let tokens = part.text.as_deref().map_or(0, estimate_tokens);
                part.text = part.text.map(|text| {
                    let text = secrets.scrub(text.trim()).replace('\t', "    ");
                    let lines = text[..text.floor_char_boundary(MOST_SHOWN)].lines().map(visible);
                    lines.collect::<Vec<_>>().join("\n") + if text.len() > MOST_SHOWN { "…" } else { "" }
                });
                Part { part, tokens }
            };
            policy.prompt(&subject, run).into_iter().map(ready).collect()
        }
    }
}

impl Prompt {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, assume: &Assumptions, has_commands: bool) {
        let asked = Asked { revision: cx.revision, subject: cx.subject.clone(), assume: assume.clone() };
        let Some(current) = self.answer.get(ui, cx, &asked).cloned() else {
            return kit::progress(ui, t!("hooks-listing"));
        };
        let stale = self.answer.stale(&asked).filter(|(earlier, _)| earlier.subject == asked.subject);
        let (is_stale, parts) = (stale.is_some(), stale.map_or(&current, |(_, parts)| parts).clone());
        let budget = self.budget;
        let controls = |ui: &mut Ui| {
            if has_commands {
                self.answer.button(ui, cx, &asked, t!("hooks-run-prompt"));
            }
            self.budget = kit::number(ui, budget, 1..=1_000_000, &t!("hooks-budget")).unwrap_or(budget);
            ui.label(kit::muted(t!("hooks-budget")));
        };
        kit::bar(ui, |ui| meter(ui, &parts, budget), controls);
        if is_stale {
            kit::note(ui, Tone::Caution, t!("hooks-stale-prompt"));
        }
        let area = ui.available_rect_before_wrap();
        let (left, right) = area.split_left_right_at_fraction(0.45);
        // The left side follows the files even while the right side is stale.
        column(ui, "own", left.with_max_x(left.right() - GAP), current.iter().filter(|it| !it.part.injected));
        column(ui, "added", right, parts.iter().filter(|it| it.part.injected));
    }
}

fn meter(ui: &mut Ui, parts: &[Part], budget: i64) {
    let added = || parts.iter().filter(|it| it.part.injected);
    let tokens = added().map(|it| it.tokens).sum::<usize>() as i64;
    let (text, tone) = match added().any(|it| it.part.text.is_none()) {
        _ if tokens > budget => (t!("hooks-tokens-over", tokens = tokens, over = tokens - budget), Tone::Bad),
        true => (t!("hooks-tokens-so-far", tokens = tokens), Tone::Muted),
        false => (t!("hooks-tokens", tokens = tokens), Tone::Good),
    };
    let (rect, _) = ui.allocate_exact_size(vec2(56.0, 8.0), Sense::hover());
    let ink = colors().tone(tone).text;
    ui.painter().rect_filled(rect, 4, colors().line);
    ui.painter().rect_filled(rect.split_left_right_at_fraction((tokens as f32 / budget as f32).min(1.0)).0, 4, ink);
    kit::line(ui, kit::small(text).color(ink));
}

fn column<'a>(ui: &mut Ui, salt: &str, rect: Rect, parts: impl Iterator<Item = &'a Part>) {
    let mut parts = parts.peekable();
    let content = |ui: &mut Ui| {
        if parts.peek().is_none() {
            kit::note(ui, Tone::Muted, t!(format!("hooks-prompt-no-{salt}")));
        }
        for Part { part, tokens } in parts {
            kit::well(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                let color = if part.injected { colors().accent.text } else { colors().muted };
                kit::paragraph(ui, kit::caption(tr(&part.origin)).color(color));
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().interact_size.y = 16.0;
                    part.location.iter().for_each(|place| kit::location(ui, place));
                    let size = part.text.as_ref().map(|_| t!("hooks-part-tokens", tokens = *tokens));
                    ui.add(Label::new(kit::small(size.unwrap_or_else(|| t!("hook-outcome-unknown")))).extend());
                });
                if let Some(text) = part.text.as_ref().filter(|text| !text.is_empty()) {
                    kit::paragraph(ui, kit::code(text).size(11.5));
                }
            });
        }
    };
    kit::within(ui, salt, rect, |ui| kit::scroll("parts").show(ui, content));
}
