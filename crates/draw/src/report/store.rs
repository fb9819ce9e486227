//! Where the bodies of photos go: into the page while it is small, and else each into a script beside it.
//!
//! A page opened from a disk may load scripts, but not JSON. And pictures inside scripts cannot be taken for photos.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::json::script_text;

/// What every script calls. `page/data.js` defines it.
const CALL: &str = "aogReport(";

/// JSON that is read on demand.
#[derive(Debug, Clone)]
pub(super) struct Body {
    text: String,
    hash: u64,
}

impl Body {
    pub(super) fn new(value: &Value) -> Self {
        let text = script_text(value);
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        Self { hash: hasher.finish(), text }
    }

    /// By this a page that was kept knows that a later run has replaced its scripts.
    pub(super) fn key(&self) -> u32 {
        self.hash as u32
    }
}

#[derive(Debug)]
pub(super) struct Store {
    folder: Option<PathBuf>,
    /// The bytes that the page may still take.
    room: usize,
}

impl Store {
    pub(super) fn new(folder: Option<PathBuf>, photos: usize) -> Self {
        /// A page of this size still opens at once, and can be sent by mail.
        const MOST_BYTES: usize = 20_000_000;
        /// More photos would hardly ever fit, so the page is better left light.
        const MOST_PHOTOS: usize = 300;
        Self { folder, room: if photos > MOST_PHOTOS { 0 } else { MOST_BYTES } }
    }

    pub(super) fn folder_name(&self) -> Option<String> {
        Some(self.folder.as_ref()?.file_name()?.to_string_lossy().into_owned())
    }

    /// `name` is the number of a photo, and perhaps that of a tile after a dash.
    pub(super) fn put(&mut self, page: &mut dyn Write, name: &str, body: &Body) -> io::Result<()> {
        let Some(folder) = self.folder.as_ref().filter(|_| body.text.len() > self.room) else {
            self.room = self.room.saturating_sub(body.text.len());
            return writeln!(page, r#"<script type="application/json" id="body{name}">{}</script>"#, body.text);
        };
        let path = folder.join(format!("{name}.js"));
        let write = || {
            fs::create_dir_all(folder)?;
            let mut file = File::create_new(&path)?;
            [&format!("{CALL}{},", body.key()), &body.text, ");\n"]
                .iter()
                .try_for_each(|it| file.write_all(it.as_bytes()))
        };
        write().map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}

/// Whether a file is one that a report wrote into its [folder](crate::ReportSettings::folder), or began to write.
/// None if it is not even named like one, and so is in no report's way.
pub fn is_report_data(file: &Path) -> Option<bool> {
    file.file_name()?
        .to_str()?
        .strip_suffix(".js")?
        .splitn(2, '-')
        .try_for_each(|it| it.parse::<usize>().ok().map(drop))?;
    let mut start = Vec::new();
    let is_plain = file.symlink_metadata().is_ok_and(|it| it.is_file());
    let is_read =
        is_plain && File::open(file).and_then(|it| it.take(CALL.len() as u64).read_to_end(&mut start)).is_ok();
    Some(is_read && CALL.as_bytes().starts_with(&start))
}
