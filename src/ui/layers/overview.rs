//! The diagram as a list: every region with all of its tools.

use std::sync::Arc;

use eframe::egui::Ui;

use crate::model::{Access, Region};
use crate::ui::kit::{self, Icon, Mark, Memo, tr};
use crate::ui::{Cx, Request, send};

pub struct Overview {
    open: Option<Region>,
    sought: String,
    lines: Memo<(u64, Option<Region>, String), Vec<Line>>,
    /// The open region has yet to be scrolled to.
    unscrolled: bool,
}

enum Line {
    Region(Region, usize),
    Tool(Arc<str>, Access),
}

impl Default for Overview {
    fn default() -> Self {
        Self { open: Some(Region::CENTRE), sought: String::new(), lines: Memo::default(), unscrolled: false }
    }
}

impl Overview {
    pub fn open(&mut self, region: Region) {
        *self = Self { open: Some(region), unscrolled: true, ..Self::default() };
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        kit::search(ui, &mut self.sought, &t!("layers-find-tool"));
        let (open, sought) = (self.open, &self.sought);
        let lines = self.lines.get((cx.stamp, open, sought.clone()), || lines(cx, open, sought));
        if lines.is_empty() {
            return kit::empty(ui, Icon::SearchX, &t!("layers-no-tool"), "");
        }
        let mut area = kit::scroll("regions");
        if std::mem::take(&mut self.unscrolled) {
            let at = lines.iter().position(|line| matches!(line, Line::Region(region, _) if Some(*region) == open));
            area = area.vertical_scroll_offset(at.unwrap_or_default() as f32 * (kit::ROW + 1.0));
        }
        kit::rows(ui, area, lines.len(), |ui, index| match &lines[index] {
            Line::Region(region, count) => {
                let is_open = open == Some(*region) || !sought.is_empty();
                let row = kit::row(tr(&cx.region_name(*region))).font(kit::font::bold(12.5));
                let arrow = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
                if row.icon(arrow).trailing(count.to_string()).clicked(ui) {
                    self.open = Some(*region).filter(|_| !is_open);
                }
            }
            Line::Tool(tool, access) => {
                let mark = Mark::from(*access);
                let row = kit::row(&**tool).font(kit::font::CODE).marked(mark.icon, mark.color()).indent(1);
                let response = row.trailing(tr(&access.label())).selected(kit::lit(ui).contains(tool)).show(ui);
                if response.hovered() {
                    kit::light(ui, std::slice::from_ref(tool));
                }
                if response.clicked() {
                    send(ui, Request::SelectTool(Some(tool.clone())));
                }
            }
        });
    }
}

/// The centre first, and the outside last. A search opens every region.
fn lines(cx: &Cx, open: Option<Region>, sought: &str) -> Vec<Line> {
    let mut regions: Vec<Region> = Region::all().collect();
    regions.sort_by_key(|region| std::cmp::Reverse(region.layers().count()));
    let mut lines = Vec::new();
    for region in regions {
        let inside = cx.tools.inside(region).into_ones().filter(|tool| kit::matches(&cx.tools.names[*tool], sought));
        let tools: Vec<usize> = inside.collect();
        if !tools.is_empty() || sought.is_empty() && (region == Region::CENTRE || open == Some(region)) {
            lines.push(Line::Region(region, tools.len()));
        }
        if open == Some(region) || !sought.is_empty() {
            lines.extend(cx.tools.among(tools).map(|(name, state)| Line::Tool(name.clone(), state.access)));
        }
    }
    lines
}
