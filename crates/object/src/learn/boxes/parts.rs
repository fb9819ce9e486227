//! The parts of one aspect, found without labels: which way each object faces, and where the objects agree most.

use aog_numeric::{Pca, par_map};
use aog_vision::{Point, Pose, Rect};
use ndarray::{Array1, Array2, Array3, Axis, aview1, s};

use crate::features::{CELL, CellGrid, Features};
use crate::learn::joint::Positive;
use crate::learn::whitening::Whitening;
use crate::level::Level;
/// The model pixels that a region's template sees, and about how far apart regions lie.
const TILE: f32 = 42.0;
const TILE_STEP: f32 = 28.0;

/// Objects that decide the axis of facing, and the places of the small parts. More would not move them.
const MOST_AVERAGED: usize = 200;

/// The middles of large parts that cover a box evenly, and stay within it as far as they can.
pub(super) fn tiles(size: Point) -> Vec<Point> {
    let along = |side: f32| {
        let span = (side - TILE).max(0.0);
        let count = (span / TILE_STEP + 0.6) as usize + 1;
        (0..count).map(move |tile| if count == 1 { 0.0 } else { span * (tile as f32 / (count - 1) as f32 - 0.5) })
    };
    along(size.y).flat_map(|y| along(size.x).map(move |x| Point::new(x, y))).collect()
}

fn view(pose: &Pose, size: Point) -> CellGrid {
    CellGrid::covering(pose, &Rect::around([size * -0.5, size * 0.5]).grown(2.0 * CELL))
}

/// Whether each object should be mirrored. The difference between an object and its mirror image has one sign for
/// those that face left and the other for the rest, so it lies along the first principal axis of those differences.
pub(super) fn facings(positives: &[&Positive], size: Point, whitening: &Whitening) -> Vec<bool> {
    let whitener = whitening.whitener(Level::Triplet);
    let tiles = tiles(size);
    let difference = |positive: &&Positive| {
        let [plain, mirrored] = [false, true].map(|mirror| {
            let pose = Pose { mirrored: positive.pose.mirrored != mirror, ..positive.pose };
            let view = view(&pose, size);
            let maps = view.maps(positive.pyramid, &whitening.extractor);
            let mut rows = Array2::zeros((tiles.len(), Level::Triplet.taps()));
            for (mut row, &tile) in rows.outer_iter_mut().zip(&tiles) {
                let patch = maps.patch(Level::Triplet, view.pose.to_model(pose.to_image(tile)));
                patch.inspect(|patch| row.assign(&aview1(patch)));
            }
            rows
        });
        Array1::from_iter(whitener.patches((plain - mirrored).view()))
    };
    let differences = par_map(positives, difference);
    let rows = Array2::from_shape_fn((differences.len(), differences[0].len()), |(row, tap)| differences[row][tap]);
    let voters = rows.slice(s![..rows.nrows().min(MOST_AVERAGED), ..]);
    let axis = Pca::coordinates(voters).column(0).dot(&voters);
    let mirrored: Vec<bool> = rows.dot(&axis).iter().map(|&along| along < 0.0).collect();
    let most_are = 2 * mirrored.iter().filter(|&&mirrored| mirrored).count() > mirrored.len();
    mirrored.into_iter().map(|mirrored| mirrored != most_are).collect()
}

/// The middles of `count` small parts: where the mean object is least like an ordinary photo, and no earlier part is.
pub(super) fn details(positives: &[&Positive], size: Point, count: usize, whitening: &Whitening) -> Vec<Point> {
    let cells = |one: &&Positive| {
        let view = view(&one.pose, size);
        view.cells(one.pyramid, &whitening.extractor)
    };
    let all: Vec<Array3<f32>> = par_map(positives.iter().take(MOST_AVERAGED), cells);
    let Some(sum) = all.into_iter().reduce(|sum, one| sum + one) else { return Vec::new() };
    let maps = Features::new(sum, 1).maps(false);
    let frame = view(&Pose::scaled(1.0), size).pose;
    let half = (Level::Point.side() / 2) as f32 * CELL;
    let inner = |side: f32| (side / 2.0 - half).max(CELL / 2.0);
    let places: Vec<Point> = (0..maps.rows * maps.columns)
        .map(|cell| {
            frame.to_image(Point::new((cell % maps.columns) as f32 + 0.5, (cell / maps.columns) as f32 + 0.5) * CELL)
        })
        .filter(|place| place.x.abs() <= inner(size.x) && place.y.abs() <= inner(size.y))
        .collect();
    let mut rows = Array2::zeros((places.len(), Level::Point.taps()));
    for (mut row, &place) in rows.outer_iter_mut().zip(&places) {
        maps.patch(Level::Point, frame.to_model(place)).inspect(|patch| row.assign(&aview1(patch)));
    }
    let mut worth = whitening.whitener(Level::Point).patches(rows.view()).pow2().sum_axis(Axis(1));
    let mut chosen = Vec::new();
    while let Some((best, _)) = worth.iter().enumerate().filter(|it| *it.1 > 0.0).max_by(|a, b| a.1.total_cmp(b.1))
        && chosen.len() < count
    {
        chosen.push(places[best]);
        for (worth, &place) in worth.iter_mut().zip(&places) {
            let shared = |apart: f32| (1.0 - apart.abs() / (2.0 * half + CELL)).max(0.0);
            *worth *= 1.0 - shared(place.x - places[best].x) * shared(place.y - places[best].y);
        }
    }
    chosen
}
