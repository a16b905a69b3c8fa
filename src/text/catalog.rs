//! The Fluent files, each language parsed when it is first used.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use include_dir::{Dir, include_dir};

use super::{Arg, Lang};

static LOCALES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/locales");

fn sources(lang: Lang) -> impl Iterator<Item = &'static str> {
    let files = LOCALES.get_dir(lang.tag()).into_iter().flat_map(Dir::files);
    files.filter_map(|file| file.contents_utf8())
}

fn bundle(lang: Lang) -> &'static FluentBundle<FluentResource> {
    static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Lang::ALL.len()] =
        [const { OnceLock::new() }; Lang::ALL.len()];
    BUNDLES[lang as usize].get_or_init(|| {
        let mut bundle = FluentBundle::new_concurrent(lang.tag().parse().into_iter().collect());
        bundle.set_use_isolating(false);
        for source in sources(lang) {
            let parsed = FluentResource::try_new(source.to_owned());
            debug_assert!(parsed.is_ok(), "{:?}", parsed.as_ref().err().map(|(_, errors)| errors));
            let added = bundle.add_resource(parsed.unwrap_or_else(|(readable, _)| readable));
            debug_assert!(added.is_ok(), "{added:?}");
        }
        bundle
    })
}

/// The id of every message of a language, in the order of its files.
pub fn message_ids(lang: Lang) -> impl Iterator<Item = &'static str> {
    sources(lang)
        .flat_map(str::lines)
        .filter(|line| line.starts_with(|first: char| first.is_ascii_alphabetic()))
        .filter_map(|line| Some(line.split_once('=')?.0.trim()))
}

/// A missing message or argument stops a debug build, so that any test that shows it fails.
pub(super) fn format(lang: Lang, id: &str, args: &[(&'static str, Arg)]) -> String {
    let bundle = bundle(lang);
    let pattern = match id.split_once('.') {
        Some((id, name)) => bundle.get_message(id).and_then(|m| Some(m.get_attribute(name)?.value())),
        None => bundle.get_message(id).and_then(|m| m.value()),
    };
    debug_assert!(pattern.is_some(), "no message `{id}` in {}", lang.tag());
    let Some(pattern) = pattern else { return id.to_owned() };
    let mut values = FluentArgs::with_capacity(args.len());
    for (name, arg) in args {
        match arg {
            Arg::Number(number) => values.set(*name, *number),
            Arg::Msg(message) => values.set(*name, message.text(lang)),
        }
    }
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(&values), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "message `{id}` in {}: {errors:?}", lang.tag());
    text
}
