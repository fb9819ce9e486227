//! Pairs the pages of a photo's file with those of its masks.

use std::collections::BTreeMap;
use std::path::Path;

use super::mask_file::MaskFile;
use crate::decode::stack_of;
use crate::{Cause, Error, Note, count_pages};

/// The masks of each page that has any.
pub(super) fn by_page(
    photo: &Path,
    masks: Vec<MaskFile>,
    problems: &mut Vec<Error>,
    notes: &mut Vec<Note>,
) -> BTreeMap<usize, Vec<MaskFile>> {
    let pages = count_pages(photo);
    let mut paired = BTreeMap::<_, Vec<_>>::new();
    for mask in masks {
        match split(&mask, pages, notes) {
            Ok(planes) => planes.into_iter().for_each(|plane| paired.entry(plane.page).or_default().push(plane)),
            Err(cause) => problems.push(Error::new(mask.path, cause)),
        }
    }
    let count = paired.len();
    let partly = || Note::new(photo, format!("only {count} of its {pages} pages can be used: the rest have no mask"));
    notes.extend((1..pages).contains(&count).then(partly));
    paired
}

fn split(mask: &MaskFile, pages: usize, notes: &mut Vec<Note>) -> Result<Vec<MaskFile>, Cause> {
    let stack = stack_of(&mask.path);
    if mask.page > pages {
        return Err(Cause::at("its photo", format!("it has no page {}", mask.page)));
    }
    if stack.planes == 1 {
        return Ok(vec![mask.clone()]);
    }
    // Scripts that name no axes save a series as channels.
    let is_plain = stack.planes == pages;
    if !is_plain && pages != 1 && stack.pages() != pages {
        let fault = format!("it has {}, and its photo {pages}; save one for each", stack.pages());
        return Err(Cause::at("its pages", fault));
    }
    let unread = || Note::new(&mask.path, "it has more pages or channels than its photo has pages; the first is read");
    notes.extend((!is_plain).then(unread));
    let plane = |page| Some(if is_plain { page } else { stack.first_plane(page) });
    Ok((1..=pages).map(|page| MaskFile { page, plane: plane(page), ..mask.clone() }).collect())
}
