//! What sort of command a name or a first sentence describes.

use Kind::{CaseChange, Deletion, Insertion, LineMove, Motion, Selection, Spacing, Transposition};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Motion,
    Selection,
    Copy,
    Deletion,
    /// A deletion that keeps the balance. It may take both brackets of a pair, and reindent.
    ListDeletion,
    Insertion,
    LineMove,
    Transposition,
    CaseChange,
    Spacing,
}

impl Kind {
    pub(super) fn keeps_text(self) -> bool {
        matches!(self, Self::Motion | Self::Selection | Self::Copy)
    }
}

/// How a command's kind is told. The first row that matches decides.
pub(super) struct KindPattern {
    pub kind: Kind,
    /// In the first sentence.
    pub says: &'static str,
    pub named: &'static str,
    /// Anywhere in the docstring. It then does more than its kind, and nothing is claimed.
    pub unless: &'static str,
}

pub(super) const KINDS: &[KindPattern] = &[
    KindPattern {
        kind: CaseChange,
        says: r"^(upcase|downcase|capitali[sz]e|uppercase|lowercase|titlecase)s?\b|^(toggle|swap|switch|invert|flip)s? (the )?case\b|^(convert|change|make|turn|put)s? .*\b(upper|lower|title)case\b",
        named: r"^([a-z]+ )?(upcase|downcase|capitali[sz]e|uppercase|lowercase|(toggle|swap|switch|invert) ?case)( <UNIT>| region| selection| dwim)?$",
        unless: r"^[a-z]+_[a-z]+ |snake|camel|kebab|pascal|constant|slug|accent|diacritic|\b(insert|replac|join)|<REMOVES>",
    },
    KindPattern {
        kind: LineMove,
        says: r"^(move|drag|shift|swap|transpose|exchange|interchange|sort|reverse|shuffle|rotate)s? (the order of )?<WHICH>(selected |two )?lines?\b",
        named: r"^((move|drag) lines? (up|down)|(swap|transpose|sort|reverse|shuffle) lines?( up| down)?)$",
        unless: r"indent|unique|duplicate|^[^.]*\b(left|right|columns?|characters|words|letters|text)\b|\bline's|^(sort|reverse|shuffle)s? <WHICH>line\b|<ADDS>|<REMOVES>",
    },
    KindPattern {
        kind: Transposition,
        says: r"^(transpose|swap|exchange|interchange|drag)s?\b.*\b<UNIT>\b",
        named: r"^([a-z]+ )?(transpose|swap) <UNIT>( <FORWARD>| <BACKWARD>)?$",
        unless: r"clipboard|kill ring|register|\bcase\b|capital|\bfor\b|opposite|(quote|bracket) (char|style|type|kind)|<ADDS>|<REMOVES>",
    },
    KindPattern {
        kind: Spacing,
        says: r"^(indent|dedent|outdent|unindent|reindent|tabify|untabify)s?\b|^joins? .*\blines?\b|^(replace|collapse|convert)s? (all |the |each |every |any |leading |runs? of )*(spaces|tabs?|whitespace|blanks)\b[^,]* (with|to|into) (exactly |just )?(a |one |a single )?(spaces?|tabs?)\b",
        named: r"^((indent|dedent|outdent|unindent)( lines?| region| selection)?|join lines?)$",
        unless: r"comment|prefix|bullet|marker|leader|separator|comma|hyphen|backslash|complet|continuation|string|\btext\b.*\bbetween\b",
    },
    KindPattern {
        kind: Deletion,
        says: r"^<DELETE>\b",
        named: r"^(<BACKWARD> |<FORWARD> )?<DELETE>( (<FORWARD>|<BACKWARD>|<UNIT>|whole|to|end|start|beginning|of|by|head|region|selection|trailing|whitespace|blank|inner|around|inside))*$",
        unless: r"<ADDS>|\b(mov(e|es|ing) the (opening|closing|<BRACKET>)|by moving|chang|swap|puts? (a|an|one|it|them) |leav[a-z]* (a|an) [a-z]*(mark|placeholder)|capitali|becom|turn)",
    },
    KindPattern {
        kind: Kind::Copy,
        says: r"^(copy|copies)\b",
        named: r"^copy( (<UNIT>|region|selection))?$",
        unless: r"duplicat|\b(below|above|after|before|into|down|up|onto|from|again|twice)\b|\bto (all|each|every|the)( the)? (other|next|previous|following)\b|<ADDS>|<REMOVES>",
    },
    KindPattern {
        kind: Selection,
        says: r"^(select|highlight|deselect)s?\b|^(extend|expand|grow|shrink|collapse)s? (the )?(selection|region)\b|^(set|put)s? (the )?(mark|anchor)\b|^marks? <WHICH><UNIT>\b",
        named: r"^(select|mark)( (<UNIT>|all|whole|buffer|inner|inside|around|current|quotes?|brackets?|parens?|string))+$",
        unless: r"<ADDS>|<REMOVES>|<REORDERS>|\bas (done|a )",
    },
    KindPattern {
        kind: Insertion,
        says: r"^(insert|type|duplicate|surround|enclose|paste)s?\b|^(append|prepend)s? an? |^wraps? (the )?(selection|region|word)\b[^,]* (in|with)\b|^opens? (a|an) (new |empty |blank )*line\b",
        named: r"^(duplicate (<UNIT>|region|selection)|open line( above| below)?|insert (char|text|str|string|newline))$",
        unless: r"<REMOVES>|\b(replac|overwrit|overtyp|convert|expan|abbrev|fill|chang|toggl|swap|mov(e|es|ed|ing) (the|it|them)|normali|markup|head(er|ing))",
    },
    KindPattern {
        kind: Motion,
        says: r"^<MOVE>( caret)?( (just|vertically|horizontally|directly))? (to|<FORWARD>|<BACKWARD>|back|over|past|by|across|onto|out|into|after|before|<AMOUNT> <UNIT>)\b|^<MOVE> caret\b|^(put|place)s? caret\b|^(find|search)[^,;]* and (<MOVE>|puts?|places?) caret\b|^(forward|backward)s? (to|one|\[count\])|^to (the|\[count\])|^\[count\] <UNIT> (<FORWARD>|<BACKWARD>|to the)\b",
        named: r"^((move|go|goto|jump|skip|cursor) )?((to|the|of|by|forwards?|backwards?|back|next|prev|previous|start|beginning|end|buffer|indentation|<UNIT>) )*(forwards?|backwards?|next|prev|previous|start|beginning|end)( (to|of|start|beginning|end|buffer|thing|string|function|statement|whitespace|<LIST>|<BRACKET>|<UNIT>))*$|^((move|go|cursor) (char |cursor )?|(char|word) )(left|right)$",
        unless: r"<ADDS>|<REMOVES>|<REORDERS>|history|^moves? caret (line|word|char(acter)?)\b|\b(along|with it|table)\b|, (acts?|behaves?) (as|like) `",
    },
];
