//! The things that texts are made of, by the words that documentation uses for them.

use TextKind::{Code, Data, Lisp, Markdown, Markup, Prose};

/// The built-in grammars.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextKind {
    Prose,
    Code,
    Lisp,
    Markdown,
    Markup,
    Data,
}

pub(crate) struct Topic {
    /// A docstring that has a word starting with one of these is about this topic.
    pub words: &'static str,
    pub fragments: &'static [&'static str],
    /// Delimiters to put around other text.
    pub pairs: &'static [(&'static str, &'static str)],
    /// One character of each kind that such a command cares about.
    pub kinds: &'static str,
    pub grammars: &'static [TextKind],
}

const fn topic(
    words: &'static str,
    kinds: &'static str,
    fragments: &'static [&'static str],
    grammars: &'static [TextKind],
) -> Topic {
    Topic { words, fragments, pairs: &[], kinds, grammars }
}

pub(super) const PLAIN_WORDS: &[&str] =
    &["a", "b", "c", "x", "ab", "cd", "go", "it", "up", "fox", "word"];

pub(super) const TOPICS: &[Topic] = &[
    topic("space white blank indent trim trail", " \t", &[" ", " ", "  ", "   ", "\t", " \t"], &[]),
    topic(
        "tab column indent dedent outdent unindent",
        "\t",
        &["\t", "\n\t", "\n ", "\n  ", "\n    ", "\n     ", "\n \t", "    "],
        &[Code, Markdown],
    ),
    topic("line newline row join", "\n\r", &["\n", "\n", "\n", " \n", "\n ", "\n\n"], &[]),
    topic(
        "paragraph blank empty block",
        "\n",
        &["\n\n", "\n\n", "\n\n\n", "\n \n", "\n\t\n", "\n"],
        &[Prose],
    ),
    topic("crlf carriage ending terminator", "\r", &["\r\n", "\r\n", "\r\n\r\n", " \r\n"], &[]),
    topic(
        "case upper lower capital camel hump subword sub-word acronym snake kebab title upcase downcase",
        "Aß",
        &["A", "B", "Ab", "aB", "AB", "ABc", "aBC", "Go", "É", "a1B"],
        &[Code],
    ),
    topic(
        "underscore snake symbol identifier subword sub-word word",
        "_",
        &["_", "a_b", "__", "_a", "b_"],
        &[Code],
    ),
    topic(
        "digit number integer increment decrement numer sign negative zero decimal hex",
        "1-",
        &[
            "0",
            "1",
            "5",
            "9",
            "10",
            "42",
            "99",
            "-1",
            "-",
            "+2",
            "007",
            "09",
            "-0",
            "-05",
            "1.5",
            "0x1f",
            "9223372036854775807",
            "99999999999999999999",
        ],
        &[Data, Code],
    ),
    topic(
        "punctuation symbol",
        ".,-",
        &[".", ",", "-", ";", ":", "!", "..", "/", "*", "=", "|", "$"],
        &[Code, Prose],
    ),
    topic(
        "sentence period stop",
        ".",
        &[". ", ". ", ".", ".  ", "! ", "? ", "...", ".\n", "?!", ".)", ".\"", "A"],
        &[Prose],
    ),
    topic("apostrophe contraction", "'", &["'", "a'b", "it's", "'a", "b'", "''", "’"], &[Prose]),
    topic("hyphen dash kebab minus", "-", &["-", "a-b", "--", " - "], &[Lisp]),
    topic(
        "comma argument parameter field item element separat cell",
        ",",
        &[",", ", ", ", ", ",,", " ,"],
        &[Code, Data],
    ),
    topic("escape backslash", "\\", &["\\", "\\\\", "\\\"", "\\'", "\\(", "\\)"], &[Code]),
    topic(
        "encod decod entit unescap percent",
        "&%",
        &["&", "%", "<", "\"", "\\", "+", "&amp;", "&lt;", "&#65;", "%20", "%25", "\\n", "\\x41"],
        &[Markup],
    ),
    topic(
        "comment uncomment",
        "/#",
        &["//", "// ", "#", "# ", "\n// ", "\n# ", "/*", "*/", ";"],
        &[Code],
    ),
    topic(
        "url link path address bullet heading markdown list",
        ":/",
        &["http://a.b", "https://a.b/c", "a/b", "a@b.c", "\n- ", "\n1. ", "\n# "],
        &[Markdown],
    ),
    topic(
        "unicode multibyte accent letter ascii case",
        "éß",
        &["é", "ñ", "ß", "İ", "ǆ", "ﬁ", "Σ", "東", "я"],
        &[],
    ),
    topic(
        "unicode no-break non-breaking ideographic",
        "\u{a0}",
        &["\u{a0}", "\u{a0}", "\u{3000}", "\u{2003}"],
        &[],
    ),
    topic(
        "grapheme cluster combin emoji accent",
        "\u{301}🙂",
        &["e\u{301}", "a\u{308}\u{304}", "🙂", "👩\u{200d}🚀", "👍🏽", "🇳🇴"],
        &[],
    ),
    Topic {
        pairs: &[
            ("(", ")"),
            ("(", ")"),
            ("[", "]"),
            ("{", "}"),
            ("f(", ")"),
            ("((", "))"),
            ("( ", " )"),
        ],
        ..topic(
            "bracket paren brace pair nest balance unbalance sexp s-exp expression argument delimit enclos surround match call slurp barf splice convolut structur",
            "()",
            &["(", ")", "[", "]", "{", "}", "()", ")("],
            &[Code, Lisp],
        )
    },
    Topic {
        pairs: &[("\"", "\""), ("\"", "\""), ("'", "'"), ("`", "`")],
        ..topic("quot string", "\"'\\", &["\"", "'", "\"\"", "\\\""], &[Code, Data])
    },
    Topic {
        pairs: &[("<", ">"), ("<b>", "</b>")],
        ..topic("tag html xml markup angle", "<>", &["<", ">", "<br/>"], &[Markup])
    },
];
