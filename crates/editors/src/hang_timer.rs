//! Decides when a child that gives no reply has hung.

use std::fs;
use std::time::Duration;

/// How often a silent child is looked at.
pub const TICK: Duration = Duration::from_millis(50);

/// However busy the machine, the wait ends after this many times the limit.
const WALL_CLOCK_FACTOR: u32 = 30;

/// The time that a child has had since its last reply.
///
/// Only computing and sleeping count. Time spent waiting for a processor or a disk does not, so a
/// busy machine makes no false hangs. Where the system does not tell these apart, all time counts.
pub struct HangTimer {
    task: String,
    limit: Duration,
    used: Duration,
    waited: Duration,
    last_cpu: Option<Duration>,
}

pub enum Status {
    Running,
    Hung,
    /// It has exited, though something that it started may keep its output open.
    Exited,
}

impl HangTimer {
    /// `task` is a folder in `/proc`: a process's id, or `PID/task/TID` for one of its threads.
    pub fn new(task: impl ToString, limit: Duration) -> Self {
        let task = task.to_string();
        Self { task, limit, used: Duration::ZERO, waited: Duration::ZERO, last_cpu: None }
    }

    /// Accounts for one more [`TICK`] of silence.
    pub fn tick(&mut self) -> Status {
        let usage = usage(&self.task);
        self.waited += TICK;
        self.used += match usage {
            Some(('Z', _)) => return Status::Exited,
            Some(('R' | 'D', cpu)) => cpu.saturating_sub(self.last_cpu.unwrap_or(cpu)),
            _ => TICK,
        };
        self.last_cpu = usage.map(|(_, cpu)| cpu);
        let spent = self.used >= self.limit || self.waited / WALL_CLOCK_FACTOR >= self.limit;
        if spent { Status::Hung } else { Status::Running }
    }
}

/// The scheduler's letter for the process, and its processor time, as in proc_pid_stat(5).
fn usage(task: &str) -> Option<(char, Duration)> {
    let stat = fs::read_to_string(format!("/proc/{task}/stat")).ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    let letter = fields.next()?.chars().next()?;
    let hundredths: Option<u64> = fields.skip(10).take(2).map(|n| n.parse::<u64>().ok()).sum();
    Some((letter, Duration::from_millis(hundredths? * 10)))
}
