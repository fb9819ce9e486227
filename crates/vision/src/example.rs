use crate::{Error, Image, Mask};

/// One labelled object.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Annotation {
    /// The name of its class.
    pub label: String,
    /// Its pixels. The mask covers the whole photo, at any resolution.
    pub mask: Option<Mask>,
}

impl Annotation {
    /// An object given by its pixels.
    pub fn from_mask(label: impl Into<String>, mask: Mask) -> Result<Self, Error> {
        mask.bounds().ok_or(Error::EmptyMask)?;
        Ok(Self { label: label.into(), mask: Some(mask) })
    }
}

/// A photo and the objects that were labelled in it. What is unlabelled need not be background.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// What messages call it, usually its path.
    pub name: String,
    /// The photo.
    pub image: Image,
    /// Its labelled objects.
    pub objects: Vec<Annotation>,
}

impl Example {
    /// An example from its name, photo and objects.
    pub fn new(name: impl Into<String>, image: Image, objects: Vec<Annotation>) -> Self {
        Self { name: name.into(), image, objects }
    }
}
