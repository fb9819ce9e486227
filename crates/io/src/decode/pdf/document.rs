//! Opens a PDF within the limits, and keeps it open from one page to the next.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use hayro::hayro_syntax::{LoadPdfError, Pdf};

use crate::Cause;
use crate::decode::limits::check_room;

/// The file is held whole.
const MOST_BYTES: u64 = 1 << 30;
const MOST_PAGES: usize = 10_000;

/// A file's path, length and time of change.
type Version = (PathBuf, u64, Option<SystemTime>);

/// Opening a document for each page would take time in the square of their number.
static LATEST: Mutex<Option<(Version, Arc<Pdf>)>> = Mutex::new(None);

/// Never so for a pipe, whose first bytes would be lost.
pub(in crate::decode) fn is_pdf(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"%PDF"
}

pub(super) fn open(path: &Path) -> Result<Pdf, Cause> {
    let length = path.metadata()?.len();
    if length > MOST_BYTES {
        return Err(unreadable("the PDF is larger than the limit of 1 GiB"));
    }
    check_room(length)?;
    let pdf = Pdf::new(std::fs::read(path)?).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Cause::BadImage("the PDF needs a password; save a copy without".to_owned()),
        LoadPdfError::Invalid => unreadable("the PDF cannot be opened"),
    })?;
    match pdf.pages().len() {
        0 => Err(unreadable("no page is found in the PDF")),
        1..=MOST_PAGES => Ok(pdf),
        pages => Err(unreadable(&format!("its {pages} pages are more than the limit of {MOST_PAGES}"))),
    }
}

/// [`open`], unless this is the document that was asked for last.
pub(super) fn shared(path: &Path) -> Result<Arc<Pdf>, Cause> {
    let metadata = path.metadata()?;
    let version = (path.to_owned(), metadata.len(), metadata.modified().ok());
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let pdf = match latest.take().filter(|(known, _)| *known == version) {
        Some((_, pdf)) => pdf,
        None => Arc::new(open(path)?),
    };
    *latest = Some((version, pdf.clone()));
    Ok(pdf)
}

pub(super) fn forget() {
    *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

pub(super) fn unreadable(fault: &str) -> Cause {
    Cause::BadImage(format!("{fault}; `pdftoppm -r 200 -png FILE.pdf page`, from Poppler, may turn it into images"))
}
