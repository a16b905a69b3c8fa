//! Controls that take a value. Each has a `name`, which is what a screen reader says.

use eframe::egui::{Align2, DragValue, Id, Key, Modifiers, Popup, Response, RichText, TextEdit, Ui, vec2};

use super::{Icon, ROW, button, colors, font, menu, popup, row};

/// A one-line input as wide as its place, to be adjusted and then shown with [`add_input`].
pub fn text_input<'t>(text: &'t mut String, hint: &str) -> TextEdit<'t> {
    let edit = TextEdit::singleline(text).hint_text(hint.to_owned()).margin(vec2(8.0, 4.0));
    edit.align(Align2::LEFT_CENTER).min_size(vec2(0.0, ROW)).desired_width(f32::INFINITY)
}

pub fn add_input(ui: &mut Ui, edit: TextEdit<'_>, name: &str) -> Response {
    ui.add(edit).accessible_name(name)
}

pub fn search(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    let lens = RichText::new(Icon::Search.unicode()).font(font::icon(13.0)).color(colors().muted);
    add_input(ui, text_input(text, name).prefix(lens), name)
}

/// Whether `text` holds what was typed into a search field, in any case.
pub fn matches(text: &str, sought: &str) -> bool {
    sought.is_empty() || text.to_lowercase().contains(&sought.trim().to_lowercase())
}

pub fn entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Edits `value` in a draft, and returns that when Enter is pressed or the field is left. Escape drops it.
pub fn drafted(
    ui: &mut Ui,
    id: Id,
    value: &str,
    show: impl FnOnce(&mut Ui, &mut String) -> Response,
) -> Option<String> {
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    let response = show(ui, &mut draft);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    let escaped = ui.input(|input| input.key_pressed(Key::Escape));
    (response.lost_focus() && !escaped && draft != value).then_some(draft)
}

/// Returns the new value once it is typed, stepped or let go.
pub fn number(ui: &mut Ui, value: i64, range: std::ops::RangeInclusive<i64>, name: &str) -> Option<i64> {
    let id = ui.next_auto_id();
    let mut shown = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
    let field = DragValue::new(&mut shown).range(range).clamp_existing_to_range(false).update_while_editing(false);
    let response = ui.add_sized([72.0, ROW], field.speed(0.1)).accessible_name(name);
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    (shown != value).then_some(shown)
}

/// A button that shows `current` and offers `options`. Returns the index of the one picked.
pub fn choice(ui: &mut Ui, name: &str, current: &str, options: impl IntoIterator<Item = String>) -> Option<usize> {
    let opener = button(current).dropdown().named(name).show(ui);
    pick_from(&opener, current, options)
}

/// The menu of a choice, for an opener of the caller's own.
pub fn pick_from(opener: &Response, current: &str, options: impl IntoIterator<Item = String>) -> Option<usize> {
    opener.ctx.accesskit_node_builder(opener.id, |node| node.set_value(current));
    let mut picked = None;
    menu(opener, opener.rect.width().max(260.0), |ui| {
        for (index, option) in options.into_iter().enumerate() {
            let ticked = option == current;
            if row(option).ticked(ticked).clicked(ui) {
                picked = Some(index);
                ui.close();
            }
        }
    });
    picked
}

/// Moves a highlight through `count` rows with the arrow keys. Call it before the input that has the keyboard.
pub fn arrow_through(ui: &Ui, highlighted: Option<usize>, count: usize) -> Option<usize> {
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let last = count.checked_sub(1)?;
    if pressed(Key::ArrowDown) {
        Some(highlighted.map_or(0, |index| (index + 1) % count))
    } else if pressed(Key::ArrowUp) {
        Some(highlighted.and_then(|index| index.checked_sub(1)).unwrap_or(last))
    } else {
        highlighted.filter(|index| *index <= last)
    }
}

/// An input that suggests `candidates` as it is typed. Also says whether a name was picked or entered.
pub fn completing<'c>(
    ui: &mut Ui,
    text: &mut String,
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> (Response, bool) {
    const SHOWN: usize = 8;
    let id = ui.make_persistent_id(name);
    // Present while the suggestions are shown.
    let state = ui.data_mut(|data| data.remove_temp::<Option<usize>>(id));
    let active = state.is_some() || ui.memory(|memory| memory.has_focus(id));
    let fitting = candidates.into_iter().take_while(|_| active).filter(|it| it != text && matches(it, text));
    let suggestions: Vec<&str> = fitting.take(SHOWN).collect();
    let mut highlighted = arrow_through(ui, state.flatten(), suggestions.len());

    let mut response = add_input(ui, text_input(text, name).id(id).font(font::CODE), name);
    let mut picked = highlighted.filter(|_| entered(&response));
    let mut pressed_on = false;
    if !suggestions.is_empty() {
        popup(Popup::from_response(&response).gap(4.0), response.rect.width().max(220.0), |ui| {
            for (index, suggestion) in suggestions.iter().enumerate() {
                let response = row(*suggestion).font(font::CODE).selected(highlighted == Some(index)).show(ui);
                pressed_on |= response.is_pointer_button_down_on();
                picked = picked.or(response.clicked().then_some(index));
            }
        });
    }
    if response.changed() {
        highlighted = None;
        ui.request_repaint();
    }
    match picked {
        Some(index) => {
            suggestions[index].clone_into(text);
            response.mark_changed();
        }
        None if pressed_on || response.has_focus() => {
            if pressed_on {
                response.request_focus();
            }
            ui.data_mut(|data| data.insert_temp(id, highlighted));
        }
        None => {}
    }
    let done = picked.is_some() || entered(&response);
    (response, done)
}
