//! From ranked candidates to what users see: objects whose masks do not overlap, and near misses.

use std::collections::HashMap;

use aog_numeric::try_par_map;
use aog_vision::{ByPlace, Detection, Findings, Mask, ParseSettings, Rect};

use crate::{Detail, Detector, Medium, Observer, Scored, rank};

/// Of each class, so that those of a common one do not crowd out the rest.
const NEAR_MISSES: usize = 10;
/// An object with this share of its mask on better ones is one of those again, such as a mirror image that fits one
/// symmetric end of it.
const DUPLICATE: f32 = 0.35;

/// Finds the objects in the detector's image, on the current rayon pool.
///
/// # Errors
///
/// If a setting is out of range, the least size asked for would enlarge the image beyond the limit, the observer
/// cancels, or the detector fails.
pub fn detect<D: Detector>(detector: &D, settings: &ParseSettings, observer: Observer) -> Result<Findings, D::Error> {
    let mut ranked = rank(detector, settings, observer)?;
    let frame = detector.image().bounds();
    ranked.retain(|scored| settings.covers(&scored.candidate.bounds, &frame));
    let accepted = ranked.partition_point(|scored| scored.score >= settings.threshold);
    let mut rejected = ranked.split_off(accepted);
    keep_near_misses(&mut rejected, |scored| detector.classes()[scored.candidate.class].label.clone());
    ranked.extend(rejected);
    let finish = |(rank, Scored { candidate, score }): (usize, &Scored<D::Parse>)| {
        let detail = match rank {
            _ if rank < accepted => Detail::Full,
            0 => Detail::Keypoints,
            _ => Detail::Parse,
        };
        let mut detection = detector.finish(candidate, detail)?;
        detection.score = *score;
        detection.parse.score = *score;
        Ok::<_, D::Error>(detection)
    };
    let mut objects: Vec<Detection> = try_par_map(ranked.iter().enumerate(), finish)?;
    let mut findings = Findings::default();
    findings.near_misses = objects.split_off(accepted);
    findings.objects = disjoint(objects, detector.medium());
    for object in findings.objects.iter_mut().chain(&mut findings.near_misses) {
        object.cut = is_cut(&object.bounds, &frame);
    }
    settings.restrict(&mut findings, &frame);
    Ok(findings)
}

/// Whether a box reaches the edge of an image of this frame.
pub fn is_cut(bounds: &Rect, frame: &Rect) -> bool {
    let inner = frame.grown(-0.5);
    let [start, _, end, _] = bounds.corners();
    start.x < inner.x || start.y < inner.y || end.x > inner.x + inner.width || end.y > inner.y + inner.height
}

/// Adds what another detector found in the same image. Objects of the two do not suppress each other.
pub fn merge(findings: &mut Findings, other: Findings) {
    for (own, more) in [(&mut findings.objects, other.objects), (&mut findings.near_misses, other.near_misses)] {
        own.extend(more);
        aog_numeric::sort_by_number(own, |it| -it.score);
    }
    keep_near_misses(&mut findings.near_misses, |it| it.label.clone());
}

fn keep_near_misses<T>(best_first: &mut Vec<T>, label: impl Fn(&T) -> String) {
    let mut counts = HashMap::new();
    best_first.retain(|it| *counts.entry(label(it)).and_modify(|count| *count += 1).or_insert(1) <= NEAR_MISSES);
}

/// Gives each pixel to the best object that claims it, and drops duplicates.
fn disjoint(best_first: Vec<Detection>, medium: Medium) -> Vec<Detection> {
    /// On a slide, an object may lie within one of another class whose box is this many times as large.
    const NESTED: f32 = 2.0;

    let may_nest = |a: &Detection, b: &Detection| {
        let ratio = a.bounds.area() / b.bounds.area();
        medium == Medium::Slide && a.label != b.label && ratio.max(ratio.recip()) > NESTED
    };
    let mut by_place = ByPlace::new(best_first.iter().filter_map(|object| object.mask.as_ref()?.bounds()));
    let mut kept = Vec::<Detection>::new();
    for mut object in best_first {
        if let Some(whole) = object.mask.take() {
            let near = by_place.near(&whole.bounds().unwrap_or_default()).map(|index| &kept[index]);
            let own =
                without(&whole, near.filter(|better| !may_nest(better, &object)).filter_map(|it| it.mask.as_ref()));
            if (own.area() as f32) < (1.0 - DUPLICATE) * whole.area() as f32 {
                continue;
            }
            object.bounds = own.bounds().unwrap_or(object.bounds);
            object.parse.bounds = object.bounds;
            object.mask = Some(own);
            by_place.insert(&object.bounds, kept.len());
        }
        kept.push(object);
    }
    kept
}

fn without<'a>(mask: &Mask, others: impl Iterator<Item = &'a Mask>) -> Mask {
    let bounds = mask.bounds().unwrap_or_default();
    let others: Vec<&Mask> = others.filter(|other| other.bounds().is_some_and(|it| it.iou(&bounds) > 0.0)).collect();
    if others.is_empty() {
        return mask.clone();
    }
    let [start, _, end, _] = bounds.corners();
    let is_own = |x, y| mask.get(x, y) && !others.iter().any(|other| other.get(x, y));
    let columns = start.x as usize..end.x as usize;
    Mask::from_window(mask.width(), mask.height(), columns, start.y as usize..end.y as usize, is_own)
}

#[cfg(test)]
mod tests {
    use aog_vision::Part;

    use super::*;

    #[test]
    fn a_duplicate_goes_and_a_neighbour_keeps_what_is_left() {
        let object = |(label, start): (&str, usize)| {
            let mut object = Detection::new(label, Part::new("whole", Rect::default(), 0.0));
            object.mask = Some(Mask::from_fn(30, 4, |x, _| (start..start + 10).contains(&x)));
            object
        };
        // The neighbour lies mostly on the duplicate, which has no claim.
        let kept = disjoint([("best", 0), ("duplicate", 5), ("neighbour", 8)].map(object).into(), Medium::Photo);
        let kept: Vec<_> = kept.iter().map(|object| (object.label.as_str(), object.bounds)).collect();
        assert_eq!(kept, [("best", Rect::new(0.0, 0.0, 10.0, 4.0)), ("neighbour", Rect::new(10.0, 0.0, 8.0, 4.0))]);
    }
}
