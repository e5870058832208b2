//! Measures programs, and prints a figure beside its baseline.

use std::fs::{self, File};
use std::num::NonZero;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub(crate) fn rounds() -> usize {
    let number = |it: String| it.parse::<NonZero<usize>>().expect("CARETCHECK_ROUNDS").get();
    std::env::var("CARETCHECK_ROUNDS").map_or(5, number)
}

pub(crate) struct Finished {
    pub printed: String,
    pub seconds: f64,
    pub peak_mb: f64,
}

pub(crate) fn caretcheck(folder: &Path, args: &str) -> Command {
    let mut program = Command::new(env!("CARGO_BIN_EXE_caretcheck"));
    program.args(args.split(' ')).current_dir(folder);
    program
}

/// Runs a program that must succeed, from its start to its exit.
pub(crate) fn finish(program: &mut Command) -> Finished {
    let output = tempfile::NamedTempFile::new().unwrap();
    program.stdout(File::create(output.path()).unwrap()).stderr(Stdio::null());
    let (ended, seconds) = timed(|| program.spawn().and_then(|mut child| child.wait4()).unwrap());
    assert!(ended.status.success(), "{program:?} ended with {}", ended.status);
    let printed = fs::read_to_string(output.path()).unwrap();
    Finished { printed, seconds, peak_mb: ended.rusage.maxrss as f64 / 1e6 }
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64())
}

/// Prints one row. Each call of `round` gives the figure and its baseline.
pub(crate) fn compare(work: &str, baseline: &str, unit: &str, mut round: impl FnMut() -> [f64; 2]) {
    let rounds: Vec<_> = (0..rounds()).map(|_| round()).collect();
    let (middle, last) = (rounds.len() / 2, rounds.len() - 1);
    let sorted = |pick: fn([f64; 2]) -> f64| {
        let mut values: Vec<f64> = rounds.iter().copied().map(pick).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let median = |pick| match sorted(pick)[middle] {
        large if large >= 100.0 => format!("{large:.0}"),
        small => format!("{small:.2}"),
    };
    let ratios = sorted(|[ours, theirs]| ours / theirs);
    println!(
        "{work}: {} {unit}\n    {baseline}: {}; ratio {:.3} ({:.3} to {:.3})",
        median(|[ours, _]| ours),
        median(|[_, theirs]| theirs),
        ratios[middle],
        ratios[0],
        ratios[last],
    );
}
