//! Finds a command, an agent or a tool by a few of its letters.

use eframe::egui::{Align2, Area, Color32, Frame, Id, Key, Modal, Ui, vec2};
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher};

use super::Studio;
use crate::ui::kit::{self, Icon, Memo, tr};
use crate::ui::{Command, Request, Tab, send};

const SHOWN: usize = 12;

#[derive(Default)]
pub struct Palette {
    sought: String,
    highlighted: Option<usize>,
    found: Memo<String, Vec<Entry>>,
}

struct Entry {
    text: String,
    request: Request,
}

impl AsRef<str> for Entry {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Palette {
    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, studio: &Studio) -> bool {
        let id = Id::unique("palette");
        let area: Area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let modal = Modal::new(id).area(area).frame(Frame::window(ui.style()).inner_margin(10));
        let shown = modal.backdrop_color(Color32::from_black_alpha(60)).show(ui, |ui| {
            ui.set_width(520.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            let count = self.found(studio).len();
            self.highlighted = kit::arrow_through(ui, self.highlighted.or(Some(0)), count);
            let entered = ui.input(|input| input.key_pressed(Key::Enter));
            let field = kit::search(ui, &mut self.sought, &t!("palette-hint"));
            field.request_focus();
            self.highlighted.take_if(|_| field.changed());
            ui.add_space(6.0);
            let highlighted = self.highlighted.unwrap_or(0);
            let found = self.found(studio);
            if found.is_empty() {
                ui.label(kit::muted(t!("palette-nothing")));
            }
            for (index, Entry { text, request }) in found.iter().enumerate() {
                let row = match request {
                    Request::Command(command) => studio.command_row(ui, *command),
                    Request::Select(_) => kit::row(text).icon(Icon::Bot).trailing(t!("palette-agent")),
                    _ => kit::row(text).icon(Icon::Wrench).font(kit::font::CODE).trailing(t!("palette-tool")),
                };
                if row.selected(index == highlighted).clicked(ui) || entered && index == highlighted {
                    if !matches!(request, Request::Command(_)) {
                        send(ui, Request::Command(Command::Show(Tab::Layers)));
                    }
                    send(ui, request.clone());
                    ui.close();
                }
            }
        });
        shown.should_close()
    }

    fn found(&mut self, studio: &Studio) -> &[Entry] {
        self.found.get(self.sought.clone(), || {
            let commands = Command::all().filter(|command| studio.can(*command) && *command != Command::Palette);
            let commands =
                commands.map(|command| Entry { text: tr(&command.label()), request: Request::Command(command) });
            let agents = studio.cx().into_iter().flat_map(|cx| &*cx.agents);
            let agents = agents
                .map(|node| Entry { text: tr(&node.subject.label()), request: Request::Select(node.subject.clone()) });
            let tools = studio.cx().into_iter().flat_map(|cx| cx.tools.names.iter());
            let tools =
                tools.map(|tool| Entry { text: tool.to_string(), request: Request::SelectTool(Some(tool.clone())) });
            let pattern = Pattern::parse(&self.sought, CaseMatching::Ignore, Normalization::Smart);
            let mut ranked =
                pattern.match_list(commands.chain(agents).chain(tools), &mut Matcher::new(Config::DEFAULT));
            if !self.sought.is_empty() {
                ranked.sort_by_key(|(entry, score)| (std::cmp::Reverse(*score), entry.text.len()));
            }
            ranked.into_iter().take(SHOWN).map(|(entry, _)| entry).collect()
        })
    }
}
