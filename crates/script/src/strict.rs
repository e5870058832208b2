//! Reads the code of a condition, which is Rhai less the ways to write a test that cannot fail:
//! one whose answer is dropped, and a comparison of different types. Libraries are plain Rhai.

use std::cell::Cell;

use caretcheck_core::Error;
use rhai::{
    AST, ASTNode, Dynamic, Engine, EvalAltResult, Expr, FnCallExpr, NativeCallContext,
    OptimizationLevel, Stmt, Token,
};

use crate::failure::Fallible;
use crate::vocabulary::property;

/// Each operator, the function that stands for it in a condition, and Rhai's precedence for it.
const COMPARISONS: [(&str, &str, u8); 8] = [
    ("==", "caretcheck_equal", 90),
    ("!=", "caretcheck_unequal", 90),
    ("in", "caretcheck_in", 110),
    ("!in", "caretcheck_not_in", 110),
    ("<", "caretcheck_less", 130),
    ("<=", "caretcheck_at_most", 130),
    (">", "caretcheck_greater", 130),
    (">=", "caretcheck_at_least", 130),
];
/// With the vocabulary and `is_…`, the built-in functions that do nothing but answer yes or no.
const QUESTIONS: [&str; 6] = ["contains", "starts_with", "ends_with", "all", "some", "combines"];

/// Compiles code that the sandbox's own engine has accepted. It does not optimize, which would
/// remove the very statements that [`check`] looks for.
pub(crate) fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    engine.set_optimization_level(OptimizationLevel::None).set_max_expr_depths(0, 0);
    for (_, function, precedence) in COMPARISONS {
        engine.register_custom_operator(function, precedence).expect("the name is free");
    }
    let after_for = Cell::new(false);
    #[expect(deprecated, reason = "Rhai marks this as volatile, not as going away")]
    engine.on_parse_token(move |token, _, _| {
        match token {
            Token::For => after_for.set(true),
            Token::In if after_for.replace(false) => return token,
            _ => {}
        }
        let is_it = |row: &&(&str, _, _)| token.is_literal() && token.literal_syntax() == row.0;
        match COMPARISONS.iter().find(is_it) {
            Some((_, function, _)) => Token::Custom(Box::new((*function).into())),
            None => token,
        }
    });
    engine
}

/// Defines the functions that [`parser`] puts in the place of comparisons.
pub(crate) fn register(engine: &mut Engine) {
    for (operator, function, _) in COMPARISONS {
        engine.register_fn(function, move |context: NativeCallContext, a: Dynamic, b: Dynamic| {
            compare(&context, a, operator, b)
        });
    }
}

/// The operator that `call` was written with, if any.
pub(crate) fn operator(call: &FnCallExpr) -> Option<&str> {
    match COMPARISONS.iter().find(|(_, function, _)| call.name == *function) {
        Some((operator, ..)) => Some(operator),
        None => call.op_token.as_ref().map(|_| call.name.as_str()),
    }
}

/// What is wrong with the condition, if it is `cause` that says so.
pub(crate) fn mistake(cause: &EvalAltResult) -> Option<String> {
    if let EvalAltResult::ErrorSystem(_, why) = cause { Some(why.to_string()) } else { None }
}

fn compare(context: &NativeCallContext, a: Dynamic, operator: &str, b: Dynamic) -> Fallible<bool> {
    let is_search = operator.ends_with("in");
    let clash = match b.as_array_ref() {
        Ok(items) if is_search => {
            items.iter().map(|item| clash(&a, item)).reduce(Option::and).flatten()
        }
        _ if is_search => None,
        _ => clash(&a, &b),
    };
    if let Some(types) = clash {
        let name = |name| match context.engine().map_type_name(name) {
            "Buffer" => "a state",
            other => other,
        };
        let [a, b] = types.map(name);
        let hint =
            if [a, b].contains(&"a state") { "; compare its `.text` or `.point`" } else { "" };
        let why = format!("`{operator}` compares {a} with {b}, so its answer never changes{hint}");
        // A script cannot catch this kind of error.
        return Err(EvalAltResult::ErrorSystem(String::new(), why.into()).into());
    }
    if is_search {
        return Ok(context.call_fn::<bool>("contains", (b, a))? == (operator == "in"));
    }
    context.call_native_fn(operator, (a, b))
}

/// The types that keep Rhai from comparing two values. `()` may be compared with anything, and
/// Rhai does compare an integer with a float, and a char with a string.
fn clash(a: &Dynamic, b: &Dynamic) -> Option<[&'static str; 2]> {
    if let (Ok(a), Ok(b)) = (a.as_array_ref(), b.as_array_ref()) {
        return a.iter().zip(b.iter()).find_map(|(a, b)| clash(a, b));
    }
    if let (Ok(a), Ok(b)) = (a.as_map_ref(), b.as_map_ref()) {
        return a.iter().find_map(|(key, a)| clash(a, b.get(key)?));
    }
    let both = |is: fn(&Dynamic) -> bool| is(a) && is(b);
    let comparable = a.type_id() == b.type_id()
        || a.is_unit()
        || b.is_unit()
        || both(|it| it.is_int() || it.is_float())
        || both(|it| it.is_char() || it.is_string());
    (!comparable).then(|| [a.type_name(), b.type_name()])
}

/// Refuses the mistakes that show without running `ast`, which [`parser`] made.
pub(crate) fn check(ast: &AST, library: &AST) -> Result<(), Error> {
    if drops_a_test(ast, library) {
        return Err(Error::new(
            "a comparison here is dropped, since only the last statement gives the answer; \
             join them with `&&`",
        ));
    }
    let mut never_equal = None;
    ast.walk(&mut |path| {
        if let Some(ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _))) =
            path.last()
        {
            never_equal = char_against_longer_text(call);
        }
        never_equal.is_none()
    });
    never_equal.map_or(Ok(()), |text| {
        Err(Error::new(format!("this compares one char with {text:?}, which it can never equal")))
    })
}

/// Whether a statement of `ast` only gives an answer, which nothing uses.
pub(crate) fn drops_a_test(ast: &AST, library: &AST) -> bool {
    let is_helper =
        |name: &str| library.iter_functions().chain(ast.iter_functions()).any(|it| it.name == name);
    let drops = |statements: &[Stmt]| statements.iter().any(|it| is_test(it, &is_helper));
    let before_last = |block: &[Stmt]| drops(block.split_last().map_or(&[], |(_, rest)| rest));
    let mut dropped = before_last(ast.statements())
        || ast.iter_functions().any(|it| before_last(&body(ast, it.name, it.params.len())));
    ast.walk(&mut |path| {
        match path.last() {
            Some(ASTNode::Stmt(Stmt::If(flow, _) | Stmt::TryCatch(flow, _))) => {
                dropped |= before_last(flow.body.statements());
                dropped |= before_last(flow.branch.statements());
            }
            Some(ASTNode::Stmt(Stmt::While(flow, _) | Stmt::Do(flow, ..))) => {
                dropped |= drops(flow.body.statements());
            }
            Some(ASTNode::Stmt(Stmt::For(parts, _))) => dropped |= drops(parts.2.body.statements()),
            Some(ASTNode::Stmt(Stmt::Block(block)) | ASTNode::Expr(Expr::Stmt(block))) => {
                dropped |= before_last(block.statements());
            }
            _ => {}
        }
        !dropped
    });
    dropped
}

/// The statements of a function, which Rhai shows only to a walk.
fn body(ast: &AST, name: &str, arity: usize) -> Vec<Stmt> {
    let mut alone = ast.clone_functions_only();
    alone.retain_functions(|_, _, it, n| (it, n) == (name, arity));
    let mut statements = Vec::new();
    alone.walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}

/// The string in `state.char_at(i) == "ab"`.
fn char_against_longer_text(call: &FnCallExpr) -> Option<String> {
    let is_char = |expr: &Expr| match last_link(expr) {
        Expr::MethodCall(call, _) | Expr::FnCall(call, _) => call.name == "char_at",
        other => matches!(other, Expr::CharConstant(..)),
    };
    match (operator(call)?, &call.args[..]) {
        (
            "==" | "!=",
            [Expr::StringConstant(text, _), other] | [other, Expr::StringConstant(text, _)],
        ) if is_char(other) && text.chars().count() != 1 => Some(text.to_string()),
        _ => None,
    }
}

/// The `c()` of `a.b.c()`.
fn last_link(expr: &Expr) -> &Expr {
    if let Expr::Dot(dot, ..) = expr { last_link(&dot.rhs) } else { expr }
}

/// Whether the value of `statement` may come from something that is only there for its value.
fn is_test(statement: &Stmt, is_helper: &dyn Fn(&str) -> bool) -> bool {
    let ends_in_test = |block: &[Stmt]| block.last().is_some_and(|last| is_test(last, is_helper));
    match statement {
        Stmt::Expr(expr) => is_test_expression(expr, is_helper),
        Stmt::FnCall(call, _) => is_question(call, is_helper),
        Stmt::Block(block) => ends_in_test(block.statements()),
        Stmt::If(flow, _) | Stmt::TryCatch(flow, _) => {
            ends_in_test(flow.body.statements()) || ends_in_test(flow.branch.statements())
        }
        Stmt::Switch(switch, _) => {
            switch.1.expressions.iter().any(|case| is_test_expression(&case.rhs, is_helper))
        }
        _ => false,
    }
}

fn is_test_expression(expr: &Expr, is_helper: &dyn Fn(&str) -> bool) -> bool {
    match last_link(expr) {
        Expr::Variable(..) | Expr::Property(..) | Expr::BoolConstant(..) => true,
        Expr::FnCall(call, _) | Expr::MethodCall(call, _) => is_question(call, is_helper),
        // `ok || complain()` uses the answer of `ok`.
        Expr::And(parts, _) | Expr::Or(parts, _) => {
            parts.last().is_some_and(|last| is_test_expression(last, is_helper))
        }
        Expr::Stmt(block) => block.statements().last().is_some_and(|it| is_test(it, is_helper)),
        _ => false,
    }
}

fn is_question(call: &FnCallExpr, is_helper: &dyn Fn(&str) -> bool) -> bool {
    let name = call.name.as_str();
    let is_known = QUESTIONS.contains(&name) || name.starts_with("is_") || property(name).is_some();
    operator(call).is_some() || is_known && call.namespace.is_empty() && !is_helper(name)
}
