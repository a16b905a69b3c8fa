//! Every message exists in every language, and the colours can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use policy_studio::model::{Layer, Region};
use policy_studio::palette::{DARK, LIGHT, Rgb};
use policy_studio::text::Lang;

fn texts_under(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(
            |path| if path.is_dir() { texts_under(&path) } else { fs::read_to_string(path).into_iter().collect() },
        )
        .collect()
}

fn project(folder: &str) -> Vec<String> {
    texts_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
}

fn word(text: &str) -> &str {
    text.split(|character: char| !character.is_ascii_alphanumeric() && !"-_.".contains(character)).next().unwrap()
}

/// The text of each message and of each of its attributes.
fn messages(lang: Lang) -> BTreeMap<String, String> {
    let mut messages = BTreeMap::<String, String>::new();
    let (mut message, mut current) = (String::new(), String::new());
    for line in project(&format!("assets/locales/{}", lang.tag())).iter().flat_map(|file| file.lines()) {
        let mut text = line;
        match line.split_once('=') {
            Some((id, rest)) if line.starts_with(|first: char| first.is_ascii_alphabetic()) => {
                message = id.trim().to_owned();
                (current, text) = (message.clone(), rest);
            }
            Some((attribute, rest))
                if attribute.trim().starts_with('.') && word(attribute.trim()) == attribute.trim() =>
            {
                (current, text) = (format!("{message}{}", attribute.trim()), rest);
            }
            _ if line.starts_with('#') || line.is_empty() => continue,
            _ => {}
        }
        messages.entry(current.clone()).or_default().push_str(text);
    }
    messages
}

#[test]
fn every_message_is_sound_fluent() {
    for file in project("assets/locales") {
        let errors = fluent_bundle::FluentResource::try_new(file).err().map(|(_, errors)| errors);
        assert_eq!(errors, None);
    }
}

#[test]
fn every_message_is_translated_with_the_same_arguments() {
    let [english, chinese] = Lang::ALL.map(messages);
    let ids = |messages: &BTreeMap<String, String>| messages.keys().cloned().collect::<BTreeSet<_>>();
    let unmatched: Vec<String> = ids(&english).symmetric_difference(&ids(&chinese)).cloned().collect();
    assert!(unmatched.is_empty(), "in one language only: {unmatched:#?}");

    let arguments = |text: &str| {
        let shown = text.split("{ $").skip(1).filter(|rest| !rest[word(rest).len()..].starts_with(" ->"));
        shown.map(|rest| word(rest).to_owned()).collect::<BTreeSet<_>>()
    };
    let is_prose =
        |text: &str| text.split(' ').filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)).count() > 3;
    let wrong = |(id, text): &(&String, &String)| {
        let given = |name: &String| text.contains(&format!("${name}"));
        let translation = &chinese[*id];
        let keeps_all = arguments(text).iter().all(|name| translation.contains(&format!("${name}")));
        !keeps_all || !arguments(translation).iter().all(given) || is_prose(text) && translation.is_ascii()
    };
    let wrong: Vec<_> = english.iter().filter(wrong).map(|(id, _)| id).collect();
    assert!(wrong.is_empty(), "untranslated, or with other arguments: {wrong:#?}");
}

#[test]
fn every_message_that_the_code_names_exists() {
    let known = messages(Lang::English);
    let sources = project("src");
    let code = sources.iter().flat_map(|source| source.lines()).filter(|line| !line.trim_start().starts_with("//"));
    let code = code.map(str::trim).collect::<String>();
    let uses = code.split("!(\"").zip(code.split("!(\"").skip(1));
    let is_message = |before: &str| {
        ["msg", "t"].contains(&before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
    };
    let named: BTreeSet<&str> = uses.filter(|(before, _)| is_message(before)).map(|(_, after)| word(after)).collect();
    let missing: Vec<_> = named.iter().filter(|id| !known.contains_key(**id)).collect();
    assert!(named.len() > 300 && missing.is_empty(), "{missing:#?}");
}

/// As WCAG 2 defines it.
fn contrast(one: Rgb, other: Rgb) -> f64 {
    let luminance = |color: Rgb| {
        let linear = |channel: u8| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        };
        let [red, green, blue] = color.channels().map(linear);
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    (luminance(one) / luminance(other)).max(luminance(other) / luminance(one))
}

#[test]
fn text_has_a_contrast_of_at_least_four_and_a_half() {
    for palette in [LIGHT, DARK] {
        let inks = [palette.accent, palette.good, palette.caution, palette.bad];
        let texts = inks.map(|ink| ink.text).into_iter().chain([palette.text, palette.muted]);
        let surfaces = [palette.canvas, palette.card, palette.well, palette.hover, palette.accent.wash];
        let mut pairs: Vec<_> = texts.flat_map(|text| surfaces.map(|surface| (text, surface))).collect();
        pairs.extend(
            inks.into_iter().flat_map(|ink| [ink.text, palette.text, palette.muted].map(|text| (text, ink.wash))),
        );
        pairs.extend(Layer::ALL.map(|layer| (palette.layer(layer), palette.card)));
        pairs.push((palette.good.text, palette.region(Region::CENTRE)));
        for (text, surface) in pairs {
            assert!(contrast(text, surface) >= 4.5, "{text} on {surface}: {:.2}", contrast(text, surface));
        }
    }
}
