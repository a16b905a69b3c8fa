//! What the presenter can do, each with its keys.

use eframe::egui::{Context, FocusDirection, Key, KeyboardShortcut, Modifiers, Popup, Ui};

use crate::text::Msg;
use crate::ui::kit::{self, Icon, tr};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Next,
    Back,
    First,
    Last,
    Ask,
    Edit,
    Undo,
    Reset,
    Larger,
    Smaller,
    FullScreen,
    Keys,
    Leave,
}

use Control as C;

impl Control {
    #[rustfmt::skip]
    const ALL: [Self; 13] = [
        C::Next, C::Back, C::First, C::Last, C::Ask, C::Edit, C::Undo, C::Reset, C::Larger, C::Smaller, C::FullScreen,
        C::Keys, C::Leave,
    ];

    /// Its message id, its icon, and its keys, the one to name first. Remote controls send Page Up and Page Down.
    fn describe(self) -> (&'static str, Icon, &'static [Key]) {
        match self {
            C::Next => ("present-next", Icon::ChevronRight, &[Key::ArrowRight, Key::ArrowDown, Key::PageDown]),
            C::Back => ("present-back", Icon::ChevronLeft, &[Key::ArrowLeft, Key::ArrowUp, Key::PageUp]),
            C::First => ("present-first", Icon::ChevronFirst, &[Key::Home]),
            C::Last => ("present-last", Icon::ChevronLast, &[Key::End]),
            C::Ask => ("present-ask", Icon::MessageCircleQuestionMark, &[Key::Q]),
            C::Edit => ("present-edit", Icon::Pencil, &[Key::E]),
            C::Undo => ("present-undo", Icon::Undo2, &[Key::Z]),
            C::Reset => ("present-reset", Icon::RotateCcw, &[Key::R]),
            C::Larger => ("present-larger", Icon::ZoomIn, &[Key::Plus, Key::Equals]),
            C::Smaller => ("present-smaller", Icon::ZoomOut, &[Key::Minus]),
            C::FullScreen => ("present-full-screen", Icon::Maximize, &[Key::F]),
            C::Keys => ("present-keys", Icon::Keyboard, &[Key::F1, Key::Questionmark]),
            C::Leave => ("present-leave", Icon::X, &[Key::Escape]),
        }
    }

    pub fn label(self) -> Msg {
        msg!(self.describe().0)
    }

    pub fn icon(self) -> Icon {
        self.describe().1
    }

    pub fn key(self) -> &'static str {
        match self.describe().2[0] {
            Key::ArrowRight => "→",
            Key::ArrowLeft => "←",
            Key::Escape => "Esc",
            key => key.symbol_or_name(),
        }
    }
}

/// Whether keys belong to a field, a menu or a drag.
pub fn are_taken(ctx: &Context) -> bool {
    ctx.text_edit_focused() || Popup::is_any_open(ctx) || ctx.dragged_id().is_some()
}

pub fn pressed(ctx: &Context) -> Vec<Control> {
    if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let count = |modifiers, key| ctx.input_mut(|input| input.count_and_consume_key(modifiers, key));
    let mut controls = Vec::new();
    for control in Control::ALL {
        // The window's own shortcuts for these take Ctrl.
        let also =
            if matches!(control, C::Undo | C::Larger | C::Smaller) { Modifiers::COMMAND } else { Modifiers::NONE };
        let presses = control.describe().2.iter().map(|key| count(Modifiers::NONE, *key) + count(also, *key));
        controls.extend(std::iter::repeat_n(control, presses.sum()));
    }
    let space = KeyboardShortcut::new(Modifiers::NONE, Key::Space);
    if ctx.memory(|memory| memory.focused().is_none()) && ctx.input_mut(|input| input.consume_shortcut(&space)) {
        controls.push(C::Next);
    }
    if !controls.is_empty() {
        // An arrow key would also move on from the control that has the keyboard.
        ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    controls
}

/// Returns whether it is done with.
pub fn help(ui: &Ui) -> bool {
    kit::dialog(ui, &tr(&C::Keys.label()), 620.0, |ui| {
        ui.spacing_mut().item_spacing.x = 28.0;
        ui.columns(2, |columns| {
            for (column, controls) in columns.iter_mut().zip(Control::ALL.chunks(Control::ALL.len().div_ceil(2))) {
                column.spacing_mut().item_spacing = eframe::egui::vec2(kit::GAP, 0.0);
                for control in controls {
                    let label = |ui: &mut Ui| {
                        kit::icon(ui, control.icon(), kit::colors().muted);
                        kit::line(ui, tr(&control.label()));
                    };
                    kit::bar(column, label, |ui| kit::pill(ui, control.key(), crate::model::Tone::Muted, None));
                }
            }
        });
        kit::paragraph(ui, kit::muted(t!("present-keys.help")));
    })
}
