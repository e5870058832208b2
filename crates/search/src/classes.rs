//! Keeps the smallest case of each behaviour, and picks the few that show the most.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::behaviour::{Behaviour, Feature};
use crate::observation::{Observation, size};

/// Memory must not grow with the number of cases, so classes and features past this are not kept.
const MOST_KEPT: usize = 20_000;
/// What it costs to read a case with no text, in the units of `size`.
const EMPTY_CASE: f32 = 60.0;
/// While there are others, at most one pick in this many is a run in which the command did nothing.
const IDLE_ONE_IN: usize = 4;

#[derive(Debug)]
struct Example {
    observation: Observation,
    behaviour: Behaviour,
    size: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Classes {
    by_class: FxHashMap<u64, Arc<Example>>,
    by_feature: FxHashMap<Feature, Arc<Example>>,
    /// The number of the case that first showed each class.
    first_seen: FxHashMap<u64, u64>,
}

impl Classes {
    /// Notes the `number`th case. True when it showed something new.
    pub(crate) fn add(
        &mut self,
        observation: &Observation,
        behaviour: Behaviour,
        number: u64,
    ) -> bool {
        let grown = observation
            .after()
            .map_or(0, |after| after.len_chars().saturating_sub(observation.before().len_chars()));
        let size = size(observation.case()).saturating_add(5 * grown.min(1 << 20) as u32);
        let size = size.saturating_add(behaviour.surcharge);
        let beats = |known: Option<&Arc<Example>>| known.is_none_or(|known| size < known.size);
        if !beats(self.by_class.get(&behaviour.class))
            && !behaviour.features.iter().any(|f| beats(self.by_feature.get(f)))
        {
            return false;
        }
        let known = (self.by_class.len(), self.by_feature.len());
        self.note_class(behaviour.class, number);
        self.keep(&Arc::new(Example { observation: observation.clone(), behaviour, size }));
        known != (self.by_class.len(), self.by_feature.len())
    }

    fn note_class(&mut self, class: u64, number: u64) {
        if self.first_seen.len() < MOST_KEPT {
            self.first_seen.entry(class).or_insert(number);
        }
    }

    fn keep(&mut self, example: &Arc<Example>) {
        keep_smaller(&mut self.by_class, example.behaviour.class, example);
        example
            .behaviour
            .features
            .iter()
            .for_each(|feature| keep_smaller(&mut self.by_feature, *feature, example));
    }

    /// The cases of `later` are numbered on from `first`.
    pub(crate) fn merge(&mut self, later: Self, first: u64) {
        later.examples().into_iter().for_each(|example| self.keep(example));
        let mut firsts: Vec<_> = later.first_seen.into_iter().collect();
        firsts.sort_unstable();
        firsts.into_iter().for_each(|(class, number)| self.note_class(class, first + number));
    }

    pub(crate) fn len(&self) -> usize {
        self.first_seen.len()
    }

    /// How many classes first showed in case `number` or later.
    pub(crate) fn new_since(&self, number: u64) -> usize {
        self.first_seen.values().filter(|first| **first >= number).count()
    }

    /// Each once, the smallest first, in an order that does not depend on addresses.
    fn examples(&self) -> Vec<&Arc<Example>> {
        let mut seen = FxHashSet::default();
        let mut examples: Vec<_> = self
            .by_class
            .values()
            .chain(self.by_feature.values())
            .filter(|example| seen.insert(Arc::as_ptr(example)))
            .collect();
        examples.sort_by_key(|example| (example.size, example.behaviour.class));
        examples
    }

    /// The smallest first.
    pub(crate) fn runs(&self) -> impl Iterator<Item = &Observation> {
        self.examples().into_iter().map(|example| &example.observation)
    }

    /// Up to `count` cases. Each in turn is the one that adds most, for its size, to what the earlier
    /// ones show, which puts it as far from them as it can be.
    pub(crate) fn pick(&self, count: usize) -> Vec<Observation> {
        let examples = self.examples();
        let mut shown = FxHashSet::<Feature>::default();
        let score = |example: &Example, shown: &FxHashSet<Feature>| {
            let new = example.behaviour.features.iter().filter(|feature| !shown.contains(feature));
            let gain: f32 = new.map(|feature| f32::from(feature.worth)).sum();
            // Each case takes a place whatever its size, so twice the text must show only 1.4 times as much.
            (1000.0 * gain / (EMPTY_CASE + example.size as f32).sqrt()) as u64
        };
        // A score only falls as others are picked, so one that is still the best when rescored is the best.
        let mut queue: BinaryHeap<_> = examples
            .iter()
            .enumerate()
            .map(|(index, example)| (score(example, &shown), std::cmp::Reverse(index)))
            .collect();
        let (mut picked, mut cases) = (Vec::new(), FxHashSet::default());
        let (mut idle_left, mut passed_over) = (count.div_ceil(IDLE_ONE_IN), Vec::new());
        while picked.len() < count
            && let Some((_, index)) = queue.pop()
        {
            let example = examples[index.0];
            let entry = (score(example, &shown), index);
            if queue.peek().is_some_and(|next| *next > entry) {
                queue.push(entry);
            } else if cases.insert(example.observation.case()) {
                let is_idle = !example.observation.acted();
                if is_idle && idle_left == 0 {
                    passed_over.push(example);
                    continue;
                }
                idle_left -= usize::from(is_idle);
                shown.extend(&example.behaviour.features);
                picked.push(example);
            }
        }
        picked.extend(passed_over.into_iter().take(count - picked.len()));
        picked.sort_by_key(|example| example.size);
        picked.into_iter().map(|example| example.observation.clone()).collect()
    }
}

fn keep_smaller<K: std::hash::Hash + Eq>(
    kept: &mut FxHashMap<K, Arc<Example>>,
    key: K,
    example: &Arc<Example>,
) {
    if kept.get(&key).map_or(kept.len() < MOST_KEPT, |known| example.size < known.size) {
        kept.insert(key, example.clone());
    }
}
