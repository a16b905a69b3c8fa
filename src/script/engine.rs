//! One QuickJS runtime on a thread of its own, so that nothing a script does can hold up the caller.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::{Context, Ctx, Function, Object, Runtime};
use serde_json::{Value, json};

use super::Host;
use super::heap::Heap;
use super::meter::{Caps, Halt, Meter, Read};
use super::modules::{HOST, Modules};
use crate::model::Cancel;

const PRELUDE: &str = concat!(include_str!("node.js"), include_str!("host.js"));
const THREAD_STACK: usize = 16 << 20;
const SCRIPT_STACK: usize = 4 << 20;
const MAX_REPLY_BYTES: usize = 1 << 20;

enum Order {
    /// JSON, for `host.js`.
    Run(String),
    Mark,
    Rewind,
}

pub struct Engine {
    orders: Sender<Order>,
    replies: Receiver<String>,
    meter: Arc<Meter>,
    marked: bool,
}

/// An engine that has halted must not be asked again, unless it is rewound.
pub struct Answer {
    /// JSON, as `host.js` writes it.
    pub reply: Option<String>,
    pub halt: Option<Halt>,
    pub reads: Vec<Read>,
}

impl From<Halt> for Answer {
    fn from(halt: Halt) -> Self {
        Self { reply: None, halt: Some(halt), reads: Vec::new() }
    }
}

impl Engine {
    pub fn start(host: &Host) -> Self {
        let (orders, inbox) = channel();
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
        Self { orders, replies, meter, marked: false }
    }

    /// Notes the state that [`Self::rewound`] goes back to.
    pub fn mark(&mut self) {
        self.marked = self.orders.send(Order::Mark).is_ok();
    }

    /// The engine exactly as it was at its mark; `None` if it has none, or cannot go back.
    pub fn rewound(self) -> Option<Self> {
        self.meter.clear();
        (self.marked && self.meter.can_rewind() && self.orders.send(Order::Rewind).is_ok()).then_some(self)
    }

    pub fn ask(&self, request: &Value, caps: Caps, cancel: &Cancel) -> Answer {
        self.meter.grant(caps);
        let started = Instant::now();
        let mut reply = None;
        let mut waiting = self.orders.send(Order::Run(request.to_string())).is_ok();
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
    inbox: &Receiver<Order>,
    outbox: &Sender<String>,
) -> rquickjs::Result<()> {
    let meter = &modules.meter;
    let heap = Heap::new(meter.clone());
    let runtime = Runtime::new_with_alloc(heap.clone())?;
    runtime.set_max_stack_size(SCRIPT_STACK);
    runtime.set_loader(modules.clone(), modules.clone());
    let polled = meter.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || polled.poll())));
    Context::full(&runtime)?.with(|ctx| {
        let mut options = EvalOptions::default();
        options.filename = Some(HOST.to_owned());
        let install: Function<'_> = ctx.eval_with_options(PRELUDE, options)?;
        let natives = natives(&ctx, modules, config)?;
        let host: Object<'_> = install.call((natives.clone(),))?;
        let (start, advance): (Function<'_>, Function<'_>) = (host.get("start")?, host.get("advance")?);
        let run = |request: String| -> rquickjs::Result<Option<String>> {
            start.call::<_, ()>((request,))?;
            loop {
                while ctx.drain_jobs().is_err() && !meter.is_stopped() {
                    // rquickjs holds on to what a job throws, outside the heap.
                    meter.retire();
                }
                if meter.is_stopped() {
                    return Ok(None);
                }
                if let Some(reply) = advance.call(())? {
                    return Ok(Some(reply));
                }
            }
        };
        for order in inbox {
            match order {
                Order::Run(request) => {
                    if run(request)?.is_none_or(|reply| outbox.send(reply).is_err()) {
                        break;
                    }
                }
                Order::Mark => heap.mark(),
                // SAFETY: Rust keeps no JavaScript value from a `run`, or else the engine is retired or stopped and
                // gets no such order. The engine's only Rust values are the functions of `natives`, held to the end.
                Order::Rewind => unsafe { heap.rewind() },
            }
        }
        Ok(())
    })
}

/// All that the engine's own JavaScript can ask of the studio. These take and give only plain data: see [`Heap::rewind`].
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
