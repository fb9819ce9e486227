//! What the numbers after a class are, decided for a whole data set, since one line may do for several forms.
//!
//! To Ultralytics, more than five are a polygon unless `kpt_shape` is given. Label Studio gives none with its poses, and
//! Ultralytics' own `save_txt` adds a confidence to each point, and a confidence and a track's id to any line.

use aog_vision::{Point, Rect};

use crate::dataset::mark::is_near;

/// Ultralytics draws no point below this confidence.
pub(super) const LEAST_CONFIDENCE: f32 = 0.5;
/// This share of a true pose's points lies in or near its box.
const NEAR_SHARE: f32 = 0.9;
/// The search for crossing sides is quadratic, so it takes only so many lines, and so many corners of each.
const MOST_TRIED: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Boxes, or polygons; and whether a confidence, or that and a track's id, may follow.
    Outlines { has_scores: bool, has_ids: bool },
    /// Boxes with keypoints; and whether their third numbers are confidences, and not v.
    Poses { has_scores: bool },
}

impl Form {
    /// From the numbers after the class of each line that has more than a box and a confidence.
    pub(super) fn of(lines: &[Vec<f32>], point_shape: Option<(usize, usize)>) -> Self {
        let most = |holds: &dyn Fn(&[f32]) -> bool| 2 * lines.iter().filter(|it| holds(it)).count() > lines.len();
        let count = point_shape.map_or(usize::MAX, |(points, _)| points);
        let thirds = || lines.iter().flat_map(|line| triples(line).iter().take(count)).map(|point| point[2]);
        let may_be_scores = thirds().all(|it| (0.0..=1.0).contains(&it)) && thirds().any(|it| it.fract() != 0.0);
        if let Some((_, each)) = point_shape {
            return Self::Poses { has_scores: each == 3 && may_be_scores };
        }
        if most(&has_flags) && (lines.iter().any(|line| is_surely_pose(line)) || are_points_in_boxes(lines)) {
            return Self::Poses { has_scores: false };
        }
        let points = lines.first().map_or(0, |line| triples(line).len());
        let is_regular = points > 1 && lines.iter().all(|line| triples(line).len() == points);
        let tried = &lines[..lines.len().min(MOST_TRIED)];
        let are_no_outlines = || {
            2 * tried.iter().filter(|line| is_in_photo(bounds(line)) && (is_tangled(line) || is_spiked(line))).count()
                > tried.len()
        };
        if may_be_scores && is_regular && are_points_in_boxes(lines) && are_no_outlines() {
            return Self::Poses { has_scores: true };
        }
        // An id of 1 is also the y of a corner on the photo's bottom edge.
        let has_later_id = lines.iter().any(|line| ends_in_id(line) && line.last() > Some(&1.0) && !has_flags(line));
        let is_tracked_box = |line: &Vec<f32>| line.len() == 6 && ends_in_id(line) && is_in_photo(bounds(line));
        let has_ids = has_later_id && most(&|line| line.len() % 2 == 1 || ends_in_id(line))
            || !lines.is_empty() && lines.iter().all(is_tracked_box);
        Self::Outlines { has_scores: has_ids || most(&|line| line.len() % 2 == 1), has_ids }
    }
}

/// The box that a line's first four numbers would be.
pub(super) fn bounds(line: &[f32]) -> Rect {
    let centre = Point::new(line[0], line[1]);
    let half = Point::new(line[2], line[3]) * 0.5;
    Rect::around([centre - half, centre + half])
}

/// Whether a confidence and a track's id would do for the last two numbers.
pub(super) fn ends_in_id(line: &[f32]) -> bool {
    matches!(*line, [.., score, id] if (0.0..=1.0).contains(&score) && id >= 1.0 && id.fract() == 0.0)
}

/// No corner lies at twice the photo's side.
pub(super) fn is_surely_pose(line: &[f32]) -> bool {
    has_flags(line) && triples(line).iter().any(|point| point[2] == 2.0)
}

fn triples(line: &[f32]) -> &[[f32; 3]] {
    line[4..].as_chunks().0
}

fn has_flags(line: &[f32]) -> bool {
    line.len() % 3 == 1 && triples(line).iter().all(|point| [0.0, 1.0, 2.0].contains(&point[2]))
}

fn is_in_photo(bounds: Rect) -> bool {
    bounds.area() > 0.0 && bounds.intersection(&Rect::new(0.0, 0.0, 1.0, 1.0)).area() >= 0.99 * bounds.area()
}

fn are_points_in_boxes(lines: &[Vec<f32>]) -> bool {
    let mut all = 0;
    let mut near = 0;
    for line in lines {
        for &[x, y, _] in triples(line).iter().filter(|point| point[2] >= LEAST_CONFIDENCE) {
            all += 1;
            near += usize::from(is_near(Point::new(x, y), bounds(line)));
        }
    }
    near as f32 >= NEAR_SHARE * all as f32 && lines.iter().any(|line| bounds(line).area() > 0.0)
}

/// Whether the confidences would be corners far from a box that holds several points.
fn is_spiked(line: &[f32]) -> bool {
    let points = triples(line);
    let is_far = |&[x, y]: &[f32; 2]| !is_near(Point::new(x, y), bounds(line));
    let are_all_near = !points.iter().any(|&[x, y, _]| is_far(&[x, y]));
    points.len() > 2 && are_all_near && points.as_flattened().as_chunks().0.iter().any(is_far)
}

/// Whether two sides would cross if the numbers were a polygon. Those of an outline do not.
fn is_tangled(line: &[f32]) -> bool {
    let corners: Vec<_> = line.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)).collect();
    let sides: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).take(MOST_TRIED).collect();
    let parts = |(&from, &to): (&Point, &Point), (&one, &other): (&Point, &Point)| {
        (to - from).cross(one - from) * (to - from).cross(other - from) < 0.0
    };
    (0..sides.len()).any(|at| sides[..at].iter().any(|&other| parts(sides[at], other) && parts(other, sides[at])))
}
