//! The Fluent files, each message parsed when it is first used: most runs need very few.
//!
//! So a message cannot refer to another one, or to a term.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Arg, Lang};

static LOCALES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/locales");

struct Message {
    source: &'static str,
    bundle: OnceLock<Box<FluentBundle<FluentResource>>>,
}

type Messages = IndexMap<&'static str, Message, FxBuildHasher>;

impl Message {
    fn bundle(&self, lang: Lang) -> &FluentBundle<FluentResource> {
        self.bundle.get_or_init(|| {
            let mut bundle = FluentBundle::new_concurrent(lang.tag().parse().into_iter().collect());
            bundle.set_use_isolating(false);
            let parsed = FluentResource::try_new(self.source.to_owned());
            debug_assert!(parsed.is_ok(), "{}", self.source);
            bundle.add_resource_overriding(parsed.unwrap_or_else(|(readable, _)| readable));
            Box::new(bundle)
        })
    }
}

/// The text of each message: it starts at a line that starts with a letter.
fn split(file: &str) -> impl Iterator<Item = &str> {
    let lines = std::iter::once(0).chain(file.match_indices('\n').map(|(at, _)| at + 1));
    let mut starts = lines.filter(|at| file.as_bytes().get(*at).is_some_and(u8::is_ascii_alphabetic)).peekable();
    std::iter::from_fn(move || Some(&file[starts.next()?..starts.peek().copied().unwrap_or(file.len())]))
}

fn messages(lang: Lang) -> &'static Messages {
    static MESSAGES: [OnceLock<Messages>; Lang::ALL.len()] = [const { OnceLock::new() }; Lang::ALL.len()];
    MESSAGES[lang as usize].get_or_init(|| {
        let files = LOCALES.get_dir(lang.tag()).into_iter().flat_map(Dir::files);
        let sources: Vec<&str> = files.filter_map(|file| file.contents_utf8()).flat_map(split).collect();
        let named = |source: &&'static str| {
            (source.split('=').next().unwrap_or_default().trim_end(), Message { source, bundle: OnceLock::new() })
        };
        let messages: Messages = sources.iter().map(named).collect();
        debug_assert_eq!(messages.len(), sources.len(), "an id is defined twice in {}", lang.tag());
        messages
    })
}

/// The id of every message of a language, in the order of its files.
pub fn message_ids(lang: Lang) -> impl Iterator<Item = &'static str> {
    messages(lang).keys().copied()
}

/// A missing message or argument stops a debug build, so that any test that shows it fails.
pub(super) fn format(lang: Lang, id: &str, args: &[(&'static str, Arg)]) -> String {
    let (name, attribute) = id.split_once('.').map_or((id, None), |(name, attribute)| (name, Some(attribute)));
    let found = messages(lang).get(name).map(|message| message.bundle(lang)).and_then(|bundle| {
        let message = bundle.get_message(name)?;
        Some((bundle, attribute.map_or(message.value(), |name| Some(message.get_attribute(name)?.value()))?))
    });
    debug_assert!(found.is_some(), "no message `{id}` in {}", lang.tag());
    let Some((bundle, pattern)) = found else { return id.to_owned() };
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
