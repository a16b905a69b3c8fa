//! What the characters of a text reveal: its length for a model, and whether it is what it seems.

use std::borrow::Cow;

use unicode_security::{MixedScript, skeleton};

use super::Msg;
use crate::msg;

fn is_han_or_kana(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// A rough count: 0.64 tokens for a Chinese, Japanese or Korean character, 0.25 for any other.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars().map(|character| if is_han_or_kana(character) { 64 } else { 25 }).sum::<usize>().div_ceil(100)
}

/// It draws nothing, or changes the direction of what follows.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// The text with each invisible character spelt out, so that it cannot hide or reorder anything.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_invisible) {
        return text.into();
    }
    let spelt = |c: char| if is_invisible(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spelt).collect::<String>().into()
}

/// Why a name is not what it looks like, if it is not.
pub fn deceptive(name: &str) -> Option<Msg> {
    if name.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        return None;
    }
    let code = |character: char| format!("U+{:04X}", u32::from(character));
    if let Some(hidden) = name.chars().find(|character| is_invisible(*character)) {
        return Some(msg!("name-invisible", code = code(hidden)));
    }
    let ascii_twin = |character: char| {
        let twin: String = match character {
            '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0)?.to_string(),
            _ => skeleton(character.encode_utf8(&mut [0; 4])).collect(),
        };
        (!character.is_ascii() && !is_han_or_kana(character) && twin.is_ascii()).then_some((character, twin))
    };
    // A word wholly in one other script is honest, unless every letter of it passes for a Latin one.
    let letters: String = name.chars().filter(|character| !is_han_or_kana(*character)).collect();
    let all_twins = letters.chars().all(|character| character.is_ascii() || ascii_twin(character).is_some());
    let (character, twin) = letters.chars().find_map(ascii_twin)?;
    (all_twins || !letters.as_str().is_single_script())
        .then(|| msg!("name-look-alike", character = character.to_string(), code = code(character), twin = twin))
}
