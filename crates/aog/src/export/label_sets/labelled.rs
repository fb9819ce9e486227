//! One photo's labels, as every format is written from them.

use std::path::PathBuf;

use aog_io::Scale;
use aog_vision::{Annotation, Scene};

use crate::Detection;
use crate::export::json::RunLengths;

pub(crate) struct Labelled {
    /// Of its files in a set, without an extension.
    pub(crate) name: String,
    /// The photo's own file, if every tool reads that right.
    pub(crate) original: Option<PathBuf>,
    pub(crate) id: String,
    pub(crate) scale: Option<Scale>,
    pub(crate) size: (usize, usize),
    pub(crate) objects: Vec<Detection>,
    /// The area and pixels of each object, once it is [`shelved`](Self::shelved).
    pub(crate) runs: Vec<Option<(usize, RunLengths)>>,
    pub(crate) ignored: Vec<Annotation>,
    pub(crate) scene: Option<Scene>,
    /// Whether nobody has gone over a model's finds in it.
    pub(crate) is_prediction: bool,
}

impl Labelled {
    /// With no more than the files that list all photos need.
    pub(crate) fn shelved(mut self) -> Self {
        let runs = |object: &mut Detection| {
            object.parse.children.clear();
            object.mask.take().map(|mask| (mask.area(), RunLengths::new(&mask)))
        };
        self.runs = self.objects.iter_mut().map(runs).collect();
        self.ignored.iter_mut().for_each(|region| region.mask = None);
        Self { scene: None, ..self }
    }

    pub(super) fn file_name(&self) -> String {
        let extension = self.original.as_ref().and_then(|file| file.extension()?.to_str());
        format!("{}.{}", self.name, extension.unwrap_or("png"))
    }
}
