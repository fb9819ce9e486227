//! What was found in a photo, as a record of a TPS file.

use std::path::Path;

use aog_vision::{Keypoint, Keypoints, Point};

use super::records::PAGE;
use crate::Scale;
use crate::paths::seen_from;
use crate::text;

/// Tells results from labels. geomorph passes over comments, and tpsDig keeps them.
const FOUND: &str = "COMMENT=found by aog";
const CURVE: &str = "curve";

/// One object, for a TPS file.
#[derive(Debug, Clone, Copy)]
pub struct Specimen<'a> {
    /// Its landmarks. Those that were read from the curves of a TPS file go back into curves.
    pub keypoints: &'a Keypoints,
    /// Its photo's file.
    pub photo: &'a Path,
    /// Which page of that, from 1.
    pub page: usize,
    /// The photo's upright width and height.
    pub size: (usize, usize),
    /// Its name.
    pub id: &'a str,
    /// The length of a pixel, if it is known.
    pub scale: Option<Scale>,
    /// Whether a model placed the landmarks, which the record then says.
    pub is_found: bool,
}

impl Specimen<'_> {
    /// Its lines in `file`, whose folder must exist. A point outside the photo is missing.
    pub fn record(&self, file: &Path) -> String {
        let named: Vec<_> = self.keypoints.skeleton().names().iter().zip(self.keypoints.points()).collect();
        let first_of_curves = named.iter().rposition(|it| curve_of(it.0).is_none()).map_or(0, |last| last + 1);
        let (landmarks, on_curves) = named.split_at(first_of_curves);
        let curves: Vec<_> = on_curves.chunk_by(|one, next| curve_of(one.0) == curve_of(next.0)).collect();
        let mut lines = vec![format!("LM={}", landmarks.len())];
        lines.extend(landmarks.iter().map(|it| self.pair(it.1)));
        lines.extend((!curves.is_empty()).then(|| format!("CURVES={}", curves.len())));
        for curve in curves {
            lines.push(format!("POINTS={}", curve.len()));
            lines.extend(curve.iter().map(|it| self.pair(it.1)));
        }
        lines.push(format!("IMAGE={}", seen_from(file, self.photo).display()));
        lines.push(format!("ID={}", self.id));
        lines.extend(self.scale.map(|scale| format!("SCALE={}", scale.length() as f32)));
        let comment = if self.is_found { FOUND } else { "COMMENT=checked" };
        lines.push(if self.page > 1 { format!("{comment}{PAGE}{}", self.page) } else { comment.to_owned() });
        // tpsDig is a program of Windows.
        lines.iter().map(|line| line.replace(['\r', '\n'], " ") + "\r\n").collect()
    }

    fn pair(&self, point: &Option<Keypoint>) -> String {
        let [width, height] = [self.size.0, self.size.1].map(|side| side as f32);
        let is_inside = |at: &Point| (0.0..=width).contains(&at.x) && (0.0..=height).contains(&at.y);
        let place = point.map(|point| point.position).filter(is_inside);
        let (x, y) = place.map_or((-1.0, -1.0), |at| (at.x, height - at.y));
        format!("{x:.2} {y:.2}")
    }
}

/// The name of a point of a curve, both counted from 1.
pub(super) fn on_curve(curve: usize, point: usize) -> String {
    format!("{CURVE}{curve}-{point}")
}

fn curve_of(name: &str) -> Option<usize> {
    name.strip_prefix(CURVE)?.split_once('-')?.0.parse().ok()
}

/// Whether a file holds such records, which may have been corrected since. A parse that finds nothing writes none.
pub(crate) fn is_from_parse(file: &Path) -> bool {
    text::read_any(file).is_ok_and(|text| text.is_empty() || text.contains(FOUND))
}
