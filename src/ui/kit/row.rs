//! A line of a list or a menu.

use eframe::egui::{Color32, FontId, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::{CORNER, Icon, ROW, colors, elided, focus_ring, font, paint_from, paint_icon};

/// As wide as its place, and [`ROW`] high.
#[must_use = "call `show` or `clicked`"]
pub struct Row {
    text: String,
    name: Option<String>,
    font: FontId,
    icon: Option<(Icon, Color32)>,
    indent: f32,
    is_open: Option<bool>,
    trailing: String,
    selected: bool,
    enabled: bool,
}

pub fn row(text: impl Into<String>) -> Row {
    let (text, trailing) = (text.into(), String::new());
    Row {
        text,
        name: None,
        font: font::BODY,
        icon: None,
        indent: 0.0,
        is_open: None,
        trailing,
        selected: false,
        enabled: true,
    }
}

impl Row {
    pub fn font(self, font: FontId) -> Self {
        Self { font, ..self }
    }

    /// What a screen reader says, where the text leans on a heading above it.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn icon(self, icon: Icon) -> Self {
        self.marked(icon, colors().muted)
    }

    pub fn marked(self, icon: Icon, color: Color32) -> Self {
        Self { icon: Some((icon, color)), ..self }
    }

    /// One of several choices in a menu.
    pub fn ticked(self, ticked: bool) -> Self {
        self.marked(Icon::Check, if ticked { colors().accent.text } else { Color32::TRANSPARENT })
    }

    pub fn indent(self, levels: usize) -> Self {
        Self { indent: 12.0 * levels.min(6) as f32, ..self }
    }

    /// A heading that shows or hides the rows under it.
    pub fn folds(self, is_open: bool) -> Self {
        Self { is_open: Some(is_open), ..self }
    }

    /// Small text at the right end: a count, a shortcut.
    pub fn trailing(self, text: impl Into<String>) -> Self {
        Self { trailing: text.into(), ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub fn clicked(self, ui: &mut Ui) -> bool {
        self.show(ui).clicked()
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let sense = if self.enabled { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
        let name = self.name.as_ref().unwrap_or(&self.text);
        response.widget_info(|| WidgetInfo::selected(Role::Button, self.enabled, self.selected, name));
        if let Some(is_open) = self.is_open {
            ui.accesskit_node_builder(response.id, |node| node.set_expanded(is_open));
        }
        focus_ring(ui, &response, CORNER);
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let colors = colors();
        if self.selected || self.enabled && response.hovered() {
            ui.painter().rect_filled(
                rect.shrink(0.5),
                CORNER,
                if self.selected { colors.accent.wash } else { colors.hover },
            );
        }
        let (mut left, y) = (rect.left() + 8.0 + self.indent, rect.center().y);
        if let Some(is_open) = self.is_open {
            let chevron = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
            paint_icon(ui, pos2(left + 3.0, y), chevron, 12.0, colors.muted);
            left += 14.0;
        }
        if let Some((icon, color)) = self.icon {
            paint_icon(ui, pos2(left + 7.0, y), icon, 14.0, color);
            left += 22.0;
        }
        let trailing = elided(ui, &self.trailing, font::SMALL, rect.width() * 0.5);
        let right = rect.right() - 8.0 - trailing.size().x;
        let text = elided(ui, &self.text, self.font, right - left - if self.trailing.is_empty() { 0.0 } else { 8.0 });
        let cut = text.elided || trailing.elided;
        paint_from(ui, pos2(right, y), trailing, colors.muted);
        paint_from(ui, pos2(left, y), text, if self.enabled { colors.text } else { colors.muted });
        if cut { response.on_hover_text(format!("{}\n{}", self.text, self.trailing).trim_end()) } else { response }
    }
}
