//! What is written of one image. It is made in parallel, and is small beside the image.

use std::path::{Path, PathBuf};

use aog_draw::Card;
use aog_vision::Scene;
use serde_json::Value;

use super::coco::CocoIds;
use super::folder::Input;
use super::journal::{self, Span};
use super::leftovers::Leftovers;
use crate::error::Result;
use crate::export::json::ImageLine;
use crate::export::restore;
use crate::files::create_parent;
use crate::{Detection, Findings, Image, Mask, Model};

pub(super) struct Record {
    pub(super) line: ImageLine,
    /// Where the line is, if an earlier run wrote it.
    pub(super) written: Option<Span>,
    pub(super) card: Option<Card>,
    pub(super) coco: Vec<Value>,
    picture: Option<(PathBuf, Picture)>,
    correctable: Option<Correctable>,
}

enum Picture {
    Mask(Mask),
    Labels(Scene),
}

/// A file for LabelMe.
struct Correctable {
    file: PathBuf,
    photo: PathBuf,
    objects: Vec<Detection>,
    embedded: Option<Image>,
}

impl Record {
    pub(super) fn new(input: &Input, checksum: Option<String>, image: &Image, findings: &Findings) -> Self {
        let union =
            || Mask::union(image.width(), image.height(), findings.objects.iter().flat_map(|object| &object.mask));
        let picture = || findings.scene.clone().map_or_else(|| Picture::Mask(union()), Picture::Labels);
        let line = ImageLine::new(&input.page, checksum, image, findings);
        Self { picture: input.mask.clone().map(|file| (file, picture())), ..Self::bare(line, None) }
    }

    /// The record of an image that an earlier run finished, and what its line says was found.
    pub(super) fn restore(parses: &Path, span: &Span, model: &Model) -> Result<(Self, Findings)> {
        let line = journal::read_line(parses, span)?;
        let findings = restore::findings(&line, model);
        Ok((Self::bare(line, Some(span.clone())), findings))
    }

    fn bare(line: ImageLine, written: Option<Span>) -> Self {
        Self { line, written, card: None, coco: Vec::new(), picture: None, correctable: None }
    }

    pub(super) fn add_card(&mut self, input: &Input, image: &Image, findings: &Findings) {
        self.card = Some(Card::new(&input.page.to_string(), image, findings));
    }

    pub(super) fn add_coco(&mut self, input: &Input, findings: &Findings, ids: &CocoIds) {
        self.coco = ids.results(input, (self.line.width, self.line.height), findings);
    }

    pub(super) fn add_labelme(&mut self, input: &Input, image: Image, findings: Findings) {
        let photo = input.page.file.clone();
        // LabelMe opens only first pages, and takes a backslash for a folder's end.
        let is_plain = photo.file_name().and_then(|name| name.to_str()).is_some_and(|name| !name.contains('\\'));
        let embedded = (input.page.number > 1 || !is_plain).then_some(image);
        self.correctable =
            input.labelme.clone().map(|file| Correctable { file, photo, objects: findings.objects, embedded });
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        self.line.objects().iter().map(|object| object.label.as_str())
    }

    pub(super) fn shares(&self) -> impl Iterator<Item = (&str, f64)> {
        self.line.classes.iter().map(|(class, &share)| (class.as_str(), share))
    }

    pub(super) fn write_picture(&self, leftovers: &Leftovers) -> Result<()> {
        let Some((file, picture)) = self.picture.as_ref().filter(|(file, _)| !leftovers.is_corrected(file)) else {
            return Ok(());
        };
        create_parent(file)?;
        Ok(match picture {
            Picture::Mask(mask) => aog_io::write_mask(file, mask),
            Picture::Labels(scene) => aog_io::write_image(file, &scene.labels.painted(&scene.classes)),
        }?)
    }

    pub(super) fn write_labelme(&self) -> Result<()> {
        let Some(Correctable { file, photo, objects, embedded }) = &self.correctable else { return Ok(()) };
        create_parent(file)?;
        Ok(aog_io::write_labelme(file, photo, (self.line.width, self.line.height), objects, embedded.as_ref())?)
    }
}
