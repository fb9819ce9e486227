//! Opens a PDF within the limits, and keeps it open from one page to the next.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use hayro::hayro_syntax::{LoadPdfError, Pdf, PdfData};

use super::streams;
use crate::Cause;
use crate::decode::limits::check_room;
use crate::decode::version::Version;

/// The file is held whole.
const MOST_BYTES: u64 = 1 << 30;
const MOST_PAGES: usize = 10_000;

/// Opening a document for each page would take time in the square of their number.
static LATEST: Mutex<Option<(Version, Arc<Pdf>)>> = Mutex::new(None);
/// The inflated contents of the pages that were drawn from it, which `hayro` never lets go.
static KEPT_BYTES: AtomicU64 = AtomicU64::new(0);
/// Past this, the document's tables are read anew, which frees them.
const MOST_KEPT_BYTES: u64 = 8 << 20;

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
    let bytes = std::fs::read(path)?;
    if !streams::tables_fit(&bytes) {
        return Err(too_long());
    }
    let pdf = parse(bytes.into())?;
    match pdf.pages().len() {
        0 => Err(unreadable("no page is found in the PDF")),
        1..=MOST_PAGES => streams::objects_fit(&pdf).then_some(pdf).ok_or_else(too_long),
        pages => Err(unreadable(&format!("its {pages} pages are more than the limit of {MOST_PAGES}"))),
    }
}

fn parse(data: PdfData) -> Result<Pdf, Cause> {
    Pdf::new(data).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Cause::BadImage("the PDF needs a password; save a copy without".to_owned()),
        LoadPdfError::Invalid => unreadable("the PDF cannot be opened"),
    })
}

/// [`open`], unless this is the document that was asked for last.
pub(super) fn shared(path: &Path) -> Result<Arc<Pdf>, Cause> {
    let version = Version::of(path)?;
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let pdf = match latest.take().filter(|(known, _)| *known == version) {
        Some((_, pdf)) if KEPT_BYTES.load(Ordering::Relaxed) <= MOST_KEPT_BYTES => pdf,
        Some((_, pdf)) => {
            KEPT_BYTES.store(0, Ordering::Relaxed);
            Arc::new(parse(pdf.data().clone())?)
        }
        None => Arc::new(open(path)?),
    };
    *latest = Some((version, pdf.clone()));
    Ok(pdf)
}

pub(super) fn note_kept(bytes: u64) {
    KEPT_BYTES.fetch_add(bytes, Ordering::Relaxed);
}

pub(super) fn forget() {
    *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

pub(super) fn too_long() -> Cause {
    unreadable(&format!("a stream in the PDF inflates to more than the limit of {} MiB", streams::MOST_BYTES >> 20))
}

pub(super) fn unreadable(fault: &str) -> Cause {
    Cause::BadImage(format!("{fault}; `pdftoppm -r 200 -png FILE.pdf page`, from Poppler, may turn it into images"))
}
