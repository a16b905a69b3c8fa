//! Texts that two wildcard patterns both match.

const MOST_FOUND: usize = 6;
/// Two patterns with many stars can be lined up in very many ways.
const MOST_STEPS: usize = 2_000;

/// Patterns that lie within both, one for each way of lining their stars up.
pub fn meet(one: &str, other: &str) -> Vec<String> {
    let clash = |(a, b): (u8, u8)| if a == b'*' || b == b'*' { Some(false) } else { (a != b).then_some(true) };
    let fit = one.bytes().rev().zip(other.bytes().rev()).find_map(clash) != Some(true)
        && one.bytes().zip(other.bytes()).find_map(clash) != Some(true);
    if !fit {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), one, other)];
    for _ in 0..MOST_STEPS {
        let Some((mut done, one, other)) = pending.pop().filter(|_| found.len() < MOST_FOUND) else { break };
        let same = one.chars().zip(other.chars()).take_while(|(a, b)| a == b && *a != '*');
        let same: usize = same.map(|(character, _)| character.len_utf8()).sum();
        done.push_str(&one[..same]);
        let (one, other) = (&one[same..], &other[same..]);
        match (one.strip_prefix('*'), other.strip_prefix('*')) {
            (None, None) if one.is_empty() && other.is_empty() && !found.contains(&done) => found.push(done),
            (None, None) => {}
            (Some(rest), Some(other_rest)) => {
                let done = format!("{}*", done.trim_end_matches('*'));
                pending.extend([(done.clone(), rest, other), (done, one, other_rest)]);
            }
            (Some(rest), None) => pending.extend(absorb(&done, one, rest, other)),
            (None, Some(rest)) => pending.extend(absorb(&done, other, rest, one)),
        }
    }
    found
}

/// The ways in which the star that opens `starred` can take in the start of `text`.
fn absorb<'a>(done: &str, starred: &'a str, rest: &'a str, text: &'a str) -> Vec<(String, &'a str, &'a str)> {
    let literal = text.find('*').unwrap_or(text.len());
    let resumes = |at: &usize| rest.starts_with('*') || text[*at..].chars().next() == rest.chars().next();
    let stops = (0..=literal).filter(|at| text.is_char_boundary(*at)).filter(resumes);
    let mut ways: Vec<_> = stops.map(|at| (format!("{done}{}", &text[..at]), rest, &text[at..])).collect();
    ways.extend((literal < text.len()).then(|| (format!("{done}{}", &text[..literal]), starred, &text[literal..])));
    ways
}
