//! Patterns in which `*` stands for any text and no other character is special.

/// Whether the pattern matches the whole text.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    let same =
        pattern.bytes().zip(text.bytes()).take_while(|(wanted, found)| wanted == found && *wanted != b'*').count();
    match pattern.as_bytes().get(same) {
        None => same == text.len(),
        Some(b'*') => {
            let rest = &pattern[same + 1..];
            let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
            let mut pieces = middle.split('*').filter(|piece| !piece.is_empty());
            let inner = text[same..].strip_suffix(last);
            inner.and_then(|inner| pieces.try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))).is_some()
        }
        Some(_) => false,
    }
}
