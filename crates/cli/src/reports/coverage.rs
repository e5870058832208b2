//! The flag that writes lcov, and the lines never reached as a summary names them.

use std::path::PathBuf;

use caretcheck_core::Error;
use caretcheck_runner::{Coverage, files};

use crate::destinations::{Destination, Kind};
use crate::output::{Output, count, shown};

const MOST_RANGES: usize = 8;

#[derive(clap::Args)]
pub(crate) struct Lcov {
    /// Also write the lines of Rhai, Lisp or Lua that the cases reached to this file, as lcov
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
    #[arg(skip)]
    counts: Coverage,
}

impl Lcov {
    pub(crate) fn destination(&self) -> Option<Destination> {
        Destination::of("--coverage", &self.coverage, Kind::Coverage)
    }

    /// What targets are to count their cases in, if that was asked for.
    pub(crate) fn counts(&self) -> Option<Coverage> {
        self.coverage.as_ref().map(|_| self.counts.clone())
    }

    pub(crate) fn write(&self, output: &Output) -> Result<(), Error> {
        let Some(path) = &self.coverage else { return Ok(()) };
        files::write(path, self.counts.lcov().as_bytes())?;
        output.aside(match self.counts.totals() {
            (_, 0) => {
                format!("{} is empty: the target has no source that can be tracked", shown(path))
            }
            (reached, all) => {
                format!("reached {reached} of {}; see {}", count(all, "line"), shown(path))
            }
        });
        Ok(())
    }
}

/// The first few of these `file:line`, with neighbours joined: `a.el:3-5, 9, b.el:2`.
pub(super) fn ranges(places: &[String]) -> String {
    let places = places.iter().filter_map(|place| {
        let (file, line) = place.rsplit_once(':')?;
        Some((file, line.parse::<usize>().ok()?))
    });
    let places: Vec<(&str, usize)> = places.collect();
    let mut runs = places.chunk_by(|a, b| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1));
    let (mut parts, mut last_file) = (Vec::new(), "");
    for run in runs.by_ref().take(MOST_RANGES) {
        let ((file, first), (_, last)) = (run[0], run[run.len() - 1]);
        let lines = if first == last { first.to_string() } else { format!("{first}-{last}") };
        parts.push(if file == last_file { lines } else { format!("{file}:{lines}") });
        last_file = file;
    }
    match runs.map(<[_]>::len).sum() {
        0 => parts.join(", "),
        more => format!("{} and {}", parts.join(", "), count(more, "more line")),
    }
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(places: &str, expected: &str) {
        let places: Vec<String> = places.split(' ').map(String::from).collect();
        assert_eq!(super::ranges(&places), expected);
    }

    #[test]
    fn lines_are_named_briefly() {
        check("a:3 a:4 a:5 a:9 b:10", "a:3-5, 9, b:10");
        check(
            "a:1 a:3 a:5 a:7 a:9 a:11 a:13 a:15 a:17 a:18",
            "a:1, 3, 5, 7, 9, 11, 13, 15 and 2 more lines",
        );
    }
}
