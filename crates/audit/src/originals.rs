//! Finds the editors that have the commands which the subjects replace or imitate.

use std::collections::BTreeMap;

use caretcheck_core::Target;
use caretcheck_search::Subject;

/// Gives each subject the name of its original's editor. Gives a warning for each that cannot be started.
pub(crate) fn find(subjects: &mut [Subject], target: &dyn Target) -> Vec<String> {
    let mut names = BTreeMap::new();
    for subject in subjects {
        let Some(original) = &subject.command.original else { continue };
        let open =
            || Ok(target.open_original(original.editor.as_deref())?.abilities().name.clone());
        let name: &Result<String, caretcheck_core::Error> =
            names.entry(original.editor.clone()).or_insert_with(open);
        subject.original_editor = name.clone().ok();
    }
    let errors = names.into_values().filter_map(Result::err);
    errors
        .map(|error| format!("not compared with the commands that these stand in for: {error}"))
        .collect()
}
