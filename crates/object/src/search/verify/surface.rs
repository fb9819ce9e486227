//! The colour and texture inside an outline.

use aog_vision::figure::maths::ln;
use aog_vision::{Pose, Pyramid, plane};
use ndarray::{Array2, Axis, Zip, s};

use crate::model::ATTRIBUTES;
use crate::search::Canvas;

/// Below this many image pixels per pixel of the canvas, the image shows no finer grain than the canvas does.
const LEAST_GRAIN_SCALE: f32 = 1.6;
/// Keeps the logarithm of a step in a flat region finite.
const LEAST_STEP: f32 = 0.002;

/// Weights of the pixels of a canvas, and how rough each is.
pub(super) struct Regions {
    pub(super) core: Array2<f32>,
    pub(super) outline: Array2<f32>,
    pub(super) outside: Array2<f32>,
    pub(super) roughness: Array2<f32>,
}

impl Regions {
    pub(super) fn new(Canvas { prior, crop, .. }: &Canvas) -> Self {
        Self {
            // A thin object has no core, and then all of it counts.
            core: plane::blur(prior.view(), 1.4).mapv_into(|share| (3.0 * share - 2.0).max(0.0)) + prior * 1e-3,
            outline: prior.mapv(|share| 4.0 * share * (1.0 - share)),
            outside: 1.0 - prior,
            roughness: (&crop.contrast()[0] + &crop.contrast()[1]).mapv_into(|contrast| ln(2.0 + contrast)),
        }
    }
}

pub(super) fn mean(values: &Array2<f32>, weights: &Array2<f32>) -> f32 {
    (values * weights).sum() / (weights.sum() + 1e-3)
}

/// Four attributes each of colour, texture and grain. What the image does not show is `None`.
pub(super) fn surface(pyramid: &Pyramid, canvas: &Canvas, regions: &Regions) -> [Option<f32>; ATTRIBUTES] {
    let groups = [
        (!pyramid.is_grey()).then(|| colour(canvas, &regions.core)),
        Some(texture(canvas, regions)),
        (canvas.crop.frame().scale >= LEAST_GRAIN_SCALE).then(|| grain(pyramid, canvas, &regions.core)),
    ];
    std::array::from_fn(|index| groups[index / 4].map(|attributes| attributes[index % 4]))
}

fn deviation(values: &Array2<f32>, weights: &Array2<f32>) -> f32 {
    (mean(&(values * values), weights) - mean(values, weights).powi(2)).max(0.0).sqrt()
}

/// The mean of a and of b, the saturation, and how much the colour varies.
fn colour(canvas: &Canvas, core: &Array2<f32>) -> [f32; 4] {
    let [red, yellow] = [1, 2].map(|channel| canvas.crop.lab().index_axis(Axis(0), channel).to_owned());
    let hue = |plane: &Array2<f32>| mean(&plane.mapv(|value| value / (1.0 + value.abs() / 30.0)), core);
    let chroma = Zip::from(&red).and(&yellow).map_collect(|a, b| (a * a + b * b).sqrt());
    let variety = deviation(&red, core).hypot(deviation(&yellow, core));
    [hue(&red), hue(&yellow), (3.0 + mean(&chroma, core)).ln(), variety.ln_1p()]
}

/// How much the lightness varies, the roughness and how much that varies, and the contrast beside the shading.
/// Lightness itself is left out, since it tells more of the lamp than of the object.
fn texture(canvas: &Canvas, Regions { roughness, core, .. }: &Regions) -> [f32; 4] {
    let shading = 2.0 + deviation(&canvas.crop.lab().index_axis(Axis(0), 0).to_owned(), core);
    let contrast = mean(&(&canvas.crop.contrast()[0] + &canvas.crop.contrast()[1]), core);
    [shading.ln(), mean(roughness, core), deviation(roughness, core), ((0.5 + contrast) / shading).ln()]
}

/// At twice the canvas's resolution: how sparse the gradients are, how much a blur takes of them, their strength, and
/// whether fine lines are light or dark.
fn grain(pyramid: &Pyramid, canvas: &Canvas, core: &Array2<f32>) -> [f32; 4] {
    let frame = canvas.crop.frame();
    let (rows, columns) = canvas.size();
    let pixels = pyramid.view(&Pose { scale: frame.scale / 2.0, ..frame }, 2 * columns + 1, 2 * rows + 1);
    let fine = pixels.index_axis(Axis(0), 1).mapv(f32::sqrt);
    let soft = plane::blur(fine.view(), 1.0);
    let from = |y: usize, x: usize| s![y..2 * rows + y;2, x..2 * columns + x;2];
    let [fine_steps, soft_steps] = [&fine, &soft].map(|plane| {
        let pairs = Zip::from(plane.slice(from(0, 0))).and(plane.slice(from(0, 1))).and(plane.slice(from(1, 0)));
        pairs.map_collect(|own, right, below| ((right - own).powi(2) + (below - own).powi(2)).sqrt() + LEAST_STEP)
    });
    let [fine_log, soft_log] = [&fine_steps, &soft_steps].map(|steps| mean(&steps.mapv(ln), core));
    let lines = &fine.slice(from(0, 0)) - &soft.slice(from(0, 0));
    let skew = mean(&lines.mapv(|line| line * line.abs()), core) / (mean(&(&lines * &lines), core) + 1e-6);
    [(mean(&fine_steps, core) + 1e-6).ln() - fine_log, fine_log - soft_log, fine_log, skew]
}
