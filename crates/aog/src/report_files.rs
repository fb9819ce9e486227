//! The files of an HTML report: its page, and the folder beside it that a large one needs.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use aog_draw::{Card, HtmlReport, ReportSettings, is_report_data};

use crate::Model;
use crate::error::{Context, Result, ensure};
use crate::files::{create_parent, remove};
use crate::session::{Guard, Skip};

/// `report-files` for `report.html`.
pub(crate) fn data_folder(page: &Path) -> PathBuf {
    page.with_file_name(format!("{}-files", page.file_stem().unwrap_or_default().to_string_lossy()))
}

/// The files in a page's folder that are named as its data is, each with whether a report wrote it.
fn data_files(page: &Path) -> impl Iterator<Item = (PathBuf, bool)> {
    let files = data_folder(page).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter_map(|file| is_report_data(&file).map(|is_own| (file, is_own)))
}

/// Fails if the folder of a page cannot take its data, or an earlier report's may not be replaced.
pub(crate) fn claim_data(page: &Path, is_resumed: bool, guard: Guard) -> Result<()> {
    let folder = data_folder(page);
    guard.check_apart(&folder)?;
    let is_free = folder.is_dir() || folder.symlink_metadata().is_err();
    ensure!(is_free, "{} is no folder, and the report may need one of that name; move it away", folder.display());
    for (file, is_own) in data_files(page) {
        ensure!(is_own, "{} is not from a report, and so not even --force replaces it; move it away", file.display());
        guard.writes(&file)?;
        if !is_resumed {
            guard.permit(&file)?;
        }
    }
    Ok(())
}

/// Removes what an earlier report put into a page's folder, and the folder if nothing else is in it.
pub(crate) fn remove_data(page: &Path) -> Result<()> {
    let own: Vec<_> = data_files(page).filter(|(_, is_own)| *is_own).map(|(file, _)| file).collect();
    remove(&own, page.parent().unwrap_or(page))
}

/// A report that is being written.
pub(crate) struct ReportFiles {
    report: HtmlReport<BufWriter<File>>,
    page: PathBuf,
}

/// What the head of a report says.
pub(crate) struct Heading<'a> {
    /// What is shown, such as "Parses".
    pub(crate) subject: &'a str,
    pub(crate) model: &'a Model,
    /// Those that are counted, in natural order.
    pub(crate) classes: &'a [String],
    /// What was searched for, in words.
    pub(crate) search: &'a str,
    pub(crate) photos: usize,
}

impl ReportFiles {
    /// Replaces an earlier report, whose page and data must have been claimed.
    pub(crate) fn create(page: &Path, Heading { subject, model, classes, search, photos }: &Heading) -> Result<Self> {
        /// More names would not fit a title.
        const MOST_NAMED: usize = 4;
        let is_scene = matches!(model, Model::Scene(_));
        let names = match classes.len() {
            _ if is_scene => "scenes".to_owned(),
            ..=MOST_NAMED => classes.join(", "),
            count => format!("{count} classes"),
        };
        let mut settings = ReportSettings::new(format!("{subject}: {names}"), format!("Searched for {search}."));
        settings.portraits = model.portraits(classes);
        settings.sketches = model.sketches_of(classes);
        settings.folder = Some(data_folder(page));
        settings.photos = *photos;
        create_parent(page)?;
        let file = BufWriter::new(File::create(page).in_file(page)?);
        remove_data(page)?;
        Ok(Self { report: HtmlReport::with_settings(file, &settings).in_file(page)?, page: page.to_owned() })
    }

    pub(crate) fn add(&mut self, card: &Card) -> Result<()> {
        self.report.add(card).in_file(&self.page)
    }

    pub(crate) fn finish(mut self, skipped: &[Skip]) -> Result<()> {
        let listed = skipped.iter().try_for_each(|skip| self.report.skip(&skip.to_string()));
        listed.and_then(|()| self.report.finish()).map(drop).in_file(&self.page)
    }
}
