//! What a view asks of the window. Requests are carried out in order, after the frame is drawn.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Context, Id};

use super::Command;
use crate::dialect::Dialect;
use crate::model::{Call, Dialog, Intent, Proposal, Remark, Subject, Tone};
use crate::text::Msg;
use crate::workspace::{Edit, Location, Memory};

#[derive(Clone)]
pub enum Request {
    /// Shown at once, and kept as one step of undo unless it changes more than was asked: then the user decides.
    Edit(Proposal),
    /// Typing in a source view. `continues` joins it to the last step of undo.
    Type {
        edit: Edit,
        label: Msg,
        continues: bool,
    },
    Select(Subject),
    SelectTool(Option<Arc<str>>),
    /// Shows a place in its source.
    Reveal(Location),
    /// Opens "Try a call" in the Scenarios view.
    Try(Subject, Call),
    Dialog(Box<Dialog>),
    Toast(Remark),
    Command(Command),
    /// Asks first if there are unsaved edits.
    Open(Opening),
}

#[derive(Clone)]
pub enum Opening {
    /// Without a dialect, the folder's own.
    Folder(PathBuf, Option<&'static Dialect>),
    /// A sample or template; saving it asks for a folder.
    Memory { name: String, files: Memory },
}

#[derive(Clone, Default)]
struct Queue(Vec<Request>);

pub fn send(ctx: &Context, request: Request) {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Queue>(Id::NULL).0.push(request));
    ctx.request_repaint();
}

pub(super) fn take(ctx: &Context) -> Vec<Request> {
    ctx.data_mut(|data| std::mem::take(&mut data.get_temp_mut_or_default::<Queue>(Id::NULL).0))
}

pub fn edit(ctx: &Context, label: Msg, intent: Intent) {
    send(ctx, Request::Edit(Proposal::new(label, intent)));
}

pub fn toast(ctx: &Context, tone: Tone, text: Msg) {
    send(ctx, Request::Toast(Remark::new(tone, text)));
}

pub fn command(ctx: &Context, command: Command) {
    send(ctx, Request::Command(command));
}
