//! The lines that differ between two versions of a file, with secrets masked.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Align, Frame, Layout, Margin, Ui, vec2};
use similar::{ChangeTag, TextDiff};

use super::{Cx, kit};
use crate::model::Tone;
use crate::workspace::{FilePath, Root, Source};

const CONTEXT_LINES: usize = 2;
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 400;

pub struct FileDiff {
    path: FilePath,
    /// The message id for a file that is new or removed.
    fate: Option<&'static str>,
    /// `None` stands for lines left out.
    lines: Vec<Option<(ChangeTag, usize, String)>>,
    left_out: usize,
}

type Versions<'a> = [&'a Option<Arc<Source>>; 2];

impl FileDiff {
    /// Worked out once for each revision of the project. `purpose` tells it from other comparisons of the file.
    pub fn cached(ui: &Ui, cx: &Cx, purpose: &str, path: &FilePath, versions: Versions<'_>) -> Arc<Self> {
        let id = eframe::egui::Id::unique((purpose, path));
        let kept =
            ui.data(|data| data.get_temp::<(u64, Arc<Self>)>(id)).filter(|(made_for, _)| *made_for == cx.revision);
        let (_, diff) = kept.unwrap_or_else(|| (cx.revision, Arc::new(Self::new(cx, path, versions))));
        ui.data_mut(|data| data.insert_temp(id, (cx.revision, diff.clone())));
        diff
    }

    pub fn new(cx: &Cx, path: &FilePath, versions: Versions<'_>) -> Self {
        let [old, new] = versions.map(|version| version.as_ref().map_or("", |source| source.text.as_str()));
        // The real texts are compared, so that a changed secret shows as a changed line.
        let masked =
            versions.map(|version| version.as_ref().map(|source| cx.secrets.masked(source)).unwrap_or_default());
        let shown = masked.each_ref().map(|text| text.split('\n').collect::<Vec<_>>());
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::configure().timeout(Duration::from_millis(50)).diff_slices(&old, &new);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(CONTEXT_LINES) {
            lines.extend((!lines.is_empty()).then_some(None));
            for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
                let (side, index) = change.new_index().map_or((0, change.old_index().unwrap_or(0)), |index| (1, index));
                let text = shown[side]
                    .get(index)
                    .map_or("", |line| line.trim_start_matches('\u{feff}').trim_end_matches('\r'));
                let head = &text[..text.floor_char_boundary(LONGEST_LINE)];
                let text = format!("{}{}", head.replace('\t', "    "), if head.len() < text.len() { "…" } else { "" });
                lines.push(Some((change.tag(), index + 1, crate::text::visible(&text).into_owned())));
            }
        }
        let left_out = lines.drain(MOST_LINES.min(lines.len())..).count();
        let fate = match versions {
            [None, Some(_)] => Some("diff-new-file"),
            [Some(_), None] => Some("diff-removed-file"),
            _ => None,
        };
        Self { path: path.clone(), fate, lines, left_out }
    }

    pub fn show(&self, ui: &mut Ui) {
        kit::well(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(kit::strong(self.path.to_string()));
                self.fate.map(|id| kit::pill(ui, &t!(id), Tone::Muted, None));
                if self.path.root() != Root::Project {
                    kit::badge(ui, Tone::Caution, &t!("diff-outside"));
                }
            });
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in &self.lines {
                let (tone, margin, text) = match line {
                    Some((ChangeTag::Insert, number, text)) => (Tone::Good, format!("{number:>4} +"), text.as_str()),
                    Some((ChangeTag::Delete, number, text)) => (Tone::Bad, format!("{number:>4} −"), text.as_str()),
                    Some((ChangeTag::Equal, number, text)) => (Tone::Muted, format!("{number:>4}  "), text.as_str()),
                    None => (Tone::Muted, "   …".to_owned(), ""),
                };
                let ink = kit::colors().tone(tone);
                Frame::new().fill(ink.wash).inner_margin(Margin::symmetric(2, 1)).show(ui, |ui| {
                    ui.allocate_ui_with_layout(
                        vec2(ui.available_width(), 0.0),
                        Layout::left_to_right(Align::Min),
                        |ui| {
                            ui.set_width(ui.available_width());
                            ui.label(kit::code(margin).color(ink.text));
                            kit::paragraph(ui, kit::code(text).color(ink.text));
                        },
                    );
                });
            }
            if self.left_out > 0 {
                ui.label(kit::small(t!("diff-more-lines", count = self.left_out)));
            }
        });
    }
}
