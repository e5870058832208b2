//! Parallel work with results in a stable order.
//!
//! Each worker owns something that cannot change threads, such as a Rhai engine, and that must be
//! dropped when the work ends, such as an editor process. Work-stealing pools offer neither.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, Scope, ScopedJoinHandle};

use crate::Error;

/// Room for the deepest recursion that a script is allowed, in a debug build too.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// One job for each core.
pub fn default_jobs() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// What each worker does with its `W` in one round. False ends the worker, without `finish`.
type Round<'a, W> = Arc<dyn Fn(&mut W) -> bool + Send + Sync + 'a>;

/// Threads that keep what they own from one round of work to the next. Each starts when it is first needed.
pub struct Pool<'scope, 'env, W> {
    jobs: usize,
    scope: &'scope Scope<'scope, 'env>,
    finish: &'env (dyn Fn(W) -> Result<(), Error> + Sync),
    inboxes: Vec<mpsc::Sender<Round<'env, W>>>,
    workers: Vec<ScopedJoinHandle<'scope, Result<(), Error>>>,
}

/// Gives `body` a pool of up to `jobs` workers. A worker's `W` starts as its default, and is given to `finish` in the end.
pub fn with_workers<'env, W: Default + 'env, T>(
    jobs: usize,
    finish: &'env (dyn Fn(W) -> Result<(), Error> + Sync),
    body: impl for<'scope> FnOnce(&mut Pool<'scope, 'env, W>) -> Result<T, Error>,
) -> Result<T, Error> {
    thread::scope(|scope| {
        let mut pool = Pool { jobs, scope, finish, inboxes: Vec::new(), workers: Vec::new() };
        let result = body(&mut pool)?;
        pool.inboxes.clear();
        for worker in pool.workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(result)
    })
}

/// One round of [`Pool::map_in_order`], on workers of its own.
pub fn map_in_order<I: Send, W: Default, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(&mut W, I) -> Result<R, Error> + Sync,
    finish: impl Fn(W) -> Result<(), Error> + Sync,
    collect: impl FnMut(R) -> Result<(), Error>,
) -> Result<(), Error> {
    with_workers(jobs, &finish, |pool| pool.map_in_order(items, &work, collect))
}

impl<'env, W: Default + 'env> Pool<'_, 'env, W> {
    /// Runs `work` on each item, and hands the results to `collect` in the order of the items. Items
    /// are drawn only as workers become free. The first error, in that order, ends the round.
    pub fn map_in_order<I: Send, R: Send + 'env>(
        &mut self,
        items: impl Iterator<Item = I> + Send + 'env,
        work: impl Fn(&mut W, I) -> Result<R, Error> + Send + Sync + 'env,
        mut collect: impl FnMut(R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let jobs = self.jobs.min(items.size_hint().1.unwrap_or(usize::MAX)).max(1);
        while self.workers.len() < jobs {
            self.start_worker()?;
        }
        let (items, (sender, results)) = (Mutex::new(items.enumerate()), mpsc::sync_channel(jobs));
        let round: Round<'env, W> = Arc::new(move |owned| {
            let next_item = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some((index, item)) = next_item() {
                let result = work(owned, item);
                let failed = result.is_err();
                if sender.send((index, result)).is_err() || failed {
                    return false;
                }
            }
            true
        });
        // A worker that has panicked takes no round, and its panic is passed on in the end.
        self.inboxes[..jobs].iter().for_each(|inbox| _ = inbox.send(round.clone()));
        // The results end when the last worker lets go of the round.
        drop(round);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                collect(result?)?;
                next += 1;
            }
        }
        Ok(())
    }

    fn start_worker(&mut self) -> Result<(), Error> {
        let ((inbox, rounds), finish) = (mpsc::channel::<Round<W>>(), self.finish);
        let worker = move || {
            let mut owned = W::default();
            if rounds.into_iter().all(|round| round(&mut owned)) { finish(owned) } else { Ok(()) }
        };
        let spawned =
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(self.scope, worker);
        self.workers
            .push(spawned.map_err(|it| Error::new(format!("cannot start a worker: {it}")))?);
        self.inboxes.push(inbox);
        Ok(())
    }
}
