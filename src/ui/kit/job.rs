//! Values worked out once for each change, on this thread or another.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use eframe::egui::{Context, Id};

use crate::model::Cancel;

/// Parsers and the script engine recurse.
const STACK: usize = 16 << 20;

/// A value that is made again when its key changes.
pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        self.0.take_if(|(known, _)| *known != key);
        &mut self.0.get_or_insert_with(|| (key, make())).1
    }
}

/// Each running job holds a clone.
#[derive(Clone, Default)]
struct Running(Arc<()>);

fn running(ctx: &Context) -> Running {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Running>(Id::NULL).clone())
}

pub fn jobs_are_running(ctx: &Context) -> bool {
    Arc::strong_count(&running(ctx).0) > 2
}

#[derive(Default)]
struct Waiting {
    jobs: Vec<Box<dyn FnOnce() + Send>>,
    rubbish: Vec<Box<dyn Send>>,
}

thread_local!(static WAITING: RefCell<Waiting> = RefCell::default());

/// Frees a large value on another thread.
pub fn discard(value: impl Send + 'static) {
    WAITING.with_borrow_mut(|waiting| waiting.rubbish.push(Box::new(value)));
}

/// Starts the work that this frame asked for. Until now it would have slowed the frame down.
pub fn start_jobs() {
    let Waiting { mut jobs, rubbish } = WAITING.take();
    if !rubbish.is_empty() {
        jobs.push(Box::new(move || drop(rubbish)));
    }
    for job in jobs {
        let started = std::thread::Builder::new().stack_size(STACK).spawn(job);
        debug_assert!(started.is_ok());
    }
}

/// Work on another thread, from the end of the frame on. The window is repainted when it ends; dropping it cancels it.
pub struct Job<V> {
    result: Receiver<std::thread::Result<V>>,
    cancel: Cancel,
    ended: bool,
}

impl<V: Send + 'static> Job<V> {
    pub fn start(ctx: &Context, work: impl FnOnce(&Cancel) -> V + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let (cancel, running, ctx) = (Cancel::default(), running(ctx), ctx.clone());
        let job = Self { result, cancel: cancel.clone(), ended: false };
        let run = move || {
            if sender.send(catch_unwind(AssertUnwindSafe(|| work(&cancel)))).is_ok() {
                ctx.request_repaint();
            }
            drop(running);
        };
        WAITING.with_borrow_mut(|waiting| waiting.jobs.push(Box::new(run)));
        job
    }

    /// The result, once. A job that panicked gives none, and takes only a debug build with it.
    pub fn poll(&mut self) -> Option<V> {
        let received = self.result.try_recv();
        self.ended |= !matches!(received, Err(mpsc::TryRecvError::Empty));
        let result = received.ok()?;
        debug_assert!(result.is_ok(), "a job panicked");
        result.ok()
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }
}

impl<V> Drop for Job<V> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// A [`Memo`] whose value is made on another thread, one at a time. The last value stays until the next is there.
pub struct Derived<K, V> {
    value: Option<(K, V)>,
    job: Option<(K, Job<V>)>,
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self { value: None, job: None }
    }
}

impl<K: PartialEq, V: Send + 'static> Derived<K, V> {
    /// The newest value, which may be for an earlier key. `prepare` runs only when work must start:
    /// `derived.get(ui, key, || { let project = cx.project.clone(); move |cancel: &Cancel| … })`.
    pub fn get<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<&V>
    where
        W: FnOnce(&Cancel) -> V + Send + 'static,
    {
        if let Some((started_for, mut job)) = self.job.take() {
            match job.poll() {
                Some(value) if !job.cancel.is_cancelled() => {
                    self.value.replace((started_for, value)).into_iter().for_each(|(_, old)| discard(old));
                }
                // Cut short by a cancel, or a panic that would only happen again.
                _ if job.ended && (job.cancel.is_cancelled() || started_for != key) => {}
                _ => {
                    if started_for != key {
                        job.cancel.cancel();
                    }
                    self.job = Some((started_for, job));
                }
            }
        }
        if self.job.is_none() && self.current(&key).is_none() {
            self.job = Some((key, Job::start(ctx, prepare())));
        }
        self.newest()
    }

    /// The newest value, which may be for an earlier key.
    pub fn newest(&self) -> Option<&V> {
        self.value.as_ref().map(|(_, value)| value)
    }

    /// The value, if it is for this very key.
    pub fn current(&self, key: &K) -> Option<&V> {
        self.value.as_ref().filter(|(known, _)| known == key).map(|(_, value)| value)
    }

    pub fn is_working(&self) -> bool {
        self.job.as_ref().is_some_and(|(_, job)| !job.ended)
    }
}
