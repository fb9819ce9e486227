//! The leaf potentials over one tile.

use aog_detect::View;
use aog_numeric::network::Map;
use aog_vision::{Point, Pose, Pyramid};

use crate::CellModel;
use crate::features::Exposure;
use crate::model::RAYS;
use crate::model::potentials::FIRST_RAY;
use crate::network::{GRID, INPUTS, WIDTH};

pub(super) struct Field {
    pub(super) potentials: Map,
    /// Places its top-left corner in the image. It is upright.
    pub(super) pose: Pose,
}

/// One of the eight symmetries of a square.
#[derive(Clone, Copy)]
struct Symmetry {
    flips: [bool; 2],
    transposes: bool,
}

impl Symmetry {
    /// The first two differ most.
    fn nth(index: usize) -> Self {
        Self { flips: [index & 1 != 0, (index ^ index >> 2) & 1 != 0], transposes: index & 2 != 0 }
    }

    fn place(self, x: usize, y: usize, width: usize, height: usize) -> [usize; 2] {
        let column = if self.flips[0] { width - 1 - x } else { x };
        let row = if self.flips[1] { height - 1 - y } else { y };
        if self.transposes { [row, column] } else { [column, row] }
    }

    /// Rays turn with the image.
    fn channel(self, channel: usize) -> usize {
        let Some(ray) = channel.checked_sub(FIRST_RAY) else { return channel };
        let mirrors = [(self.flips[0], RAYS / 2), (self.flips[1], 0), (self.transposes, RAYS / 4)];
        FIRST_RAY + mirrors.iter().filter(|it| it.0).fold(ray, |ray, (_, axis)| (RAYS + axis - ray) % RAYS)
    }
}

impl Field {
    /// The mean over so many symmetries (test-time augmentation).
    pub(super) fn new(model: &CellModel, pyramid: &Pyramid, exposure: &Exposure, view: &View, looks: usize) -> Self {
        /// Model pixels around a tile that the network is shown too, so that objects at its border are whole.
        const CONTEXT: f32 = 32.0;

        let scale = view.pose.scale;
        let area = view.in_image().grown(CONTEXT * scale).intersection(&pyramid.image().bounds());
        let [width, height] = [area.width, area.height].map(|side| ((side / scale).round() as usize).max(1));
        let pose = Pose { origin: Point::new(area.x, area.y), ..view.pose };
        let inputs = model.extractor.inputs(exposure, &exposure.differences(pyramid, &pose, width, height), width);
        let mut potentials = Map::zeros(width, height, WIDTH);
        for symmetry in (0..looks).map(Symmetry::nth) {
            let output = model.network.predict(&turned(&inputs, symmetry));
            let channels: [usize; WIDTH] = std::array::from_fn(|channel| symmetry.channel(channel));
            let share = (looks as f32).recip();
            for y in 0..height {
                for (x, sum) in potentials.row_mut(y).as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
                    let [column, row] = symmetry.place(x, y, width, height);
                    let got = output.at(column, row);
                    *sum = std::array::from_fn(|channel| sum[channel] + share * got[channels[channel] % WIDTH]);
                }
            }
        }
        Self { potentials, pose }
    }

    /// One channel at a point of the image, interpolated.
    pub(super) fn at(&self, point: Point, channel: usize) -> f32 {
        let place = |at: f32, count: usize| {
            let at = (at / self.pose.scale - 0.5).clamp(0.0, (count - 1) as f32);
            ([at as usize, (at as usize + 1).min(count - 1)], at - (at as usize) as f32)
        };
        let (columns, across) = place(point.x - self.pose.origin.x, self.potentials.width());
        let (rows, down) = place(point.y - self.pose.origin.y, self.potentials.height());
        let mix = |[a, b]: [f32; 2], share: f32| a + share * (b - a);
        mix(rows.map(|y| mix(columns.map(|x| self.potentials.at(x, y)[channel]), across)), down)
    }
}

/// It is filled up to the network's grid by repeating its last row and column.
fn turned(inputs: &Map, symmetry: Symmetry) -> Map {
    let [width, height] =
        if symmetry.transposes { [inputs.height(), inputs.width()] } else { [inputs.width(), inputs.height()] };
    let inverse = if symmetry.transposes {
        Symmetry { flips: [symmetry.flips[1], symmetry.flips[0]], ..symmetry }
    } else {
        symmetry
    };
    Map::from_fn::<INPUTS>(width.next_multiple_of(GRID), height.next_multiple_of(GRID), |x, y| {
        let [column, row] = inverse.place(x.min(width - 1), y.min(height - 1), width, height);
        let pixel = inputs.at(column, row);
        std::array::from_fn(|channel| pixel[channel])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::DIRECTIONS;

    #[test]
    fn pixels_and_rays_turn_alike_under_eight_different_symmetries() {
        let inputs = Map::from_fn(5, 3, |x, y| [x as f32, y as f32, 0.0, 0.0]);
        let mut corners = std::collections::HashSet::new();
        for symmetry in (0..8).map(Symmetry::nth) {
            let place = |x, y| symmetry.place(x, y, 5, 3);
            let [column, row] = place(4, 0);
            assert_eq!(turned(&inputs, symmetry).at(column, row), inputs.at(4, 0));
            corners.insert(place(1, 0));
            let point = |[x, y]: [usize; 2]| Point::new(x as f32, y as f32);
            let [along_x, along_y] = [place(1, 0), place(0, 1)].map(|to| point(to) - point(place(0, 0)));
            for (ray, direction) in DIRECTIONS.iter().enumerate() {
                let got = DIRECTIONS[symmetry.channel(FIRST_RAY + ray) - FIRST_RAY];
                assert!((got - (along_x * direction.x + along_y * direction.y)).length() < 1e-5);
            }
        }
        assert_eq!(corners.len(), 8);
    }
}
