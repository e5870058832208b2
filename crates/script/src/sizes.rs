//! Charges for Rhai's own work on strings, arrays and maps, which it counts as one operation.
//!
//! Rhai copies an array that is read, and walks all of it to check its size after each method call.
//! So each use of a variable is charged by the size of its value. That is too much for `a[i]`, which
//! costs the same at any size, but only the debugger sees how a variable is used, and it is slow.
//! A script that runs out of operations is therefore run again with the debugger, and that decides.

use std::cell::{Cell, LazyCell};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{ASTNode, Dynamic, Engine, Expr, INT, ImmutableString, Position, Stmt};

use crate::meter::{CheapUse, Meter};

/// A map's entry takes as long to copy as this many items of an array.
const ENTRY_ITEMS: usize = 4;
/// The size of a longer array or map is estimated from its ends.
const MEASURED_ITEMS: usize = 8;

pub(crate) fn register(engine: &mut Engine, meter: &Rc<Meter>) {
    let watched = meter.clone();
    #[expect(deprecated, reason = "Rhai marks this as volatile, not as going away")]
    engine.on_var(move |name, _, context| {
        let cheap_use = watched.take_cheap_use(name);
        if let Some(value) = context.scope().get(name).filter(|value| !value.is_int()) {
            charge(&watched, value, cheap_use);
        }
        Ok(None)
    });
    register_string_passes(engine, meter);
}

fn charge(meter: &Meter, value: &Dynamic, cheap_use: Option<CheapUse>) {
    match (value.as_immutable_string_ref(), cheap_use) {
        (_, Some(CheapUse::Replaced)) | (Ok(_), Some(CheapUse::Extended)) => {}
        // An index counts chars from the start.
        (Ok(text), _) => meter.charge_copy(text.len()),
        (_, Some(CheapUse::Indexed)) => {}
        (_, Some(CheapUse::Field)) if value.is_map() => {}
        _ => meter.charge_items(items(value)),
    }
}

/// About how many items `value` holds, at all depths. Copies of a string share its text.
fn items(value: &Dynamic) -> usize {
    if let Ok(array) = value.as_array_ref() {
        estimate(array.iter(), 1)
    } else if let Ok(map) = value.as_map_ref() {
        estimate(map.values(), ENTRY_ITEMS)
    } else {
        value.as_blob_ref().map_or(0, |blob| blob.len() / 16)
    }
}

fn estimate<'a>(
    mut values: impl DoubleEndedIterator<Item = &'a Dynamic> + ExactSizeIterator,
    each: usize,
) -> usize {
    let count = values.len();
    let inside = if count <= MEASURED_ITEMS {
        values.map(items).fold(0, usize::saturating_add)
    } else {
        let ends = [values.next(), values.next_back()].map(|end| end.map_or(0, items));
        count.saturating_mul(ends[0].min(ends[1]))
    };
    // Making the container costs about as much as an entry.
    inside.saturating_add(ENTRY_ITEMS + count * each)
}

/// Tells the meter when the debugger's `node` is about to use a variable without copying it.
/// `last_variable` keeps the place of the node before, if that was a variable.
pub(crate) fn note_cheap_use(meter: &Meter, node: ASTNode, last_variable: &Cell<Option<Position>>) {
    let is_variable = matches!(node, ASTNode::Expr(Expr::Variable(..)));
    let previous = last_variable.replace(is_variable.then(|| node.position()));
    let (root, cheap_use) = match node {
        ASTNode::Stmt(Stmt::Assignment(assignment)) => match &assignment.1.lhs {
            root @ Expr::Variable(..) if assignment.0.is_op_assignment() => {
                (root, CheapUse::Extended)
            }
            root @ Expr::Variable(..) => (root, CheapUse::Replaced),
            Expr::Index(chain, ..) => (&chain.lhs, CheapUse::Indexed),
            _ => return,
        },
        ASTNode::Expr(Expr::Index(chain, ..)) => (&chain.lhs, CheapUse::Indexed),
        ASTNode::Expr(Expr::Dot(chain, ..)) if !calls_method(&chain.rhs) => {
            (&chain.lhs, CheapUse::Field)
        }
        _ => return,
    };
    // The debugger reports `a[i]` once more, right after `a`.
    if let Expr::Variable(variable, _, position) = root
        && previous != Some(*position)
    {
        meter.expect_cheap_use(variable.1.clone(), cheap_use);
    }
}

/// Whether the rest of a chain has a method call before any index.
fn calls_method(rest: &Expr) -> bool {
    match rest {
        Expr::Dot(chain, ..) => calls_method(&chain.lhs) || calls_method(&chain.rhs),
        Expr::Index(chain, ..) => calls_method(&chain.lhs),
        other => matches!(other, Expr::MethodCall(..)),
    }
}

/// The functions of Rhai that take far longer over a string than a copy does.
fn register_string_passes(engine: &mut Engine, meter: &Rc<Meter>) {
    // Ours hide Rhai's own, so those are called in an engine apart.
    let plain: Rc<LazyCell<Engine>> = Rc::new(LazyCell::new(Engine::new));
    macro_rules! charged {
        ($name:expr $(, $argument:ident: $type:ty)*) => {
            let (name, meter, plain) = ($name, meter.clone(), plain.clone());
            engine.register_fn(name, move |text: ImmutableString $(, $argument: $type)*| {
                meter.charge_items(text.len());
                let result = plain.eval_fn_call::<Dynamic>(name, None, (text, $($argument),*));
                result.inspect(|made| meter.spend(made.as_array_ref().map_or(0, |it| it.len() as u64)))
            });
        };
    }
    charged!("to_chars");
    charged!("split");
    charged!("split", index: INT);
    for name in ["split", "split_rev"] {
        charged!(name, separator: char);
        charged!(name, separator: ImmutableString);
        charged!(name, separator: char, most: INT);
        charged!(name, separator: ImmutableString, most: INT);
    }
    charged!("sub_string", start: INT);
    charged!("sub_string", start: INT, len: INT);
    charged!("sub_string", range: Range<INT>);
    charged!("sub_string", range: RangeInclusive<INT>);
    let cases =
        [("to_upper", str::to_uppercase as fn(&str) -> String), ("to_lower", str::to_lowercase)];
    for (name, change) in cases {
        let meter = meter.clone();
        engine.register_fn(name, move |text: &str| {
            meter.charge_items(text.len());
            change(text)
        });
    }
}
