//! An engine that cannot reach outside, and whose every run ends.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::module_resolvers::DummyModuleResolver;
use rhai::{Dynamic, Engine, Position};

use crate::meter::Meter;
use crate::{api, builtins, helpers, sizes, strict};

/// How many lines a library may print to standard error before the rest is dropped.
const PRINTED_LINES: usize = 200;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ends the running commands of every Rhai target in the process, and rejects all further cases.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) struct Sandbox {
    pub engine: Engine,
    pub meter: Rc<Meter>,
}

impl Sandbox {
    /// Nothing ends it early but its allowance.
    pub(crate) fn new() -> Self {
        Self::stopping_when(Meter::is_spent)
    }

    /// It also ends after [`interrupt`].
    pub(crate) fn interruptible() -> Self {
        Self::stopping_when(|meter| meter.is_spent() || INTERRUPTED.load(Ordering::Relaxed))
    }

    fn stopping_when(must_stop: impl Fn(&Meter) -> bool + 'static) -> Self {
        let (mut engine, meter) = (Engine::new(), Rc::new(Meter::default()));
        // Rhai's own depth limits differ between debug and release builds.
        engine.set_max_call_levels(200).set_max_expr_depths(128, 128).set_max_variables(4096);
        engine.set_module_resolver(DummyModuleResolver).disable_symbol("eval");
        // The size limits do not see curried values, which can double with each operation.
        engine.disable_symbol("curry");
        builtins::register(&mut engine, &meter);
        sizes::register(&mut engine, &meter);
        strict::register(&mut engine);

        let printed = Cell::new(0);
        let print = Rc::new(move |text: &str| {
            if printed.replace(printed.get() + 1) < PRINTED_LINES {
                let start: String = text.chars().take(2000).collect();
                let line = caretcheck_core::chars::visible(&start) + "\n";
                let line = caretcheck_core::workflow::escape_commands(&line);
                // A closed standard error is no fault of the script.
                let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
            }
        });
        let debug = print.clone();
        engine.on_print(move |text| print(text)).on_debug(move |text, _, _| debug(text));

        let watched = meter.clone();
        // Rhai's own count forgets what ran in a callback, such as that of `map`.
        engine.on_progress(move |_| {
            watched.spend(1);
            must_stop(&watched).then_some(Dynamic::UNIT)
        });
        api::register(&mut engine, &meter);
        let scans = helpers::register(&mut engine, &meter);
        helpers::objects::register(&mut engine, &scans);
        let mut sandbox = Self { engine, meter };
        sandbox.allow(0, 1);
        sandbox
    }

    /// Turns the debugger on, which gives `reached` each place that runs, and makes the charges of
    /// [`sizes`] exact.
    pub(crate) fn watch(&mut self, reached: impl Fn(Position) + 'static) {
        let (meter, last_variable) = (self.meter.clone(), Cell::new(None));
        #[expect(deprecated, reason = "Rhai marks its debugger as volatile, not as going away")]
        self.engine.register_debugger(
            |_, debugger| debugger,
            move |_, event, node, _, position| {
                if matches!(event, DebuggerEvent::Start | DebuggerEvent::Step) {
                    sizes::note_cheap_use(&meter, node, &last_variable);
                    if !position.is_none() {
                        reached(position);
                    }
                }
                Ok(DebuggerCommand::StepInto)
            },
        );
    }

    /// Like [`Meter::allow`], and scales Rhai's own size limits to match.
    pub(crate) fn allow(&mut self, chars: usize, repeats: u64) {
        self.meter.allow(chars, repeats);
        self.engine.set_max_string_size(4 * self.meter.longest_buffer());
        self.engine.set_max_array_size(20_000 + 4 * chars).set_max_map_size(20_000 + 4 * chars);
    }
}
