//! A question in front of the window.

use eframe::egui::{Align, Color32, Frame, Id, Key, Layout, Modal, Modifiers, Ui, vec2};

use super::{Icon, ROW, bar, button, font, icon_button, line, scroll, title};

/// Returns whether it should close: Escape or its × was pressed, or `content` called `ui.close()`.
pub fn dialog(ui: &Ui, heading: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let width = width.min(ui.content_rect().width() - 72.0);
    let modal = Modal::new(Id::unique(("dialog", heading))).frame(Frame::window(ui.style()).inner_margin(18));
    let shown = modal.backdrop_color(Color32::from_black_alpha(90)).show(ui, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        let cross = |ui: &mut Ui| icon_button(Icon::X, t!("kit-close")).clicked(ui);
        if bar(ui, |ui| line(ui, title(heading).font(font::bold(16.0))), cross).1 {
            ui.close();
        }
        content(ui);
    });
    // A stray click beside it must not throw away what was typed into it.
    shown.should_close() && !shown.backdrop_response.clicked()
}

/// The part of a dialog that scrolls if the window is too low for it.
pub fn dialog_body<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let most = (ui.content_rect().height() - 230.0).max(120.0);
    scroll("body").auto_shrink([false, true]).max_height(most).min_scrolled_height(most).show(ui, content).inner
}

/// The last row of a dialog, filled from the right: the main button first. Cancel is added after them.
pub fn dialog_buttons<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(4.0);
    let buttons = |ui: &mut Ui| {
        let pressed = content(ui);
        if button(t!("kit-cancel")).clicked(ui) {
            ui.close();
        }
        pressed
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), buttons).inner
}

/// A dialog's main button, which Enter presses too unless another control has the keyboard.
pub fn confirm(ui: &mut Ui, text: impl Into<String>, enabled: bool) -> bool {
    let free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer() == Some(ui.layer_id()));
    let enter = enabled && free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    button(text).primary().enabled(enabled).clicked(ui) || enter
}
