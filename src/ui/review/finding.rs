//! One finding: its place, why it matters, its fix as it would turn out, and accepting it.

use std::collections::BTreeSet;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Stroke, TextFormat, Ui};

use super::change_list::change_list;
use super::write;
use crate::analysis::review::{Group, Listed, Notes, Trial, fix_safely};
use crate::model::{Cancel, Finding, Intent, Proposal, Tone};
use crate::text::{Msg, visible};
use crate::ui::Cx;
use crate::ui::diff::FileDiff;
use crate::ui::kit::{self, Derived, Icon, colors, font};
use crate::ui::request::{Request, send};
use crate::workspace::{Location, Source};

/// Characters of source that are shown on each side of the place, and of the place itself.
const EXCERPT: usize = 160;

#[derive(Default)]
pub struct Detail {
    trial: Derived<(u64, Proposal), Result<Trial, Msg>>,
    /// The revision and the kind of finding for which all fixes are shown at once.
    all_of: Option<(u64, &'static str)>,
    safe_fixes: Derived<(u64, &'static str), Vec<Intent>>,
    reason: String,
}

impl Detail {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, group: &Group, listed: &Listed) {
        let finding = &listed.finding;
        ui.horizontal_wrapped(|ui| {
            kit::badge(ui, super::findings::mark(group), &kit::tr(&group.label()));
            ui.label(kit::code(finding.id).color(colors().muted));
        });
        kit::paragraph(ui, kit::title(visible(&kit::tr(&finding.message))));
        kit::paragraph(ui, kit::muted(kit::tr(&finding.why())));
        place(ui, cx, &finding.location, group.tone());
        for (location, label) in &finding.related {
            kit::paragraph(ui, kit::small(visible(&kit::tr(label))));
            place(ui, cx, location, Tone::Muted);
        }
        if let Some(fix) = finding.fix.as_ref().filter(|_| cx.findings_are_current) {
            heading(ui, t!("review-fix"));
            if self.wants_all(ui, cx, group) {
                self.fix_all(ui, cx, group);
            } else {
                self.fix(ui, cx, fix, &listed.fingerprint);
            }
        }
        heading(ui, if group.accepted { t!("review-accepted") } else { t!("review-accept-heading") });
        self.acceptance(ui, cx, group, listed);
    }

    /// Offers the choice where several findings of the group have a fix.
    fn wants_all(&mut self, ui: &mut Ui, cx: &Cx, group: &Group) -> bool {
        if group.accepted || group.items.iter().filter(|listed| listed.finding.fix.is_some()).nth(1).is_none() {
            return false;
        }
        let all = Some((cx.revision, group.id));
        self.all_of = self.all_of.filter(|_| self.all_of == all);
        kit::tabs(ui, &mut self.all_of, [(None, t!("review-fix-one")), (all, t!("review-fix-all"))]);
        self.all_of.is_some()
    }

    fn fix_all(&mut self, ui: &mut Ui, cx: &Cx, group: &Group) {
        let key = (cx.revision, group.id);
        self.safe_fixes.get(ui, key, || {
            let (project, id) = (cx.project.clone(), group.id);
            move |cancel: &Cancel| {
                let (_, fixed) = fix_safely(&project, |finding: &Finding| finding.id == id, cancel);
                fixed.into_iter().filter_map(|finding| Some(finding.fix?.intent)).collect()
            }
        });
        let Some(intents) = self.safe_fixes.current(&key).cloned() else {
            return kit::progress(ui, t!("review-trying-fix"));
        };
        if intents.len() < group.items.len() {
            kit::note(ui, Tone::Muted, t!("review-fix-only-safe"));
        }
        if !intents.is_empty() {
            let label = msg!("review-fix-several", count = intents.len());
            self.fix(ui, cx, &Proposal::new(label, Intent::All(intents)), group.id);
        }
    }

    fn fix(&mut self, ui: &mut Ui, cx: &Cx, fix: &Proposal, fingerprint: &str) {
        let key = (cx.revision, fix.clone());
        self.trial.get(ui, key.clone(), || {
            let (project, intent) = (cx.project.clone(), fix.intent.clone());
            move |cancel: &Cancel| Trial::of(&project, &intent, cancel)
        });
        let trial = self.trial.current(&key);
        let apply =
            kit::button(t!("review-apply-fix")).icon(Icon::Wrench).primary().enabled(matches!(trial, Some(Ok(_))));
        if kit::bar(ui, |ui| kit::paragraph(ui, visible(&kit::tr(&fix.label))), |ui| apply.clicked(ui)).1 {
            send(ui, Request::Edit(fix.clone()));
        }
        match trial {
            None => kit::progress(ui, t!("review-trying-fix")),
            Some(Err(why)) => kit::note(ui, Tone::Bad, kit::tr(why)),
            Some(Ok(trial)) => {
                for error in &trial.added_errors {
                    kit::note(ui, Tone::Bad, t!("review-fix-adds-error", error = &error.message));
                }
                change_list(ui, &trial.changes);
                let (before, after) = (&cx.project.files, &trial.after.files);
                let edited: BTreeSet<_> = before.edited().chain(after.edited()).map(|(path, _)| path).collect();
                for path in edited {
                    let [old, new] = [before, after].map(|files| files.read(path).ok());
                    if !Source::same(old.as_ref(), new.as_ref()) {
                        FileDiff::cached(ui, cx, fingerprint, path, [&old, &new]).show(ui);
                    }
                }
            }
        }
    }

    fn acceptance(&mut self, ui: &mut Ui, cx: &Cx, group: &Group, listed: &Listed) {
        let files = &cx.project.files;
        if let Some(acceptance) = &listed.acceptance {
            kit::paragraph(ui, visible(&kit::masked(&acceptance.reason)));
            kit::location(ui, &acceptance.location);
            if kit::button(t!("review-withdraw")).icon(Icon::Undo2).enabled(cx.findings_are_current).clicked(ui) {
                write(ui, msg!("review-withdraw"), Notes::withdraw(files, acceptance));
            }
            return;
        }
        let name = t!("review-reason");
        let entered = kit::entered(&kit::add_input(ui, kit::text_input(&mut self.reason, &name), &name));
        let ready = cx.findings_are_current && !self.reason.trim().is_empty();
        let (one, all) = ui
            .horizontal_wrapped(|ui| {
                let all = kit::button(t!("review-accept-all", count = group.items.len())).enabled(ready);
                (kit::button(t!("review-accept")).enabled(ready).clicked(ui), group.items.len() > 1 && all.clicked(ui))
            })
            .inner;
        kit::paragraph(ui, kit::small(t!("review-accept-help")));
        if one || all || entered && ready {
            let accepted = if all { &group.items[..] } else { std::slice::from_ref(listed) };
            write(ui, msg!("review-accept-heading"), Notes::accept(files, accepted, &std::mem::take(&mut self.reason)));
        }
    }
}

fn heading(ui: &mut Ui, text: String) {
    ui.add_space(4.0);
    kit::rule(ui);
    ui.label(kit::caption(text));
}

/// A link to the place, and its first line with the place underlined.
fn place(ui: &mut Ui, cx: &Cx, location: &Location, tone: Tone) {
    kit::location(ui, location);
    let source =
        cx.project.files.read(&location.file).ok().filter(|_| cx.findings_are_current && location.range != (0..0));
    let Some(source) = source else { return };
    let (text, mark) =
        cx.secrets.excerpt(&source, source.lines_of(&(location.range.start..location.range.start)), &location.range);
    // A place between two characters, such as a missing comma's, is shown on the one after it.
    let mark = mark.start..text.ceil_char_boundary(mark.end.max(mark.start + 1).min(text.len()));
    let before = &text[text.floor_char_boundary(mark.start.saturating_sub(EXCERPT))..mark.start];
    let [marked, after] =
        [&text[mark.clone()], &text[mark.end..]].map(|part| &part[..part.floor_char_boundary(EXCERPT)]);
    let plain = TextFormat::simple(font::CODE, colors().text);
    let underlined = TextFormat { underline: Stroke::new(1.5, colors().tone(tone).text), ..plain.clone() };
    let mut job = LayoutJob::default();
    for (part, format) in [
        (before.trim_start(), &plain),
        (marked.trim_end_matches(['\r', '\n']), &underlined),
        (after.trim_end(), &plain),
    ] {
        job.append(&visible(part), 0.0, format.clone());
    }
    if !job.is_empty() {
        kit::well(ui, |ui| ui.label(job));
    }
}
