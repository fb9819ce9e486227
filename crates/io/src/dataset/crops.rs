//! Crops as labelled data: an image is one object, and a folder of them is a legend.
//!
//! Nothing in a file says that it is a crop, so each is read when the legend is opened, and judged by its [`looks`].

mod looks;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aog_vision::{Annotation, Example, Image, Mask};

use self::looks::Looks;
use super::classes::check_known;
use super::layout::SPLIT_NAMES;
use super::photos::composed;
use crate::decode::{ImageFile, read_photo};
use crate::paths::is_image;
use crate::results::{drawn_pictures, has_parses};
use crate::{Cause, Error, ReadSettings, list_images};

/// The crops that can be used, each with its class, and what is wrong with the others.
pub(super) struct Legend {
    pub(super) crops: Vec<(PathBuf, String)>,
    pub(super) problems: Vec<Error>,
}

/// `None` if the path is laid out as something else.
pub(super) fn read(path: &Path, settings: &ReadSettings) -> Option<Result<Legend, Error>> {
    let drawn = drawn_pictures(path);
    let is_result = |file: &Path| file.ancestors().take_while(|it| it.starts_with(path)).any(has_parses);
    let mut unread = Vec::new();
    let files = list_images(path)
        .into_iter()
        .filter_map(|listed| listed.map_err(|error| unread.push(error)).ok())
        .filter(|file| is_image(file) && !drawn.contains(file) && !is_result(file));
    let crops: Vec<_> = files.map(|file| Some((class_of(path, &file)?, file))).collect::<Option<_>>()?;
    (!crops.is_empty()).then(|| sift(path, crops, unread, settings))
}

/// The first folder below the legend, or else the stem. `None` for the folders of a data set that lacks its labels.
fn class_of(legend: &Path, file: &Path) -> Option<String> {
    const NO_CLASSES: [&str; 9] =
        ["image", "img", "photo", "jpegimage", "mask", "label", "annotation", "gt", "instance"];

    let Some(folder) = subfolder_of(legend, file) else { return Some(composed(file.file_stem()?)) };
    let name = folder.to_lowercase();
    let is_class = !NO_CLASSES.contains(&name.trim_end_matches('s')) && !SPLIT_NAMES.contains(&name.as_str());
    is_class.then(|| composed(&folder))
}

fn subfolder_of(legend: &Path, file: &Path) -> Option<String> {
    Some(file.strip_prefix(legend).ok()?.parent()?.iter().next()?.to_string_lossy().into_owned())
}

fn sift(
    path: &Path,
    mut crops: Vec<(String, PathBuf)>,
    unread: Vec<Error>,
    settings: &ReadSettings,
) -> Result<Legend, Error> {
    let classes: BTreeSet<_> = crops.iter().map(|(class, _)| class.clone()).collect();
    let wanted: Vec<_> = settings.classes.iter().map(composed).collect();
    match &wanted[..] {
        [] => {}
        [name] if !path.is_dir() => crops[0].0.clone_from(name),
        _ => {
            check_known(&wanted, classes).map_err(|cause| Error::new(path, cause))?;
            crops.retain(|(class, _)| wanted.contains(class));
        }
    }
    let mut legend = Legend { crops: Vec::new(), problems: unread };
    let mut all_looks = Vec::new();
    for (class, file) in crops {
        let read = read_photo(&file, 1, settings.max_pixels);
        match read
            .and_then(|(image, _)| example(&file, image, &class, settings.max_pixels))
            .and_then(|example| Looks::of(&example))
        {
            Ok(looks) => {
                all_looks.push(looks);
                legend.crops.push((file, class));
            }
            Err(cause @ Cause::NoCrop(_)) => return Err(Error::new(file, cause)),
            Err(cause) => legend.problems.push(Error::new(file, cause)),
        }
    }
    if legend.crops.is_empty() {
        return Err(legend.problems.swap_remove(0));
    }
    let stems = legend.crops.iter().filter(|(file, _)| subfolder_of(path, file).is_none());
    match looks::whole_photo(&all_looks, &stems.map(|(_, class)| class.as_str()).collect::<Vec<_>>()) {
        Some((index, sign)) => Err(Error::new(&legend.crops[index].0, Cause::NoCrop(sign))),
        None => Ok(legend),
    }
}

/// The object's box is the whole image, or that of its mask if some of the image is transparent.
pub(super) fn example(file: &Path, image: Image, class: &str, max_pixels: u64) -> Result<Example, Cause> {
    looks::check_size(&image)?;
    let object = match opaque(file, &image, max_pixels) {
        Some(mask) => Annotation::from_mask(class, mask),
        None => Annotation::from_box(class, image.bounds()),
    };
    Ok(Example::new(file.display().to_string(), image, vec![object.map_err(|_| Cause::NoStructure)?]))
}

/// `None` if no pixel is transparent.
fn opaque(file: &Path, image: &Image, max_pixels: u64) -> Option<Mask> {
    let decoded = ImageFile::read(file, max_pixels).ok()?.decode(max_pixels).ok()?;
    let pixels = Some(decoded).filter(|decoded| decoded.color().has_alpha())?.into_rgba8();
    let half = pixels.pixels().map(|pixel| pixel[3]).max()? / 2;
    let is_opaque = |x: usize, y: usize| pixels.get_pixel_checked(x as u32, y as u32).is_some_and(|it| it[3] > half);
    Some(Mask::from_fn(image.width(), image.height(), is_opaque))
        .filter(|mask| mask.area() < mask.width() * mask.height())
}
