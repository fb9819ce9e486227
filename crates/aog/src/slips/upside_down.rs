//! Notices keypoints whose y counts from the wrong edge. Their shapes cannot tell, being mere mirror images; but only
//! the right reading puts each point on the same thing in every photo, as normalised cross-correlation shows.

use aog_io::{Dataset, Note};
use aog_numeric::mean;
use aog_vision::{Image, Point, Pose, luma};

use super::procrustes::{Shape, consensus, pose};
use crate::Example;

/// The side of a patch, in samples.
const SIDE: usize = 9;

type Patch = [f32; SIDE * SIDE];

/// Turns the keypoints of a table or a TPS file upside down if only then they agree with the photos, and notes that.
pub fn settle_y_axis(dataset: &mut Dataset) {
    if let Some(note) = upside_down(dataset) {
        dataset.flip_y(note);
    }
}

fn upside_down(dataset: &Dataset) -> Option<Note> {
    /// More photos would only cost time.
    const PHOTOS: usize = 6;
    /// The other reading must correlate so much better: by a factor, and then a margin.
    const LEAD: (f32, f32) = (1.5, 0.1);
    let class = dataset.skeletons().into_keys().next().filter(|_| ["table", "TPS"].contains(&dataset.format()))?;
    let entries = dataset.entries().iter().step_by((dataset.entries().len() / PHOTOS).max(1)).take(PHOTOS);
    let views: Vec<_> = entries.filter_map(|entry| View::of(entry.load().ok()?, class)).collect();
    let usual = consensus(&views.iter().map(|view| &view.shape).collect::<Vec<_>>());
    let [as_read, flipped] = [false, true].map(|is_flipped| {
        let patches: Vec<_> = views.iter().map(|view| view.patches(&usual, is_flipped)).collect();
        agreement(&patches)
    });
    if flipped <= LEAD.0 * as_read.max(0.0) + LEAD.1 {
        return None;
    }
    let edge = if dataset.format() == "TPS" { "top" } else { "bottom" };
    let words = format!("its points agree with the photos only upside down, so y is taken to count from the {edge}");
    Some(Note::new(dataset.files().next()?, words))
}

/// An object in a photo that is shrunk to about one pixel a sample.
struct View {
    image: Image,
    shape: Shape,
}

impl View {
    fn of(Example { image, objects, .. }: Example, class: &str) -> Option<Self> {
        /// The diagonal of the object's box, in the shrunk photo.
        const DIAGONAL: f32 = 120.0;
        let object = objects.iter().find(|object| object.label == class && object.keypoints.is_some())?;
        let small = image.shrunk((object.bounds.width.hypot(object.bounds.height) / DIAGONAL).max(1.0));
        let across = small.width() as f32 / image.width() as f32;
        let down = small.height() as f32 / image.height() as f32;
        let points = object.keypoints.as_ref()?.stretched(across, down);
        Some(Self { image: small, shape: points.points().iter().map(|it| it.map(|it| it.position)).collect() })
    }

    fn patches(&self, usual: &Shape, is_flipped: bool) -> Vec<Option<Patch>> {
        /// From one sample to the next, in radii of the shape.
        const STEP: f32 = 0.04;
        let Some(pose) = pose(usual, &self.shape) else { return Vec::new() };
        let patch = |origin: Point| {
            let offset = |place: usize| STEP * (place as f32 - (SIDE / 2) as f32);
            standardised(std::array::from_fn(|sample| {
                let Point { x, y } =
                    Pose { origin, ..pose }.to_image(Point::new(offset(sample % SIDE), offset(sample / SIDE)));
                let y = if is_flipped { self.image.height() as f32 - y } else { y };
                luma(self.image.pixel(x as usize, y as usize)).into()
            }))
        };
        self.shape.iter().map(|point| point.map(patch)).collect()
    }
}

/// Without its mean, and of unit length unless it is nearly plain.
fn standardised(levels: Patch) -> Patch {
    /// In grey levels. The shading of a background is fainter, and is alike in all photos of one microscope.
    const FAINT: f32 = 4.0;
    let middle = mean(levels);
    let scatter: f32 = levels.iter().map(|level| (level - middle).powi(2) + FAINT * FAINT).sum();
    levels.map(|level| (level - middle) / scatter.sqrt())
}

/// The mean correlation of the patches of one point in two photos.
fn agreement(photos: &[Vec<Option<Patch>>]) -> f32 {
    let pairs = photos
        .iter()
        .enumerate()
        .flat_map(|(at, one)| photos[..at].iter().flat_map(|other| other.iter().zip(one.iter())));
    mean(pairs.filter_map(|(one, other)| Some(one.as_ref()?.iter().zip(other.as_ref()?).map(|(a, b)| a * b).sum())))
}
