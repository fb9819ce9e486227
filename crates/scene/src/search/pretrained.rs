//! From a pretrained network's features to evidence.

use aog_numeric::softmax;
use aog_vision::{CellFeatures, Image, Pose, Pyramid};
use ndarray::{Array2, Axis};

use crate::error::Error;
use crate::evidence::Evidence;
use crate::model::pretrained::Pretrained;

impl Pretrained {
    pub(crate) fn evidence(&self, image: &Image) -> Result<Evidence, Error> {
        Ok(self.read(&CellFeatures::of_image(self.features.map()?, &Pyramid::new(image), self.cells), image))
    }

    pub(crate) fn read(&self, features: &CellFeatures, image: &Image) -> Evidence {
        /// Places along a side of a cell.
        const PLACES: f32 = 4.0;

        let step = features.grid.pose.scale / PLACES;
        let [width, height] =
            [image.width(), image.height()].map(|side| (side as f32 / step).round().max(1.0) as usize);
        let planes = self.probe.apply(features);
        let mut table = Array2::zeros((width * height, planes.len()));
        for (mut column, plane) in table.axis_iter_mut(Axis(1)).zip(planes) {
            column.scaled_add(self.sharpness, &plane.view(&Pose::scaled(step), width, height).into_flat());
        }
        table.outer_iter_mut().for_each(softmax);
        Evidence { rows: Array2::from_shape_fn((height, width), |(y, x)| (y * width + x) as u32), table }
    }
}
