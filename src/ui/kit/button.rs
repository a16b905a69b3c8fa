//! Things to press.

use eframe::egui::{
    Color32, CursorIcon, Frame, Popup, PopupCloseBehavior, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, pos2, vec2,
};

use super::{CORNER, Icon, ROW, colors, elided, font, paint_from, paint_icon, scroll};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    Primary,
    Quiet,
    Danger,
}

#[must_use = "call `show` or `clicked`"]
pub struct Button {
    text: String,
    name: Option<String>,
    icons: [Option<Icon>; 2],
    kind: Kind,
    height: f32,
    selected: Option<bool>,
    enabled: bool,
}

pub fn button(text: impl Into<String>) -> Button {
    let text = text.into();
    Button { text, name: None, icons: [None; 2], kind: Kind::Plain, height: ROW, selected: None, enabled: true }
}

/// `name` is its tooltip and what a screen reader says.
pub fn icon_button(icon: Icon, name: impl Into<String>) -> Button {
    button("").icon(icon).named(name).quiet()
}

impl Button {
    pub fn icon(self, icon: Icon) -> Self {
        Self { icons: [Some(icon), self.icons[1]], ..self }
    }

    /// Shows that it opens a menu.
    pub fn dropdown(self) -> Self {
        Self { icons: [self.icons[0], Some(Icon::ChevronDown)], ..self }
    }

    /// What a screen reader says, where the text alone would not tell it from its neighbours.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn primary(self) -> Self {
        Self { kind: Kind::Primary, ..self }
    }

    pub fn quiet(self) -> Self {
        Self { kind: Kind::Quiet, ..self }
    }

    pub fn danger(self) -> Self {
        Self { kind: Kind::Danger, ..self }
    }

    pub fn small(self) -> Self {
        Self { height: 20.0, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub fn clicked(self, ui: &mut Ui) -> bool {
        self.show(ui).clicked()
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let small = self.height < ROW;
        let (padding, icon_width) = if small { (7.0, 16.0) } else { (10.0, 20.0) };
        let frills = 2.0 * padding + icon_width * self.icons.iter().flatten().count() as f32;
        let room = if ui.layout().main_wrap { ui.max_rect().width() } else { ui.available_width() };
        let galley = elided(ui, &self.text, if small { font::SMALL } else { font::BODY }, (room - frills).max(90.0));
        let width = if self.text.is_empty() { self.height } else { galley.size().x + frills };
        let sense = if self.enabled { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(width.ceil(), self.height), sense);
        let (name, enabled) = (self.name.as_ref().unwrap_or(&self.text), self.enabled && ui.is_enabled());
        response.widget_info(|| match self.selected {
            Some(selected) => WidgetInfo::selected(Role::Button, enabled, selected, name),
            None => WidgetInfo::labeled(Role::Button, enabled, name),
        });

        let (fill, edge, ink) = self.paint_colors(response.hovered());
        ui.painter().rect(rect, CORNER, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
        let inset = if self.text.is_empty() { self.height / 2.0 } else { padding + 6.0 };
        for (icon, x) in self.icons.into_iter().zip([rect.left() + inset, rect.right() - inset]) {
            if let Some(icon) = icon {
                paint_icon(ui, pos2(x, rect.center().y), icon, if small { 12.0 } else { 14.0 }, ink);
            }
        }
        let needs_tooltip = self.text.is_empty() || galley.elided;
        let left = rect.left_center() + vec2(padding + self.icons[0].map_or(0.0, |_| icon_width), 0.0);
        paint_from(ui, left, galley, ink);
        focus_ring(ui, &response, CORNER);
        if needs_tooltip { response.on_hover_text(name) } else { response }
    }

    fn paint_colors(&self, hovered: bool) -> (Color32, Color32, Color32) {
        let (colors, none) = (colors(), Color32::TRANSPARENT);
        match (self.kind, hovered) {
            (Kind::Quiet, _) if !self.enabled => (none, none, colors.strong_line),
            _ if !self.enabled => (colors.well, colors.line, colors.muted),
            _ if self.selected == Some(true) => (colors.accent.wash, none, colors.accent.text),
            (Kind::Plain, false) => (colors.card, colors.strong_line, colors.text),
            (Kind::Plain, true) => (colors.hover, colors.strong_line, colors.text),
            (Kind::Quiet, false) => (none, none, colors.muted),
            (Kind::Quiet, true) => (colors.hover, none, colors.text),
            (Kind::Primary, false) => (colors.accent.text, none, colors.card),
            (Kind::Primary, true) => (colors.accent.text.lerp_to_gamma(colors.text, 0.25), none, colors.card),
            (Kind::Danger, false) => (colors.card, colors.strong_line, colors.bad.text),
            (Kind::Danger, true) => (colors.bad.wash, colors.bad.text, colors.bad.text),
        }
    }
}

/// Marks the control that has the keyboard, and scrolls to it when it gets it.
pub fn focus_ring(ui: &Ui, response: &Response, corner: u8) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, corner, Stroke::new(2.0, colors().accent.text), StrokeKind::Middle);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

/// A few choices side by side. Returns whether `current` changed.
pub fn tabs<T: PartialEq>(ui: &mut Ui, current: &mut T, choices: impl IntoIterator<Item = (T, String)>) -> bool {
    let mut choices: Vec<_> = choices.into_iter().collect();
    if ui.layout().prefer_right_to_left() {
        choices.reverse();
    }
    let mut changed = false;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (choice, text) in choices {
            if button(text).quiet().selected(choice == *current).clicked(ui) && choice != *current {
                (*current, changed) = (choice, true);
            }
        }
    });
    changed
}

pub fn switch(ui: &mut Ui, on: &mut bool, name: &str) -> Response {
    let (rect, mut response) = ui.allocate_exact_size(vec2(32.0, 18.0), Sense::click());
    if response.clicked() {
        *on = !*on;
        response.mark_changed();
    }
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), *on, name));
    let travelled = ui.animate_bool_responsive(response.id, *on);
    ui.painter().rect_filled(rect, 9, if *on { colors().accent.text } else { colors().muted.gamma_multiply(0.7) });
    ui.painter().circle_filled(rect.left_center() + vec2(9.0 + 14.0 * travelled, 0.0), 6.5, colors().card);
    focus_ring(ui, &response, 9);
    response
}

/// Small text that leads somewhere.
pub fn link(ui: &mut Ui, text: &str, color: Color32) -> Response {
    let room = if ui.layout().main_wrap { ui.max_rect().width() } else { ui.available_width() };
    let galley = elided(ui, text, font::SMALL, room);
    let (rect, response) = ui.allocate_exact_size(galley.size(), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Link, ui.is_enabled(), text));
    let response = if galley.elided { response.on_hover_text(text) } else { response };
    ui.painter().galley(rect.min, galley, color);
    if response.hovered() {
        ui.painter().rect_filled(Rect::from_min_size(rect.left_bottom(), vec2(rect.width(), 1.0)), 0, color);
    }
    focus_ring(ui, &response, 2);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// The menu that a click on `opener` shows. Fill it with [`Row`](super::Row)s; a click in it closes it.
pub fn menu(opener: &Response, width: f32, content: impl FnOnce(&mut Ui)) {
    popup(Popup::menu(opener).close_behavior(PopupCloseBehavior::CloseOnClick), width, content);
}

pub fn popup(popup: Popup<'_>, width: f32, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::menu(&popup.ctx().global_style());
    popup.frame(frame).width(width).show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 2.0;
        let most = ui.content_rect().height() * 0.8;
        scroll("menu").auto_shrink([false, true]).max_height(most).min_scrolled_height(most).show(ui, content);
    });
}
