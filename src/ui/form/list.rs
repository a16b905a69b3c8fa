//! A list of entries as chips, or as rows to search when there are too many.

use eframe::egui::{Popup, PopupCloseBehavior, Response, Ui};

use crate::model::{Field, Intent, Item, List, Proposal, Tone};
use crate::text::Msg;
use crate::ui::kit::{self, Icon, Mark, tr};
use crate::ui::{Cx, Request, send};

const MOST_CHIPS: usize = 24;
const FIRST_OF_MANY: usize = 10;
const MOST_MEMBERS: usize = 30;

/// Commas separate plain names. Within a rule or a path they are part of the entry.
fn entries_in(typed: &str) -> Vec<&str> {
    let names: Vec<&str> = typed.split([',', '，', '、']).map(str::trim).filter(|name| !name.is_empty()).collect();
    let is_plain = |name: &&str| name.chars().all(|sign| sign.is_alphanumeric() || "_-.:*".contains(sign));
    if !names.is_empty() && names.iter().all(is_plain) { names } else { vec![typed] }
}

#[derive(Clone, Default)]
struct State {
    /// The entry that is being typed.
    adding: Option<String>,
    /// The search, while all entries are listed.
    listing: Option<String>,
}

struct Entries<'a> {
    cx: &'a Cx,
    field: &'a Field,
    list: &'a List,
    proposal: Option<Proposal>,
}

pub fn show(ui: &mut Ui, cx: &Cx, field: &Field, list: &List) -> Option<Proposal> {
    let id = ui.make_persistent_id("list");
    let mut state: State = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut entries = Entries { cx, field, list, proposal: None };
    let count = list.items.texts().len();
    let many = count > MOST_CHIPS;
    if let Some(sought) = state.listing.as_mut().filter(|_| many) {
        entries.rows(ui, sought);
    }
    let mut just_opened = false;
    kit::chips(ui, |ui| {
        let shown = if !many {
            MOST_CHIPS
        } else if state.listing.is_some() {
            0
        } else {
            FIRST_OF_MANY
        };
        list.items.iter().take(shown).for_each(|item| entries.chip(ui, &item));
        if many {
            let more = t!("form-more", count = count - shown);
            if kit::button(if shown == 0 { t!("form-fewer") } else { more }).small().clicked(ui) {
                state.listing = (shown > 0).then(String::new);
            }
        }
        if field.locked.is_none() && state.adding.is_none() {
            let add = kit::button(t!("form-add")).icon(Icon::Plus).named(t!("form-add-to", list = &field.label));
            just_opened = add.small().clicked(ui);
        }
        if let Some(meaning) = list.when_empty.as_ref().filter(|_| count == 0) {
            ui.label(kit::small(tr(meaning)));
        }
    });
    if just_opened || state.adding.is_some() {
        state.adding = entries.adder(ui, state.adding.unwrap_or_default(), just_opened);
    }
    ui.data_mut(|data| data.insert_temp(id, state));
    entries.proposal
}

/// Someone wrote it, and its note says why it does nothing.
fn is_inert(item: &Item) -> bool {
    item.tone == Tone::Muted && item.location.is_some() && item.note.is_some()
}

impl Entries<'_> {
    fn propose(&mut self, label: Msg, intent: Intent) {
        self.proposal = Some(Proposal::new(label, intent));
    }

    fn removal(&self, item: &Item) -> Proposal {
        let label = msg!("form-remove", entry = &item.text, list = &self.field.label);
        Proposal::new(label, Intent::Remove(self.field.key.clone(), item.text.to_string()))
    }

    fn chip(&mut self, ui: &mut Ui, item: &Item) {
        let (text, removal) = (kit::masked(&item.text), self.removal(item));
        let lit = kit::lit(ui);
        let lit = lit.iter().chain(&self.cx.tool).take(64).any(|tool| item.tools.contains(tool));
        let remove = self.field.locked.is_none().then(|| tr(&removal.label));
        let (response, removed) =
            kit::Chip { text: &text, tone: item.tone, lit, inert: is_inert(item), remove }.show(ui);
        if removed {
            self.proposal = Some(removal);
        }
        self.respond(response, item, false);
    }

    fn rows(&mut self, ui: &mut Ui, sought: &mut String) {
        kit::search(ui, sought, &t!("form-find-in", list = &self.field.label));
        let texts = self.list.items.texts();
        let found: Vec<usize> = (0..texts.len()).filter(|index| kit::matches(&texts[*index], sought)).collect();
        let area = kit::scroll("all").auto_shrink([false, true]).max_height(190.0).min_scrolled_height(190.0);
        kit::rows(ui, area, found.len(), |ui, index| {
            let item = &self.list.items.get(found[index]);
            let mut row = kit::row(kit::masked(&item.text)).font(kit::font::CODE);
            if is_inert(item) {
                let mark = Mark::from(Tone::Caution);
                row = row.marked(mark.icon, mark.color());
            }
            let response = row.show(ui);
            self.respond(response, item, true);
        });
    }

    /// An entry that is simply a tool's name selects that tool; any other also opens its menu.
    fn respond(&mut self, mut response: Response, item: &Item, is_row: bool) {
        if response.contains_pointer() || response.has_focus() {
            kit::light(&response.ctx, &item.tools);
        }
        if let (true, [tool]) = (response.clicked(), item.tools.as_slice()) {
            send(&response.ctx, Request::SelectTool(Some(tool.clone())));
        }
        let plain = !is_row && item.tools.len() == 1 && self.list.move_to.is_empty();
        let menu = if plain { Popup::context_menu(&response) } else { Popup::menu(&response) };
        kit::popup(menu.close_behavior(PopupCloseBehavior::CloseOnClick), 300.0, |ui| self.menu(ui, item));
        if let Some(note) = &item.note {
            response = response.on_hover_text(tr(note));
        }
        if item.tools.len() > 1 {
            response.on_hover_ui(|ui| drop(kit::paragraph(ui, kit::code(tr(&Msg::names(&item.tools))))));
        }
    }

    fn menu(&mut self, ui: &mut Ui, item: &Item) {
        if let Some(note) = &item.note {
            kit::note(ui, Tone::Muted, tr(note));
            kit::rule(ui);
        }
        if let Some(location) = &item.location
            && kit::row(t!("form-show-source")).icon(Icon::Code).trailing(location.to_string()).clicked(ui)
        {
            send(ui, Request::Reveal(location.clone()));
        }
        if self.field.locked.is_none() {
            for (place, key) in &self.list.move_to {
                let label = msg!("form-move-to", place = place);
                if kit::row(tr(&label)).icon(Icon::ArrowRightLeft).clicked(ui) {
                    let steps = vec![self.removal(item).intent, Intent::Add(key.clone(), item.text.to_string())];
                    self.propose(label, Intent::All(steps));
                }
            }
            if kit::row(t!("form-remove-entry")).icon(Icon::Trash).clicked(ui) {
                self.proposal = Some(self.removal(item));
            }
        }
        if item.tools.len() > 1 {
            kit::rule(ui);
            ui.label(kit::caption(t!("form-stands-for", count = item.tools.len())));
            kit::chips(ui, |ui| {
                for tool in item.tools.iter().take(MOST_MEMBERS) {
                    if kit::chip(tool, Tone::Plain).show(ui).0.clicked() {
                        send(ui, Request::SelectTool(Some(tool.clone())));
                    }
                }
            });
        }
    }

    /// Returns the text while the field stays open.
    fn adder(&mut self, ui: &mut Ui, mut text: String, just_opened: bool) -> Option<String> {
        let List { items, completions, .. } = self.list;
        let typed = text.clone();
        let fitting = completions.iter().filter(|name| kit::matches(name, &typed));
        let unused = fitting.filter(|name| !items.texts().contains(name)).map(|name| &**name);
        let (response, done) = kit::completing(ui, &mut text, &t!("form-new-entry", list = &self.field.label), unused);
        if just_opened {
            response.request_focus();
            response.scroll_to_me(None);
        }
        let entry = text.trim();
        if done && !entry.is_empty() {
            let label = msg!("form-add-entry", entry = entry, list = &self.field.label);
            let add = |entry: &str| Intent::Add(self.field.key.clone(), entry.to_owned());
            self.propose(label, Intent::All(entries_in(entry).into_iter().map(add).collect()));
        }
        let escaped = ui.input(|input| input.key_pressed(eframe::egui::Key::Escape));
        let abandoned = !response.has_focus() && (entry.is_empty() || escaped);
        (!done && !abandoned).then_some(text)
    }
}
