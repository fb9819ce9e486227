//! Whether boxed objects stand upright, and if not, how each is turned, by congealing (Learned-Miller).
//!
//! A box says nothing of that, so the appearance must. Each object is described at every turn and facing, and then takes,
//! again and again, the pose in which it correlates best with the mean of the others. The original minimises entropy.

use aog_numeric::{mean, par_map};
use aog_vision::{Point, Pose, Rect};
use ndarray::{Array1, Array2, ArrayView1, Axis, aview1};

use crate::features::{CELL, CellGrid};
use crate::learn::joint::Positive;
use crate::learn::whitening::Whitening;
use crate::level::{Level, OBJECT_SIZE};

const TURNS: usize = 24;
/// Fewer objects can be made to agree by luck.
const LEAST_OBJECTS: usize = 6;
/// Each start takes another object as its first mean.
const STARTS: usize = 8;
const ROUNDS: usize = 8;

/// Turns each positive to lie like the others, and gives the width and height of the usual one. `None` if they stand upright.
pub(super) fn straighten(positives: &mut [Positive], whitening: &Whitening) -> Option<Point> {
    /// Objects that the mean is made of. The others only take their pose from it.
    const MOST_VOTERS: usize = 60;
    /// The diagonal of an object's box in the descriptions, in model pixels. One template then sees about all of it.
    const DIAGONAL: f32 = 76.0;
    /// The objects are turned if upright they agree less than this share of what they do when turned...
    const WORTHWHILE: f32 = 0.5;
    /// ...less this over the root of their number, which the choice among so many poses gains by luck.
    const LUCK: f32 = 0.2;

    if positives.len() < LEAST_OBJECTS {
        return None;
    }
    let whitener = whitening.whitener(Level::Group);
    let describe = |positive: &Positive| {
        let mut rows = Array2::zeros((2 * TURNS, Level::Group.taps()));
        for (index, mut row) in rows.outer_iter_mut().enumerate() {
            let pose = pose(positive, index, DIAGONAL);
            let (view, corner) =
                CellGrid::on_grid(&pose.shifted(Point::new(-0.5, -0.5) * CELL), &Rect::default().grown(9.0 * CELL));
            let maps = view.maps(positive.pyramid, &whitening.extractor);
            maps.patch(Level::Group, Point::new(0.5, 0.5) * CELL - corner).inspect(|patch| row.assign(&aview1(patch)));
        }
        without_mean(unit_rows(whitener.patches(rows.view())))
    };
    let voters: Vec<Array2<f32>> = par_map(positives.iter().take(MOST_VOTERS), describe);

    let best = |poses: &[usize]| {
        let starts = par_map(0..STARTS.min(voters.len()), |first| congeal(&voters, first, poses));
        starts.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let every_pose: Vec<usize> = (0..2 * TURNS).collect();
    let (_, upright) = best(&[0, TURNS]);
    let (mut chosen, turned) = best(&every_pose);
    if upright > WORTHWHILE * (turned - LUCK / (voters.len() as f32).sqrt()) {
        return None;
    }
    let usual = sum(&voters, &chosen);
    chosen.extend(par_map(&positives[voters.len()..], |one| likeliest(&describe(one), usual.view(), &every_pose).0));
    positives.iter_mut().zip(chosen).for_each(|(positive, index)| positive.pose = pose(positive, index, 1.0));
    Some(lay_flat(positives))
}

/// One of a positive's poses, in which the diagonal of its box is this many model pixels. Turning an ellipse leaves the
/// diagonal of its box as it is.
fn pose(positive: &Positive, index: usize, diagonal: f32) -> Pose {
    let scale = positive.bounds.width.hypot(positive.bounds.height) / diagonal;
    let angle = (index % TURNS * 360 / TURNS) as f32;
    Pose { origin: positive.bounds.centre(), scale, angle, mirrored: index >= TURNS }
}

fn unit_rows(mut rows: Array2<f32>) -> Array2<f32> {
    rows.outer_iter_mut().for_each(|mut row| row /= row.dot(&row).sqrt().max(f32::MIN_POSITIVE));
    rows
}

/// What all turns of an object share cannot tell them apart.
fn without_mean(rows: Array2<f32>) -> Array2<f32> {
    let usual = rows.sum_axis(Axis(0)) / rows.nrows() as f32;
    unit_rows(rows - usual)
}

fn sum(objects: &[Array2<f32>], chosen: &[usize]) -> Array1<f32> {
    objects.iter().zip(chosen).fold(Array1::zeros(Level::Group.taps()), |sum, (rows, &pose)| sum + rows.row(pose))
}

fn likeliest(rows: &Array2<f32>, usual: ArrayView1<f32>, poses: &[usize]) -> (usize, f32) {
    poses.iter().map(|&pose| (pose, rows.row(pose).dot(&usual))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// A pose for each object among `poses`, and the mean correlation of two objects in them.
fn congeal(objects: &[Array2<f32>], first: usize, poses: &[usize]) -> (Vec<usize>, f32) {
    let mut chosen: Vec<usize> = objects.iter().map(|rows| likeliest(rows, objects[first].row(0), poses).0).collect();
    let mut all = sum(objects, &chosen);
    for _ in 0..ROUNDS {
        for (rows, pose) in objects.iter().zip(&mut chosen) {
            all -= &rows.row(*pose);
            *pose = likeliest(rows, all.view(), poses).0;
            all += &rows.row(*pose);
        }
    }
    let count = objects.len() as f32;
    (chosen, (all.dot(&all) - count) / (count * (count - 1.0)))
}

/// Lays the object's long axis along x and gives its size. A box around an ellipse that is turned by θ has
/// `(W² − H²)/(W² + H²) = e·cos 2θ`, where `e` is the same ratio of the ellipse's own axes.
fn lay_flat(positives: &mut [Positive]) -> Point {
    /// No object is taken to be flatter than this.
    const LEAST_RATIO: f32 = 0.15;

    let sign = |pose: &Pose| if pose.mirrored { -1.0 } else { 1.0 };
    let votes = positives.iter().map(|Positive { bounds, pose, .. }| {
        let (sin, cos) = (2.0 * sign(pose) * pose.angle).to_radians().sin_cos();
        let ratio = (bounds.width.powi(2) - bounds.height.powi(2)) / (bounds.width.powi(2) + bounds.height.powi(2));
        [ratio * cos, -ratio * sin]
    });
    let votes: Vec<[f32; 2]> = votes.collect();
    let [along, across] = [0, 1].map(|axis| 2.0 * mean(votes.iter().map(|vote| vote[axis])));
    let turn = across.atan2(along).to_degrees() / 2.0;
    let stretch = along.hypot(across);
    let ratio = ((1.0 - stretch) / (1.0 + stretch)).max(LEAST_RATIO.powi(2)).sqrt();
    let size = Point::new(ratio.sqrt().recip(), ratio.sqrt()) * OBJECT_SIZE;
    for Positive { pose, .. } in positives {
        pose.scale /= size.length();
        pose.angle += sign(pose) * turn;
    }
    size
}
