//! Counting tokens, and keeping to a budget of them.

/// Roughly what a byte-pair tokenizer makes of `text`. Prompts are dense with punctuation, so the
/// usual four characters a token would count far too few.
pub(crate) fn estimate(text: &str) -> u64 {
    let kind = |byte: &u8| {
        let space = byte.is_ascii_whitespace();
        (byte.is_ascii_alphabetic(), byte.is_ascii_digit(), space, byte.is_ascii())
    };
    let tokens = |run: &[u8]| match run {
        [b' '] => 0,
        [first, ..] if first.is_ascii_alphabetic() => run.len().div_ceil(7),
        [first, ..] if first.is_ascii_whitespace() => run.len().div_ceil(8),
        _ => run.len().div_ceil(2),
    };
    text.as_bytes().chunk_by(|a, b| kind(a) == kind(b)).map(tokens).sum::<usize>() as u64
}

/// A request is sent only when the budget covers its prompt and the longest reply it allows.
#[derive(Debug)]
pub(crate) struct Budget {
    left: u64,
    /// For the requests that are on their way.
    held: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Grant {
    /// Send it, with a reply of at most this many tokens.
    Reply(u64),
    /// Requests on their way may leave enough.
    Later,
    Spent,
}

impl Budget {
    pub(crate) fn new(total: Option<u64>) -> Self {
        Self { left: total.unwrap_or(u64::MAX), held: 0 }
    }

    /// The last request may get less than the `longest` reply, but never less than a `likely` one.
    pub(crate) fn hold(&mut self, prompt: u64, likely: u64, longest: u64) -> Grant {
        let room = self.left.saturating_sub(self.held).saturating_sub(prompt);
        if room < longest && self.held > 0 {
            return Grant::Later;
        }
        if room < likely.min(longest) {
            return Grant::Spent;
        }
        self.held += prompt + room.min(longest);
        Grant::Reply(room.min(longest))
    }

    pub(crate) fn settle(&mut self, held: u64, used: u64) {
        self.held -= held;
        self.left = self.left.saturating_sub(used);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_on_their_way_cannot_overrun_the_budget() {
        let mut budget = Budget::new(Some(1000));
        assert_eq!(budget.hold(100, 50, 500), Grant::Reply(500));
        assert_eq!(budget.hold(100, 50, 500), Grant::Later);
        budget.settle(600, 550);
        assert_eq!(budget.hold(100, 50, 500), Grant::Reply(350));
        budget.settle(450, 310);
        assert_eq!(budget.hold(100, 50, 500), Grant::Spent);
    }
}
