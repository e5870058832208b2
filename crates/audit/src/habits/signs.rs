//! The kinds of command that some words suggest.

use caretcheck_core::{Command, RelatedDoc};

use crate::claims::{Wording, captured, matches, place_of, replaced};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Motion,
    Selection,
    Copy,
    Deletion,
    /// Vim's `c` with a motion or object.
    Change,
    Insertion,
    Duplication,
    /// Adding, removing or changing the delimiters around some text.
    Surround,
    Slurp,
    Comment,
    /// Moving text, or swapping it with other text.
    Reorder,
    Case,
    Spacing,
    Encoding,
    Number,
    /// A verb that tells nothing of the text, such as "toggle" or "replace", or no verb at all.
    Other,
}

use Kind::*;

/// Where two begin at the same word, the earlier row wins.
const VERBS: &[(Kind, &str)] = &[
    // These look like edits, but act on the selections themselves, or search.
    (
        Other,
        r"\b(remove|trim)s? ([a-z]+ ){0,2}selections\b|\b(split|remove primary) selections?\b|\breverse search",
    ),
    (
        Surround,
        r"\b(<DELETE>|change|add|replace)s? ([a-z]+ ){0,2}(surround|enclos|wrapp|<BRACKET>|quotes|pair)|\b(un|re)?(wrap|surround|enclose)s?\b|\b(splice|split)s?\b",
    ),
    (Slurp, r"\b(slurp|barf|spit)s?\b"),
    (Comment, r"\b(toggles? |un)?comment(s|ary|er)?\b"),
    (
        Reorder,
        r"\b(transpose|swap|exchange|interchange|drag|sort|reverse|shuffle|convolute|absorb|emit|extract)s?\b|\b(move|shift)s? ((the|this|current|selected|a) )*(line|region|selection|text|block)s?\b",
    ),
    (
        Case,
        r"\b(upcase|downcase|capitali[sz]e|(upper|lower|title|camel|snake|kebab|pascal) ?case|underscore\b|(toggle|swap|switch|invert) (the )?case)",
    ),
    (Encoding, r"\b(en|de)code|\b(un)?escape\b"),
    (Number, r"\b(in|de)crement|^add \[count\] to the number|\bsubtract"),
    (Spacing, r"\b(re|de|un|out)?(in)?dents?\b|\b(un)?tabify|\bjoins?\b|\balign"),
    (Duplication, r"\b(duplicate|clone)s?\b|\bcopy( and |&| )paste"),
    (Deletion, r"\b<DELETE>\b"),
    (Kind::Copy, r"\bcop(y|ies)\b"),
    (Insertion, r"\b(insert|paste|append|prepend)s?\b|\b(add|open)s? .*\blines?\b"),
    (
        Selection,
        r"\b(select|mark)s?\b|\b(expand|extend|grow|contract|shrink)s? (the )?(selected )?(region|selection)|\btext ?obj",
    ),
    (Motion, r"\b<MOVE>\b|\bmotion\b($|[^}])"),
    (
        Other,
        r"\b(toggle|cycle|switch|scroll|show|display|run|call|execute|eval|evaluate|replace|change|convert|turn|make|complete|undo|redo|repeat|set|put|yank|fill|format|raise|squeeze|find|open|visit)s?\b",
    ),
];

/// With no verb, these suggest a motion.
const PLACES: &str = r"\b(<FORWARD>|<BACKWARD>|back|start|beginning|end|to the)\b";
/// How the editors' drivers introduce the two halves of a command such as `diw`.
const OPERATOR: &str =
    r"^(?:Operator|The operator: [A-Za-z']+|Vim's help for the operator) `([^`]+)`";
const OBJECT: &str = r"(?s)(?:Object|Motion|Object or motion) `[^`]+`[^:]*:\s*(.*)";
/// In some places it does the work of another command, which may be of any kind.
const DELEGATES: &str = r"\b(acts?|behaves?|works?) (just )?(as|like) `|\blike \S+, but\b";
/// It may rightly do nothing in most places.
const CONDITIONAL: &str = r"^(when|if|unless)\b";
/// As all that a plugin says of its keys, this may tell of moving the text or the caret.
const MOVES_A_UNIT: &str = r"\bmove <UNIT>\b";
/// Such as "FooBar format", which has no verb.
const NAMES_A_FORMAT: &str = r"^\S+ format$";
/// Such as `hop#wrap(mode, reverse)`, whose words are only the names of a function and its arguments.
const SIGNATURE: &str = r"\S+#\w+\([^)]*\)";
/// Only a later use of it may do the work.
const TWO_USES: &str = r"\b(first|second) (use|invocation)\b";
/// The title of a passage that only names the command.
const MENTION: &str = "where it mentions";
/// The title of the documentation of a built-in command.
const REPLACED: &str = "which this mapping replaces";

pub(super) struct Signs {
    pub kinds: Vec<Kind>,
    /// The first sentence's first kind, if the name has it too; or the kind that leads the only one of them with a verb.
    pub plain: Option<Kind>,
    /// The name's words and the opening of the documentation, in lower case.
    pub lead: String,
    /// All that the documentation says the command does.
    pub whole: String,
    /// The same, with the documentation that it refers to, and the modes that the command runs in.
    pub all: String,
    /// The operator and the keys of its motion or object, for a command such as `diw`.
    pub halves: Option<(String, String)>,
    pub speaks_of_pairs: bool,
    wording: Wording,
}

impl Signs {
    pub(super) fn of(command: &Command) -> Self {
        let titles = command.related.iter().map(|doc| &doc.title);
        let operator =
            [&command.doc].into_iter().chain(titles).find_map(|it| captured(OPERATOR, it));
        let halves =
            operator.and_then(|it| Some((it.clone(), command.name.strip_prefix(&it)?.to_owned())));
        let described = described(command, halves.is_some());
        let is_borrowed = described.related.iter().any(|it| it.own && matches(REPLACED, &it.title));
        let wording = Wording::of(&described);
        let is_mapped = command.related.iter().any(|doc| doc.title == RelatedDoc::MAPPED_TO);
        // Keys are no words.
        let name = if matches("[a-z]{4}", &wording.name) { &wording.name } else { "" };
        let lead = format!("{name}. {}", wording.opening);
        // The other words of `camel_case_motion` tell where it stops.
        let by_name = if matches(r"\bmotion\b", name) { vec![Motion] } else { verbs(name) };
        let by_summary =
            verbs(if matches(NAMES_A_FORMAT, &wording.summary) { "" } else { &wording.opening });
        let (mut kinds, mut plain) = ([&by_name[..], &by_summary].concat(), None);
        if let Some((operator, _)) = &halves {
            plain = kind_of_operator(operator);
            kinds = plain.into_iter().collect();
        } else if let Some(first) = by_summary.first().or(by_name.first()) {
            let leads = by_summary.is_empty() || leads_with_verb(&wording.opening);
            // The name may begin with a package's prefix that is a verb too.
            // A mapping may take over a built-in command's keys for some other purpose.
            let may_lead = (by_name.is_empty() || is_mapped) && !is_borrowed;
            plain = (leads && may_lead || by_name.contains(first)).then_some(*first);
            // No other command is called so, and the docs of one tell of moving a bracket.
            plain = by_name.contains(&Slurp).then_some(Slurp).or(plain);
        }
        if matches(DELEGATES, &wording.whole)
            || matches(TWO_USES, &wording.whole)
            || matches(CONDITIONAL, &wording.opening)
        {
            plain = None;
        }
        // The name that keys are mapped to begins with the plugin's, which may be any verb.
        if wording.summary.is_empty() && is_mapped {
            kinds.extend(matches(MOVES_A_UNIT, name).then_some(Reorder));
            plain = plain.filter(|plain| kinds.iter().all(|kind| kind == plain));
        }
        if by_summary.is_empty() && is_mapped {
            let rest = verbs(name.split_once(' ').unwrap_or_default().1);
            plain = plain.filter(|plain| rest.contains(plain));
        }
        // The word "motion" then tells of what it reads.
        if command.params.iter().any(|param| param.name == "motion") {
            plain = plain.filter(|plain| *plain != Motion);
        }
        if shows_a_respelling(&wording.opening) {
            (kinds, plain) = (vec![Case], Some(Case));
        }
        if halves.is_none() && by_name.is_empty() && matches(PLACES, &lead) {
            kinds.push(Motion);
        }
        kinds.extend(kinds.is_empty().then_some(Other));
        let related =
            command.related.iter().map(|doc| format!("{}\n{}", doc.title, doc.text).to_lowercase());
        let related = related.chain(command.modes.iter().cloned());
        let own = format!("{}\n{}", if is_mapped { name } else { "" }, command.doc.to_lowercase());
        Self {
            kinds,
            plain,
            all: related.fold(own, |all, text| all + "\n" + text.as_str()),
            whole: format!("{name}. {}", wording.whole),
            speaks_of_pairs: matches(
                r"\b(<LIST>|<BRACKET>|pairs?|balanced?|slurp|barf|splice)\b",
                &format!("{lead} {}", wording.whole),
            ),
            lead,
            halves,
            wording,
        }
    }

    /// The first sentence that matches, or else the first of all, or else the name.
    pub(super) fn quote(&self, pattern: &'static str) -> &str {
        let first = self.wording.sentences.first().unwrap_or(&self.wording.written_name);
        self.wording.sentence(pattern).unwrap_or(first)
    }
}

/// `command` with the words that tell most of it as its name and docstring. For an operator with its motion,
/// those are the motion's. For a mapping with few words, they are those of the command that it replaces.
fn described(command: &Command, has_operator: bool) -> Command {
    let mut command = command.clone();
    if has_operator {
        command.doc = captured(OBJECT, &command.doc).unwrap_or_default();
        command.related.retain(|doc| captured(OPERATOR, &doc.title).is_none());
    }
    command.name = command.telling_name().to_owned();
    command.related.retain(|doc| doc.title != RelatedDoc::MAPPED_TO);
    // Further sections tell of other modes.
    command.related.iter_mut().filter(|doc| doc.own).skip(1).for_each(|doc| doc.own = false);
    if command.related.iter().all(|doc| !doc.own) && command.doc.split_whitespace().count() < 3 {
        // A name such as `<Plug>(expand-region)` shows that its keys no longer do what they did.
        let named = verbs(&Wording::of(&command).name);
        let is_repurposed = !named.contains(&Motion) && named.iter().any(|kind| *kind != Other);
        let tells = |doc: &RelatedDoc| {
            let agrees = || verbs(&doc.text.to_lowercase()).iter().any(|it| named.contains(it));
            !matches(MENTION, &doc.title)
                && (!is_repurposed || !matches(REPLACED, &doc.title) || agrees())
        };
        let mut related = command.related.iter_mut().filter(|doc| tells(doc));
        related.next().into_iter().for_each(|doc| doc.own = true);
    }
    command
}

/// In the order in which they stand.
fn verbs(text: &str) -> Vec<Kind> {
    let text = &replaced(SIGNATURE, text, "");
    let mut found: Vec<_> =
        VERBS.iter().filter_map(|(kind, verb)| Some((place_of(verb, text)?, *kind))).collect();
    found.sort_by_key(|(place, _)| *place);
    found.dedup_by_key(|(place, _)| *place);
    found.into_iter().map(|(_, kind)| kind).collect()
}

/// Such as `one_two => oneTwo`.
fn shows_a_respelling(sentence: &str) -> bool {
    let letters = |side| captured(side, sentence).map(|word| word.replace(['_', '-'], ""));
    letters(r"^([a-z_-]+) <ARROW> ")
        .is_some_and(|old| letters(r"^\S+ <ARROW> ([a-z_-]+)") == Some(old))
}

fn leads_with_verb(sentence: &str) -> bool {
    let second_word = sentence.find(' ').map_or(0, |space| space + 1);
    VERBS.iter().any(|(_, verb)| place_of(verb, sentence).is_some_and(|at| at <= second_word))
}

fn kind_of_operator(keys: &str) -> Option<Kind> {
    Some(match keys {
        "d" => Deletion,
        "c" => Change,
        "y" => Kind::Copy,
        "gu" | "gU" | "g~" => Case,
        ">" | "<" | "=" | "gq" | "gw" => Spacing,
        _ => return None,
    })
}
