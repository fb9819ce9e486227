//! Photos at the model's size and facing, and the edges in them.

use anyhow::{Context as _, Result};
use aog::rcm::grid::{Cell, Window};
use aog::vision::{Point, Pose, Pyramid};
use aog::{Example, Image, Mask};

use crate::{Context, datasets};

/// The directions of an edge that are told apart.
pub(crate) const ORIENTATIONS: usize = 8;
/// The square root of an object's area in cells, at which a leg is still three wide.
const OBJECT_SIZE: f32 = 36.0;
/// The step in grey levels across an edge of half the greatest strength.
const CONTRAST: f32 = 25.0;

pub(crate) struct Photo {
    /// At twice the resolution of the cells.
    pub(crate) picture: Image,
    pub(crate) mask: Mask,
    pub(crate) window: Window,
    /// For each cell and orientation, from 0 to 1.
    edges: Vec<[f32; ORIENTATIONS]>,
}

/// The photo to make a model of, so many others that face its way, and what stood in for horses if they are missing.
pub(crate) fn photos(context: &Context, count: usize) -> Result<(Photo, Vec<Photo>, Option<String>)> {
    let ([training, test], stand_in) = datasets::horses(context, 1, count)?;
    let first = Photo::new(&training[0], false)?;
    let facing = |example| -> Result<Photo> {
        let plain = Photo::new(example, false)?;
        let mirrored = Photo::new(example, true)?;
        Ok(if mirrored.likeness(&first) > plain.likeness(&first) { mirrored } else { plain })
    };
    let others = test.iter().map(facing).collect::<Result<_>>()?;
    Ok((first, others, stand_in))
}

impl Photo {
    fn new(example: &Example, mirrored: bool) -> Result<Self> {
        let full_width = example.image.width();
        let full_height = example.image.height();
        let mask = example.objects.iter().find_map(|object| object.mask.as_ref());
        let mask = mask.with_context(|| format!("{} has no mask", example.name))?.resized(full_width, full_height);
        let scale = (mask.area() as f32).sqrt() / OBJECT_SIZE;
        let [width, height] = [full_width, full_height].map(|side| (side as f32 / scale) as usize);
        let origin = Point::new(if mirrored { full_width as f32 } else { 0.0 }, 0.0);
        let pose = Pose { origin, scale, angle: 0.0, mirrored };
        let pyramid = Pyramid::new(&example.image);
        let window = Window::new(0, 0, width, height);
        let cells = pyramid.picture(&pose, width, height);
        let is_object = |x: usize, y: usize| {
            let place = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            mask.get(place.x as usize, place.y as usize)
        };
        Ok(Self {
            picture: pyramid.picture(&Pose { scale: scale / 2.0, ..pose }, 2 * width, 2 * height),
            mask: Mask::from_fn(width, height, is_object),
            edges: window.cells().map(|cell| edges(&cells, cell.x as usize, cell.y as usize)).collect(),
            window,
        })
    }

    pub(super) fn edge(&self, cell: Cell, orientation: usize) -> f32 {
        self.window.index(cell).map_or(0.0, |index| self.edges[index][orientation])
    }

    /// The cells that two masks share when their centres meet.
    fn likeness(&self, other: &Self) -> usize {
        let cells = |mask: &Mask| mask.pixels().map(|(x, y)| Point::new(x as f32, y as f32)).collect::<Vec<_>>();
        let shift = Point::mean(cells(&other.mask)) - Point::mean(cells(&self.mask));
        let moved = cells(&self.mask).into_iter().map(|place| place + shift);
        moved.filter(|place| other.mask.get(place.x as usize, place.y as usize)).count()
    }
}

/// How much more the colour changes across each orientation than along it, in the channel where that is most.
fn edges(image: &Image, x: usize, y: usize) -> [f32; ORIENTATIONS] {
    let at = |x: usize, y: usize| image.pixel(x.min(image.width() - 1), y.min(image.height() - 1)).map(f32::from);
    let [left, right, above, below] =
        [at(x.saturating_sub(1), y), at(x + 1, y), at(x, y.saturating_sub(1)), at(x, y + 1)];
    let gradients =
        [0, 1, 2].map(|channel| Point::new(right[channel] - left[channel], below[channel] - above[channel]));
    std::array::from_fn(|orientation| {
        let (sin, cos) = (orientation as f32 / ORIENTATIONS as f32 * std::f32::consts::PI).sin_cos();
        let along = Point::new(cos, sin);
        let step = gradients.iter().map(|it| it.cross(along).abs() - it.dot(along).abs()).fold(0.0, f32::max);
        step / (step + CONTRAST)
    })
}
