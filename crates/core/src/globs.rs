use globset::{GlobBuilder, GlobMatcher};

use crate::{Error, did_you_mean};

/// Picks commands by name. An exact name wins over a pattern, since `*` and `di[` are Vim commands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Globs {
    /// None means every command.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Asks an editor to offer only the commands that its loads and preludes define.
    pub only_loaded: bool,
}

impl Globs {
    pub fn new(include: Vec<String>, exclude: Vec<String>) -> Self {
        Self { include, exclude, only_loaded: false }
    }

    pub fn only(name: &str) -> Self {
        Self::new(vec![name.to_owned()], Vec::new())
    }

    /// The picked ones of `names`, sorted. Fails when something to include matches nothing.
    pub fn pick<'a>(&self, names: &[&'a str]) -> Result<Vec<&'a str>, Error> {
        let mut picked = if self.include.is_empty() { names.to_vec() } else { Vec::new() };
        for glob in &self.include {
            let matches = matching(glob, names);
            if matches.is_empty() {
                let hint = did_you_mean(glob, names.iter().copied());
                return Err(Error::new(format!("no command matches `{glob}`{hint}")));
            }
            picked.extend(matches);
        }
        for glob in &self.exclude {
            let dropped = matching(glob, names);
            picked.retain(|name| !dropped.contains(name));
        }
        picked.sort_unstable();
        picked.dedup();
        Ok(picked)
    }
}

fn matching<'a>(glob: &str, names: &[&'a str]) -> Vec<&'a str> {
    if let Some(exact) = names.iter().find(|name| **name == glob) {
        return vec![exact];
    }
    let Some(matcher) = matcher(glob) else { return Vec::new() };
    names.iter().copied().filter(|name| matcher.is_match(name)).collect()
}

/// Brackets that do not pair up stand for themselves, so `[*` is every key that starts with `[`.
fn matcher(glob: &str) -> Option<GlobMatcher> {
    let build = |glob: &str| GlobBuilder::new(glob).backslash_escape(true).build().ok();
    let escape = |glob: String, bracket| glob.replace(bracket, &format!("\\{bracket}"));
    let literal = || build(&"[]{}".chars().fold(glob.to_owned(), escape));
    Some(build(glob).or_else(literal)?.compile_matcher())
}
