//! What is written of one image. It is made in parallel, and is small beside the image.

use std::path::Path;

use aog_draw::Card;
use aog_io::{Draft, Instances, count_pages, opens_in_labelme};
use aog_vision::{ParseSettings, Rect, Scene};
use serde_json::Value;

use super::coco::CocoIds;
use super::folder::Input;
use super::journal::{self, Span};
use super::leftovers::{Leftovers, is_untouched};
use crate::classes::Classes;
use crate::error::Result;
use crate::export::json::ImageLine;
use crate::export::restore;
use crate::files::{create_parent, remove};
use crate::{Detection, Findings, Image};

pub(super) struct Record<'a> {
    pub(super) input: &'a Input,
    pub(super) line: ImageLine,
    /// Where the line is, if an earlier run wrote it.
    pub(super) written: Option<Span>,
    pub(super) card: Option<Card>,
    pub(super) coco: Vec<Value>,
    picture: Option<Picture>,
    labelme: Option<Correctable>,
    /// The objects for ImageJ.
    rois: Option<Vec<Detection>>,
}

enum Picture {
    Objects(Instances),
    Labels(Scene),
}

/// A file for LabelMe.
struct Correctable {
    objects: Vec<Detection>,
    embedded: Option<Image>,
    /// Where nothing was reported, which must not pass for background.
    unsearched: Vec<Rect>,
}

impl<'a> Record<'a> {
    pub(super) fn new(input: &'a Input, line: ImageLine, findings: &Findings) -> Self {
        let instances = || Instances::new(line.width, line.height, findings.objects.iter().map(|it| it.mask.as_ref()));
        let picture = || findings.scene.clone().map_or_else(|| Picture::Objects(instances()), Picture::Labels);
        Self { picture: input.mask.is_some().then(picture), ..Self::bare(input, line, None) }
    }

    /// The record of an image that an earlier run finished, and what its line says was found.
    pub(super) fn restore(input: &'a Input, parses: &Path, span: &Span, classes: &Classes) -> Result<(Self, Findings)> {
        let line = journal::read_line(parses, span)?;
        let findings = restore::findings(&line, classes);
        Ok((Self::bare(input, line, Some(span.clone())), findings))
    }

    fn bare(input: &'a Input, line: ImageLine, written: Option<Span>) -> Self {
        Self { input, line, written, card: None, coco: Vec::new(), picture: None, labelme: None, rois: None }
    }

    /// Without an image its objects still count, as they do in the tables.
    pub(super) fn add_card(&mut self, image: Option<&Image>, findings: &Findings, threshold: f32) {
        let is_corrected = self.input.correctables().any(|file| file.is_file() && !is_untouched(file));
        let name = format!("{}{}", self.input.page, if is_corrected { " (reviewed before)" } else { "" });
        let frame = Rect::new(0.0, 0.0, self.line.width as f32, self.line.height as f32);
        self.card = match image {
            Some(image) => Some(Card::at_threshold(&name, image, findings, threshold)),
            None => self.line.objects.is_some().then(|| Card::without_image(&name, frame, findings, threshold)),
        };
    }

    pub(super) fn add_coco(&mut self, findings: &Findings, ids: &CocoIds) {
        self.coco = ids.results(self.input, (self.line.width, self.line.height), findings);
    }

    /// From the line, so that a resumed run writes the same bytes.
    pub(super) fn add_rois(&mut self, classes: &Classes) {
        self.rois = Some(restore::findings(&self.line, classes).objects);
    }

    pub(super) fn add_labelme(&mut self, image: Image, findings: Findings, search: &ParseSettings) {
        let page = &self.input.page;
        let unsearched = search.left_out(&image.bounds());
        let embedded = (page.number > 1 || !opens_in_labelme(&page.file)).then_some(image);
        self.labelme = Some(Correctable { objects: findings.objects, embedded, unsearched });
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        self.line.objects().iter().map(|object| object.label.as_str())
    }

    pub(super) fn shares(&self) -> impl Iterator<Item = (&str, f64)> {
        self.line.classes.iter().map(|(class, &share)| (class.as_str(), share))
    }

    pub(super) fn write_pictures(&self, leftovers: &Leftovers) -> Result<()> {
        let Some(picture) = &self.picture else { return Ok(()) };
        for file in self.input.pictures().filter(|file| !leftovers.is_corrected(file)) {
            create_parent(file)?;
            match picture {
                Picture::Objects(objects) if self.input.instances.as_ref() == Some(file) => objects.write(file),
                Picture::Objects(objects) => aog_io::write_mask(file, &objects.union()),
                Picture::Labels(scene) => aog_io::write_image(file, &scene.labels.painted(&scene.classes)),
            }?;
        }
        Ok(())
    }

    pub(super) fn write_labelme(&self, classes: &Classes) -> Result<()> {
        let Some((file, Correctable { objects, embedded, unsearched })) =
            self.input.labelme.as_ref().zip(self.labelme.as_ref())
        else {
            return Ok(());
        };
        create_parent(file)?;
        let mut draft = Draft::new(&self.input.page.file, (self.line.width, self.line.height), objects);
        draft.page = self.input.page.number;
        draft.checksum = self.line.checksum.as_ref().and_then(|digits| u32::from_str_radix(digits, 16).ok());
        draft.embedded = embedded.as_ref();
        draft.classes = classes.labels.iter().map(String::as_str).collect();
        draft.ignored = unsearched.iter().map(|&bounds| ("", bounds)).collect();
        Ok(draft.write(file)?)
    }

    pub(super) fn write_rois(&self, root: &Path) -> Result<()> {
        let Some((file, objects)) = self.input.imagej.as_ref().zip(self.rois.as_ref()) else { return Ok(()) };
        // ImageJ refuses an empty set.
        if objects.is_empty() {
            return if file.exists() { remove(std::slice::from_ref(file), root) } else { Ok(()) };
        }
        create_parent(file)?;
        let page = &self.input.page;
        let position = if page.number > 1 || count_pages(&page.file) > 1 { page.number } else { 0 };
        Ok(aog_io::write_rois(file, &page.file, position, objects, true)?)
    }
}
