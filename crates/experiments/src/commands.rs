//! One module for each chore, and what they share.

pub(crate) mod accuracy;
pub(crate) mod figures;
pub(crate) mod prepare;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use aog_experiments::Document;

#[derive(clap::Args)]
struct Record {
    /// The document that holds the tables [default: docs/results.md of this checkout]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

impl Record {
    fn path(&self) -> &Path {
        self.results.as_deref().unwrap_or(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/results.md")))
    }

    fn read(&self) -> Result<Document> {
        let text = std::fs::read_to_string(self.path());
        Ok(text.with_context(|| format!("cannot read {}", self.path().display()))?.into())
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("it is not a folder")
}
