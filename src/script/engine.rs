//! One QuickJS runtime on a thread of its own, so that nothing a script does can hold up the caller.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::{Context, Ctx, Function, Object, Runtime};
use serde_json::{Value, json};

use super::Host;
use super::meter::{Caps, Halt, Heap, Meter, Read};
use super::modules::{HOST, Modules};
use crate::model::Cancel;

const PRELUDE: &str = concat!(include_str!("node.js"), include_str!("host.js"));
const THREAD_STACK: usize = 16 << 20;
const SCRIPT_STACK: usize = 4 << 20;
const MAX_REPLY_BYTES: usize = 1 << 20;

pub struct Engine {
    requests: Sender<String>,
    replies: Receiver<String>,
    meter: Arc<Meter>,
}

/// An engine that has halted must not be asked again.
pub struct Answer {
    /// JSON, as `host.js` writes it.
    pub reply: Option<String>,
    pub halt: Option<Halt>,
    pub reads: Vec<Read>,
}

impl Engine {
    pub fn start(host: &Host) -> Self {
        let (requests, inbox) = channel();
        let (outbox, replies) = channel();
        let meter = Arc::<Meter>::default();
        meter.grant(Caps::FULL);
        let modules = Modules { files: host.files.clone(), meter: meter.clone() };
        let config = host.config.clone();
        let serve = move || {
            if let Err(error) = serve(&modules, config, &inbox, &outbox) {
                modules.meter.stop(Halt::Engine(error.to_string()));
            }
        };
        if let Err(error) = std::thread::Builder::new().name("hook script".into()).stack_size(THREAD_STACK).spawn(serve)
        {
            meter.stop(Halt::Engine(error.to_string()));
        }
        Self { requests, replies, meter }
    }

    pub fn ask(&self, request: &Value, caps: Caps, cancel: &Cancel) -> Answer {
        self.meter.grant(caps);
        let started = Instant::now();
        let mut reply = None;
        let mut waiting = self.requests.send(request.to_string()).is_ok();
        while waiting {
            match self.replies.recv_timeout(Duration::from_millis(10)) {
                Ok(text) if text.len() > MAX_REPLY_BYTES => self.meter.stop(Halt::Memory),
                Ok(text) => reply = Some(text),
                Err(RecvTimeoutError::Disconnected) => self.meter.stop(Halt::Engine(String::new())),
                Err(RecvTimeoutError::Timeout) if cancel.is_cancelled() => self.meter.stop(Halt::Cancelled),
                Err(RecvTimeoutError::Timeout) if started.elapsed() > caps.time => self.meter.stop(Halt::Time),
                Err(RecvTimeoutError::Timeout) => {}
            }
            waiting = reply.is_none() && !self.meter.is_stopped();
        }
        Answer { reply, halt: self.meter.halt(), reads: self.meter.reads().clone() }
    }
}

fn serve(
    modules: &Modules,
    config: Arc<Value>,
    inbox: &Receiver<String>,
    outbox: &Sender<String>,
) -> rquickjs::Result<()> {
    let meter = &modules.meter;
    let runtime = Runtime::new_with_alloc(Heap::new(meter.clone()))?;
    runtime.set_max_stack_size(SCRIPT_STACK);
    runtime.set_loader(modules.clone(), modules.clone());
    let polled = meter.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || polled.poll())));
    Context::full(&runtime)?.with(|ctx| {
        let mut options = EvalOptions::default();
        options.filename = Some(HOST.to_owned());
        let install: Function<'_> = ctx.eval_with_options(PRELUDE, options)?;
        let host: Object<'_> = install.call((natives(&ctx, modules, config)?,))?;
        let (start, advance): (Function<'_>, Function<'_>) = (host.get("start")?, host.get("advance")?);
        for request in inbox {
            start.call::<_, ()>((request,))?;
            let reply = loop {
                while ctx.drain_jobs().is_err() && !meter.is_stopped() {}
                if meter.is_stopped() {
                    return Ok(());
                }
                if let Some(reply) = advance.call::<_, Option<String>>(())? {
                    break reply;
                }
            };
            if outbox.send(reply).is_err() {
                break;
            }
        }
        Ok(())
    })
}

/// All that the engine's own JavaScript can ask of the studio.
fn natives<'js>(ctx: &Ctx<'js>, modules: &Modules, config: Arc<Value>) -> rquickjs::Result<Object<'js>> {
    let natives = Object::new(ctx.clone())?;
    let (found, needs, reads) = (modules.clone(), modules.meter.clone(), modules.meter.clone());
    let find = move |base: String, specifier: String| found.require(&base, &specifier).to_string();
    natives.set("find", Function::new(ctx.clone(), find)?)?;
    natives.set("need", Function::new(ctx.clone(), move |what: String| needs.spoil(Halt::Needs(what)))?)?;
    let read = move |argument: usize, field: Option<String>| reads.reads().push((argument, field));
    natives.set("read", Function::new(ctx.clone(), read)?)?;
    natives.set("config", Function::new(ctx.clone(), move || config.to_string())?)?;
    natives.set("url", Function::new(ctx.clone(), parse_url)?)?;
    Ok(natives)
}

/// The fields of JavaScript's `URL`, as JSON.
fn parse_url(text: String, base: Option<String>) -> Option<String> {
    use url::{Url, quirks};
    let url = base.map_or_else(|| Url::parse(&text), |base| Url::parse(&base)?.join(&text)).ok()?;
    let fields = json!({
        "href": quirks::href(&url),
        "origin": quirks::origin(&url),
        "protocol": quirks::protocol(&url),
        "username": quirks::username(&url),
        "password": quirks::password(&url),
        "host": quirks::host(&url),
        "hostname": quirks::hostname(&url),
        "port": quirks::port(&url),
        "pathname": quirks::pathname(&url),
        "search": quirks::search(&url),
        "hash": quirks::hash(&url),
    });
    Some(fields.to_string())
}
