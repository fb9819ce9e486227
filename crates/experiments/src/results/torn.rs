//! Specimens with an end torn off, and how many of their keypoints are reported hidden.

use anyhow::{Context as _, Result};
use aog::numeric::{mean, median};
use aog::vision::{Keypoint, Keypoints, Rect};
use aog::{Example, Findings, Image};

/// The shares of the keypoints' width that are painted out, from the left.
const SHARES: [f32; 3] = [0.1, 0.2, 0.3];

/// A copy for each share, painted in the median colour of the photo's top row. Its covered keypoints are labelled hidden.
pub(super) fn torn(Example { name, image, objects, .. }: &Example) -> [Result<Example>; 3] {
    let ground = [0, 1, 2].map(|channel| median((0..image.width()).map(|x| image.pixel(x, 0)[channel].into())) as u8);
    SHARES.map(|share| {
        let mut objects = objects.clone();
        let all = objects.first_mut().and_then(|object| object.keypoints.as_mut());
        let all = all.with_context(|| format!("{name} has no keypoints"))?;
        let extent = Rect::around(all.points().iter().flatten().map(|point| point.position));
        let edge = extent.x + share * extent.width;
        let points = all.points().iter().map(|it| it.map(|it| Keypoint::new(it.position, it.position.x >= edge)));
        *all = Keypoints::new(all.skeleton().clone(), points.collect())?;
        let colour = |x: usize, y: usize| if x as f32 + 0.5 < edge { ground } else { image.pixel(x, y) };
        Ok(Example::new(name, Image::from_fn(image.width(), image.height(), colour), objects))
    })
}

pub(super) const HIDDEN: &[&str] = &["Covered points hidden", "Clear points hidden"];

/// A photo without an accepted object counts against both figures.
pub(super) fn hidden(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let share = |is_clear: bool| {
        let verdicts = examples.iter().zip(found).flat_map(|(example, found)| {
            let labels = example.objects[0].keypoints.iter().flat_map(|all| all.points().iter().enumerate());
            labels.filter(|(_, label)| label.is_some_and(|label| label.visible == is_clear)).map(|(point, _)| {
                let placed =
                    found.objects.first().and_then(|object| *object.keypoints.as_ref()?.points().get(point)?);
                f32::from(placed.map_or(is_clear, |placed| !placed.visible))
            })
        });
        f64::from(mean(verdicts))
    };
    vec![share(false), share(true)]
}
