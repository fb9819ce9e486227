//! The negatives of a class that faces every way, for which no turn of a photo is free of objects.

use aog_numeric::{mean, try_par_map};
use aog_vision::{Point, Pose, Pyramid, Rect};
use rand::RngExt;

use crate::Error;
use crate::features::CellGrid;
use crate::learn::joint::{Negatives, Warp, WeightedHierarchy};
use crate::learn::random::{Stream, generator};
use crate::learn::sample::view_around;

/// A view of the object at a turn in which every parse is wrong. Half of them have its head where its tail is.
pub(super) fn wrong_turn(warp: &Warp, index: usize, around: f32, seed: u64) -> CellGrid {
    /// The degrees either way from half a circle: for head and tail, and for the others.
    const SPREADS: [f32; 2] = [30.0, 135.0];

    let mut random = generator(seed, Stream::WrongTurns, index);
    let spread = SPREADS[usize::from(random.random_bool(0.5))];
    let angle = warp.view.pose.angle + 180.0 + random.random_range(-spread..spread);
    view_around(&Pose { angle, ..warp.view.pose }, &warp.positive.in_image(), around)
}

/// Views of the photos away from the labelled objects, such as the walls of an arena. Those in which `model` sees
/// something much like an object are left out, since it may be one that has no label.
pub(super) fn surroundings<'a>(
    warps: &[Warp<'a>],
    model: &WeightedHierarchy,
    negatives: &Negatives,
    length: f32,
    seed: u64,
) -> Result<Vec<(&'a Pyramid<'a>, CellGrid)>, Error> {
    const TRIED: usize = 200;
    /// Views of objects, and of clutter, that show their usual energies.
    const PROBES: usize = 16;
    /// The share of the way from clutter to the objects, in energy, beyond which a view may hold one.
    const SUSPECT: f32 = 0.5;

    let reach = 0.6 * length;
    let view = |index: usize| {
        let mut random = generator(seed, Stream::Surroundings, index);
        let own = warps[index % warps.len()].positive;
        let frame = own.pyramid.image().bounds();
        let origin = Point::new(frame.width * random.random::<f32>(), frame.height * random.random::<f32>());
        let scale = own.pose.scale * random.random_range(-0.6..0.6f32).exp2();
        let pose = Pose { origin, scale, angle: random.random_range(-180.0..180.0), mirrored: false };
        let mut labelled = warps.iter().map(|warp| warp.positive).filter(|other| other.photo == own.photo);
        let is_clear =
            labelled.all(|other| (other.bounds.centre() - origin).length() > reach * (scale + other.pose.scale));
        is_clear.then(|| (own.pyramid, CellGrid::covering(&pose, &Rect::default().grown(reach))))
    };
    let objects: Vec<_> = warps.iter().take(PROBES).map(|warp| (warp.positive.pyramid, warp.view)).collect();
    let clutter = mean(model.best_energies(&negatives.views(0..PROBES))?);
    let least = clutter + SUSPECT * (mean(model.best_energies(&objects)?) - clutter);
    let empty = try_par_map((0..TRIED).filter_map(view), |(pyramid, view)| {
        let energies = model.best_energies(&[(pyramid, view)])?;
        Ok::<_, Error>(energies.iter().all(|&energy| energy > least).then_some((pyramid, view)))
    })?;
    Ok(empty.into_iter().flatten().collect())
}
