//! The page of a model's mistakes.

use std::path::Path;

use aog_draw::Card;

use crate::error::{Result, ensure};
use crate::files::{check_writable, has_extension};
use crate::report_files::{Heading, ReportFiles, claim_data, data_folder};
use crate::{Session, Skip};

/// Touches no file until there is a photo, so a run that measures nothing spoils no earlier report.
pub(super) struct Mistakes<'a> {
    page: &'a Path,
    heading: Heading<'a>,
    files: Option<ReportFiles>,
}

impl<'a> Mistakes<'a> {
    /// Checks, before any work is done, that the page and its data may be written, and keeps other runs from them.
    pub(super) fn claim(page: &'a Path, heading: Heading<'a>, session: &Session) -> Result<Self> {
        // Lists of classes or of photos do not show what they are, so the extension must tell that it is none.
        let is_html = has_extension(page, "html") || has_extension(page, "htm");
        ensure!(is_html, "{}: the name of a report must end in .html", page.display());
        let guard = session.guard();
        guard.claim(page)?;
        claim_data(page, false, guard)?;
        guard.lock(&data_folder(page))?;
        check_writable(page)?;
        Ok(Self { page, heading, files: None })
    }

    pub(super) fn add(&mut self, card: &Card) -> Result<()> {
        let files = self.files.take().map_or_else(|| ReportFiles::create(self.page, &self.heading), Ok)?;
        self.files.insert(files).add(card)
    }

    pub(super) fn finish(self, skipped: &[Skip]) -> Result<()> {
        self.files.map_or(Ok(()), |files| files.finish(skipped))
    }
}
