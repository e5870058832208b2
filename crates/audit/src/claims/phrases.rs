//! The phrases that all patterns share, and those that are cleaned out of a docstring first.
//!
//! Patterns are regular expressions over the lower-case texts of `Wording`. An empty one never matches.

/// Filled into patterns by name. One may use those below it.
pub(super) const FRAGMENTS: &[(&str, &str)] = &[
    ("<GO TO>", "^(<MOVE>|put|place|set)( caret)?( <FORWARD>| <BACKWARD>| back)? (to|at)|^to"),
    // Whatever direction the name has.
    ("<TO THE START>", r"\b(<MOVE>|caret) (to|at) (the )?start of <OWN>(<UNIT>|context)\b"),
    ("<TO THE END>", r"\b(<MOVE>|caret) (to|at) (the )?end of <OWN>(<UNIT>|context)\b"),
    ("<OWN>", "(the |this )?((current|containing|enclosing|surrounding|parent) )*"),
    ("<MOVE>", "(move|jump|skip|advance|step|hop|retreat|travel)s?|go(es)?|goto"),
    ("<FORWARD>", "forwards?|next|following|rightwards?|right|ahead|downwards?|down|below"),
    ("<BACKWARD>", "backwards?|previous|prev|preceding|prior|leftwards?|left|upwards?|up|above"),
    // "N - 1 lines down" is no way down at all when N is 1.
    ("<ONE FEWER>", r"\b(n|arg|count)\]? ?(-|minus) ?(1|one)\b"),
    ("<ARROW>", "->|=>|→"),
    ("<AMOUNT>", r"a|one|n|arg|count|\[count\]|the given number of"),
    (
        "<UNIT>",
        "(char|character|grapheme|(big |sub-? ?)?word|token|symbol|line|sentence|paragraph|sexp|expression|block|page|defun|argument|arg|field|number)s?",
    ),
    ("<LIST>", "(sexp|s-exp(ression)?|expression|list|form)s?"),
    ("<BRACKET>", "(paren(these|thesi)?|bracket|delimiter)s?"),
    ("<WHICH>", "(the |this |its )?(current |caret's |whole |entire )?"),
    ("<BUFFER>", "(the )?(buffer|text|document|file|input)"),
    ("<DELETE>", "(delete|kill|remove|erase|cut|strip|trim|zap|backspace|discard)s?"),
    (
        "<ADDS>",
        r"\b(insert|append|prepend|creat|replac|substitut|overwrit|convert|renumber|past)(e|es|s|ed|ing)\b|\b(insert|append|prepend|convert|pad(s|ded|ding)?|adds?|added|adding)\b",
    ),
    (
        "<REMOVES>",
        r"\b(delet|remov|eras)(e|es|ed|ing)\b|\b(kill|strip|trim|drop|discard|cut)(s|ed|ped|med|ing|ping|ming|ting)?\b",
    ),
    (
        "<REORDERS>",
        r"\b(swap|drag|transpos|exchang|interchang|reorder|carr[yi])[a-z]*|\b(opens? (a|an) (new|empty|blank|line)|(joins?|splits?|(re)?indents?|(re)?fills?|changes?|toggles?|makes?|turns?) (a|an|the|it|them|one))\b",
    ),
    (
        "<HEDGE>",
        r"\b(unless|or else|otherwise|except|instead|either|depending|toggl[a-z]*|alternat[a-z]*|cycl[a-z]*|loop[a-z]*|wrap[a-z]*|circular|opposite|revers[a-z]*|direction|restart[a-z]*|(start|begin|continu|resum|search|look)[a-z]* (again|over|anew|(at|from) the (start|top|end|bottom))|a?round to)\b",
    ),
    (
        "<NOTHING>",
        "(it |this |the command )?(does nothing|do nothing|has no effect|is a no-op)|nothing (happens|changes)",
    ),
    ("<REFUSES>", "(it |this |the command )?(refuses?|signals? an error|throws?)"),
    (
        "<NO SELECTION>",
        "(if|when) (there is no (active )?(selection|region)|nothing is selected)|(without a|with no) (selection|region)",
    ),
];

/// Applied first, in order.
pub(super) const SYNONYMS: &[(&str, &str)] = &[
    (r"\b(the )?(insertion point|cursor|caret|point)\b", "caret"),
    (r"\bbeginning\b", "start"),
    ("regular expression", "regexp"),
    (r"\bcaret's\b", "the caret's"),
    (r"\bwhite[ -]?space\b", "whitespace"),
    (r"\b(upper|lower|title)[ -]case", "${1}case"),
    // These look like directions, and are none.
    (r"\bright (after|before|at|behind|past|on|in)\b", "$1"),
    (
        r"\b(left|right)(-hand)? (bracket|paren|brace|margin|edge|end|side|quote|delimiter|angle|square|curly)",
        "$3",
    ),
    (r"\b(next|up) to\b", "to"),
    (r"\b(is|are|be) left\b", "$1"),
    (r"\b(made|ends?) up\b", "$1"),
    (r"\b(forward|backward)[ -](up|down)\b", "$1"),
    (r"\b(up|down)([ -]((<AMOUNT>|an|that many) )?(levels?|<LIST>))\b", "over$2"),
    // These look like exceptions. One names its direction, and the other only defines a term.
    (r"\b(otherwise,?|except that it) (<MOVE> )+(?<way>forward|backward)", "then move $way"),
    (r"\b(is|are)( in| of)? either\b", "$1"),
    // This is no position that was visited earlier, and the name tells on which side it is.
    (r"\bnext (position|place) (that|which|where)\b", "spot that"),
    (
        r"\b(?<count>with|arg|argument|prefix|is|number) -(n|arg|count|1)\b|\b(n|arg|argument|count) (is )?(< ?0|(less than|below) (0|zero))",
        "$count negative",
    ),
];

/// What tells nothing about what the command does in the cases that claims are checked on.
pub(super) const UNSAID: &[&str] = &[
    r"^(with|if|when|given|for|a|an|negative)\b[^,;]*\bnegative\b[^;]*|^negative\b.*",
    r"(, |; |\(| or )[^,;()]*\bnegative\b[^,;()]*\)?",
    r"\b(<MOVE>|do|kill|delete) (it )?(back|backwards?|forwards?)( instead)? (if|when|with|for) [a-z ]*\bnegative\b.*",
    // Emacs's C-u with no number, which is never generated.
    r"^(with|if|when)\b[^,;]*\braw prefix\b.*",
    r"(^|, |; | or )(or |else |otherwise,? )*(it |caret )?(stays?|<NOTHING>|<REFUSES>)\b[^;]*",
    r"\b(see( also)?|defined by) `[^']*'|\badds? (1|one) to\b",
    r"\b(without|never|not|cannot|[a-z]+n't|nothing is|no text is) [a-z]+( (or|nor) [a-z]+)?",
    r"\b(and |it is |is )?(add|append|prepend|replac|put|insert|sav|cop|stor)[a-z]*( [a-z']+){0,4} (clipboard|kill[ -]ring|register)\b",
];

/// A line of a paragraph that holds examples, such as `(a |b) -> a |b`. What is prose in it is `$prose`.
pub(super) const EXAMPLE: &str = r"(?m)^(?<prose> *[A-Z][a-z]* [^|(\n]*)(\(.*)?\S*\|.*<ARROW> *(.*\)\S*|\S*)|^(.*(\||<ARROW>)| *[^A-Za-z` \n]).*";
/// The first word of a name is its package's prefix, unless it is one of these.
pub(super) const NO_PREFIX: &str = r"^(<MOVE>|<DELETE>|<FORWARD>|<BACKWARD>|<UNIT>|select|extend|mark|copy|yank|paste|insert|eat|rubout|clear|drag|shift|pull|push|slurp|barf|join|split|scroll|i?search|find|history|complete|toggle|cycle|smart(er)?|visual|un|not?) ";

/// "Move the selection up" drags text, unless the command has such a name, as CodeMirror's have.
pub(super) const NAMED_FOR_THE_CARET: &str = "^(cursor|caret|select) ";
pub(super) const THE_SELECTION: &str = r"\b(moves?) the selection( head)?\b";

/// Marks a later sentence as one about another case, or about where else the command may go.
pub(super) const OTHER_CASE: &str = r"\b(if|when|whenever|where there|unless|otherwise|else|except|instead|already|again|may|might|can)\b|^(on|at|in|inside|from|with|past|after|before|between|failing|given|should)\b|\b(it|caret) (also |then )?(<MOVE>|lands|ends)\b|^(also |then )?<MOVE>\b";
/// Where the first sentence turns to another case.
pub(super) const ASIDE: &str =
    r"[;(]|, (or|but|and|then)\b|\b(if|when|unless|otherwise|then|or (else|to))\b";
/// A first sentence with a verb that no kind knows may do anything, whatever the name says.
pub(super) const OTHER_VERBS: &str = r"^(toggle|cycle|switch|scroll|show|display|run|call|execute|replace|change|convert|turn|make|complete|expand|accept|recall|fetch|load|history|undo|redo|repeat|move the|moves the|shift)|^\S+ <ARROW> ";
