//! Co-segmentation on a pretrained network's features: masks of what several images share.
//!
//! 1. A normalised cut (Shi and Malik) of each image's cells gives its main object, as in TokenCut (Wang and others).
//! 2. Objects whose mean features agree make a group, and every image is searched again for that group's mean.
//! 3. Such regions are a cell too fat, since a cell knows of its neighbours. So a probe on the other channels learns from
//!    their cores and the ground alone, and colour settles the edge.

use aog_numeric::{argmax, mean, normalised, par_map, product, sort_by_number};
use aog_vision::figure::Crop;
use aog_vision::figure::maths::sigmoid;
use aog_vision::{CellFeatures, FeatureMap, Grid, Image, Mask, Plane, ProbeSums, Pyramid, pieces};
use ndarray::{Array1, Array2, Axis, s};

use crate::error::Error;
use crate::search::mask::segment;

const CELLS: usize = 560;
/// The mean features of two objects of one class have at least this cosine. Horses and elephants stay below 0.45.
const ALIKE: f32 = 0.6;

/// One image.
struct Seen {
    /// Without the semantic channels, unless those are all.
    local: CellFeatures,
    /// The semantic ones, a row of unit length for each cell.
    semantic: Array2<f32>,
}

/// An image of a group.
struct Member {
    photo: usize,
    figure: Array2<bool>,
    likeness: f32,
}

/// For each group of alike objects, the largest first: its images and their masks, the most typical first.
pub(super) fn cosegment(images: &[Image], map: &dyn FeatureMap) -> Result<Vec<Vec<(usize, Mask)>>, Error> {
    /// A group has so many images, and this share of all. In any large set, a few are alike.
    const LEAST: (usize, f32) = (4, 0.15);

    let seen = par_map(images, |image| Seen::new(map, image));
    let mut left: Vec<(usize, Array1<f32>)> =
        par_map(&seen, |it| it.pooled(&it.main_object())).into_iter().enumerate().collect();
    let mut groups = Vec::new();
    while let Some(prototype) = prototype(&left) {
        let found = par_map(&left, |&(photo, _)| seen[photo].search(photo, &prototype));
        let mut members: Vec<Member> = found.into_iter().filter(|member| member.likeness >= ALIKE).collect();
        if members.len() < LEAST.0.max((LEAST.1 * images.len() as f32) as usize) {
            break;
        }
        left.retain(|(photo, _)| members.iter().all(|member| member.photo != *photo));
        sort_by_number(&mut members, |member| -member.likeness);
        groups.push(masks(images, &seen, &members)?);
    }
    Ok(groups)
}

/// The mean of the object that has most others like it, and of those.
fn prototype(objects: &[(usize, Array1<f32>)]) -> Option<Array1<f32>> {
    let near = |at: usize| objects.iter().map(|it| &it.1).filter(move |other| other.dot(&objects[at].1) >= ALIKE);
    let best = (0..objects.len()).max_by_key(|&at| near(at).count())?;
    near(best).cloned().reduce(|sum, next| sum + next).map(normalised)
}

/// Which values lie in the upper of two clusters.
fn upper(values: &Array1<f32>, grid: &Grid) -> Array2<bool> {
    let side = |middle: f32, is_above: bool| mean(values.iter().copied().filter(|&value| (value > middle) == is_above));
    let middle =
        (0..8).fold(mean(values.iter().copied()), |middle, _| side(middle, true).midpoint(side(middle, false)));
    Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| values[row * grid.columns + column] > middle)
}

impl Seen {
    fn new(map: &dyn FeatureMap, image: &Image) -> Self {
        let mut local = CellFeatures::of_image(map, &Pyramid::new(image), CELLS);
        let mut semantic = local.values.slice(s![.., map.semantic()]).to_owned();
        semantic.outer_iter_mut().for_each(|mut row| normalised(row.to_owned()).assign_to(&mut row));
        let others: Vec<usize> = (0..map.channels()).filter(|channel| !map.semantic().contains(channel)).collect();
        if !others.is_empty() {
            local.values = local.values.select(Axis(1), &others);
        }
        Self { local, semantic }
    }

    /// The side of the normalised cut that has less of the border.
    fn main_object(&self) -> Array2<bool> {
        /// Cells with this cosine are joined.
        const JOINED: f32 = 0.2;
        const ITERATIONS: usize = 100;

        let affinity = product(self.semantic.view(), self.semantic.t()).mapv_into(|it| f32::from(it > JOINED) + 1e-4);
        let roots = affinity.sum_axis(Axis(1)).sqrt();
        let first = normalised(roots.clone());
        // The second eigenvector of the normalised affinity, by power iteration.
        let mut vector = affinity.row(argmax(roots.iter().map(|root| -root))).to_owned();
        for _ in 0..ITERATIONS {
            vector = affinity.dot(&(&vector / &roots)) / &roots + 0.2 * &vector;
            vector = normalised(&vector - vector.dot(&first) * &first);
        }
        let side = upper(&(vector / roots), &self.local.grid);
        let border = [side.slice(s![0, ..]), side.slice(s![-1, ..]), side.slice(s![.., 0]), side.slice(s![.., -1])];
        let is_ground = mean(border.iter().flatten().map(|&is_on| f32::from(is_on))) > 0.5;
        side.mapv(|is_on| is_on != is_ground)
    }

    fn pooled(&self, figure: &Array2<bool>) -> Array1<f32> {
        normalised(figure.iter().map(|&is_on| f32::from(is_on)).collect::<Array1<f32>>().dot(&self.semantic))
    }

    /// The largest region that is like a prototype.
    fn search(&self, photo: usize, prototype: &Array1<f32>) -> Member {
        let figure = pieces(upper(&self.semantic.dot(prototype), &self.local.grid).view()).mapv(|piece| piece == 1);
        Member { photo, likeness: self.pooled(&figure).dot(prototype), figure }
    }
}

/// The share of the 3 × 3 cells around each that are on a figure.
fn surrounded(figure: &Array2<bool>) -> Array2<f32> {
    let span = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
    Array2::from_shape_fn(figure.dim(), |(y, x)| {
        mean(figure.slice(s![span(y, figure.nrows()), span(x, figure.ncols())]).iter().map(|&is_on| f32::from(is_on)))
    })
}

fn masks(images: &[Image], seen: &[Seen], members: &[Member]) -> Result<Vec<(usize, Mask)>, Error> {
    /// More would only cost time, here and in the object model.
    const MOST: usize = 60;
    /// High, since the labels are rough.
    const RIDGE: f32 = 1.0;

    let members = &members[..members.len().min(MOST)];
    let sums = par_map(members, |Member { photo, figure, .. }| {
        let (features, near) = (&seen[*photo].local, surrounded(figure));
        let weights = figure.iter().zip(&near).map(|(&is_on, &near)| f32::from(!is_on || near == 1.0)).collect();
        let cores = Plane { frame: features.grid.pose, values: near * figure.mapv(f32::from) };
        ProbeSums::new(features, &weights, &[2], &|_, grid| cores.view(&grid.pose, grid.columns, grid.rows))
    });
    let total = ProbeSums::total(&sums).ok_or(Error::NothingRepeats { images: images.len() })?;
    let probe = total.solve(RIDGE).map_err(|error| Error::Learning(error.to_string()))?;
    Ok(par_map(members, |Member { photo, figure, .. }| {
        /// Pixels of the crop along a side of a cell.
        const PIXELS: f32 = 10.0;
        /// The log odds for each unit of the probe's plane, from the level at which masks come out neither fat nor thin.
        const GAIN: f32 = 8.0;
        const LEVEL: f32 = 0.58;

        let (image, features) = (&images[*photo], &seen[*photo].local);
        let crop = Crop::new(&Pyramid::new(image), image.bounds(), features.grid.pose.scale / PIXELS, 4.0);
        let view = |plane: &Plane| plane.view(&crop.frame(), crop.size().1, crop.size().0);
        let region = view(&Plane { frame: features.grid.pose, values: surrounded(figure) });
        let prior = view(&probe.apply(features)[0]).mapv_into(|share| sigmoid(GAIN * (share - LEVEL)));
        (*photo, segment(&crop, &(prior * region.mapv_into(|near| (4.0 * near).min(1.0))), 3).mask(image))
    }))
}
