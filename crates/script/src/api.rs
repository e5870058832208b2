//! The core of the script API: reading and editing a buffer.

use std::rc::Rc;

use caretcheck_core::{CLIPBOARD, Selection, chars};
use rhai::{Dynamic, Engine, INT, ImmutableString};

use crate::failure::{Fallible, fault};
use crate::handle::{Handle, int, optional, to_dynamic, to_value};
use crate::meter::Meter;

pub(crate) fn register(engine: &mut Engine, meter: &Rc<Meter>) {
    engine.register_type_with_name::<Handle>("Buffer");
    register_selection(engine);
    register_reading(engine, meter);
    register_editing(engine, meter);
    register_side_state(engine, meter);
    engine.register_fn("is_word", chars::is_word);
    engine.register_fn("is_space", char::is_whitespace);
    engine.register_fn("is_upper", char::is_uppercase);
    engine.register_fn("is_lower", char::is_lowercase);
    engine.register_fn("is_digit", |c: char| c.is_ascii_digit());
    engine.register_fn("is_letter", char::is_alphabetic);
}

fn register_selection(engine: &mut Engine) {
    engine.register_get("point", |this: &mut Handle| int(this.read().caret()));
    engine.register_set("point", |this: &mut Handle, point: Dynamic| -> Fallible<()> {
        let caret = position_in(this, &point, "point")?;
        this.write()?.set_caret(caret);
        Ok(())
    });
    engine.register_get("anchor", |this: &mut Handle| optional(this.read().selection().anchor));
    engine.register_set("anchor", |this: &mut Handle, anchor: Dynamic| -> Fallible<()> {
        let anchor =
            if anchor.is_unit() { None } else { Some(position_in(this, &anchor, "anchor")?) };
        let caret = this.read().caret();
        this.write()?.set_selection(Selection { caret, anchor });
        Ok(())
    });
    engine.register_fn("select", |this: &mut Handle, anchor: INT, point: INT| -> Fallible<()> {
        let selection = Selection::new(this.position(anchor)?, this.position(point)?);
        this.write()?.set_selection(selection);
        Ok(())
    });
    engine.register_get("selection", |this: &mut Handle| {
        let range = this.read().selection().range();
        int(range.start)..int(range.end)
    });
    engine.register_get("carets", |this: &mut Handle| int(this.read().selection_count()));
}

fn position_in(this: &Handle, value: &Dynamic, property: &str) -> Fallible<usize> {
    this.position(
        value
            .as_int()
            .map_err(|kind| fault(format!("the {property} is set to a position, not to {kind}")))?,
    )
}

fn register_reading(engine: &mut Engine, meter: &Rc<Meter>) {
    engine.register_get("len", |this: &mut Handle| int(this.read().len_chars()));
    engine.register_fn("len", |this: &mut Handle| int(this.read().len_chars()));
    engine.register_fn("char_at", |this: &mut Handle, i: INT| -> Fallible<char> {
        Ok(this.read().char_at(this.char_position(i)?))
    });
    let slice = {
        let meter = meter.clone();
        move |this: &mut Handle, start: INT, end: INT| -> Fallible<String> {
            let range = this.range(start, end)?;
            meter.charge_copy(range.len());
            Ok(this.read().slice(range))
        }
    };
    engine.register_fn("slice", slice.clone());
    let whole = slice.clone();
    engine.register_get("text", move |this: &mut Handle| {
        let len = this.read().len_chars();
        whole(this, 0, int(len))
    });
    engine.register_get("selected", move |this: &mut Handle| {
        let range = this.read().selection().range();
        slice(this, int(range.start), int(range.end))
    });
    engine.register_get("line_count", |this: &mut Handle| int(this.read().len_lines()));
    type Step = fn(&caretcheck_core::Buffer, usize) -> usize;
    let steps: [(&str, Step); 5] = [
        ("line_start", |buffer, i| buffer.line_start(i)),
        ("line_end", |buffer, i| buffer.line_end(i)),
        ("line_of", |buffer, i| buffer.line_of(i)),
        ("next_grapheme", |buffer, i| buffer.next_grapheme(i)),
        ("prev_grapheme", |buffer, i| buffer.prev_grapheme(i)),
    ];
    for (name, step) in steps {
        engine.register_fn(name, move |this: &mut Handle, i: INT| -> Fallible<INT> {
            Ok(int(step(&this.read(), this.position(i)?)))
        });
    }
}

fn register_editing(engine: &mut Engine, meter: &Rc<Meter>) {
    let meter = meter.clone();
    let replace = Rc::new(move |this: &Handle, start: INT, end: INT, text: &str| -> Fallible<()> {
        let (range, added) = (this.range(start, end)?, text.chars().count());
        let longest = meter.longest_buffer();
        if this.read().len_chars() - range.len() + added > longest {
            return Err(fault(format!("the buffer grew past its limit of {longest} characters")));
        }
        meter.charge(added);
        this.write()?.replace(range, text);
        Ok(())
    });
    let edit = replace.clone();
    engine.register_fn("delete", move |this: &mut Handle, start: INT, end: INT| {
        edit(this, start, end, "")
    });
    let edit = replace.clone();
    engine.register_fn("insert", move |this: &mut Handle, at: INT, text: Dynamic| {
        edit(this, at, at, &text_of(text)?)
    });
    engine.register_fn("replace", move |this: &mut Handle, start: INT, end: INT, text: Dynamic| {
        replace(this, start, end, &text_of(text)?)
    });
    // Not `undo`: a library's own `fn undo()` would win over it, and call itself.
    engine
        .register_fn("undo_edit", |this: &mut Handle| this.write().map(|mut buffer| buffer.undo()));
    engine
        .register_fn("redo_edit", |this: &mut Handle| this.write().map(|mut buffer| buffer.redo()));
}

fn text_of(value: Dynamic) -> Fallible<ImmutableString> {
    match value.as_char() {
        Ok(c) => Ok(c.to_string().into()),
        Err(_) => value
            .into_immutable_string()
            .map_err(|kind| fault(format!("expected a string or a char, not {kind}"))),
    }
}

fn register_side_state(engine: &mut Engine, meter: &Rc<Meter>) {
    let watched = meter.clone();
    let get = move |this: &mut Handle, key: &str| {
        side(this, key).inspect(|value| charge_side(&watched, value))
    };
    let watched = meter.clone();
    let set = move |this: &mut Handle, key: &str, value: Dynamic| {
        charge_side(&watched, &value);
        set_side(this, key, value)
    };
    engine.register_fn("side", get.clone()).register_fn("set_side", set.clone());
    engine.register_get("clipboard", move |this: &mut Handle| get(this, CLIPBOARD));
    engine.register_set("clipboard", move |this: &mut Handle, text: Dynamic| {
        set(this, CLIPBOARD, text_of(text)?.into())
    });
}

/// Side state is copied whole, with its strings.
fn charge_side(meter: &Meter, value: &Dynamic) {
    if let Ok(items) = value.as_array_ref() {
        meter.spend(items.len() as u64);
        items.iter().for_each(|item| charge_side(meter, item));
    } else if let Ok(text) = value.as_immutable_string_ref() {
        meter.charge_copy(text.len());
    }
}

fn side(this: &mut Handle, key: &str) -> Fallible<Dynamic> {
    let unknown = || {
        fault(format!(
            "there is no side state `{key}`; a library declares it with `//! @side {key} VALUE`"
        ))
    };
    this.read().side.get(key).map(to_dynamic).ok_or_else(unknown)
}

fn set_side(this: &mut Handle, key: &str, value: Dynamic) -> Fallible<()> {
    side(this, key).map(drop)?;
    this.write()?.side.set(key, to_value(&value)?);
    Ok(())
}
