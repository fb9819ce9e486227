//! Pairs photos with masks by their names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::classes::check_known;
use super::mask_file::MaskFile;
use super::photos::composed;
use crate::listing::is_foreign;
use crate::paths::{files_below, is_hidden, is_image, photos_of_mask, subfolder};
use crate::results::are_found_pictures;
use crate::{Cause, Error, instances, list_images};

const MASK_SUFFIXES: [&str; 5] = ["_mask", "_label", "_labels", "_GT", "_L"];

#[derive(Default)]
pub(super) struct Pairing {
    pub(super) photos: BTreeMap<PathBuf, Vec<MaskFile>>,
    pub(super) problems: Vec<Error>,
}

/// Pairs the files of the `wanted` classes, or of all classes if none is named.
pub(super) fn pair(root: &Path, wanted: &[String]) -> Result<Pairing, Error> {
    let fail = |cause| Error::new(root, cause);
    let mut pairing = Pairing::default();
    if is_data_folder(root) {
        pairing.add_folder(root, masks_name(root), None)?;
        pairing.keep_classes(wanted).map_err(fail)?;
    } else {
        let folders = class_folders(root).map_err(fail)?;
        check_known(wanted, folders.keys().cloned().collect()).map_err(fail)?;
        for (class, folder) in folders.iter().filter(|(class, _)| wanted.is_empty() || wanted.contains(class)) {
            pairing.add_folder(folder, masks_name(folder), Some(class))?;
        }
    }
    Ok(pairing)
}

/// Pairs the photos of one folder with the masks that lie among them, as Cellpose has them.
pub(super) fn pair_side_by_side(folder: &Path, wanted: &[String]) -> Result<Pairing, Error> {
    let (photos, masks) = side_by_side(folder);
    let mut pairing = Pairing::default();
    let unread = list_images(folder).into_iter().filter_map(Result::err);
    pairing.problems.extend(unread.filter(|it| is_foreign(it) && it.path.parent() == Some(folder)));
    pairing.add_files((folder, &photos), (folder, masks), None);
    pairing.keep_classes(wanted).map_err(|cause| Error::new(folder, cause))?;
    Ok(pairing)
}

/// A mask that lies beside its photo.
pub(super) fn mask_beside_photo(folder: &Path) -> Option<PathBuf> {
    let (photos, masks) = side_by_side(folder);
    let index = PhotoIndex::new(folder, if masks.is_empty() { &[] } else { &photos });
    masks.into_iter().find(|mask| index.named_like(mask.strip_prefix(folder).unwrap_or(mask)).is_some())
}

/// The photos, and the masks. Cellpose's flows are neither.
fn side_by_side(folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let is_flows = |file: &Path| file.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("_flows"));
    let images = files_below(folder, 1).filter(|file| is_image(file) && !is_flows(file));
    images.partition(|file| photos_of_mask(file).next().is_none())
}

/// Pairs each photo with its label image.
pub(super) fn pair_scenes(root: &Path) -> Result<Pairing, Error> {
    let mut pairing = Pairing::default();
    // With one name for all, a second label image of a photo is a problem and not another class.
    pairing.add_folder(root, "labels", Some(""))?;
    Ok(pairing)
}

pub(super) fn is_data_folder(folder: &Path) -> bool {
    masks_of(folder).is_some()
}

/// The masks of a data folder.
pub(super) fn masks_of(folder: &Path) -> Option<PathBuf> {
    subfolder(folder, "images").and_then(|_| subfolder(folder, masks_name(folder))).filter(|it| !are_found_pictures(it))
}

fn masks_name(folder: &Path) -> &'static str {
    if subfolder(folder, "masks").is_some() { "masks" } else { instances::FOLDER }
}

pub(super) fn class_folders(root: &Path) -> Result<BTreeMap<String, PathBuf>, Cause> {
    let mut folders = BTreeMap::new();
    for entry in root.read_dir()? {
        let entry = entry?;
        if !is_hidden(&entry.file_name()) && is_data_folder(&entry.path()) {
            folders.insert(entry.file_name().to_string_lossy().into_owned(), entry.path());
        }
    }
    Ok(folders)
}

impl Pairing {
    fn add_folder(&mut self, folder: &Path, masks: &str, class: Option<&str>) -> Result<(), Error> {
        let twins = subfolder(folder, instances::FOLDER).filter(|_| masks == "masks");
        let [images, masks] =
            ["images", masks].map(|name| subfolder(folder, name).unwrap_or_else(|| folder.join(name)));
        let photos = self.list(&images)?;
        let within = |file: &Path| Some(twins.as_ref()?.join(file.strip_prefix(&masks).ok()?));
        let files = self.list(&masks)?;
        self.add_files((&images, &photos), (&masks, files), class);
        for mask in self.photos.values_mut().flatten().filter(|mask| mask.instances.is_none()) {
            mask.instances = within(&mask.path).filter(|file| file.is_file());
        }
        Ok(())
    }

    /// The photos and the masks each come with their folder.
    fn add_files(
        &mut self,
        (images, photos): (&Path, &[PathBuf]),
        (masks, files): (&Path, Vec<PathBuf>),
        class: Option<&str>,
    ) {
        let index = PhotoIndex::new(images, photos);
        let mut unpaired: BTreeSet<_> = photos.iter().collect();
        for path in files {
            let name = path.strip_prefix(masks).unwrap_or(&path);
            let paged = without_page(name).filter(|_| index.photos_of(name).0.is_empty());
            let (name, page) = paged.unwrap_or_else(|| (name.to_owned(), 1));
            let (candidates, subfolder) = index.photos_of(&name);
            candidates.iter().for_each(|photo| _ = unpaired.remove(photo));
            match candidates {
                [] => self.problems.push(Error::new(path, Cause::NoPhoto(images.to_owned()))),
                [photo] => {
                    let class = class.map(str::to_owned).or(subfolder);
                    self.add_mask(photo, MaskFile { path, instances: None, class, page, plane: None });
                }
                [photo, other, ..] => self.problems.push(Error::new(photo, Cause::SameName(other.to_path_buf()))),
            }
        }
        self.problems.extend(unpaired.into_iter().map(|photo| Error::new(photo, Cause::NoMask(masks.to_owned()))));
    }

    fn add_mask(&mut self, photo: &Path, mask: MaskFile) {
        let masks = self.photos.entry(photo.to_owned()).or_default();
        match masks.iter().find(|other| other.class == mask.class && other.page == mask.page) {
            Some(other) => self.problems.push(Error::new(mask.path, Cause::SameName(other.path.clone()))),
            None => masks.push(mask),
        }
    }

    fn list(&mut self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut files = Vec::new();
        for file in list_images(folder) {
            match file {
                Ok(file) => files.push(file),
                Err(error) if error.path == folder => return Err(error),
                Err(error) => self.problems.push(error),
            }
        }
        Ok(files)
    }

    fn keep_classes(&mut self, wanted: &[String]) -> Result<(), Cause> {
        let known: BTreeSet<_> = self.photos.values().flatten().filter_map(|mask| mask.class.clone()).collect();
        if known.is_empty() || wanted.is_empty() {
            return if wanted.len() > 1 { Err(Cause::SingleClass) } else { Ok(()) };
        }
        check_known(wanted, known)?;
        self.photos.retain(|_, masks| {
            masks.retain(|mask| mask.class.as_ref().is_some_and(|class| wanted.contains(class)));
            !masks.is_empty()
        });
        Ok(())
    }
}

/// `a.page2.png` is `a.png` for the second page, as a parse names it.
fn without_page(mask: &Path) -> Option<(PathBuf, usize)> {
    let stem = mask.with_extension("");
    let page = stem.extension()?.to_str()?.strip_prefix("page")?.parse().ok().filter(|&page| page > 0)?;
    Some((stem.with_extension(mask.extension()?), page))
}

/// Photos by their path below `images/`, both with and without the extension.
struct PhotoIndex<'a>(BTreeMap<String, Vec<&'a PathBuf>>);

impl<'a> PhotoIndex<'a> {
    fn new(images: &Path, photos: &'a [PathBuf]) -> Self {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for photo in photos {
            let name = photo.strip_prefix(images).unwrap_or(photo);
            index.entry(composed(name.with_extension(""))).or_default().push(photo);
            index.entry(composed(name)).or_default().push(photo);
        }
        Self(index)
    }

    /// The photos that a path below `masks/` may belong to, and the class if its first folder names one.
    fn photos_of(&self, mask: &Path) -> (&[&'a PathBuf], Option<String>) {
        if let Some(photos) = self.named_like(mask) {
            return (photos, None);
        }
        let mut rest = mask.components();
        let class = rest.next().map(|folder| folder.as_os_str().to_string_lossy().into_owned());
        (self.named_like(rest.as_path()).unwrap_or_default(), class)
    }

    fn named_like(&self, mask: &Path) -> Option<&[&'a PathBuf]> {
        let stem = composed(mask.with_extension(""));
        let without_suffix = || MASK_SUFFIXES.iter().find_map(|it| self.0.get(stem.strip_suffix(it)?));
        let as_cellpose = || photos_of_mask(mask).find_map(|photo| self.0.get(&composed(photo)));
        self.0.get(&stem).or_else(without_suffix).or_else(as_cellpose).map(Vec::as_slice)
    }
}
