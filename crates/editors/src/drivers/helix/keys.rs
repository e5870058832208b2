//! Keys in Helix's notation, as the bytes that a terminal sends.
//!
//! Special keys go in the unambiguous form `CSI code ; modifiers u`, so that `<esc>` never merges
//! with the key after it.

use caretcheck_core::did_you_mean;

pub(super) const ENTER: &str = "\x1b[13u";
pub(super) const ESCAPE: &str = "\x1b[27u";
pub(super) const SPACE: &str = "\x1b[32u";

/// The driver binds the characters from this one on, which are for private use.
pub(super) const FIRST_SPARE: u32 = 0x10_F000;

/// A key's name, and the number and the last character of its sequence.
#[rustfmt::skip]
const NAMED: &[(&str, u32, char)] = &[
    ("ret", 13, 'u'), ("esc", 27, 'u'), ("tab", 9, 'u'), ("backspace", 127, 'u'),
    ("space", 32, 'u'), ("minus", 45, 'u'), ("lt", 60, 'u'), ("gt", 62, 'u'),
    ("up", 1, 'A'), ("down", 1, 'B'), ("right", 1, 'C'), ("left", 1, 'D'),
    ("home", 1, 'H'), ("end", 1, 'F'),
    ("ins", 2, '~'), ("del", 3, '~'), ("pageup", 5, '~'), ("pagedown", 6, '~'),
    ("F1", 11, '~'), ("F2", 12, '~'), ("F3", 13, '~'), ("F4", 14, '~'),
    ("F5", 15, '~'), ("F6", 17, '~'), ("F7", 18, '~'), ("F8", 19, '~'),
    ("F9", 20, '~'), ("F10", 21, '~'), ("F11", 23, '~'), ("F12", 24, '~'),
];

/// The bytes of each key in `written`, such as `ix<esc><A-d>`.
pub(super) fn parse(written: &str) -> Result<Vec<String>, String> {
    let (mut keys, mut rest) = (Vec::new(), written);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        if first != '<' {
            keys.push(character(first)?);
            continue;
        }
        let unclosed = || format!("a `<` in `{written}` has no `>`; write that key as `<lt>`");
        let (name, after) = rest.split_once('>').ok_or_else(unclosed)?;
        keys.push(named(name)?);
        rest = after;
    }
    Ok(keys)
}

/// The key that types `c`.
pub(super) fn character(c: char) -> Result<String, String> {
    match c {
        '\n' => Ok(ENTER.to_owned()),
        _ if c.is_ascii_control() => Ok(sequence(c.into(), 0, 'u')),
        _ if u32::from(c) >= FIRST_SPARE => {
            Err(format!("U+{:X} cannot be typed, since caretcheck binds it", u32::from(c)))
        }
        _ => Ok(c.to_string()),
    }
}

/// `text` as one paste, which a prompt takes without acting on each character.
pub(super) fn paste(text: &str) -> Result<String, String> {
    if text.contains('\x1b') {
        return Err("an escape character cannot be put in a prompt".to_owned());
    }
    Ok(format!("\x1b[200~{text}\x1b[201~"))
}

/// `name` stood between `<` and `>`.
fn named(name: &str) -> Result<String, String> {
    let (mut base, mut modifiers) = (name, 0);
    while let Some((modifier, rest)) = base.split_once('-').filter(|(it, _)| !it.is_empty()) {
        modifiers |= match modifier {
            "S" => 1,
            "A" => 2,
            "C" => 4,
            "Meta" | "Cmd" | "Win" => 8,
            _ => return Err(format!("`<{name}>` has no modifier of Helix: A-, C-, S- or Meta-")),
        };
        base = rest;
    }
    if let Some((_, number, last)) = NAMED.iter().find(|(known, ..)| *known == base) {
        return Ok(sequence(*number, modifiers, *last));
    }
    match base.parse::<char>() {
        // To Helix, `<S-a>` is `A`.
        Ok(c) if modifiers & 1 != 0 && c.is_ascii_lowercase() => {
            Ok(sequence(c.to_ascii_uppercase().into(), modifiers - 1, 'u'))
        }
        Ok(c) => character(c).map(|_| sequence(c.into(), modifiers, 'u')),
        Err(_) => {
            let hint = match base.to_lowercase().as_str() {
                "cr" | "enter" | "return" => "; did you mean `ret`?".to_owned(),
                _ => did_you_mean(base, NAMED.iter().map(|(known, ..)| *known)),
            };
            Err(format!("Helix has no key `<{name}>`{hint}"))
        }
    }
}

fn sequence(number: u32, modifiers: u8, last: char) -> String {
    match (modifiers, last) {
        (0, 'u') => format!("\x1b[{number}u"),
        _ => format!("\x1b[{number};{}{last}", modifiers + 1),
    }
}
