use serde::{Deserialize, Serialize};

use crate::tag_lines::read_tag;
use crate::{Domain, Error, Step, Value, did_you_mean};

/// The parameter that needs no `@param`, and is 1 when a test leaves it out.
pub const COUNT: &str = "count";

/// A command as its documentation presents it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    pub name: String,
    /// The docstring without its `@` lines.
    pub doc: String,
    pub params: Vec<Param>,
    /// Rhai conditions on the start, from `@requires`. Other cases are not generated.
    pub requires: Vec<String>,
    /// Rhai conditions on the result, from `@ensures`.
    pub ensures: Vec<String>,
    /// Code in the target's own language that should be true afterwards, from `@check`.
    pub checks: Vec<String>,
    /// Such code that should not signal afterwards if it did not before, from `@keeps`.
    pub keeps: Vec<String>,
    /// Relations between runs, from `@law`.
    pub laws: Vec<String>,
    /// The implementation, where it can be seen. Generators borrow its literals.
    pub source: String,
    /// Documentation that was found elsewhere. Approvals and saved contracts do not depend on it.
    pub related: Vec<RelatedDoc>,
    /// The values of the side state `mode` that it can start in. None means the target's usual ones.
    pub modes: Vec<String>,
    /// What it needs to have happened before it, such as a search before `n`: any one of these lists
    /// of steps. In their keys, `{char}` and `{word}` stand for a letter and a word of the text.
    pub needs: Vec<Vec<Step>>,
    /// The names of the parameters that were found by running it, and are declared nowhere.
    pub learned: Vec<String>,
    /// The command that it replaces or imitates, which an audit compares it with.
    pub original: Option<Original>,
    /// Whether it is known to come with the editor.
    pub is_built_in: bool,
}

/// A command that comes with an editor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Original {
    pub name: String,
    /// The editor that is imitated, such as `vim`. None for the target's own, with nothing loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub editor: Option<String>,
}

/// A section of a help file, or the docstring of a command that this one's refers to.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RelatedDoc {
    /// Where it is from, as a reader should be told.
    pub title: String,
    pub text: String,
    /// Whether it describes this very command, and not one that it replaces or refers to.
    #[serde(default)]
    pub own: bool,
}

impl RelatedDoc {
    /// The title of one that is only a name, such as that of a `<Plug>` mapping or a function.
    pub const MAPPED_TO: &str = "What the keys are mapped to";
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Param {
    pub name: String,
    /// None until a `@param` line gives it; such a command can be tested but not generated.
    pub domain: Option<Domain>,
}

const TAGS: [&str; 6] = ["param", "requires", "ensures", "law", "check", "keeps"];

impl Command {
    /// A command with these parameters, whose docstring's `@` lines may describe only those.
    pub fn new(name: &str, params: &[&str], docstring: &str) -> Result<Self, Error> {
        let mut command = Self::undocumented(name, params);
        command.document(docstring)?;
        match command.params.get(params.len()) {
            None => Ok(command),
            Some(Param { name: unknown, .. }) => Err(Error::new(format!(
                "`{name}` has no parameter `{unknown}`, which its @param line names{}",
                did_you_mean(unknown, params.iter().copied())
            ))),
        }
    }

    pub fn undocumented(name: &str, params: &[&str]) -> Self {
        let param = |name: &&str| Param {
            name: (*name).to_owned(),
            domain: (*name == COUNT).then_some(Domain::Count),
        };
        Self {
            name: name.to_owned(),
            params: params.iter().map(param).collect(),
            ..Self::default()
        }
    }

    /// Adds prose and `@` lines. A `@param` with a new name adds that parameter.
    pub fn document(&mut self, docstring: &str) -> Result<(), Error> {
        let lines: Vec<&str> = docstring.lines().collect();
        let (mut prose, mut next) = (Vec::new(), 0);
        while let Some(&line) = lines.get(next) {
            let (written, taken) = read_tag(&lines[next..]).unwrap_or_default();
            let (tag, rest) = split_word(&written);
            let was_tag = if taken == 0 { Ok(false) } else { self.add_tag(tag, rest) };
            let place = || format!("`{}` in the docstring of `{}`", line.trim(), self.name);
            if was_tag.map_err(|error| error.within(place()))? {
                next += taken;
            } else {
                prose.push(line);
                next += 1;
            }
        }
        self.doc = format!("{}\n\n{}", self.doc, prose.join("\n").trim()).trim().to_owned();
        Ok(())
    }

    /// False for a tag of some other tool, such as `@see`, which stays in the prose.
    fn add_tag(&mut self, tag: &str, rest: &str) -> Result<bool, Error> {
        if !TAGS.contains(&tag) {
            // A misspelt contract would silently check nothing.
            return match did_you_mean(tag, TAGS) {
                hint if hint.is_empty() => Ok(false),
                hint => Err(Error::new(format!("there is no tag `{tag}`{hint}"))),
            };
        }
        if rest.is_empty() {
            return Err(Error::new("nothing follows the tag"));
        }
        match tag {
            "requires" => self.requires.push(rest.to_owned()),
            "ensures" => self.ensures.push(rest.to_owned()),
            "check" => self.checks.push(rest.to_owned()),
            "keeps" => self.keeps.push(rest.to_owned()),
            "law" => self.laws.push(rest.to_owned()),
            _ => {
                let (name, values) = split_word(rest);
                let domain = Some(Domain::parse(values)?);
                match self.params.iter_mut().find(|param| param.name == name) {
                    Some(param) => param.domain = domain,
                    None => self.params.push(Param { name: name.to_owned(), domain }),
                }
            }
        }
        Ok(true)
    }

    /// Each contract and law, with its tag.
    pub fn tagged(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let Self { requires, ensures, checks, keeps, laws, .. } = self;
        let all = [
            ("requires", requires),
            ("ensures", ensures),
            ("check", checks),
            ("keeps", keeps),
            ("law", laws),
        ];
        all.into_iter().flat_map(|(tag, lines)| lines.iter().map(move |line| (tag, line.as_str())))
    }

    /// The prefix argument among `args`, if it is no positive count. Commands give those meanings
    /// of their own, so contracts and laws do not speak of them.
    pub fn special_prefix<'a>(&self, args: &'a [Value]) -> Option<&'a Value> {
        let index = self.count_index()?;
        let is_prefix =
            self.params[index].domain == Some(Domain::Prefix) && args.len() == self.params.len();
        args.get(index).filter(|prefix| is_prefix && prefix.as_int().is_none_or(|n| n < 1))
    }

    /// Its name, or for keys the name that they are mapped to, which tells more. A `<Plug>` name is no keys.
    pub fn telling_name(&self) -> &str {
        let mapped = self.related.iter().find(|doc| doc.title == RelatedDoc::MAPPED_TO);
        mapped.filter(|_| !self.name.starts_with("<Plug>")).map_or(&self.name, |doc| &doc.text)
    }

    /// The place of the `count` parameter.
    pub fn count_index(&self) -> Option<usize> {
        self.params.iter().position(|param| param.name == COUNT)
    }

    /// One value for each parameter, with 1 for a count that was left out.
    pub fn complete_args(&self, args: &[Value]) -> Result<Vec<Value>, String> {
        let mut complete = args.to_vec();
        if let Some(index) = self.count_index()
            && args.len() + 1 == self.params.len()
        {
            complete.insert(index, Value::Int(1));
        }
        if complete.len() != self.params.len() {
            let (wanted, given) = (self.params.len(), args.len());
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(format!(
                "`{}` takes {wanted} argument{plural}, not {given}",
                self.signature()
            ));
        }
        Ok(complete)
    }

    /// The arguments by name; none when they do not fit the parameters.
    pub fn named_args(&self, args: &[Value]) -> Vec<(&str, Value)> {
        let names = self.params.iter().map(|param| param.name.as_str());
        names.zip(self.complete_args(args).unwrap_or_default()).collect()
    }

    /// The signature without the learned parameters, which saved contracts do not depend on.
    pub fn declared_signature(&self) -> String {
        let names = self.params.iter().map(|param| &param.name);
        let names: Vec<_> = names.filter(|name| !self.learned.contains(name)).cloned().collect();
        format!("{}({})", self.name, names.join(", "))
    }

    /// `forward_word(count)`.
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.params.iter().map(|param| param.name.as_str()).collect();
        format!("{}({})", self.name, names.join(", "))
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}
