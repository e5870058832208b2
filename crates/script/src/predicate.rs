//! Conditions that are decided without running Rhai: the vocabulary, every built-in law and claim,
//! and most contracts.
//!
//! A predicate is made from Rhai's own syntax tree, so the text that a finding's test asserts is
//! the very condition that was checked. On anything unusual, such as a position out of range or
//! a comparison of different types, it gives no answer, and Rhai decides.

use std::borrow::Cow;

use caretcheck_core::{Buffer, State};
use regex::RegexBuilder;
use rhai::{AST, Expr, FnCallExpr, INT, Stmt};

use crate::reshape::{self, RESHAPES};
use crate::scene::Scene;
use crate::strict;
use crate::vocabulary::property;

pub(crate) struct Predicate(Term);

/// An expression, compiled to a closure.
type Term = Box<dyn for<'a> Fn(&Scene<'a>) -> Option<Operand<'a>>>;

enum Operand<'a> {
    Unit,
    Bool(bool),
    Int(INT),
    Text(Cow<'a, str>),
    /// With whether the step that led to it was refused.
    State(Cow<'a, State>, bool),
    /// The range that a search found. It can only be compared with `()`.
    Found,
}

use Operand::{Bool, Int, Text, Unit};

impl Predicate {
    /// None unless `ast` is one expression of the kinds that are known here.
    pub(crate) fn of(ast: &AST) -> Option<Self> {
        match ast.statements() {
            [Stmt::Expr(expr)] => compile(expr),
            [Stmt::FnCall(call, _)] => function(call),
            _ => None,
        }
        .map(Self)
    }

    pub(crate) fn holds(&self, scene: &Scene) -> Option<bool> {
        truth(&self.0, scene)
    }
}

/// Gives a closure the lifetimes of a [`Term`].
fn term(term: impl for<'a> Fn(&Scene<'a>) -> Option<Operand<'a>> + 'static) -> Option<Term> {
    Some(Box::new(term))
}

fn truth(term: &Term, scene: &Scene) -> Option<bool> {
    if let Bool(holds) = term(scene)? { Some(holds) } else { None }
}

fn state<'a>(term: &Term, scene: &Scene<'a>) -> Option<(Cow<'a, State>, bool)> {
    if let Operand::State(state, refused) = term(scene)? { Some((state, refused)) } else { None }
}

fn int(position: usize) -> Operand<'static> {
    Int(position as INT)
}

fn compile(expr: &Expr) -> Option<Term> {
    match expr {
        Expr::Unit(_) => term(|_| Some(Unit)),
        &Expr::BoolConstant(holds, _) => term(move |_| Some(Bool(holds))),
        &Expr::IntegerConstant(n, _) => term(move |_| Some(Int(n))),
        Expr::StringConstant(text, _) => {
            let text = text.to_string();
            term(move |_| Some(Text(text.clone().into())))
        }
        Expr::Variable(variable, ..) if variable.2.is_empty() => named(variable.1.to_string()),
        Expr::And(parts, _) | Expr::Or(parts, _) => {
            let (parts, decisive) = (compile_all(parts)?, matches!(expr, Expr::Or(..)));
            term(move |scene| {
                for part in &parts {
                    if truth(part, scene)? == decisive {
                        return Some(Bool(decisive));
                    }
                }
                Some(Bool(!decisive))
            })
        }
        Expr::FnCall(call, _) => function(call),
        Expr::Dot(dot, flags, _) if flags.is_empty() => match &dot.rhs {
            Expr::Property(name, _) => getter(compile(&dot.lhs)?, &name.2),
            Expr::MethodCall(call, _) => method(compile(&dot.lhs)?, call),
            _ => None,
        },
        _ => None,
    }
}

fn compile_all(exprs: &[Expr]) -> Option<Vec<Term>> {
    exprs.iter().map(compile).collect()
}

/// A saved state or a parameter may take the name of a word of the vocabulary.
fn named(name: String) -> Option<Term> {
    if name == "refused" {
        return term(|scene| Some(Bool(scene.refused)));
    }
    let word = property(&name);
    term(move |scene| match (scene.state(&name), word) {
        (Some((state, refused)), _) => Some(Operand::State(Cow::Borrowed(state), refused)),
        (None, word) => match scene.argument(&name) {
            Some((_, argument)) => Some(Int(argument.as_int()?.try_into().ok()?)),
            None => Some(Bool((word?.holds)(scene.before, scene.after))),
        },
    })
}

fn function(call: &FnCallExpr) -> Option<Term> {
    let (name, mut args) = (call.name.to_string(), compile_all(&call.args)?.into_iter());
    let first = args.next().filter(|_| call.namespace.is_empty())?;
    match (args.next(), args.next()) {
        (None, _) if name == "!" => term(move |scene| Some(Bool(!truth(&first, scene)?))),
        (None, _) => {
            let (_, reshape) = RESHAPES.iter().find(|(known, _)| *known == name)?;
            term(move |scene| {
                let (state, refused) = state(&first, scene)?;
                Some(Operand::State(Cow::Owned(reshape(&state)), refused))
            })
        }
        (Some(second), None) if name == "spanning" => term(move |scene| {
            let span = reshape::spanning(&state(&first, scene)?.0, &state(&second, scene)?.0);
            Some(Operand::State(Cow::Owned(span), false))
        }),
        (Some(second), None) if property(&name).is_some() => {
            let holds = property(&name)?.holds;
            term(move |scene| {
                Some(Bool(holds(&state(&first, scene)?.0, &state(&second, scene)?.0)))
            })
        }
        (Some(second), None) => {
            let operator = strict::operator(call)?.to_owned();
            term(move |scene| operate(first(scene)?, &operator, second(scene)?))
        }
        _ => None,
    }
}

fn operate<'a>(left: Operand<'a>, operator: &str, right: Operand<'a>) -> Option<Operand<'a>> {
    let equal = match (left, operator, right) {
        (Int(a), "+", Int(b)) => return a.checked_add(b).map(Int),
        (Int(a), "-", Int(b)) => return a.checked_sub(b).map(Int),
        (Int(a), "<", Int(b)) | (Int(b), ">", Int(a)) => return Some(Bool(a < b)),
        (Int(a), "<=", Int(b)) | (Int(b), ">=", Int(a)) => return Some(Bool(a <= b)),
        (Int(a), _, Int(b)) => a == b,
        (Bool(a), _, Bool(b)) => a == b,
        (Text(a), _, Text(b)) => a == b,
        (Operand::State(a, _), _, Operand::State(b, _)) => a.same_text_and_selections(&b),
        (other, _, Unit) | (Unit, _, other) => matches!(other, Unit),
        _ => return None,
    };
    matches!(operator, "==" | "!=").then_some(Bool(equal == (operator == "==")))
}

fn getter(of: Term, name: &str) -> Option<Term> {
    let get: fn(&State, bool) -> Operand<'static> = match name {
        "point" => |state, _| int(state.caret()),
        "anchor" => |state, _| state.primary().anchor.map_or(Unit, int),
        "len" => |state, _| int(state.len_chars()),
        "line_count" => |state, _| int(state.text().split('\n').count()),
        "text" => |state, _| Text(state.text().to_owned().into()),
        "selected" => |state, _| Text(state.slice(state.primary().range()).to_owned().into()),
        "refused" => |_, refused| Bool(refused),
        _ => return None,
    };
    term(move |scene| state(&of, scene).map(|(state, refused)| get(&state, refused)))
}

fn method(of: Term, call: &FnCallExpr) -> Option<Term> {
    match (call.name.as_str(), &call.args[..]) {
        ("combines", [start, Expr::Array(alone, _)]) => {
            let (start, alone) = (compile(start)?, compile_all(alone)?);
            term(move |scene| {
                let alone = alone.iter().map(|it| Some(state(it, scene)?.0.into_owned()));
                let alone: Vec<State> = alone.collect::<Option<_>>()?;
                Some(Bool(reshape::combines(
                    &state(&of, scene)?.0,
                    &state(&start, scene)?.0,
                    &alone,
                )))
            })
        }
        ("search_forward", [Expr::IntegerConstant(0, _), Expr::StringConstant(pattern, _)]) => {
            let regex = RegexBuilder::new(pattern).multi_line(true).crlf(true).build().ok()?;
            term(move |scene| {
                Some(if regex.is_match(state(&of, scene)?.0.text()) {
                    Operand::Found
                } else {
                    Unit
                })
            })
        }
        (name @ ("line_of" | "line_end"), [position]) => {
            let step = if name == "line_of" { Buffer::line_of } else { Buffer::line_end };
            let position = compile(position)?;
            term(move |scene| {
                let (Int(at), (state, _)) = (position(scene)?, state(&of, scene)?) else {
                    return None;
                };
                let at = usize::try_from(at).ok().filter(|at| *at <= state.len_chars())?;
                Some(int(step(&Buffer::new(&state), at)))
            })
        }
        _ => None,
    }
}
