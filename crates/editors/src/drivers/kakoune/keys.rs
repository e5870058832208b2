//! Kakoune's notation for keys. It is checked here, since Kakoune drops all input after a wrong key.

#[rustfmt::skip]
const NAMED: &[&str] = &[
    "ret", "space", "tab", "backspace", "esc", "up", "down", "left", "right", "pageup", "pagedown",
    "home", "end", "ins", "del", "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11",
    "F12",
];

/// Other names of characters. Not every version knows them all.
#[rustfmt::skip]
const SYNONYMS: &[(&str, char)] = &[
    ("lt", '<'), ("gt", '>'), ("plus", '+'), ("minus", '-'), ("semicolon", ';'), ("percent", '%'),
    ("quote", '\''), ("dquote", '"'),
];

/// Each key of `written`, in one spelling: `<a-semicolon>` gives `<a-;>`, and a space `<space>`.
pub(super) fn parse(written: &str) -> Result<Vec<String>, String> {
    let (mut keys, mut rest) = (Vec::new(), written);
    while let Some(first) = rest.chars().next() {
        if let Some((inner, after)) = rest.strip_prefix('<').and_then(|it| it.split_once('>')) {
            keys.push(bracketed(inner)?);
            rest = after;
        } else {
            keys.push(of_char(first));
            rest = &rest[first.len_utf8()..];
        }
    }
    Ok(keys)
}

/// The key that types this character.
pub(super) fn of_char(c: char) -> String {
    match c {
        '\n' | '\r' => "<ret>".into(),
        '\t' => "<tab>".into(),
        ' ' => "<space>".into(),
        '<' => "<lt>".into(),
        _ => c.into(),
    }
}

/// The keys that put `line` in a prompt, and do not end it.
pub(super) fn of_line(line: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for c in line.chars() {
        if matches!(c, '\n' | '\t' | '\u{8}' | '\u{1b}') {
            keys.push("<c-v>".into());
        }
        keys.push(of_char(c));
    }
    keys
}

fn bracketed(inner: &str) -> Result<String, String> {
    let unknown = || format!("Kakoune has no key `<{inner}>`; the character `<` is `<lt>`");
    let (mut modifiers, mut name) = (String::new(), inner);
    while let Some((modifier, rest)) = name.split_once('-') {
        let modifier = modifier.to_ascii_lowercase();
        if !matches!(&*modifier, "c" | "a" | "s") {
            return Err(unknown());
        }
        modifiers.extend([&modifier, "-"]);
        name = rest;
    }
    let synonym = SYNONYMS.iter().find(|(known, _)| *known == name).map(|(_, c)| *c);
    let key = match synonym.or(name.parse().ok()) {
        Some(c) if modifiers.is_empty() => of_char(c),
        Some(c) if modifiers.contains('s') && !c.is_ascii_alphabetic() => return Err(unknown()),
        Some('<') => format!("<{modifiers}lt>"),
        Some('>') => format!("<{modifiers}gt>"),
        Some('-') => format!("<{modifiers}minus>"),
        Some(c) => format!("<{modifiers}{c}>"),
        None if NAMED.contains(&name) => format!("<{modifiers}{name}>"),
        None => return Err(unknown()),
    };
    if matches!(&*key, "<c-c>" | "<c-g>") {
        return Err(format!("`{key}` interrupts Kakoune, so a test cannot type it"));
    }
    Ok(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_one_spelling() {
        let keys = parse("é <A-semicolon><gt><c-a-lt><dquote><F2>\n<").unwrap();
        assert_eq!(keys.join(" "), "é <space> <a-;> > <c-a-lt> \" <F2> <ret> <lt>");
    }

    #[test]
    fn what_kakoune_would_not_take_is_refused() {
        for wrong in
            ["<Esc>", "<>", "<a->", "<x-a>", "<s-1>", "<focus_in>", "a<c-c>", "i<b>, <i i>"]
        {
            assert!(parse(wrong).is_err(), "{wrong}");
        }
    }
}
