//! The words above a slide, and the controls below it.

use eframe::egui::{Align, FontId, Layout, Rect, RichText, Role, Ui, WidgetInfo, vec2};

use super::answer::{asked, wrapped};
use super::keys::Control;
use super::sieve::left_after;
use super::slide::Show;
use super::{Presentation, STAGE};
use crate::analysis::venn;
use crate::model::{Access, ContextChoice, Tone};
use crate::report::chain;
use crate::text::Msg;
use crate::ui::kit::{self, Icon, font, tr};
use crate::ui::{Request, send};

/// Room for a title and two lines under it, so that nothing jumps between slides.
const HEADER_HEIGHT: f32 = 70.0;
/// The window's own list has the rest.
const MOST_SESSIONS: usize = 300;

impl Presentation {
    pub(super) fn cover(&self, ui: &mut Ui) -> Option<Control> {
        let script = &self.slides[self.at].script;
        ui.add_space((ui.available_height() - 250.0).max(0.0) / 2.0);
        let content = |ui: &mut Ui| {
            ui.set_max_width(ui.available_width().min(620.0));
            ui.spacing_mut().item_spacing.y = 16.0;
            crate::ui::shell::logo(ui, 72.0);
            for (words, font) in [(&script.title, font::bold(34.0)), (&script.say, FontId::proportional(18.0))] {
                let text = words.as_ref().map_or("", |words| words.text());
                kit::paragraph(ui, RichText::new(text).font(font).color(kit::colors().text));
            }
            kit::button(t!("present-begin")).primary().clicked(ui)
        };
        ui.vertical_centered(content).inner.then_some(Control::Next)
    }

    pub(super) fn header(&self, ui: &mut Ui) {
        let (script, (title, say)) = (&self.slides[self.at].script, self.usual_words());
        // A moral was written for the lesson's own files.
        let is_told = self.revealed && !self.answer.is_travelling() && self.scratch.edits() == 0;
        let scripted = script.moral.as_ref().filter(|_| is_told).or(script.say.as_ref());
        let [title, say] = [(script.title.as_ref(), title), (scripted, say)]
            .map(|(words, usual)| words.map_or_else(|| tr(&usual), |words| words.text().to_owned()));
        let place = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), HEADER_HEIGHT));
        kit::within(ui, "header", place, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                kit::line(ui, kit::title(title).font(font::bold(24.0)));
                if let (Show::Question(question), true) = (&self.slides[self.at].show, self.revealed) {
                    ui.add_space(6.0);
                    kit::line(ui, kit::code(asked(question)).size(17.0).color(kit::colors().accent.text));
                }
            });
            let fits = kit::elided(ui, &say, FontId::proportional(15.0), 1.9 * place.width());
            let (size, rows) = if fits.elided { (11.5, 3) } else { (15.0, 2) };
            wrapped(ui, &say, FontId::proportional(size), rows);
        });
        ui.add_space(HEADER_HEIGHT + 2.0);
        if let Some(refusal) = self.facts.newest().and_then(|facts| facts.health.refusal.as_ref()) {
            let words = RichText::new(tr(refusal)).color(kit::colors().bad.text);
            kit::marked(ui, Tone::Bad, |ui| kit::line(ui, words));
        }
    }

    /// A title, and what to say under it.
    fn usual_words(&self) -> (Msg, Msg) {
        let cx = self.cx();
        let (agent, set) = (cx.subject.name(), &cx.tools);
        let and = |first: Msg, next: Msg| msg!("present-and", first = first, next = next);
        let legend = || {
            let marked = [Access::Conditional, Access::Ask, Access::Unknown].into_iter();
            let present = marked.filter(|access| !set.accesses.with(*access).is_clear());
            present.map(|access| msg!("present-mark", mark = venn::mark(access).trim(), access = access.label()))
        };
        match self.slides[self.at].show {
            Show::Cover => Default::default(),
            Show::Sieve(0) => {
                let notice = self.facts.newest().and_then(|facts| facts.health.notice.clone());
                let say = msg!("present-all.say", agent = agent, count = set.names.len());
                (msg!("present-all"), notice.into_iter().fold(say, and))
            }
            Show::Sieve(layers) => {
                let (column, left) = (&cx.columns[layers.min(3) - 1], left_after(set, layers));
                let counts = msg!("present-layer.say", fallen = left_after(set, layers - 1) - left, left = left);
                let remarks = column.remarks.iter().take(1).map(|remark| remark.text.clone());
                let say = remarks.chain(legend().filter(|_| layers == 3)).fold(counts, and);
                (msg!("present-layer", number = layers, layer = &column.title), say)
            }
            Show::Diagram => (msg!("venn-title", agent = agent), legend().fold(msg!("present-diagram"), and)),
            Show::Hooks => (msg!("present-hooks"), msg!("present-hooks.say")),
            Show::Question(_) if self.revealed => {
                (msg!("present-question"), msg!("present-question.way", agent = agent))
            }
            Show::Question(_) => (msg!("present-question"), msg!("present-question.say")),
        }
    }

    pub(super) fn footer(&mut self, ui: &mut Ui) -> Option<Control> {
        let mut used = None;
        let mut offer = |ui: &mut Ui, control: Control, enabled: bool| {
            let name = t!("present-control", label = control.label(), key = control.key());
            used = used.or(kit::icon_button(control.icon(), name).enabled(enabled).clicked(ui).then_some(control));
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            offer(ui, Control::Leave, true);
            offer(ui, Control::Keys, true);
            self.offer_picture(ui);
            offer(ui, Control::Edit, true);
            offer(ui, Control::Ask, true);
            ui.add_space(10.0);
            let has_more = self.at + 1 < self.slides.len() || self.is_hidden() || self.answer.is_travelling();
            offer(ui, Control::Next, has_more);
            ui.label(kit::muted(t!("present-place", at = self.at + 1, count = self.slides.len())));
            offer(ui, Control::Back, self.at > 0);
            ui.add_space(10.0);
            if let edits @ 1.. = self.scratch.edits() {
                offer(ui, Control::Reset, true);
                kit::pill(ui, &t!("present-scratch", count = edits), Tone::Caution, Some(Icon::FlaskConical));
                ui.add_space(6.0);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.whose(ui));
        });
        used
    }

    /// Whose session is shown, and what the answers hold for.
    fn whose(&mut self, ui: &mut Ui) {
        let cx = &self.scratch.cx;
        let contexts = &*self.contexts.get(cx.stamp, || cx.project.policy.contexts(&cx.subject));
        let named = |choice: &ContextChoice, value: &Msg| t!("shell-context", label = &choice.label, value = value);
        ui.spacing_mut().item_spacing.x = 8.0;
        if self.own.is_some() {
            let opener = kit::button(tr(&cx.subject.label())).quiet().dropdown().named(t!("present-agent")).show(ui);
            kit::menu(&opener, 320.0, |ui| {
                let agents = cx.agents.iter().enumerate().take(MOST_SESSIONS);
                let node = cx.node();
                let agents = agents.map(|(index, it)| (tr(&it.subject.label()), &it.subject, node == Some(index)));
                let others = contexts.iter().flat_map(|choice| {
                    let options = choice.options.iter().enumerate().take(MOST_SESSIONS);
                    options
                        .map(move |(index, (value, subject))| (named(choice, value), subject, index == choice.selected))
                });
                for (name, subject, is_shown) in agents.chain(others) {
                    if kit::row(name).ticked(is_shown).clicked(ui) {
                        send(ui, Request::Select(subject.clone()));
                        ui.close();
                    }
                }
            });
        }
        if self.facts.newest().is_some_and(|facts| !facts.health.personal.is_empty()) {
            let (icon, name) = (kit::icon(ui, Icon::Laptop, kit::colors().caution.text), t!("shell-personal"));
            icon.widget_info(|| WidgetInfo::labeled(Role::Image, true, &name));
            icon.on_hover_text(name);
        }
        let chosen = contexts.iter().filter_map(|choice| Some(named(choice, &choice.options.get(choice.selected)?.0)));
        let runtime = t!("present-runtime", runtime = cx.project.dialect.runtime, dialect = cx.project.dialect.id);
        let parts: Vec<String> = [runtime].into_iter().chain(chosen).collect();
        if ui.available_width() > 60.0 {
            kit::line(ui, kit::small(parts.join(" · ")));
        }
    }

    /// The hook chain where that is what the slide shows, with a call's outcomes once they are out; else the diagram.
    fn offer_picture(&mut self, ui: &mut Ui) {
        let (cx, lang) = (&self.scratch.cx, kit::lang());
        let trace = match &self.slides[self.at].show {
            Show::Question(question) if self.revealed => self.answer.trace(cx, question),
            Show::Question(_) | Show::Hooks => &[],
            _ => {
                let svg = || venn::svg(&*cx.project.policy, &cx.subject, &mut venn::Sheet::new(STAGE.into()), lang);
                return self.picture.show(ui, &format!("{}-{}", cx.name, cx.subject.name()), svg);
            }
        };
        if let Some(facts) = self.facts.newest() {
            self.picture.show(ui, &format!("{}-hooks", cx.name), || chain::svg(&facts.board, trace, lang));
        }
    }
}
