//! Each action once, with its words, icon and keys, so that menus, shortcuts and the palette agree.

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::kit::Icon;
use super::present::Lesson;
use crate::text::{Lang, Msg};
use crate::workspace::Theme;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Layers,
    Hooks,
    Scenarios,
    Delegation,
    Review,
}

impl Tab {
    pub const ALL: [Self; 5] = [Self::Layers, Self::Hooks, Self::Scenarios, Self::Delegation, Self::Review];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Save,
    Discard,
    Export,
    Report,
    Close,
    Quit,
    Undo,
    Redo,
    NewAgent,
    RenameAgent,
    RemoveAgent,
    Palette,
    Findings,
    Show(Tab),
    Present,
    /// By its place among the built-in lessons.
    Lesson(usize),
    ZoomIn,
    ZoomOut,
    ZoomReset,
    HelpLines,
    Theme(Theme),
    /// `None` follows the system.
    Language(Option<Lang>),
    Scope,
    Shortcuts,
    About,
}

use Command as C;

/// Each menu's message id and its groups of commands.
pub const MENUS: [(&str, &[&[Command]]); 4] = [
    ("menu-file", &[&[C::New, C::Open], &[C::Save, C::Discard], &[C::Export, C::Report], &[C::Close, C::Quit]]),
    ("menu-edit", &[&[C::Undo, C::Redo], &[C::NewAgent, C::RenameAgent, C::RemoveAgent], &[C::Palette, C::Findings]]),
    (
        "menu-view",
        &[
            &[C::Present],
            &[C::ZoomIn, C::ZoomOut, C::ZoomReset],
            &[C::HelpLines, C::Scope],
            &[C::Theme(Theme::System), C::Theme(Theme::Light), C::Theme(Theme::Dark)],
            &[C::Language(None), C::Language(Some(Lang::English)), C::Language(Some(Lang::Chinese))],
        ],
    ),
    ("menu-help", &[&[C::Lesson(0), C::Lesson(1), C::Lesson(2)], &[C::Shortcuts, C::About]]),
];

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        let in_menus = MENUS.into_iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied());
        Tab::ALL.into_iter().map(Self::Show).chain(in_menus)
    }

    /// Its message id, its icon, and the key that goes with Ctrl or ⌘.
    fn describe(self) -> (&'static str, Icon, Option<Key>) {
        match self {
            C::New => ("command-new", Icon::FilePlus, Some(Key::N)),
            C::Open => ("command-open", Icon::FolderOpen, Some(Key::O)),
            C::Save => ("command-save", Icon::Save, Some(Key::S)),
            C::Discard => ("command-discard", Icon::RotateCcw, None),
            C::Export => ("command-export", Icon::Share, Some(Key::E)),
            C::Report => ("command-report", Icon::FileText, Some(Key::R)),
            C::Close => ("command-close", Icon::X, Some(Key::W)),
            C::Quit => ("command-quit", Icon::LogOut, Some(Key::Q)),
            C::Undo => ("command-undo", Icon::Undo2, Some(Key::Z)),
            C::Redo => ("command-redo", Icon::Redo2, Some(Key::Y)),
            C::NewAgent => ("command-new-agent", Icon::Plus, None),
            C::RenameAgent => ("command-rename-agent", Icon::Pencil, None),
            C::RemoveAgent => ("command-remove-agent", Icon::Trash, None),
            C::Palette => ("command-palette", Icon::Search, Some(Key::K)),
            C::Findings => ("command-findings", Icon::TriangleAlert, None),
            C::Show(Tab::Layers) => ("tab-layers", Icon::Blend, Some(Key::Num1)),
            C::Show(Tab::Hooks) => ("tab-hooks", Icon::Workflow, Some(Key::Num2)),
            C::Show(Tab::Scenarios) => ("tab-scenarios", Icon::ListChecks, Some(Key::Num3)),
            C::Show(Tab::Delegation) => ("tab-delegation", Icon::Network, Some(Key::Num4)),
            C::Show(Tab::Review) => ("tab-review", Icon::ShieldCheck, Some(Key::Num5)),
            C::Present => ("command-present", Icon::Presentation, None),
            C::Lesson(_) => ("command-lesson", Icon::GraduationCap, None),
            C::ZoomIn => ("command-zoom-in", Icon::ZoomIn, Some(Key::Plus)),
            C::ZoomOut => ("command-zoom-out", Icon::ZoomOut, Some(Key::Minus)),
            C::ZoomReset => ("command-zoom-reset", Icon::Scan, Some(Key::Num0)),
            C::HelpLines => ("command-help-lines", Icon::Info, None),
            C::Theme(Theme::System) => ("command-theme-system", Icon::SunMoon, None),
            C::Theme(Theme::Light) => ("command-theme-light", Icon::Sun, None),
            C::Theme(Theme::Dark) => ("command-theme-dark", Icon::Moon, None),
            C::Language(None) => ("command-language-system", Icon::Languages, None),
            C::Language(Some(Lang::English)) => ("command-language-english", Icon::Languages, None),
            C::Language(Some(Lang::Chinese)) => ("command-language-chinese", Icon::Languages, None),
            C::Scope => ("command-scope", Icon::Laptop, None),
            C::Shortcuts => ("command-shortcuts", Icon::Keyboard, None),
            C::About => ("command-about", Icon::Info, None),
        }
    }

    pub fn label(self) -> Msg {
        match self {
            C::Lesson(index) => {
                msg!(self.describe().0, title = Lesson::all().get(index).map_or("", |it| it.title.text()))
            }
            _ => msg!(self.describe().0),
        }
    }

    pub fn icon(self) -> Icon {
        self.describe().1
    }

    /// The one that menus show comes first.
    pub fn shortcuts(self) -> impl Iterator<Item = KeyboardShortcut> {
        let other = match self {
            C::Redo => Some((Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)),
            C::Palette => Some((Modifiers::COMMAND, Key::P)),
            C::ZoomIn => Some((Modifiers::COMMAND, Key::Equals)),
            C::RenameAgent => Some((Modifiers::NONE, Key::F2)),
            C::Present => Some((Modifiers::NONE, Key::F5)),
            C::Shortcuts => Some((Modifiers::NONE, Key::F1)),
            _ => None,
        };
        let usual = self.describe().2.map(|key| (Modifiers::COMMAND, key));
        usual.into_iter().chain(other).map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    pub fn keys(self, ctx: &Context) -> String {
        self.shortcuts().next().map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    /// Takes from the input the shortcuts of the commands that are `wanted`.
    pub fn pressed(ctx: &Context, wanted: impl Fn(Self) -> bool) -> Vec<Self> {
        let mut bound: Vec<_> =
            Self::all().flat_map(|command| command.shortcuts().map(move |s| (command, s))).collect();
        // Ctrl+Z would also take Ctrl+Shift+Z.
        bound.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        bound.retain(|(command, shortcut)| wanted(*command) && ctx.input_mut(|input| input.consume_shortcut(shortcut)));
        bound.into_iter().map(|(command, _)| command).collect()
    }
}
