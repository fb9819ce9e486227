//! A batch whose images are parsed elsewhere.

use crate::error::Result;
use crate::{Page, Parsed, Skip};

/// Parses the images of a [`Batch`](crate::Batch) in other processes, by [`Parsed::of_page`] with the same model and
/// search. The batch alone writes, so work that is lost and done again leaves no trace.
pub trait Workers: Sync {
    /// Is told, once, of all pages that no earlier run has finished.
    fn begin(&self, pages: &[&Page]) -> Result<()>;

    /// Waits for one of them. Each is asked for once, in about their order. An error ends the run, and a skip does not.
    fn take(&self, page: &Page) -> Result<Result<Parsed, Skip>>;
}
