//! Keeps a table that someone has corrected: it may serve as labels, and every run writes it anew.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::TABLE;
use crate::error::{Context, Result};
use crate::files::checksum;
use crate::session::Session;

/// The file that holds the checksum of a table as the last run finished it.
fn seal_of(table: &Path) -> PathBuf {
    let seal = table.with_file_name(".aog-table");
    if table.ends_with(TABLE) { seal } else { seal.with_extension(table.file_stem().unwrap_or_default()) }
}

pub(super) fn seal(table: &Path) -> Result<()> {
    Ok(aog_io::write_atomically(seal_of(table), checksum(table).unwrap_or_default().as_bytes())?)
}

/// Whether someone has changed a table since its run finished it.
pub(crate) fn is_changed(table: &Path) -> bool {
    fs::read_to_string(seal_of(table)).is_ok_and(|sealed| checksum(table).is_some_and(|now| now != sealed))
}

/// Renames the table if it has changed since it was sealed.
pub(super) fn set_aside(table: &Path, session: &Session) -> Result<()> {
    let seal = seal_of(table);
    if !seal.is_file() {
        return Ok(());
    }
    if is_changed(table) {
        let extension = table.extension().unwrap_or_default().display();
        let mut names = (1..).map(|number| table.with_extension(format!("corrected{number}.{extension}")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        fs::rename(table, &kept).in_file(table)?;
        session.warn(format_args!("{} has been changed, and is kept as {}", table.display(), kept.display()));
    }
    fs::remove_file(&seal).in_file(&seal)
}
