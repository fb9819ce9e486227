//! Keeps an `objects.csv` that someone has corrected: it may serve as labels, and every run writes it anew.

use std::fs;
use std::path::Path;

use crate::error::{Context, Result};
use crate::files::checksum;
use crate::session::Session;

/// Holds the checksum of the table as the last run finished it.
const SEAL: &str = ".aog-table";

pub(super) fn seal(table: &Path) -> Result<()> {
    Ok(aog_io::write_atomically(table.with_file_name(SEAL), checksum(table).unwrap_or_default().as_bytes())?)
}

/// Renames the table if it has changed since it was sealed.
pub(super) fn set_aside(table: &Path, session: &Session) -> Result<()> {
    let seal = table.with_file_name(SEAL);
    let Ok(sealed) = fs::read_to_string(&seal) else { return Ok(()) };
    if checksum(table).is_some_and(|now| now != sealed) {
        let mut names = (1..).map(|number| table.with_extension(format!("corrected{number}.csv")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        fs::rename(table, &kept).in_file(table)?;
        session.warn(format_args!("{} has been changed, and is kept as {}", table.display(), kept.display()));
    }
    fs::remove_file(&seal).in_file(&seal)
}
