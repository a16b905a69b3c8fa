//! "Export": where to, what it would change, and the writing itself.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Ui, vec2};

use super::preview::{self, Preview};
use crate::export::{Export, Options, TARGETS, Target};
use crate::model::{Cancel, Tone};
use crate::text::Msg;
use crate::ui::kit::{self, Derived, Job, PathField, Wanted, tr};
use crate::ui::{Cx, Opening, Request, send};
use crate::workspace::FilePath;

/// All that an export depends on.
#[derive(Clone, PartialEq)]
struct Order {
    revision: u64,
    target: &'static Target,
    folder: Option<PathBuf>,
    main: Option<Arc<str>>,
    /// Counts the failures to write, after each of which the folder is read again.
    attempt: u32,
}

impl Order {
    fn plan(&self, cx: &Cx) -> impl FnOnce(&Cancel) -> Result<Export, Msg> + use<> {
        let (order, project) = (self.clone(), cx.project.clone());
        move |cancel| {
            let options = Options { folder: order.folder.as_deref(), main: order.main.as_deref() };
            Export::plan(&project, order.target, options, cancel)
        }
    }
}

pub struct ExportDialog {
    order: Order,
    folder: PathField,
    planned: Derived<Order, Result<Export, Msg>>,
    preview: Preview,
    accepted: BTreeSet<String>,
    /// The folder and the files in it that the user agreed to overwrite.
    overwrite: Option<(Option<PathBuf>, Vec<FilePath>)>,
    writing: Option<Job<Result<(PathBuf, Export), Msg>>>,
    failure: Option<Msg>,
    written: Option<(PathBuf, Export)>,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            order: Order { revision: 0, target: TARGETS[0], folder: None, main: None, attempt: 0 },
            folder: PathField::new(Wanted::Folder, ""),
            planned: Derived::default(),
            preview: Preview::default(),
            accepted: BTreeSet::new(),
            overwrite: None,
            writing: None,
            failure: None,
            written: None,
        }
    }
}

impl ExportDialog {
    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, cx: &Cx) -> bool {
        match self.writing.as_mut().and_then(Job::poll) {
            Some(Ok(written)) => self.written = Some(written),
            Some(Err(why)) => (self.failure, self.order.attempt) = (Some(why), self.order.attempt + 1),
            None => {}
        }
        self.writing.take_if(|job| job.has_ended());
        match &self.written {
            Some((folder, export)) => kit::dialog(ui, &t!("export-done-title"), 620.0, |ui| done(ui, folder, export)),
            None => kit::dialog(ui, &t!("export-title"), 860.0, |ui| self.body(ui, cx)),
        }
    }

    fn body(&mut self, ui: &mut Ui, cx: &Cx) {
        self.choose_target(ui);
        let entered = self.folder.show(ui, &t!("export-folder"));
        (self.order.revision, self.order.folder) = (cx.revision, self.folder.path());
        let order = self.order.clone();
        let latest = self.planned.get(ui, order.clone(), || order.plan(cx));

        let height = (ui.content_rect().height() - 300.0).clamp(160.0, 560.0);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        kit::within(ui, "preview", rect, |ui| match latest {
            Some(Ok(export)) if export.table.target == order.target => {
                choose_main(ui, export, &mut self.order.main);
                self.preview.show(ui, cx, export, &mut self.accepted);
            }
            Some(Err(why)) => drop(kit::banner(ui, Tone::Bad, |ui| kit::paragraph(ui, tr(why)))),
            _ => kit::progress(ui, t!("export-comparing")),
        });

        let current = self.planned.current(&order).and_then(|planned| planned.as_ref().ok());
        let at_stake = current.map(|export| (order.folder.clone(), export.replaced.clone()));
        let mut may_overwrite = self.overwrite.is_some() && self.overwrite == at_stake;
        let unaccepted = current.map_or(0, |export| export.unaccepted(&self.accepted).count());
        let replaced = current.map_or(&[][..], |export| &export.replaced);
        ui.horizontal(|ui| {
            ui.set_min_height(kit::ROW);
            let files = Msg::names(replaced.iter().map(ToString::to_string));
            match &self.failure {
                _ if self.writing.is_some() => kit::progress(ui, t!("kit-writing")),
                _ if self.planned.is_working() => kit::progress(ui, t!("export-comparing")),
                _ if unaccepted > 0 => kit::note(ui, Tone::Bad, t!("export-must-accept", count = unaccepted)),
                _ if !replaced.is_empty() => {
                    let label = t!("export-overwrite", files = files);
                    if kit::switch(ui, &mut may_overwrite, &label).changed() {
                        self.overwrite = at_stake.filter(|_| may_overwrite);
                    }
                    kit::line(ui, label);
                }
                None if order.folder.is_none() => kit::note(ui, Tone::Plain, t!("export-choose-folder")),
                None if cx.project.files.edited().len() > 0 => kit::note(ui, Tone::Plain, t!("export-has-unsaved")),
                _ => {}
            }
        });
        self.failure.iter().for_each(|why| kit::note(ui, Tone::Bad, tr(why)));
        let is_agreed = unaccepted == 0 && (replaced.is_empty() || may_overwrite);
        let ready = current.is_some() && order.folder.is_some() && is_agreed && self.writing.is_none();
        if kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("export-confirm"), ready)) || ready && entered {
            self.write(ui, cx, replaced.to_vec());
        }
    }

    fn choose_target(&mut self, ui: &mut Ui) {
        let names = TARGETS.map(|target| (target, t!(format!("new-{}", target.dialect.id))));
        let choose = |ui: &mut Ui| kit::tabs(ui, &mut self.order.target, names);
        if ui.horizontal(choose).inner {
            (self.accepted, self.failure, self.order.main) = (BTreeSet::new(), None, None);
        }
    }

    /// The folder may have changed since the preview, so the comparison is made once more.
    fn write(&mut self, ui: &Ui, cx: &Cx, agreed: Vec<FilePath>) {
        let (plan, accepted, folder) = (self.order.plan(cx), self.accepted.clone(), self.order.folder.clone());
        self.failure = None;
        self.writing = Some(Job::start(ui, move |cancel| {
            let (export, folder) = (plan(cancel)?, folder.unwrap_or_default());
            let overwrite = !agreed.is_empty() && export.replaced == agreed;
            export.write(&folder, &accepted, overwrite).map(|()| (folder, export))
        }));
    }
}

fn choose_main(ui: &mut Ui, export: &Export, main: &mut Option<Arc<str>>) {
    if let (true, [first, _, ..]) = (export.table.target.has_one_main, export.mains.as_slice()) {
        ui.horizontal(|ui| {
            ui.label(t!("export-main"));
            let options = export.mains.iter().map(|name| kit::masked(name));
            let picked = kit::choice(ui, &t!("export-main"), main.as_ref().unwrap_or(first), options);
            *main = picked.map(|index| export.mains[index].clone()).or(main.take());
        });
    }
}

fn done(ui: &mut Ui, folder: &std::path::Path, export: &Export) {
    kit::banner(ui, Tone::Good, |ui| kit::paragraph(ui, t!("export-written", folder = folder.display().to_string())));
    kit::dialog_body(ui, |ui| preview::losses_and_next_steps(ui, export));
    let buttons = |ui: &mut Ui| {
        let open = kit::confirm(ui, t!("export-open"), true);
        if open {
            send(ui, Request::Open(Opening::Folder(folder.to_owned(), Some(export.table.target.dialect))));
        }
        if kit::button(t!("export-stay")).clicked(ui) || open {
            ui.close();
        }
    };
    kit::bar(ui, |_| (), buttons);
}
