//! The window without a display. A frame is laid out and cut into triangles, but not rasterised.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eframe::App;
use eframe::egui::{Context, Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2};
use policy_studio::ui::{self, Cx, Options, Request, Studio, kit};

use crate::meter::thread_ms;

pub const SIZE: Vec2 = Vec2::new(1440.0, 900.0);
/// The longest wait for other threads.
const PATIENCE: Duration = Duration::from_millis(1500);
const FRAME: Duration = Duration::from_millis(16);
/// With no work left, a window that asks for more frames than this never rests.
const MOST_FRAMES: usize = 300;

pub struct Driver {
    ctx: Context,
    studio: Studio,
    time: f64,
    woken: Receiver<()>,
    /// When the last frame asked for the next.
    delay: Duration,
    /// The CPU time of each frame since the last [`Self::take_frames`].
    frames: Vec<f64>,
    /// The work that is running has outlasted one wait, and gets only short ones from now on.
    gave_up: bool,
    pub restless: bool,
}

impl Driver {
    pub fn new(options: Options) -> Self {
        let (ctx, (wake, woken)) = (Context::default(), mpsc::channel());
        ctx.set_request_repaint_callback(move |_| wake.send(()).unwrap_or_default());
        kit::install(&ctx);
        let studio = Studio::new(&ctx, options);
        Self {
            ctx,
            studio,
            time: 0.0,
            woken,
            delay: Duration::ZERO,
            frames: Vec::new(),
            gave_up: false,
            restless: false,
        }
    }

    pub fn cx(&self) -> &Cx {
        self.studio.cx().expect("the project did not open")
    }

    /// In points, which zooming makes fewer.
    pub fn size(&self) -> Vec2 {
        SIZE / self.ctx.zoom_factor()
    }

    pub fn take_frames(&mut self) -> Vec<f64> {
        std::mem::take(&mut self.frames)
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        let (ms, _) = thread_ms(|| self.draw(events.into_iter().collect()));
        self.frames.push(ms);
    }

    fn draw(&mut self, events: Vec<Event>) -> FullOutput {
        self.time += FRAME.as_secs_f64();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size()));
        let input = RawInput { screen_rect, time: Some(self.time), events, ..RawInput::default() };
        let mut frame = eframe::Frame::_new_kittest();
        let mut output = self.ctx.run_ui(input, |ui| {
            self.studio.logic(ui, &mut frame);
            self.studio.ui(ui, &mut frame);
        });
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        self.delay = output.viewport_output.values().map(|it| it.repaint_delay).min().unwrap_or(Duration::MAX);
        output
    }

    /// Runs the frame that carries the request out; the next one shows the result.
    pub fn request(&mut self, request: Request) {
        ui::send(&self.ctx, request);
        self.frame([]);
    }

    /// Runs frames while other threads work, until `done` or until they have finished. False if they take too long.
    pub fn work_until(&mut self, done: impl Fn(&Cx) -> bool) -> bool {
        self.work_for(PATIENCE, done)
    }

    fn work_for(&mut self, patience: Duration, done: impl Fn(&Cx) -> bool) -> bool {
        let deadline = Instant::now() + patience;
        loop {
            let was_busy = kit::jobs_are_running(&self.ctx);
            self.frame([]);
            if done(self.cx()) || !was_busy && !kit::jobs_are_running(&self.ctx) {
                self.gave_up &= was_busy;
                return true;
            }
            if Instant::now() > deadline {
                self.gave_up = true;
                return false;
            }
            self.woken.try_iter().for_each(drop);
            let began = Instant::now();
            while began.elapsed() < FRAME
                && kit::jobs_are_running(&self.ctx)
                && self.woken.recv_timeout(FRAME / 32).is_err()
            {}
        }
    }

    pub fn is_behind(&self) -> bool {
        self.gave_up
    }

    /// Runs frames until none is asked for, skipping the time between them.
    pub fn rest(&mut self) {
        for _ in 0..MOST_FRAMES {
            let patience = if self.gave_up { PATIENCE / 20 } else { PATIENCE };
            if !self.work_for(patience, |_| false) || self.delay == Duration::MAX {
                return;
            }
            self.time += self.delay.as_secs_f64();
        }
        self.restless = true;
    }

    pub fn press(&mut self, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        self.frame([true, false].map(event));
    }

    /// Clicks the topmost control of this name.
    pub fn click(&mut self, name: &str) {
        self.ctx.enable_accesskit();
        let tree = self.draw(Vec::new()).platform_output.accesskit_update.expect("no accessibility tree");
        self.ctx.disable_accesskit();
        let named = tree.nodes.iter().filter(|(_, node)| node.label() == Some(name)).filter_map(|(_, it)| it.bounds());
        let bounds = named.min_by(|a, b| a.y0.total_cmp(&b.y0)).unwrap_or_else(|| panic!("no control {name:?}"));
        let pos = pos2((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0);
        self.frame([Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.frame([Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            }]);
        }
    }
}
