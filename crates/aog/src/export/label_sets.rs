//! Labelled data in every format that is read. Each set is a folder with copies of its photos.

pub(crate) mod coco;
mod labelled;
mod pictures;
mod table;
mod xml;
mod yolo;

use std::path::Path;

use aog_io::{Draft, write_compact_image, write_rois};

pub(crate) use self::labelled::Labelled;
use super::deeplabcut::Frames;
use super::tps::TpsPhoto;
use crate::Image;
use crate::classes::Classes;
use crate::error::{Context, Result, ensure};
use crate::files::{create_parent, write};

/// A format of labelled data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LabelFormat {
    /// COCO's JSON, with boxes, masks and keypoints.
    Coco,
    /// Pascal VOC's XML, with boxes.
    Voc,
    /// LabelMe's JSON, with boxes, polygons and keypoints.
    LabelMe,
    /// Ultralytics' YOLO, with keypoints, or else polygons, or else boxes.
    Yolo,
    /// The XML of dlib's imglab, with boxes and keypoints.
    Dlib,
    /// A CSV table, with boxes and keypoints.
    Table,
    /// DeepLabCut's labels, with keypoints.
    DeepLabCut,
    /// A TPS file, with keypoints.
    Tps,
    /// ImageJ's ROIs, with keypoints, or else outlines, or else boxes.
    ImageJ,
    /// An instance mask for each class in each photo.
    Masks,
    /// Label images of scenes.
    Scenes,
}

impl LabelFormat {
    /// Every format.
    pub const ALL: [Self; 11] = [
        Self::Coco,
        Self::Voc,
        Self::LabelMe,
        Self::Yolo,
        Self::Dlib,
        Self::Table,
        Self::DeepLabCut,
        Self::Tps,
        Self::ImageJ,
        Self::Masks,
        Self::Scenes,
    ];

    /// Its name in lower case, which is also that of its folder.
    pub fn name(self) -> &'static str {
        ["coco", "voc", "labelme", "yolo", "dlib", "csv", "deeplabcut", "tps", "imagej", "masks", "scenes"]
            [self as usize]
    }

    /// Refuses labels that it cannot hold.
    pub(crate) fn check(self, classes: &Classes, are_scenes: bool) -> Result<()> {
        let name = self.name();
        ensure!(
            are_scenes || self != Self::Scenes,
            "--format scenes is for labelled pixels, and these labels are objects"
        );
        ensure!(!are_scenes || self == Self::Scenes, "--format {name} is for objects, and these labels are scenes");
        ensure!(classes.segments || self != Self::Masks, "--format masks needs outlines, and the labels have none");
        let has_points = !classes.skeletons.is_empty();
        ensure!(
            has_points || !matches!(self, Self::Tps | Self::DeepLabCut),
            "--format {name} needs keypoints, and the labels have none"
        );
        ensure!(
            !(has_points && matches!(self, Self::Tps | Self::Yolo)) || classes.point_count().is_some(),
            "--format {name} needs as many keypoints in every class"
        );
        Ok(())
    }

    pub(crate) fn holds_ignored(self) -> bool {
        matches!(self, Self::Coco | Self::Voc | Self::LabelMe | Self::Dlib | Self::Table)
    }

    /// Of a photo, within the set.
    fn path_of(self, photo: &Labelled) -> String {
        let folder = match self {
            Self::Voc => "JPEGImages",
            Self::DeepLabCut => "labeled-data/images",
            _ => "images",
        };
        format!("{folder}/{}", photo.file_name())
    }

    /// Whether a photo's labels can be said, since some formats have no way to say that it is empty.
    fn holds(self, photo: &Labelled) -> bool {
        match self {
            Self::Masks => photo.objects.iter().any(|object| object.mask.is_some()),
            Self::Tps | Self::DeepLabCut => photo.objects.iter().any(|object| object.keypoints.is_some()),
            Self::ImageJ => !photo.objects.is_empty(),
            _ => true,
        }
    }

    /// Writes a photo into a set, with the files that are its own.
    pub(crate) fn write_photo(self, set: &Path, photo: &Labelled, image: &Image, classes: &Classes) -> Result<()> {
        if !self.holds(photo) {
            return Ok(());
        }
        let copy = set.join(self.path_of(photo));
        create_parent(&copy)?;
        match &photo.original {
            // Not its permissions, which may forbid replacing it.
            Some(original) => write(&copy, std::fs::read(original).in_file(original)?)?,
            None => write_compact_image(&copy, image)?,
        }
        let name = &photo.name;
        match self {
            Self::Voc => write(&set.join(format!("Annotations/{name}.xml")), xml::voc(photo, classes)),
            Self::Yolo => write(&set.join(format!("labels/{name}.txt")), yolo::lines(photo, classes)),
            Self::ImageJ => Ok(write_rois(copy.with_extension("zip"), &copy, 0, &photo.objects, photo.is_prediction)?),
            Self::Masks => pictures::write_masks(set, photo),
            Self::Scenes => pictures::write_scene(set, photo),
            Self::LabelMe => {
                let mut draft = Draft::new(&copy, photo.size, &photo.objects);
                draft.is_prediction = photo.is_prediction;
                draft.classes = classes.labels.iter().map(String::as_str).collect();
                draft.ignored = photo.ignored.iter().map(|region| (region.label.as_str(), region.bounds)).collect();
                Ok(draft.write(copy.with_extension("json"))?)
            }
            Self::Coco | Self::Dlib | Self::Table | Self::DeepLabCut | Self::Tps => Ok(()),
        }
    }

    /// Writes what all photos of a set share.
    pub(crate) fn write_list(self, set: &Path, photos: &[Labelled], classes: &Classes) -> Result<()> {
        let photos: Vec<_> = photos.iter().filter(|it| self.holds(it)).map(|it| (self.path_of(it), it)).collect();
        match self {
            Self::Coco => write(&set.join("annotations.json"), coco::document(&photos, classes)),
            Self::Dlib => write(&set.join("annotations.xml"), xml::dlib(&photos)),
            Self::Table => write(&set.join("labels.csv"), table::rows(&photos, classes).in_file(set)?),
            Self::Yolo => write(&set.join("data.yaml"), yolo::config(classes)),
            Self::Scenes => write(&set.join("classes.csv"), pictures::legend(classes).in_file(set)?),
            Self::DeepLabCut => {
                let mut frames = Frames::of_labels();
                photos.into_iter().for_each(|(path, photo)| frames.add(path, &photo.objects));
                let mut bytes = Vec::new();
                frames.write(&mut bytes, classes).in_file(set)?;
                write(&set.join("labeled-data/images/CollectedData_aog.csv"), bytes)
            }
            Self::Tps => {
                let list = set.join("labels.tps");
                let records =
                    |(path, Labelled { id, scale, size, objects, is_prediction, .. }): &(String, &Labelled)| {
                        let photo = TpsPhoto { file: &set.join(path), page: 1, size: *size, id, scale: *scale };
                        photo.records(&list, objects, *is_prediction)
                    };
                write(&list, photos.iter().map(records).collect::<String>())
            }
            Self::Voc | Self::LabelMe | Self::ImageJ | Self::Masks => Ok(()),
        }
    }
}
