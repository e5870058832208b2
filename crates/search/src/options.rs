use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use caretcheck_core::pool;

use crate::generate::Material;

/// For each command.
pub const DEFAULT_CASES: u64 = 6000;
/// The runs that a result keeps begin with this many that were drawn at random, if there were as many.
pub const KEPT_RANDOM: usize = 150;

#[derive(Debug, Clone)]
pub struct Options {
    pub seed: u64,
    /// How many to generate for each command. With none, the search goes on until `time` is up.
    pub cases: Option<u64>,
    pub until: Until,
    pub time: Option<Duration>,
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub material: Material,
    /// How many cases to pick for each report, and how.
    pub picks: usize,
    pub pick: Pick,
    /// Whether each result keeps some hundreds of its runs, for checks that come later.
    pub keeps_runs: bool,
    /// Whether to try laws that nobody declared.
    pub discover: bool,
    /// Whether a long run may trade classes and laws for many more cases.
    pub sweep: bool,
    /// Whether progress carries every observation.
    pub log: bool,
    /// Set this to end the search early. What it has found is kept.
    pub stop: Arc<AtomicBool>,
    /// Set this after `stop`, and before killing the targets. What they say from then on is ignored.
    pub abort: Arc<AtomicBool>,
}

impl Options {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            cases: Some(DEFAULT_CASES),
            until: Until::AllCases,
            time: None,
            jobs: pool::default_jobs(),
            shard: None,
            material: Material::default(),
            picks: 0,
            pick: Pick::Diverse,
            keeps_runs: false,
            discover: false,
            sweep: true,
            log: false,
            stop: Arc::default(),
            abort: Arc::default(),
        }
    }

    /// How many of the independent cases to keep.
    pub(crate) fn random_wanted(&self) -> usize {
        if self.keeps_runs { self.picks.max(KEPT_RANDOM) } else { self.picks }
    }

    /// With neither limit, each command is searched until it settles. A shard cannot know when the
    /// whole command has, so it runs its share of the default number.
    pub fn limited(self, cases: Option<u64>, time: Option<Duration>) -> Self {
        let settles = cases.is_none() && time.is_none() && self.shard.is_none();
        let until = if settles { Until::Settled } else { Until::AllCases };
        Self { cases: cases.or(time.is_none().then_some(DEFAULT_CASES)), until, time, ..self }
    }
}

/// What ends a command's search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Until {
    AllCases,
    /// It has stopped showing anything new. One that has not gets some of the cases that others saved.
    Settled,
    /// There are enough random picks. No others are drawn, and none is sorted into a class.
    Picked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Diverse,
    Random,
}

/// One of several runs that together make the cases of one. `index` counts from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}
