//! The agent tree, and the dialog that names an agent.

use std::collections::HashMap;

use eframe::egui::{Popup, PopupCloseBehavior, Ui};

use crate::model::{Cancel, Intent, Subject, Tone};
use crate::text::Msg;
use crate::ui::kit::{self, Derived, Icon, Memo, tr};
use crate::ui::{Command, Cx, Request, request, send};

#[derive(Default)]
pub struct Sidebar {
    sought: String,
    /// Indices into the tree.
    found: Memo<(u64, String), Vec<usize>>,
    /// How many tools each agent in sight has.
    counts: Derived<(u64, Vec<Subject>), HashMap<Subject, String>>,
    shown_selection: Option<usize>,
    in_sight: std::ops::Range<usize>,
}

impl Sidebar {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let selection = cx.node();
        kit::bar(
            ui,
            |ui| kit::line(ui, kit::title(t!("agents-title"))),
            |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let editable = selection.is_some_and(|index| cx.agents[index].editable);
                let more = kit::icon_button(Icon::Ellipsis, t!("agents-more")).enabled(editable).show(ui);
                kit::menu(&more, 220.0, |ui| commands(ui, &[Command::RenameAgent, Command::RemoveAgent], None));
                if kit::icon_button(Icon::Plus, tr(&Command::NewAgent.label())).clicked(ui) {
                    request::command(ui, Command::NewAgent);
                }
            },
        );
        kit::search(ui, &mut self.sought, &t!("agents-find"));
        let sought = &self.sought;
        let found = self.found.get((cx.agents_revision, sought.clone()), || {
            (0..cx.agents.len()).filter(|index| kit::matches(cx.agents[*index].subject.name(), sought)).collect()
        });
        if found.is_empty() {
            kit::paragraph(ui, kit::small(t!("agents-none")));
        }
        let mut area = kit::scroll("agents").content_margin(0);
        let place = found.iter().position(|index| Some(*index) == selection);
        if std::mem::replace(&mut self.shown_selection, selection) != selection
            && let Some(place) = place.filter(|place| !self.in_sight.contains(place))
        {
            area = area.vertical_scroll_offset(place.saturating_sub(3) as f32 * (kit::ROW + 1.0));
        }
        let was_in_sight = self.in_sight.clone();
        let around = found.iter().take(was_in_sight.end + 1).skip(was_in_sight.start);
        let subjects: Vec<Subject> = around.map(|index| cx.agents[*index].subject.clone()).collect();
        let counts = self.counts.get(ui, (cx.revision, subjects.clone()), || {
            let policy = cx.project.policy.clone();
            let count = move |subject: Subject| {
                let tools = policy.tools(&subject);
                (subject, format!("{}{}", tools.effective().count(), if tools.unbounded { "+" } else { "" }))
            };
            move |cancel: &Cancel| subjects.into_iter().take_while(|_| !cancel.is_cancelled()).map(count).collect()
        });
        let mut first = None;
        kit::rows(ui, area, found.len(), |ui, place| {
            self.in_sight = *first.get_or_insert(place)..place;
            let node = &cx.agents[found[place]];
            let count = counts.and_then(|counts| counts.get(&node.subject)).map_or("", String::as_str);
            let row =
                kit::row(tr(&node.label)).indent(node.indent).trailing(count).selected(selection == Some(found[place]));
            let mut response = (if node.indent == 0 { row.font(kit::font::bold(13.0)) } else { row }).show(ui);
            response = response.on_hover_text(t!("agents-tool-count", count = count));
            if let Some(note) = &node.note {
                response = response.on_hover_text(tr(note));
            }
            if response.clicked() {
                send(ui, Request::Select(node.subject.clone()));
            }
            let offered = [Command::NewAgent, Command::RenameAgent, Command::RemoveAgent];
            let menu = Popup::context_menu(&response).close_behavior(PopupCloseBehavior::CloseOnClick);
            kit::popup(menu, 220.0, |ui| {
                commands(ui, &offered[..if node.editable { 3 } else { 1 }], Some(&node.subject))
            });
        });
        if self.in_sight != was_in_sight {
            ui.request_repaint();
        }
    }
}

fn commands(ui: &mut Ui, commands: &[Command], on: Option<&Subject>) {
    for command in commands {
        if kit::row(tr(&command.label())).icon(command.icon()).clicked(ui) {
            on.into_iter().for_each(|subject| send(ui, Request::Select(subject.clone())));
            request::command(ui, *command);
            ui.close();
        }
    }
}

pub struct AgentDialog {
    name: String,
    purpose: Purpose,
    refusal: Memo<Intent, Option<Msg>>,
    focused: bool,
}

enum Purpose {
    Add { parent: Option<String> },
    Rename { from: String },
}

impl AgentDialog {
    pub fn add(cx: &Cx) -> Self {
        let parent = cx.node().and(cx.subject.parent.clone().or(cx.subject.agent.clone()));
        Self { name: String::new(), purpose: Purpose::Add { parent }, refusal: Memo::default(), focused: false }
    }

    pub fn rename(cx: &Cx) -> Self {
        let name = cx.subject.name().to_owned();
        Self { purpose: Purpose::Rename { from: name.clone() }, name, ..Self::add(cx) }
    }

    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, cx: &Cx) -> bool {
        let (heading, verb) = match &self.purpose {
            Purpose::Add { .. } => (t!("agents-new"), t!("agents-create")),
            Purpose::Rename { from } => (t!("agents-rename", agent = from), t!("agents-rename-confirm")),
        };
        kit::dialog(ui, &heading, 420.0, |ui| {
            ui.label(t!("agents-name"));
            let field =
                kit::add_input(ui, kit::text_input(&mut self.name, "").font(kit::font::CODE), &t!("agents-name"));
            if !std::mem::replace(&mut self.focused, true) {
                field.request_focus();
            }
            let name = self.name.trim().to_owned();
            let (label, intent, subject) = match &mut self.purpose {
                Purpose::Add { parent } => {
                    choose_parent(ui, cx, parent);
                    let intent = Intent::AddAgent { name: name.clone(), parent: parent.clone() };
                    (
                        msg!("agents-add", agent = &name),
                        intent,
                        Subject { parent: parent.clone(), ..Subject::agent(&name) },
                    )
                }
                Purpose::Rename { from } => {
                    kit::paragraph(ui, kit::small(t!("agents-rename.help")));
                    let intent = Intent::RenameAgent { from: from.clone(), to: name.clone() };
                    (
                        msg!("agents-rename", agent = &*from),
                        intent,
                        Subject { agent: Some(name.clone()), ..cx.subject.clone() },
                    )
                }
            };
            let refusal = self.refusal.get(intent.clone(), || cx.project.policy.plan(&cx.project.files, &intent).err());
            if let Some(why) = refusal.as_ref().filter(|_| !name.is_empty() && name != cx.subject.name()) {
                kit::note(ui, Tone::Bad, tr(why));
            }
            if kit::dialog_buttons(ui, |ui| kit::confirm(ui, verb, refusal.is_none() && !name.is_empty())) {
                request::edit(ui, label, intent);
                send(ui, Request::Select(subject));
                ui.close();
            }
        })
    }
}

fn choose_parent(ui: &mut Ui, cx: &Cx, parent: &mut Option<String>) {
    let names: indexmap::IndexSet<&String> = cx.agents.iter().filter_map(|node| node.subject.agent.as_ref()).collect();
    let options = std::iter::once(t!("agents-no-parent")).chain(names.iter().map(ToString::to_string));
    let current = parent.clone().unwrap_or_else(|| t!("agents-no-parent"));
    let label = |ui: &mut Ui| ui.label(t!("agents-parent"));
    if let (_, Some(index)) = kit::bar(ui, label, |ui| kit::choice(ui, &t!("agents-parent"), &current, options)) {
        *parent = index.checked_sub(1).map(|index| names[index].clone());
    }
}
