//! What the window shows while no project is open.

use std::path::PathBuf;

use eframe::egui::{Ui, vec2};

use super::Studio;
use super::opening::folder_name;
use crate::model::Tone;
use crate::text::Msg;
use crate::ui::kit::{self, Icon, PathField, tr};
use crate::ui::{Command, Opening, Request, request, send};
use crate::workspace::{Recovered, Recovery, Sample};

const WIDEST: f32 = 1100.0;

pub struct Start {
    place: PathField,
    recovered: Vec<Recovered>,
    /// The runtimes' own folders in the user's home.
    found_at_home: Option<Vec<PathBuf>>,
}

impl Start {
    pub fn new(recovery: Option<&Recovery>) -> Self {
        Self {
            place: PathField::default(),
            recovered: recovery.map(Recovery::all).unwrap_or_default(),
            found_at_home: None,
        }
    }
}

impl Studio {
    pub(super) fn start_screen(&mut self, ui: &mut Ui) {
        let whole = ui.max_rect();
        let margin = vec2((whole.width() - WIDEST).max(0.0), (whole.height() - 740.0).max(0.0) * 0.8) / 2.0;
        kit::within(ui, "start", whole.shrink2(margin), |ui| {
            ui.add_space(16.0);
            ui.horizontal(|ui| {
                super::about::logo(ui, 56.0);
                ui.vertical(|ui| {
                    ui.label(kit::title("Policy Studio").font(kit::font::bold(26.0)));
                    kit::paragraph(ui, kit::muted(t!("start-tagline")));
                });
            });
            ui.add_space(12.0);
            self.offer_recovered(ui);
            let rect = ui.available_rect_before_wrap();
            let (rect, lessons) = rect.split_top_bottom_at_y(rect.bottom() - 134.0);
            let (left, right) = rect.split_left_right_at_fraction(0.38);
            kit::card(ui, "open", left.with_max_x(left.right() - 6.0), |ui| self.ways_to_open(ui));
            kit::card(ui, "samples", right.with_min_x(right.left() + 6.0), samples);
            kit::card(ui, "lessons", lessons.with_min_y(lessons.top() + 12.0), super::presenting::lessons);
        });
    }

    fn offer_recovered(&mut self, ui: &mut Ui) {
        let Some(recovered) = self.start.recovered.first().cloned() else { return };
        let project = recovered.folder.as_deref().map_or_else(|| t!("recover-unnamed"), folder_name);
        let files = Msg::names(recovered.edits.iter().map(|file| file.path.to_string()));
        kit::banner(ui, Tone::Caution, |ui| {
            kit::paragraph(ui, t!("recover-banner", project = project, files = files));
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                if kit::button(t!("recover-restore")).primary().clicked(ui) {
                    self.open_recovered(&recovered);
                }
                if kit::button(t!("recover-dismiss")).danger().clicked(ui) {
                    self.upkeep.recovery.iter().for_each(|recovery| recovery.dismiss(&recovered));
                    self.start.recovered.remove(0);
                }
            });
        });
    }

    fn ways_to_open(&mut self, ui: &mut Ui) {
        let open = |ui: &Ui, folder: PathBuf| send(ui, Request::Open(Opening::Folder(folder, None)));
        ui.label(kit::title(t!("open-title")));
        kit::paragraph(ui, kit::small(t!("start-open-help")));
        let entered = self.start.place.show(ui, &t!("open-folder"));
        ui.horizontal(|ui| {
            let path = self.start.place.path();
            let pressed = kit::button(t!("open-confirm")).primary().enabled(path.is_some()).clicked(ui);
            path.filter(|_| entered || pressed).into_iter().for_each(|folder| open(ui, folder));
            if kit::button(tr(&Command::New.label())).icon(Command::New.icon()).clicked(ui) {
                request::command(ui, Command::New);
            }
        });
        let home = &self.machine.home;
        let at_home = self.start.found_at_home.get_or_insert_with(|| {
            let folders = crate::dialect::HOME_FOLDERS.into_iter().map(|name| home.join(name));
            folders.filter(|folder| folder.is_dir()).collect()
        });
        kit::scroll("folders").show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let lists = [
                ("start-on-this-machine", Icon::Laptop, &*at_home),
                ("start-recent", Icon::Folder, &self.preferences.recent),
            ];
            for (id, icon, folders) in lists.into_iter().filter(|(.., folders)| !folders.is_empty()) {
                ui.add_space(12.0);
                ui.label(kit::caption(t!(id)));
                for folder in folders {
                    let name = folder.file_name().unwrap_or_default().to_string_lossy();
                    let parent = folder.parent().unwrap_or(folder);
                    let place = parent
                        .strip_prefix(home)
                        .map_or_else(|_| parent.to_owned(), |rest| PathBuf::from("~").join(rest));
                    if kit::row(name).icon(icon).trailing(place.display().to_string()).clicked(ui) {
                        open(ui, folder.clone());
                    }
                }
            }
        });
    }
}

fn samples(ui: &mut Ui) {
    ui.label(kit::title(t!("start-samples")));
    kit::paragraph(ui, kit::small(t!("start-samples.help")));
    kit::scroll("samples").show(ui, |ui| {
        for sample in Sample::all() {
            let content = |ui: &mut Ui| {
                ui.label(kit::strong(sample.name()));
                kit::paragraph(ui, kit::small(tr(&sample.description())));
            };
            if kit::tile(ui, &t!("start-open-sample", name = sample.name()), false, content).clicked() {
                send(ui, Request::Open(Opening::Memory { name: sample.name().to_owned(), files: sample.files() }));
            }
        }
    });
}
