//! The names of classes, alike for every format.

use std::collections::BTreeSet;

use crate::Cause;

/// What a class is called when neither the data nor the settings name it.
pub const UNNAMED_CLASS: &str = "object";

/// Refuses the first of the `wanted` classes that the data does not have.
pub(super) fn check_known(wanted: &[String], known: BTreeSet<String>) -> Result<(), Cause> {
    match wanted.iter().find(|&name| !known.contains(name)) {
        Some(name) => Err(Cause::UnknownClass { name: name.clone(), known: known.into_iter().collect() }),
        None => Ok(()),
    }
}
