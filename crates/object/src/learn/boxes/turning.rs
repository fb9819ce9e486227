//! Whether boxed objects stand upright, and if not, how each is turned.
//!
//! A box says nothing of that, so the looks must. Each object is described at every turn and facing, and then takes,
//! again and again, the pose in which it is most like the mean of the others.

use aog_vision::{Point, Pose, Rect};
use ndarray::{Array1, Array2, ArrayView1, aview1};
use rayon::prelude::*;

use crate::features::{CELL, View};
use crate::learn::joint::{Subject, mean};
use crate::learn::whitening::Whitening;
use crate::model::{Level, OBJECT_SIZE};
use crate::{Error, tune};

const TURNS: usize = 24;
/// Fewer objects can be made to agree by luck.
const LEAST_OBJECTS: usize = 6;
/// Objects that the mean is made of. The others only take their pose from it.
const MOST_VOTERS: usize = 60;
/// Each start takes another object as its first mean.
const STARTS: usize = 8;
const ROUNDS: usize = 8;
/// No object is taken to be flatter than this.
const LEAST_RATIO: f32 = 0.15;

/// The pose of each subject and the width and height of the usual object, or `None` if they stand upright.
pub(super) fn straighten(subjects: &[Subject], whitening: &Whitening) -> Result<Option<(Vec<Pose>, Point)>, Error> {
    if subjects.len() < LEAST_OBJECTS {
        return Ok(None);
    }
    let whitener = whitening.whitener(Level::Group, 0.01)?;
    let describe = |subject: &Subject| {
        let mut rows = Array2::zeros((2 * TURNS, Level::Group.taps()));
        for (index, mut row) in rows.outer_iter_mut().enumerate() {
            let pose = pose(subject, index, tune("DIAGONAL", 76.0));
            let (view, corner) =
                View::on_grid(&pose.shifted(Point::new(-0.5, -0.5) * CELL), &Rect::default().grown(9.0 * CELL));
            let maps = view.features(subject.pyramid, &whitening.centre).maps(1, false);
            maps.patch(Level::Group, Point::new(0.5, 0.5) * CELL - corner).inspect(|patch| row.assign(&aview1(patch)));
        }
        unit_rows(whitener.patches(rows.view()))
    };
    let voters: Vec<Array2<f32>> = subjects.par_iter().take(MOST_VOTERS).map(describe).collect();
    let centred: Vec<Array2<f32>> = voters.iter().map(without_mean).collect();
    let best = |poses: &[usize]| {
        let starts = (0..STARTS.min(voters.len())).into_par_iter().map(|first| congeal(&centred, first, poses));
        starts.collect::<Vec<_>>().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let every_pose: Vec<usize> = (0..2 * TURNS).collect();
    let ((_, upright), (mut chosen, turned)) = (best(&[0, TURNS]), best(&every_pose));
    if tune("DEBUG", 0.0) > 0.0 {
        eprintln!("upright {upright} turned {turned} {chosen:?}");
    }
    if upright > tune("WORTH", 0.5) * turned {
        return Ok(None);
    }
    let usual = sum(&centred, &chosen);
    let others = subjects[voters.len()..]
        .par_iter()
        .map(|one| likeliest(&without_mean(&describe(one)), usual.view(), &every_pose).0);
    chosen.par_extend(others);
    let poses: Vec<Pose> = subjects.iter().zip(chosen).map(|(subject, index)| pose(subject, index, 1.0)).collect();
    Ok(Some(laid_flat(subjects, poses)))
}

/// One of a subject's poses, in which the diagonal of its box is this many model pixels. Turning an ellipse leaves the
/// diagonal of its box as it is.
fn pose(subject: &Subject, index: usize, diagonal: f32) -> Pose {
    let (scale, angle) =
        (subject.bounds.width.hypot(subject.bounds.height) / diagonal, (index % TURNS * 360 / TURNS) as f32);
    Pose { origin: subject.bounds.centre(), scale, angle, mirrored: index >= TURNS }
}

fn unit_rows(mut rows: Array2<f32>) -> Array2<f32> {
    rows.outer_iter_mut().for_each(|mut row| row /= row.dot(&row).sqrt().max(f32::MIN_POSITIVE));
    rows
}

/// What all turns of an object share cannot tell them apart.
fn without_mean(rows: &Array2<f32>) -> Array2<f32> {
    unit_rows(rows - &(rows.sum_axis(ndarray::Axis(0)) / rows.nrows() as f32))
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
fn laid_flat(subjects: &[Subject], poses: Vec<Pose>) -> (Vec<Pose>, Point) {
    let sign = |pose: &Pose| if pose.mirrored { -1.0 } else { 1.0 };
    let votes = subjects.iter().zip(&poses).map(|(Subject { bounds, .. }, pose)| {
        let (sin, cos) = (2.0 * sign(pose) * pose.angle).to_radians().sin_cos();
        let ratio = (bounds.width.powi(2) - bounds.height.powi(2)) / (bounds.width.powi(2) + bounds.height.powi(2));
        [ratio * cos, -ratio * sin]
    });
    let votes: Vec<[f32; 2]> = votes.collect();
    let [along, across] = [0, 1].map(|axis| 2.0 * mean(&votes.iter().map(|vote| vote[axis]).collect::<Vec<_>>()));
    let (turn, stretch) = (across.atan2(along).to_degrees() / 2.0, along.hypot(across));
    let ratio = ((1.0 - stretch) / (1.0 + stretch)).max(LEAST_RATIO.powi(2)).sqrt();
    let size = Point::new(ratio.sqrt().recip(), ratio.sqrt()) * OBJECT_SIZE;
    let flat = |pose: Pose| Pose { scale: pose.scale / size.length(), angle: pose.angle + sign(&pose) * turn, ..pose };
    (poses.into_iter().map(flat).collect(), size)
}
