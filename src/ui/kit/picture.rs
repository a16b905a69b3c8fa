//! Writing a file that the user names: a picture for a slide, a report.

use std::path::PathBuf;

use eframe::egui::Ui;
use resvg::{tiny_skia, usvg};

use super::theme::FACES;
use super::{
    Icon, Job, PathField, Wanted, confirm, dialog, dialog_buttons, icon_button, menu, note, progress, row, tr,
};
use crate::model::{Cancel, Tone};
use crate::text::Msg;
use crate::ui::request::toast;
use crate::workspace::write_new;

/// Pixels for each point of a picture.
const SCALE: f32 = 2.0;

fn failed(cause: String) -> Msg {
    msg!("kit-picture-failed", cause = cause)
}

pub fn png(svg: &str) -> Result<Vec<u8>, Msg> {
    rasterise(svg, SCALE)?.encode_png().map_err(|error| failed(error.to_string()))
}

/// Draws a picture in the window's own fonts.
pub fn rasterise(svg: &str, scale: f32) -> Result<tiny_skia::Pixmap, Msg> {
    let fonts = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        FACES.iter().for_each(|(_, bytes)| fonts.load_font_data(bytes.to_vec()));
        fonts
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers);
    let tree = tree.map_err(|error| failed(error.to_string()))?;
    let size = tree.size().to_int_size().scale_by(scale);
    let pixels = size.and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()));
    let mut pixels = pixels.ok_or_else(|| failed(format!("{:?}", tree.size())))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels)
}

/// A dialog that asks where a file goes, never overwrites unasked, and writes off the UI thread.
pub struct FileWriter {
    heading: Msg,
    place: PathField,
    job: Option<Job<Result<PathBuf, Msg>>>,
    failure: Option<Msg>,
}

impl FileWriter {
    pub fn new(heading: Msg, file_name: &str) -> Self {
        let file_name = file_name.replace(['/', '\\', ':'], "-");
        let suggested = std::path::absolute(&file_name).map_or(file_name, |path| path.display().to_string());
        Self { heading, place: PathField::new(Wanted::NewFile, suggested), job: None, failure: None }
    }

    /// Returns whether it is done with. `prepare` runs when the user confirms, and gives the work that makes the bytes.
    pub fn show<W>(&mut self, ui: &Ui, prepare: impl FnOnce() -> W) -> bool
    where
        W: FnOnce(&Cancel) -> Result<Vec<u8>, Msg> + Send + 'static,
    {
        if let Some(result) = self.job.as_mut().and_then(Job::poll) {
            match result {
                Ok(path) => {
                    toast(ui, Tone::Good, msg!("kit-written", file = path.display().to_string()));
                    return true;
                }
                Err(why) => (self.failure, self.job) = (Some(why), None),
            }
        }
        dialog(ui, &tr(&self.heading), 540.0, |ui| {
            self.place.show(ui, &t!("kit-file-to-write"));
            let path = self.place.path().filter(|_| self.job.is_none());
            let exists = path.as_ref().is_some_and(|path| path.exists());
            match &self.failure {
                _ if self.job.is_some() => progress(ui, t!("kit-writing")),
                Some(why) => note(ui, Tone::Bad, tr(why)),
                None => {}
            }
            if exists {
                note(ui, Tone::Caution, t!("kit-will-replace"));
            }
            let verb = if exists { t!("kit-replace") } else { t!("kit-write") };
            if let (true, Some(path)) = (dialog_buttons(ui, |ui| confirm(ui, verb, path.is_some())), path) {
                let make = prepare();
                self.job = Some(Job::start(ui, move |cancel| {
                    let bytes = make(cancel)?;
                    if cancel.is_cancelled() { Ok(path) } else { write_new(&path, &bytes, exists).map(|()| path) }
                }));
            }
        })
    }
}

/// A button that offers a drawing as SVG or PNG.
#[derive(Default)]
pub struct PictureMenu(Option<(FileWriter, bool)>);

impl PictureMenu {
    pub fn show(&mut self, ui: &mut Ui, file_stem: &str, svg: impl FnOnce() -> String) {
        menu(&icon_button(Icon::ImageDown, t!("kit-picture")).show(ui), 180.0, |ui| {
            for extension in ["svg", "png"] {
                let heading = msg!("kit-picture-as", format = extension.to_uppercase());
                if row(tr(&heading) + "…").clicked(ui) {
                    self.0 = Some((FileWriter::new(heading, &format!("{file_stem}.{extension}")), extension == "png"));
                    ui.close();
                }
            }
        });
        self.0.take_if(|(writer, as_png)| {
            writer.show(ui, || {
                let (svg, as_png) = (svg(), *as_png);
                move |_: &Cancel| if as_png { png(&svg) } else { Ok(svg.into_bytes()) }
            })
        });
    }
}
