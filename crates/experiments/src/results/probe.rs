//! The same features without parts: one probe on whole photos, whose planes are the answer. A mask is where its plane is
//! above a half, and each keypoint where its own is highest.

use anyhow::{Context, Result};
use aog::numeric::{argmax, generator, par_map};
use aog::vision::{
    CellFeatures, FeatureMap, Grid, Keypoint, Keypoints, Plane, Point, Pose, Probe, ProbeSums, Pyramid, Rect,
};
use aog::{Detection, Example, Findings, Mask, Part};
use ndarray::{Array1, Array2};
use rand::seq::IndexedRandom;

use super::run::Run;
use super::table::{CheckedBy, Row};
use super::trial::{Photos, Trial};

/// As in the close-ups of the object models.
const CELLS: usize = 560;
const RIDGE: f32 = 0.1;

/// The row of a run that has few examples, on as many draws of its own.
pub(super) fn row(run: &Run) -> Row {
    let row = run.with("Without parts", |_| {}).row(CheckedBy::None);
    let run = run.clone();
    let measure = move |trial: &Trial| {
        let network = trial.models.network().context("there is no network")?;
        let (known, new) =
            (trial.examples(&Photos::Labelled(run.training.folder.clone()))?, trial.examples(&run.photos)?);
        let seen = par_map(&new, |example| features(&*network, example));
        let mut means = Vec::new();
        for seed in 0..run.seeds {
            let drawn: Vec<_> =
                known.sample(&mut generator(seed, 0, 0), run.training.examples.unwrap_or(usize::MAX)).collect();
            let probe = train(&*network, &drawn)?;
            let found = par_map(new.iter().zip(&seen), |(example, seen)| read(&probe.apply(seen), example, drawn[0]));
            let values = (run.figures)(&new, &found);
            means.resize(values.len(), 0.0);
            means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value / run.seeds as f64);
        }
        Ok(means)
    };
    Row { measure: Box::new(measure), ..row }
}

fn features(network: &dyn FeatureMap, example: &Example) -> CellFeatures {
    CellFeatures::of_image(network, &Pyramid::new(&example.image), CELLS)
}

fn train(network: &dyn FeatureMap, examples: &[&Example]) -> Result<Probe> {
    let sums = par_map(examples, |example| {
        let (Example { image, objects, .. }, seen) = (example, features(network, example));
        let object = objects.first()?;
        let mask = object.mask.as_ref().map(|mask| mask.resized(image.width(), image.height()));
        let points = object.keypoints.as_ref().map_or(&[][..], Keypoints::points);
        let value = |plane: usize, at: Point| match points.get(plane) {
            Some(point) => {
                point.map_or(0.0, |it| (-((it.position - at).length() / seen.grid.pose.scale).powi(2) / 1.3).exp())
            }
            None => f32::from(mask.as_ref().is_some_and(|mask| mask.get(at.x as usize, at.y as usize))),
        };
        let target = |plane: usize, grid: &Grid| {
            let values: Vec<f32> = grid.centres().map(|at| value(plane, at)).collect();
            Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| values[row * grid.columns + column])
        };
        Some(ProbeSums::new(&seen, &Array1::ones(seen.values.nrows()), &vec![4; points.len().max(1)], &target))
    });
    Ok(ProbeSums::total(sums.iter().flatten()).context("no example has an object")?.solve(RIDGE)?)
}

/// `like` has the class and the kind of label.
fn read(planes: &[Plane], Example { image, .. }: &Example, like: &Example) -> Findings {
    let view = |plane: &Plane| plane.view(&Pose::scaled(1.0), image.width(), image.height());
    let mut object = Detection::new(&like.objects[0].label, Part::new("", image.bounds(), 1.0));
    if let Some(known) = &like.objects[0].keypoints {
        let peak = |plane| argmax(view(plane));
        let points: Vec<Point> = planes
            .iter()
            .map(peak)
            .map(|at| Point::new((at % image.width()) as f32, (at / image.width()) as f32))
            .collect();
        object.bounds = Rect::around(points.iter().copied());
        let points = points.into_iter().map(|at| Some(Keypoint::new(at, true))).collect();
        object.keypoints = Keypoints::new(known.skeleton().clone(), points).ok();
    } else {
        let shares = view(&planes[0]);
        object.mask = Some(Mask::from_fn(image.width(), image.height(), |x, y| shares[[y, x]] > 0.5));
    }
    let mut findings = Findings::default();
    findings.objects.push(object);
    findings
}
