//! Puts the questions about several small commands in one request, so that they share its preamble.

use crate::Usage;
use crate::prompt::Prompt;

/// In tokens, the preamble aside. A longer request tires a model, and its reply may be cut short.
const MOST_PACKED: u64 = 3500;

/// What decides with which others some questions are sent.
pub(crate) struct Parcel<'a> {
    /// Only those of one kind go together.
    pub kind: String,
    /// Two on one topic never do, since a reply is saved once for each topic.
    pub topic: &'a str,
    /// With every question open. Packs then stay as they are while answers come in, and so do the
    /// prompt files that wait.
    pub tokens: u64,
}

/// The indices of `parcels`, in packs of at most `most`.
pub(crate) fn pack(parcels: &[Parcel], most: usize) -> Vec<Vec<usize>> {
    let mut packs: Vec<Vec<usize>> = Vec::new();
    for (index, parcel) in parcels.iter().enumerate().filter(|(_, parcel)| parcel.tokens > 0) {
        let has_room = |pack: &&mut Vec<usize>| {
            let packed = || pack.iter().map(|at| &parcels[*at]);
            pack.len() < most
                && packed().all(|other| other.kind == parcel.kind && other.topic != parcel.topic)
                && packed().map(|other| other.tokens).sum::<u64>() + parcel.tokens <= MOST_PACKED
        };
        match packs.iter_mut().find(has_room) {
            Some(pack) => pack.push(index),
            None => packs.push(vec![index]),
        }
    }
    packs
}

/// One prompt with the bodies of all these, which have the same preamble and schema.
pub(crate) fn joined(prompts: Vec<Prompt>) -> Option<Prompt> {
    prompts.into_iter().reduce(|all, next| Prompt {
        body: format!("{}\n{}", all.body, next.body),
        likely_reply: all.likely_reply + next.likely_reply,
        ..all
    })
}

/// `usage` in parts that are as large as these `weights`, and add up to it. The first has the request.
pub(crate) fn shares(usage: Usage, weights: &[u64]) -> Vec<Usage> {
    let (mut left, mut weight_left) = (usage, weights.iter().sum::<u64>());
    let share = |weight: &u64| {
        let part = |tokens: &mut u64| {
            let part = u128::from(*tokens) * u128::from(*weight) / u128::from(weight_left.max(1));
            *tokens -= part as u64;
            part as u64
        };
        let share = Usage {
            requests: std::mem::take(&mut left.requests),
            input_tokens: part(&mut left.input_tokens),
            output_tokens: part(&mut left.output_tokens),
            ..usage
        };
        weight_left -= weight;
        share
    };
    weights.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_parcels_of_one_kind_and_different_topics_go_together() {
        let parcel =
            |(kind, topic, tokens): (&str, _, _)| Parcel { kind: kind.into(), topic, tokens };
        let parcels = [
            ("x", "a", 900),
            ("y", "b", 900),
            ("x", "a", 900),
            ("x", "c", 9000),
            ("x", "d", 0),
            ("x", "e", 900),
            ("x", "f", 900),
        ];
        assert_eq!(pack(&parcels.map(parcel), 2), [&[0, 5][..], &[1], &[2, 6], &[3]]);
    }

    #[test]
    fn shares_add_up() {
        let parts = shares(Usage::reported(1000, 7), &[1, 1, 4]);
        let figures = parts.iter().map(|it| (it.requests, it.input_tokens, it.output_tokens));
        assert_eq!(figures.collect::<Vec<_>>(), [(1, 166, 1), (0, 166, 1), (0, 668, 5)]);
    }
}
