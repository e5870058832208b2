//! Ctrl-C and SIGTERM. A search stops at the first and keeps what it found; anything else stops at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::Duration;

static ASKED_TO_STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static ABORTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static STOPS_ITSELF: AtomicBool = AtomicBool::new(false);
static LAST_ACT: OnceLock<fn()> = OnceLock::new();

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// How long a search may shrink after it is asked to stop, and how long it then has to report.
const SHRINKING: Duration = Duration::from_millis(1500);
const REPORTING: Duration = Duration::from_millis(3000);

pub(crate) fn install() {
    // Where no handler can be set, Ctrl-C just ends the program.
    let _ = ctrlc::set_handler(|| {
        if ASKED_TO_STOP.swap(true, Ordering::Relaxed) || !STOPS_ITSELF.load(Ordering::Relaxed) {
            end_now();
        }
        thread::spawn(|| {
            thread::sleep(SHRINKING);
            ABORTED.store(true, Ordering::SeqCst);
            caretcheck_script::interrupt();
            caretcheck_editors::stop_all();
            thread::sleep(REPORTING);
            end_now();
        });
    });
}

fn end_now() -> ! {
    LAST_ACT.get().into_iter().for_each(|act| act());
    caretcheck_editors::stop_all();
    std::process::exit(INTERRUPTED)
}

/// Set shortly after the first Ctrl-C, just before the targets' processes are killed.
pub(crate) fn abort_flag() -> Arc<AtomicBool> {
    ABORTED.clone()
}

/// `act` is done before a signal ends the program.
pub(crate) fn before_ending(act: fn()) {
    let _ = LAST_ACT.set(act);
}

/// From now on the first Ctrl-C only sets this flag, which the caller must watch.
pub(crate) fn stop_flag() -> Arc<AtomicBool> {
    STOPS_ITSELF.store(true, Ordering::Relaxed);
    ASKED_TO_STOP.clone()
}
