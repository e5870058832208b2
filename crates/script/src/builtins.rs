//! Stand-ins for the functions of Rhai that would escape the limits, or hide an error.

use std::cmp::Ordering;
use std::rc::Rc;

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FLOAT, FnPtr, INT, ImmutableString, NativeCallContext,
    Position,
};

use crate::failure::{Fallible, fault};
use crate::meter::Meter;

pub(crate) fn register(engine: &mut Engine, meter: &Rc<Meter>) {
    let denied = |what: &str| -> Fallible<()> { Err(fault(format!("a script cannot {what}"))) };
    engine.register_fn("sleep", move |_: INT| denied("sleep"));
    engine.register_fn("sleep", move |_: FLOAT| denied("sleep"));
    engine.register_fn("timestamp", move || denied("read the clock"));

    // Each is charged as a pass over the string.
    macro_rules! edit {
        ($name:literal, $edit:ident, $first:ty, $second:ty) => {
            let meter = meter.clone();
            engine.register_fn(
                $name,
                move |context: NativeCallContext,
                      text: &mut ImmutableString,
                      a: $first,
                      b: $second| {
                    let before = text.len();
                    let result = $edit(context, text, a, &b.to_string());
                    meter.charge(text.len().max(before));
                    result
                },
            );
        };
    }
    edit!("pad", pad, INT, char);
    edit!("pad", pad, INT, &str);
    edit!("replace", replace, char, char);
    edit!("replace", replace, char, &str);
    edit!("replace", replace, ImmutableString, char);
    edit!("replace", replace, ImmutableString, &str);
    register_contains(engine, meter);
    engine.register_fn("sort", sort).register_fn("sort_by", sort).register_fn("dedup", dedup);
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext, mut items: Array, compare: FnPtr| {
            sort(context, &mut items, compare).map(|()| items)
        });
    }
}

/// Rhai's own calls `==` for each item, and under the debugger each such call copies the array.
fn register_contains(engine: &mut Engine, meter: &Rc<Meter>) {
    let has_text = |item: &Dynamic, text: &str| match item.as_char() {
        Ok(c) => text.chars().eq([c]),
        Err(_) => item.as_immutable_string_ref().is_ok_and(|it| *it == *text),
    };
    let meter = meter.clone();
    let search = move |items: &Array, is_it: &dyn Fn(&Dynamic) -> bool| {
        let found = items.iter().position(is_it);
        meter.charge(found.unwrap_or(items.len()));
        found.is_some()
    };
    let (ints, chars) = (search.clone(), search.clone());
    engine.register_fn("contains", move |items: &mut Array, n: INT| {
        ints(items, &|item| item.as_int() == Ok(n) || item.as_float() == Ok(n as FLOAT))
    });
    engine.register_fn("contains", move |items: &mut Array, c: char| {
        chars(items, &|item| has_text(item, c.encode_utf8(&mut [0; 4])))
    });
    engine.register_fn("contains", move |items: &mut Array, text: &str| {
        search(items, &|item| has_text(item, text))
    });
}

fn check_length(context: &NativeCallContext, bytes: usize) -> Fallible<()> {
    if bytes <= context.engine().max_string_size() {
        return Ok(());
    }
    Err(EvalAltResult::ErrorDataTooLarge("Length of string".into(), Position::NONE).into())
}

/// Rhai's own never returns when the padding is empty.
fn pad(
    context: NativeCallContext,
    text: &mut ImmutableString,
    len: INT,
    padding: &str,
) -> Fallible<()> {
    let missing = usize::try_from(len).unwrap_or(0).saturating_sub(text.chars().count());
    check_length(&context, missing)?;
    text.make_mut().extend(padding.chars().cycle().take(missing));
    Ok(())
}

/// Rhai's own builds the result before it looks at its size.
fn replace(
    context: NativeCallContext,
    text: &mut ImmutableString,
    old: impl ToString,
    new: &str,
) -> Fallible<()> {
    let old = &old.to_string();
    if !text.is_empty() {
        check_length(&context, text.matches(old).count().saturating_mul(new.len()))?;
        *text = text.replace(old, new).into();
    }
    Ok(())
}

/// Rhai's own drops the errors of `compare`, which gives an integer, or whether two are in order.
fn sort(context: NativeCallContext, items: &mut Array, compare: FnPtr) -> Fallible<()> {
    let order = |a: &Dynamic, b: &Dynamic| -> Fallible<Ordering> {
        let answer: Dynamic = compare.call_within_context(&context, (a.clone(), b.clone()))?;
        let sign = answer.as_int().or(answer.as_bool().map(|kept| if kept { -1 } else { 1 }));
        let sign = sign.map_err(|kind| fault(format!("a comparison gives {kind}, not an integer")));
        Ok(sign?.cmp(&0))
    };
    *items = merge_sorted(items, &order)?;
    Ok(())
}

/// The standard library's sort cannot stop at an error, and may panic when the order is not total.
fn merge_sorted(
    items: &[Dynamic],
    order: &impl Fn(&Dynamic, &Dynamic) -> Fallible<Ordering>,
) -> Fallible<Array> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut left = merge_sorted(left, order)?.into_iter().peekable();
    let mut right = merge_sorted(right, order)?.into_iter().peekable();
    let mut merged = Array::with_capacity(items.len());
    while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
        merged.extend(if order(b, a)?.is_lt() { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}

/// Rhai's own drops the errors of `same`.
fn dedup(context: NativeCallContext, items: &mut Array, same: FnPtr) -> Fallible<()> {
    let mut kept = Array::new();
    for item in items.iter() {
        let is_same =
            |last: &Dynamic| same.call_within_context(&context, (last.clone(), item.clone()));
        if !kept.last().map_or(Ok(false), is_same)? {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(())
}
