//! The Hooks view: the lifecycle with its handlers, a call or event to try on them, and the prompt that they build.

mod answer;
mod card;
mod consent;
mod details;
mod lanes;
mod prompt;
mod trial;

use std::sync::Arc;

use eframe::egui::Ui;

pub use self::card::dashed;
pub use self::consent::Runner;
use self::lanes::Lanes;
use self::prompt::Prompt;
use self::trial::Trial;
use super::kit::{self, Axis, Derived, Icon, PictureMenu};
use super::{Cx, Request, form, request, send};
use crate::analysis::Project;
use crate::analysis::chain::{Board, reorder};
use crate::analysis::review::Secrets;
use crate::model::{Cancel, Event, Field, Proposal, Subject, Tone};
use crate::report::chain::svg;
use crate::text::Msg;

#[derive(Default)]
pub struct View {
    listing: Derived<(u64, Filter, String), Arc<Listing>>,
    last_shown: Option<Arc<Listing>>,
    filter: Filter,
    all_events: bool,
    /// The id of the handler whose details are shown.
    selected: Option<String>,
    pane: Pane,
    trial: Trial,
    prompt: Prompt,
    picture: PictureMenu,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Filter {
    #[default]
    Nothing,
    Agent,
    Tool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Pane {
    #[default]
    Handler,
    Prompt,
    Settings,
}

/// What the user did to a handler.
enum Action {
    Select(String),
    /// Puts it before the handler with this id, or last.
    Move {
        id: String,
        before: Option<String>,
    },
    Edit(Box<Proposal>),
}

/// The project's hooks. Listing them runs their scripts, so it is done on another thread.
struct Listing {
    revision: u64,
    whole: Board,
    filtered: Board,
    fields: Vec<Field>,
    has_commands: bool,
    /// A tool of the agent that some guard singles out.
    telling_tool: Option<Arc<str>>,
}

impl Listing {
    fn of(project: &Project, revision: u64, secrets: &Secrets, subject: &Subject, filter: Filter, tool: &str) -> Self {
        let policy = &*project.policy;
        let whole = Board::of(policy).masked(secrets);
        let filtered = match filter {
            Filter::Nothing => whole.clone(),
            Filter::Agent => whole.narrowed(policy, subject, None),
            Filter::Tool => whole.narrowed(policy, subject, Some(tool).filter(|tool| !tool.is_empty())),
        };
        let on_calls = whole.events.iter().filter(|event| event.can_block && policy.concerns_a_call(&event.name));
        let guards: Vec<_> =
            on_calls.flat_map(|event| &event.handlers).filter(|it| it.matcher.is_some()).take(8).collect();
        let tools = policy.tools(subject);
        let guarded = |tool: &&Arc<str>| guards.iter().any(|guard| policy.applies(guard, subject, Some(tool)));
        let telling_tool = tools.effective().find(guarded).or(tools.effective().next()).cloned();
        let (fields, has_commands) = (policy.hook_fields(), !policy.commands().is_empty());
        Self { revision, whole, filtered, fields, has_commands, telling_tool }
    }
}

impl View {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let area = ui.available_rect_before_wrap();
        let Some(listing) = self.list(ui, cx) else {
            return kit::card(ui, "hooks", area, |ui| kit::progress(ui, t!("hooks-listing")));
        };
        self.select_added(&listing);
        self.trial.update(ui, cx, &listing);
        let [top, bottom] = kit::split(ui, "hooks-rows", area, Axis::Y, 0.57);
        let [left, right] = kit::split(ui, "hooks-columns", bottom, Axis::X, 0.38);
        let on_board = kit::card(ui, "board", top, |ui| self.board(ui, cx, &listing));
        kit::card(ui, "trial", left, |ui| self.trial.show(ui, cx, &listing));
        let in_pane = kit::card(ui, "pane", right, |ui| self.pane(ui, cx, &listing));
        if let Some(action) = on_board.or(in_pane) {
            self.act(ui, cx, &listing, action);
        }
    }

    /// Turns from "Manage hooks" to the hook that was just added there.
    fn select_added(&mut self, listing: &Arc<Listing>) {
        let before = self.last_shown.replace(listing.clone());
        let Some(before) = before.filter(|before| self.pane == Pane::Settings && !Arc::ptr_eq(before, listing)) else {
            return;
        };
        let known: rustc_hash::FxHashSet<_> = before.whole.handlers().map(|(_, handler)| &handler.id).collect();
        let (old, new): (Vec<_>, Vec<_>) =
            listing.whole.handlers().map(|(_, it)| &it.id).partition(|id| known.contains(id));
        if let ([added], true) = (&new[..], old.len() >= known.len()) {
            (self.selected, self.pane) = (Some(added.to_string()), Pane::Handler);
        }
    }

    /// Only the lanes, and of those the ones that a call meets. Returns the handler that was pressed.
    pub fn slide(&mut self, ui: &mut Ui, cx: &Cx) -> Option<String> {
        self.filter = Filter::Agent;
        let listing = self.list(ui, cx)?;
        let board = &listing.filtered;
        let on_calls: Vec<&Event> = board.busy().filter(|it| cx.project.policy.concerns_a_call(&it.name)).collect();
        let is_hooked = on_calls.iter().any(|event| !event.handlers.is_empty());
        let events = if is_hooked { on_calls } else { board.busy().collect() };
        if events.is_empty() {
            kit::empty(ui, Icon::Webhook, &t!("hooks-none-apply"), "");
            return None;
        }
        let spare = (ui.available_width() - 340.0 * events.len() as f32).max(0.0);
        let middle = ui.max_rect().shrink2(eframe::egui::vec2(spare / 2.0, 0.0));
        let lanes = Lanes { events, dead: &[], steps: &[], selected: None };
        match kit::within(ui, "slide", middle, |ui| lanes.show(ui))? {
            Action::Select(id) => return Some(id),
            action => self.act(ui, cx, &listing, action),
        }
        None
    }

    fn list(&mut self, ui: &Ui, cx: &Cx) -> Option<Arc<Listing>> {
        let filter = self.filter;
        let tool = if filter == Filter::Tool { self.trial.tool().to_owned() } else { String::new() };
        let prepare = || {
            let (project, revision, secrets) = (cx.project.clone(), cx.revision, cx.secrets.clone());
            let (subject, tool) = (cx.subject.clone(), tool.clone());
            move |_: &Cancel| Arc::new(Listing::of(&project, revision, &secrets, &subject, filter, &tool))
        };
        self.listing.get(ui, (cx.stamp, filter, tool.clone()), prepare).cloned()
    }

    fn board(&mut self, ui: &mut Ui, cx: &Cx, listing: &Listing) -> Option<Action> {
        let (board, steps) = (&listing.filtered, self.trial.steps());
        let hooked: Vec<&Event> = board.events.iter().filter(|event| !event.handlers.is_empty()).collect();
        let filters = |ui: &mut Ui| {
            kit::line(ui, kit::title(t!("hooks-lifecycle")));
            let choices = [
                (Filter::Nothing, t!("hooks-filter-all")),
                (Filter::Agent, t!("hooks-filter-agent", agent = cx.subject.name())),
                (Filter::Tool, t!("hooks-filter-tool", tool = self.trial.tool())),
            ];
            kit::tabs(ui, &mut self.filter, choices);
        };
        let options = |ui: &mut Ui| {
            self.picture.show(ui, &format!("{}-hooks", cx.name), || svg(board, steps, kit::lang()));
            let name = t!("hooks-all-events", count = board.events.len());
            kit::switch(ui, &mut self.all_events, &name);
            ui.label(kit::muted(name));
        };
        kit::bar(ui, filters, options);
        let events = match (self.all_events, hooked.is_empty()) {
            (true, _) => board.events.iter().collect(),
            (_, true) if listing.whole.handlers().next().is_none() => board.busy().collect(),
            _ => hooked,
        };
        if events.is_empty() && board.dead.is_empty() {
            let id = if self.filter == Filter::Nothing { "hooks-none" } else { "hooks-none-apply" };
            kit::empty(ui, Icon::Webhook, &t!(id), &t!(format!("{id}.help")));
            return None;
        }
        Lanes { events, dead: &board.dead, steps, selected: self.selected.as_deref() }.show(ui)
    }

    fn pane(&mut self, ui: &mut Ui, cx: &Cx, listing: &Listing) -> Option<Action> {
        let panes = [
            (Pane::Handler, t!("hooks-pane-handler")),
            (Pane::Prompt, t!("hooks-pane-prompt")),
            (Pane::Settings, t!("hooks-pane-settings")),
        ];
        kit::tabs(ui, &mut self.pane, panes);
        kit::rule(ui);
        let selected = listing.whole.handlers().find(|(_, handler)| Some(&handler.id) == self.selected.as_ref());
        match (self.pane, selected) {
            (Pane::Handler, Some((event, handler))) => details::show(ui, cx, listing, event, handler, &mut self.trial),
            (Pane::Handler, None) if listing.whole.handlers().next().is_some() => {
                kit::empty(ui, Icon::MousePointerClick, &t!("hooks-select"), &t!("hooks-select.help"));
                None
            }
            (Pane::Prompt, _) => {
                self.prompt.show(ui, cx, &self.trial.assume, listing.has_commands);
                None
            }
            _ => kit::scroll("settings").show(ui, |ui| fields(ui, cx, &listing.fields)).inner,
        }
    }

    fn act(&mut self, ui: &Ui, cx: &Cx, listing: &Listing, action: Action) {
        ui.request_repaint();
        match action {
            Action::Select(id) => {
                if let Some((event, index)) = place_of(&listing.whole, &id) {
                    self.trial.aim_at(cx, event, &event.handlers[index]);
                }
                (self.selected, self.pane) = (Some(id), Pane::Handler);
            }
            // What is on screen is a moment behind the files, and its keys may now name another hook.
            _ if listing.revision != cx.revision => {}
            Action::Edit(proposal) => send(ui, Request::Edit(*proposal)),
            Action::Move { id, before } => {
                if let Err(why) = move_handler(ui, &listing.whole, &id, before.as_deref()) {
                    request::toast(ui, Tone::Caution, why);
                }
            }
        }
    }
}

fn fields(ui: &mut Ui, cx: &Cx, fields: &[Field]) -> Option<Action> {
    fields
        .iter()
        .fold(None, |used, field| form::field(ui, cx, field, false).map(|edit| Action::Edit(edit.into())).or(used))
}

/// The chain that a handler fires in, and its index there.
fn place_of<'a>(board: &'a Board, id: &str) -> Option<(&'a Event, usize)> {
    board.events.iter().find_map(|event| Some((event, event.handlers.iter().position(|it| it.id == id)?)))
}

fn move_handler(ui: &Ui, board: &Board, id: &str, before: Option<&str>) -> Result<(), Msg> {
    let Some((event, from)) = place_of(board, id) else { return Ok(()) };
    let before = before.and_then(|id| place_of(board, id)).map_or(event.handlers.len(), |(_, index)| index);
    if let Some(moved) = reorder(&event.handlers, from, before)? {
        if !moved.displaced.is_empty() {
            request::toast(ui, Tone::Plain, msg!("hooks-displaced", hooks = Msg::names(&moved.displaced)));
        }
        let label = msg!("hooks-moved", hook = &event.handlers[from].name, priority = moved.priority);
        request::edit(ui, label, moved.intent);
    }
    Ok(())
}

/// Moves a handler one place up or down in the chain as it is shown.
fn nudge(event: &Event, index: usize, later: bool) -> Option<Action> {
    let id_at = |index: usize| event.handlers.get(index).map(|handler| handler.id.clone());
    let before = if later { id_at(index + 1).map(|_| id_at(index + 2))? } else { id_at(index.checked_sub(1)?) };
    event.handlers[index].priority_key.as_ref()?;
    Some(Action::Move { id: id_at(index)?, before })
}
