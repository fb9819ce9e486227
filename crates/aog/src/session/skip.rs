//! An input that is left out.

use std::fmt::Display;

use aog_io::Cause;

use crate::error::{Result, ensure};

/// An input that could not be used, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skip {
    /// The input.
    pub file: String,
    /// Why it could not be used.
    pub cause: String,
    is_for_memory: bool,
}

impl Skip {
    /// From the name of an input, and the cause.
    pub fn new(file: impl Display, cause: impl Display) -> Self {
        Self { file: file.to_string(), cause: cause.to_string(), is_for_memory: false }
    }

    pub(crate) fn with_hint(file: impl Display, cause: &Cause) -> Self {
        let hint = if matches!(cause, Cause::TooManyPixels { .. }) { "; --max-pixels raises it" } else { "" };
        let is_for_memory = match cause {
            Cause::System(error) => error.kind() == std::io::ErrorKind::OutOfMemory,
            other => matches!(other, Cause::OutOfMemory(_)),
        };
        Self { is_for_memory, ..Self::new(file, format_args!("{cause}{hint}")) }
    }

    /// Fails if memory ran out. A model or a score of the photos that happened to fit would pass for that of all.
    pub(crate) fn check_memory(&self) -> Result<()> {
        ensure!(!self.is_for_memory, "{self}; free some memory, or try fewer --threads or smaller images");
        Ok(())
    }
}

impl From<&aog_io::Error> for Skip {
    fn from(error: &aog_io::Error) -> Self {
        Self::with_hint(error.path.display(), &error.cause)
    }
}

impl From<aog_io::Error> for Skip {
    fn from(error: aog_io::Error) -> Self {
        Self::from(&error)
    }
}

impl Display for Skip {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.file, self.cause)
    }
}
