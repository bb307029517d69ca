//! Progress bars, on a terminal only.
//!
//! Hold a [`Step`] while the work goes on. One bar is shown, that of the step begun last, and only
//! once the step has lasted long enough for someone to wonder.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const BAR_LENGTH: u64 = 1000;

/// The share of some work that is done, from 0 to 1.
type Share = Box<dyn Fn() -> f64 + Send>;

struct Running {
    /// What its [`Step`] has counted, which also tells it from the others.
    done: Arc<AtomicUsize>,
    name: String,
    began: Instant,
    share: Option<Share>,
}

struct Screen {
    steps: Vec<Running>,
    /// The bar on the terminal, and the position of its step.
    bar: Option<(usize, ProgressBar)>,
    given_up: bool,
}

static SCREEN: Mutex<Screen> = Mutex::new(Screen { steps: Vec::new(), bar: None, given_up: false });

fn screen() -> MutexGuard<'static, Screen> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screen {
    fn draw(&mut self) {
        let due = |step: &Running| !self.given_up && step.began.elapsed() >= PATIENCE;
        let Some(position) = self.steps.iter().rposition(due) else { return };
        let step = &self.steps[position];
        self.bar.take_if(|(shown, _)| *shown != position);
        let (_, bar) = self.bar.get_or_insert_with(|| {
            let template = match step.share {
                Some(_) => "{spinner} {bar:24} {percent:>3}% {elapsed:>3} {wide_msg}",
                None => "{spinner} {elapsed:>3} {wide_msg}",
            };
            let style = ProgressStyle::with_template(template);
            let bar = ProgressBar::new(BAR_LENGTH)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_message(step.name.replace(char::is_control, " "))
                .with_elapsed(step.began.elapsed())
                .with_finish(ProgressFinish::AndClear);
            (position, bar)
        });
        bar.update(|state| {
            state.set_pos(step.share.as_ref().map_or(0.0, |of| of() * BAR_LENGTH as f64) as u64);
        });
    }
}

/// Work that is going on. Dropping it takes its bar away.
#[must_use = "the bar lasts only as long as the step is held"]
pub(crate) struct Step(Arc<AtomicUsize>);

impl Step {
    /// Work that cannot be counted. It gets a spinner.
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self::begin(Arc::default(), name.into(), None)
    }

    /// Work of `total` parts, each reported with [`advance`](Self::advance).
    pub(crate) fn counted(name: impl Into<String>, total: usize) -> Self {
        let done = Arc::<AtomicUsize>::default();
        let counter = Arc::clone(&done);
        let share = move || counter.load(Relaxed) as f64 / total.max(1) as f64;
        Self::begin(done, name.into(), Some(Box::new(share)))
    }

    /// Work that knows its own share done, from 0 to 1. `share` is called from another thread.
    pub(crate) fn watched(
        name: impl Into<String>,
        share: impl Fn() -> f64 + Send + 'static,
    ) -> Self {
        Self::begin(Arc::default(), name.into(), Some(Box::new(share)))
    }

    fn begin(done: Arc<AtomicUsize>, name: String, share: Option<Share>) -> Self {
        static DRAWING: Once = Once::new();
        if io::stderr().is_terminal() {
            // Without the thread there are no bars, and the work is none the worse.
            DRAWING.call_once(|| drop(thread::Builder::new().spawn(keep_drawing)));
            screen().steps.push(Running { done: done.clone(), name, began: Instant::now(), share });
        }
        Step(done)
    }

    /// Reports one more part done, from any thread.
    pub(crate) fn advance(&self) {
        self.0.fetch_add(1, Relaxed);
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        let mut screen = screen();
        screen.steps.retain(|step| !Arc::ptr_eq(&step.done, &self.0));
        screen.bar = None;
    }
}

fn keep_drawing() {
    loop {
        thread::sleep(TICK);
        screen().draw();
    }
}

/// Does `work` under a spinner.
pub(crate) fn during<T>(name: impl Into<String>, work: impl FnOnce() -> T) -> T {
    let _step = Step::new(name);
    work()
}

/// Takes the bar away while `print` writes whole lines to the terminal.
pub(crate) fn aside(print: impl FnOnce()) {
    let mut screen = screen();
    screen.bar = None;
    print();
}

/// Shows no more bars, because results have begun to flow where they may reach the terminal.
pub(crate) fn give_up_terminal() {
    let mut screen = screen();
    (screen.bar, screen.given_up) = (None, true);
}
