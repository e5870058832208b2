//! Parallel work with results in a stable order.
//!
//! Each worker owns something that cannot change threads, such as a Rhai engine, and that must be
//! dropped when the work ends, such as an editor process. Work-stealing pools offer neither.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use crate::Error;

/// Room for the deepest recursion that a script is allowed, in a debug build too.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// One job for each core.
pub fn default_jobs() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on each item on up to `jobs` threads, and hands the results to `collect` in the
/// order of the items. Items are drawn only as workers become free.
///
/// A worker's `W` starts as its default, and is given to `finish` in the end. The first error, in the order of the items, ends the run.
pub fn map_in_order<I: Send, W: Default, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(&mut W, I) -> Result<R, Error> + Sync,
    finish: impl Fn(W) -> Result<(), Error> + Sync,
    mut collect: impl FnMut(R) -> Result<(), Error>,
) -> Result<(), Error> {
    let jobs = jobs.min(items.size_hint().1.unwrap_or(usize::MAX)).max(1);
    let items = Mutex::new(items.enumerate());
    let next_item = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(jobs);
        let mut workers = Vec::new();
        for _ in 0..jobs {
            let (sender, next_item, work, finish) = (sender.clone(), &next_item, &work, &finish);
            let worker = move || {
                let mut owned = W::default();
                while let Some((index, item)) = next_item() {
                    let result = work(&mut owned, item);
                    let failed = result.is_err();
                    if sender.send((index, result)).is_err() || failed {
                        return Ok(());
                    }
                }
                finish(owned)
            };
            let spawned =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
            workers.push(
                spawned.map_err(|error| Error::new(format!("cannot start a worker: {error}")))?,
            );
        }
        drop(sender);
        let mut early = BTreeMap::new();
        let mut next = 0;
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                collect(result?)?;
                next += 1;
            }
        }
        workers
            .into_iter()
            .try_for_each(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)))
    })
}
