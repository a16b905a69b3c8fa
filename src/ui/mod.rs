//! The window. Views read a [`Cx`] and send [`Request`]s; [`Studio`] carries those out in one place.

/// A message in the window's language: `t!("kit-written", file = name)`.
macro_rules! t {
    ($($message:tt)*) => {
        $crate::ui::kit::tr(&$crate::msg!($($message)*))
    };
}

mod authoring;
mod command;
mod cx;
mod delegation;
mod diff;
mod form;
mod hooks;
pub mod kit;
mod layers;
mod present;
mod request;
mod review;
pub mod scenarios;
mod session;
mod shell;
mod source;

use eframe::egui::ViewportBuilder;

pub use self::command::{Command, Tab};
pub use self::cx::Cx;
pub use self::request::{Opening, Request, send};
pub use self::shell::{Options, Studio};
use crate::text::Msg;
use crate::workspace::Preferences;

/// Opens the window, and returns when it is closed.
pub fn run(options: Options) -> Result<(), Msg> {
    let remembered = options.preferences.as_deref().and_then(|folder| Preferences::load(folder).window);
    let viewport = ViewportBuilder::default()
        .with_title("Policy Studio")
        .with_app_id("policy-studio")
        .with_icon(shell::icon())
        .with_inner_size(remembered.unwrap_or([1440.0, 900.0]))
        .with_clamp_size_to_monitor_size(true)
        .with_min_inner_size([960.0, 600.0]);
    let native = eframe::NativeOptions { viewport, renderer: eframe::Renderer::Glow, ..Default::default() };
    let create = |creation: &eframe::CreationContext<'_>| {
        kit::install(&creation.egui_ctx);
        Ok(Box::new(Studio::new(&creation.egui_ctx, options)) as Box<dyn eframe::App>)
    };
    eframe::run_native("policy-studio", native, Box::new(create))
        .map_err(|error| msg!("window-failed", cause = error.to_string()))
}
