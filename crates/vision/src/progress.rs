//! What training and search tell an observer.

/// How far training or discovery has come. It displays as what is being done, such as `horse: learning weights`.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The class being learned, where classes are learned one by one.
    pub label: Option<&'a str>,
    /// What is being done, in words.
    pub stage: &'static str,
    /// Steps finished, over all classes.
    pub done: usize,
    /// Steps in all.
    pub total: usize,
}

impl<'a> Progress<'a> {
    /// Within a stage, after `done` steps.
    pub fn new(label: Option<&'a str>, stage: &'static str, done: usize, total: usize) -> Self {
        Self { label, stage, done, total }
    }
}

impl std::fmt::Display for Progress<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.label {
            Some(label) => write!(formatter, "{label}: {}", self.stage),
            None => formatter.write_str(self.stage),
        }
    }
}
