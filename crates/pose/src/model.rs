//! The data of a trained model.

pub(crate) mod edge;
pub(crate) mod layout;
pub(crate) mod template;

use self::template::Template;

/// The templates of one or more classes, which are searched together. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct PoseModel {
    pub(crate) templates: Vec<Template>,
}

impl PoseModel {
    /// In the order of the looks that it was trained on.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }
}
