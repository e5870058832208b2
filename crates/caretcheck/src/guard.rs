//! Runs commands on a thread of their own, so that one which never returns costs only its case.
//!
//! A thread cannot be stopped. One that hangs is left behind, and a new one takes the next case.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use caretcheck_core::{
    Abilities, Case, Command, Globs, Outcome, Rejection, RustTarget, Target, Trace,
};
use caretcheck_editors::hang_timer::{HangTimer, Status, TICK};

use crate::{Editor, Error};

/// For one case, as in another process.
const TIMEOUT: Duration = Duration::from_secs(3);
/// That of a main thread, where an editor's commands usually run.
const STACK_BYTES: usize = 8 << 20;
/// Each may spin until the process ends.
const MOST_ABANDONED: usize = 64;

static ABANDONED: AtomicUsize = AtomicUsize::new(0);

pub(crate) struct Guarded<E> {
    target: RustTarget<E>,
    worker: Option<Worker>,
}

struct Worker {
    batches: Sender<Vec<Case>>,
    finished: Receiver<()>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Progress>,
    abandoned: AtomicBool,
    /// Whether the editor of the running case has been built.
    is_built: AtomicBool,
}

#[derive(Default)]
struct Progress {
    /// The thread's folder in `/proc`, where there is one.
    task: String,
    done: Vec<Result<Trace, Rejection>>,
    /// The running case up to its running step. Most have one step, and are spared this copy.
    running: Option<Trace>,
}

impl<E: Editor> Guarded<E> {
    pub(crate) fn new(target: RustTarget<E>) -> Self {
        Self { target, worker: None }
    }
}

impl<E: Editor> Target for Guarded<E> {
    fn abilities(&self) -> &Abilities {
        self.target.abilities()
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        self.target.commands(globs)
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        let worker = self.worker.take().map_or_else(|| Worker::start(self.target.clone()), Ok)?;
        worker.batches.send(cases.to_vec()).map_err(|_| died())?;
        let Some(mut stuck) = worker.wait()? else {
            let done = std::mem::take(&mut worker.shared.progress().done);
            self.worker = Some(worker);
            return Ok(done);
        };
        worker.shared.abandoned.store(true, Ordering::Relaxed);
        ABANDONED.fetch_add(1, Ordering::Relaxed);
        give_way(&stuck.task);
        let why = format!("no result within {TIMEOUT:?}");
        let case = cases.get(stuck.done.len());
        let steps = case.map_or(0, |case| case.steps.len());
        if let (Some(case), true) = (case, worker.shared.is_built.load(Ordering::Relaxed)) {
            let side = self.abilities().side.overlaid(&case.start.side);
            stuck.running.get_or_insert(Trace::new(case.start.clone().with_side(side), Vec::new()));
        }
        stuck.done.push(match stuck.running {
            Some(mut trace) if trace.outcomes.len() < steps => {
                trace.outcomes.push(Outcome::Hang(why));
                Ok(trace)
            }
            _ => Err(Rejection::of_start(format!("building the editor hung: {why}"))),
        });
        Ok(stuck.done)
    }
}

impl Worker {
    fn start<E: Editor>(target: RustTarget<E>) -> Result<Self, Error> {
        if ABANDONED.load(Ordering::Relaxed) >= MOST_ABANDONED {
            return Err(Error::new(format!(
                "{MOST_ABANDONED} cases have hung, and their threads cannot be stopped; \
                 serve the commands from a program of their own, which can be restarted"
            )));
        }
        let ((batches, inbox), (finish, finished)) =
            (mpsc::channel::<Vec<Case>>(), mpsc::channel());
        let worker = Self { batches, finished, shared: Arc::default() };
        let shared = worker.shared.clone();
        let work = move || {
            let task = std::fs::read_link("/proc/thread-self").unwrap_or_default();
            shared.progress().task = task.display().to_string();
            for batch in inbox {
                for case in batch.iter().take_while(|_| !shared.abandoned.load(Ordering::Relaxed)) {
                    shared.is_built.store(false, Ordering::Relaxed);
                    let report = |so_far: &Trace| {
                        shared.is_built.store(true, Ordering::Relaxed);
                        if !so_far.outcomes.is_empty() {
                            shared.progress().running = Some(so_far.clone());
                        }
                    };
                    let result = target.run_case(case, report);
                    let mut progress = shared.progress();
                    progress.running = None;
                    progress.done.push(result);
                }
                if finish.send(()).is_err() {
                    break;
                }
            }
        };
        let spawned = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        spawned.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        Ok(worker)
    }

    /// Waits for the batch to end. If a case hangs instead, gives how far the batch got.
    fn wait(&self) -> Result<Option<Progress>, Error> {
        let mut watched: Option<(usize, HangTimer)> = None;
        loop {
            match self.finished.recv_timeout(TICK) {
                Ok(()) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => return Err(died()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let mut progress = self.shared.progress();
            match &mut watched {
                Some((case, timer)) if *case == progress.done.len() => {
                    if matches!(timer.tick(), Status::Hung) {
                        return Ok(Some(std::mem::take(&mut progress)));
                    }
                }
                _ => watched = Some((progress.done.len(), HangTimer::new(&progress.task, TIMEOUT))),
            }
        }
    }
}

impl Shared {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn died() -> Error {
    Error::new("the thread that runs the commands panicked outside any command")
}

/// Leaves a hung thread only the processor time that nothing else wants.
#[cfg(target_os = "linux")]
fn give_way(task: &str) {
    use rustix::process::{Pid, setpriority_process};

    if let Some(thread) = task.rsplit('/').next().and_then(|id| Pid::from_raw(id.parse().ok()?)) {
        // If this is refused, later cases are only slower.
        let _ = setpriority_process(Some(thread), 19);
    }
}

#[cfg(not(target_os = "linux"))]
fn give_way(_task: &str) {}
