//! Presenting: a project or a lesson as slides for a projector, on a scratch copy.

mod answer;
mod asking;
mod bars;
mod drawer;
mod keys;
mod lesson;
mod questions;
mod scratch;
mod sieve;
mod slide;

use eframe::egui::{Context, Rect, Ui, Vec2, ViewportCommand, vec2};

use self::answer::AnswerView;
use self::asking::AskDialog;
use self::drawer::{Drawer, Page};
use self::keys::Control;
pub use self::lesson::Lesson;
use self::scratch::Scratch;
use self::sieve::Sieve;
use self::slide::{Question, Show, Slide};
use super::form::FormDialog;
use super::kit::{self, Derived, GAP, Memo, PictureMenu};
use super::layers::Diagram;
use super::source::Editor;
use super::{Command, Cx, Request, hooks, request};
use crate::analysis::Project;
use crate::analysis::chain::Board;
use crate::model::{Cancel, ContextChoice, Health, Intent, Remark, Subject, Tone};
use crate::text::Msg;

/// The least room for a slide, in points. The window is zoomed until this fills it.
const STAGE: Vec2 = vec2(800.0, 450.0);
const MARGIN: Vec2 = vec2(16.0, 10.0);
const DRAWER_WIDTH: f32 = 272.0;

pub struct Presentation {
    slides: Vec<Slide>,
    at: usize,
    /// What a project's own slides are about; `None` in a lesson.
    own: Option<Own>,
    scratch: Scratch,
    /// The answer to this slide's question is out.
    revealed: bool,
    facts: Derived<u64, Facts>,
    contexts: Memo<u64, Vec<ContextChoice>>,
    sieve: Sieve,
    diagram: Diagram,
    hooks: hooks::View,
    answer: AnswerView,
    drawer: Drawer,
    picture: PictureMenu,
    dialog: Option<Dialog>,
    /// The size of the type, as a share of the usual.
    size: f32,
    was_full_screen: bool,
    /// A field, menu or drag had the keys when the last frame ended.
    keys_taken: bool,
    ended: bool,
}

struct Own {
    project: Project,
    questions: Derived<Subject, Vec<Question>>,
    /// The session whose questions are among the slides.
    asked_of: Option<Subject>,
}

/// What takes too long for the UI thread.
struct Facts {
    health: Health,
    board: Board,
}

enum Dialog {
    Ask(AskDialog),
    Form(FormDialog),
    Keys,
}

impl Presentation {
    /// Of the project as it stands, unsaved edits included, for the selected session.
    pub fn of_project(ctx: &Context, cx: &Cx) -> Self {
        let own = Own { project: cx.project.clone(), questions: Derived::default(), asked_of: None };
        let slides = Show::BUILD_UP.map(|show| Slide::new(show, &cx.project)).into();
        Self::new(ctx, slides, Some(own), Scratch::of(cx))
    }

    pub fn of_lesson(ctx: &Context, lesson: &Lesson) -> Result<Self, Msg> {
        let (cx, slides) = lesson.prepare()?;
        Ok(Self::new(ctx, slides, None, Scratch::of(&cx)))
    }

    fn new(ctx: &Context, slides: Vec<Slide>, own: Option<Own>, scratch: Scratch) -> Self {
        ctx.send_viewport_cmd(ViewportCommand::Fullscreen(true));
        ctx.memory_mut(eframe::egui::Memory::stop_text_input);
        let (at, revealed, facts, sieve, diagram, hooks, answer, drawer, picture, dialog) = Default::default();
        Self {
            slides,
            at,
            own,
            scratch,
            revealed,
            facts,
            contexts: Memo::default(),
            sieve,
            diagram,
            hooks,
            answer,
            drawer,
            picture,
            dialog,
            size: 1.0,
            was_full_screen: is_full_screen(ctx),
            keys_taken: false,
            ended: false,
        }
    }

    /// The scratch copy.
    pub fn cx(&self) -> &Cx {
        &self.scratch.cx
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn end(self, ctx: &Context) {
        ctx.send_viewport_cmd(ViewportCommand::Fullscreen(self.was_full_screen));
    }

    /// Draws a frame and carries out what it asks for on the scratch copy. Returns what is for the window
    /// itself, which is never an edit.
    pub fn show(&mut self, ui: &mut Ui) -> Vec<Request> {
        self.fill_window(ui);
        kit::hide(self.cx().secrets.clone());
        self.keep_up(ui);
        let mut controls = if self.keys_taken { Vec::new() } else { keys::pressed(ui) };
        if self.drawer.is_open() {
            // Escape closes the editor first.
            controls.iter_mut().filter(|control| **control == Control::Leave).for_each(|it| *it = Control::Edit);
        }

        let whole = ui.max_rect().shrink2(MARGIN);
        let (mut stage, footer) = whole.split_top_bottom_at_y(whole.bottom() - kit::ROW);
        stage.max.y -= GAP;
        if self.drawer.is_open() {
            let side = stage.with_min_x(stage.right() - DRAWER_WIDTH);
            stage.max.x = side.left() - GAP;
            let (cx, facts) = (&self.scratch.cx, &self.facts);
            kit::card(ui, "drawer", side, |ui| self.drawer.show(ui, cx, facts));
        }
        controls.extend(kit::within(ui, "stage", stage, |ui| self.stage(ui)));
        controls.extend(kit::within(ui, "footer", footer, |ui| self.footer(ui)));
        self.show_dialog(ui);
        self.keys_taken = keys::are_taken(ui);

        let left: Vec<Request> = request::take(ui).into_iter().filter_map(|it| self.carry_out(it)).collect();
        controls.into_iter().for_each(|control| self.obey(ui, control));
        left
    }

    fn fill_window(&self, ctx: &Context) {
        let fitting = (ctx.content_rect().size() * ctx.zoom_factor() / STAGE).min_elem() * self.size;
        if (fitting / ctx.zoom_factor() - 1.0).abs() > 0.01 {
            ctx.set_zoom_factor(fitting.clamp(0.5, 12.0));
        }
    }

    fn keep_up(&mut self, ctx: &Context) {
        self.scratch.cx.poll(ctx);
        let cx = &self.scratch.cx;
        self.facts.get(ctx, cx.revision, || {
            let (project, secrets) = (cx.project.clone(), cx.secrets.clone());
            move |_: &Cancel| Facts {
                health: project.policy.health(),
                board: Board::of(&*project.policy).masked(&secrets),
            }
        });
        let Some(own) = self.own.as_mut().filter(|own| own.asked_of.as_ref() != Some(&cx.subject)) else { return };
        own.questions.get(ctx, cx.subject.clone(), || {
            let (project, subject) = (own.project.clone(), cx.subject.clone());
            move |cancel: &Cancel| questions::until_blocked(&project, &subject, cancel)
        });
        if let Some(questions) = own.questions.current(&cx.subject) {
            // The presenter's own questions stay, and are now put for this session.
            let kept_before = self.slides[..self.at].iter().filter(|slide| !slide.is_suggested).count();
            self.revealed &= !self.slides[self.at].is_suggested;
            self.slides.retain(|slide| !slide.is_suggested);
            let slide = |it: &Question| Slide { is_suggested: true, ..Slide::new(it.clone().into(), &own.project) };
            self.slides.extend(questions.iter().map(slide));
            self.at = kept_before.min(self.slides.len() - 1);
            own.asked_of = Some(cx.subject.clone());
        }
    }

    fn stage(&mut self, ui: &mut Ui) -> Option<Control> {
        if let Show::Cover = self.slides[self.at].show {
            return self.cover(ui);
        }
        self.header(ui);
        let (cx, slide, area): (_, _, Rect) =
            (&self.scratch.cx, &self.slides[self.at], ui.available_rect_before_wrap());
        match &slide.show {
            Show::Cover => {}
            Show::Sieve(layers) => self.sieve.show(ui, cx, area, *layers),
            Show::Diagram => {
                let (formula, rest) = area.split_top_bottom_at_y(area.top() + sieve::FORMULA_HEIGHT);
                sieve::formula(ui, cx, formula, 3);
                let rest = rest.with_min_y(rest.top() + GAP);
                let diagram = |ui: &mut Ui| self.diagram.show(ui, cx, ui.max_rect().expand2(vec2(2.0, 8.0)));
                if let Some(region) = kit::card(ui, "diagram", rest, diagram) {
                    self.drawer.list(ui, region);
                }
            }
            Show::Hooks => {
                if let Some(handler) = kit::card(ui, "hooks", area, |ui| self.hooks.slide(ui, cx)) {
                    self.drawer.handler(handler);
                }
            }
            Show::Question(question) => {
                let asked = |ui: &mut Ui| self.answer.show(ui, cx, question, &slide.changes, self.revealed);
                return kit::card(ui, "question", area, asked).then_some(Control::Next);
            }
        }
        None
    }

    fn show_dialog(&mut self, ui: &Ui) {
        let cx = &self.scratch.cx;
        self.dialog.take_if(|dialog| match dialog {
            Dialog::Ask(dialog) => dialog.show(ui, cx),
            Dialog::Form(dialog) => dialog.show(ui, cx),
            Dialog::Keys => keys::help(ui),
        });
    }

    fn carry_out(&mut self, request: Request) -> Option<Request> {
        let mut outcome = Ok(());
        match request {
            Request::Edit(proposal) => outcome = self.scratch.edit(&proposal.intent, false),
            Request::Type { edit, continues, .. } => {
                outcome = self.scratch.edit(&Intent::Text(edit), continues);
            }
            Request::Select(subject) => self.scratch.cx.select(subject),
            Request::SelectTool(tool) => {
                self.scratch.cx.tool = tool;
                self.drawer.open(Page::Tools);
            }
            Request::Reveal(location) => self.drawer.open(Page::Source(Box::new(Editor::at(location)))),
            Request::Try(_, call) => {
                let slide = Slide::new(Question::of(call).into(), &self.slides[self.at].project);
                self.slides.insert(self.at + 1, slide);
                self.drawer.close();
                self.go_to(self.at + 1);
            }
            Request::Dialog(dialog) => self.dialog = Some(Dialog::Form(FormDialog::new(*dialog))),
            Request::Toast(_) | Request::Command(Command::Theme(_) | Command::Language(_) | Command::Quit) => {
                return Some(request);
            }
            Request::Command(_) | Request::Open(_) => {}
        }
        outcome.err().map(|why| Request::Toast(Remark::new(Tone::Bad, why)))
    }

    fn is_hidden(&self) -> bool {
        matches!(self.slides[self.at].show, Show::Question(_)) && !self.revealed
    }

    fn go_to(&mut self, index: usize) {
        let Some(slide) = self.slides.get(index).filter(|_| index != self.at) else { return };
        self.scratch.start_from(&slide.project);
        (self.at, self.revealed) = (index, false);
    }

    fn obey(&mut self, ctx: &Context, control: Control) {
        ctx.request_repaint();
        match control {
            Control::Next if self.is_hidden() => {
                self.revealed = true;
                self.answer.send_off();
            }
            Control::Next if self.revealed && self.answer.is_travelling() => self.answer.arrive(),
            Control::Next => self.go_to(self.at + 1),
            Control::Back if self.revealed => self.revealed = false,
            Control::Back => self.go_to(self.at.saturating_sub(1)),
            Control::First => self.go_to(0),
            Control::Last => self.go_to(self.slides.len() - 1),
            Control::Ask => self.dialog = Some(Dialog::Ask(AskDialog::default())),
            Control::Edit if self.drawer.is_open() => {
                self.scratch.cx.tool = None;
                self.drawer.close();
            }
            Control::Edit => self.drawer.open(Page::beside(&self.slides[self.at].show)),
            Control::Undo => self.scratch.undo(),
            Control::Reset => self.scratch.reset(),
            Control::Larger => self.size = (self.size + 0.1).min(1.0),
            Control::Smaller => self.size = (self.size - 0.1).max(0.6),
            Control::FullScreen => ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full_screen(ctx))),
            Control::Keys => self.dialog = Some(Dialog::Keys),
            Control::Leave => self.ended = true,
        }
    }
}

fn is_full_screen(ctx: &Context) -> bool {
    ctx.input(|input| input.viewport().fullscreen == Some(true))
}
