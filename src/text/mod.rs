//! Text for people: a message id with arguments, put into a language only when it is shown.

mod catalog;
mod nearest;
mod script;
mod wildcard;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use smol_str::SmolStr;

pub use catalog::message_ids;
pub use nearest::nearest;
pub use script::{deceptive, estimate_tokens, is_invisible, visible};
pub use wildcard::wildcard;

/// Builds a [`Msg`]: `msg!("tool-blocked", tool = name, count = 3)`.
///
/// The id names a message in `assets/locales/*/*.ftl`; `"id.attribute"` names one of its attributes.
#[macro_export]
macro_rules! msg {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::Msg::new($id, vec![$((stringify!($name), $crate::text::Arg::from($value))),*])
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lang {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-CN")]
    Chinese,
}

impl Lang {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    pub fn of_system() -> Self {
        match sys_locale::get_locale() {
            Some(locale) if locale.starts_with("zh") => Self::Chinese,
            _ => Self::English,
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }
}

/// Something to say. `Display` and `Serialize` give English.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Msg {
    Translated {
        id: Cow<'static, str>,
        args: Vec<(&'static str, Arg)>,
    },
    /// A name or the user's own words: the same in every language.
    Verbatim(SmolStr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Number(i64),
    Msg(Msg),
}

impl Msg {
    pub fn new(id: impl Into<Cow<'static, str>>, args: Vec<(&'static str, Arg)>) -> Self {
        Self::Translated { id: id.into(), args }
    }

    pub fn verbatim(text: impl Into<SmolStr>) -> Self {
        Self::Verbatim(text.into())
    }

    /// The first few names, then how many more there are.
    pub fn names<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        const SHOWN: usize = 6;
        let mut names = names.into_iter();
        let first: Vec<T> = names.by_ref().take(SHOWN).collect();
        let shown = first.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
        match names.count() {
            0 if first.is_empty() => msg!("names-none"),
            0 => Self::verbatim(shown),
            more => msg!("names-and-more", names = shown, count = more),
        }
    }

    pub fn text(&self, lang: Lang) -> String {
        match self {
            Self::Translated { id, args } => catalog::format(lang, id, args),
            Self::Verbatim(text) => text.to_string(),
        }
    }
}

impl Default for Msg {
    fn default() -> Self {
        Self::Verbatim(SmolStr::default())
    }
}

impl fmt::Display for Msg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Lang::English))
    }
}

impl std::error::Error for Msg {}

impl Serialize for Msg {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

macro_rules! arg_from {
    ($value:ident => $make:expr; $($kind:ty),*) => {$(
        impl From<$kind> for Arg {
            fn from($value: $kind) -> Self {
                $make
            }
        }
    )*};
}

arg_from!(text => Self::Msg(Msg::verbatim(text)); &str, String, Arc<str>, SmolStr, Cow<'_, str>);
arg_from!(text => Self::from(&**text); &String, &Arc<str>, &SmolStr, &Cow<'_, str>, &&str);
arg_from!(number => Self::Number(number); i64);
arg_from!(number => Self::Number(number.into()); i32, u32);
arg_from!(number => Self::Number(i64::try_from(number).unwrap_or(i64::MAX)); usize, u64);
arg_from!(message => Self::Msg(message); Msg);
arg_from!(message => Self::Msg(message.clone()); &Msg);
