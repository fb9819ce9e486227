//! Discovery with a pretrained network: [`cosegment`] gives the masks that teach an object model.

use std::sync::Arc;

use aog_object::{TrainSettings, train};
use aog_vision::{Annotation, Example, FeatureMap, Image, Mask, Point, Pose, Progress, Pyramid};

use super::cosegmentation::cosegment;
use super::report::AspectReport;
use super::training_set::covers;
use crate::error::Error;
use crate::model::{DiscoveredModel, Parser};

/// `order` has each image's place among those that were given.
pub(super) fn learn(
    (images, order): (&[Image], &[usize]),
    backgrounds: &[Image],
    map: &Arc<dyn FeatureMap>,
    seed: u64,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(DiscoveredModel, Vec<AspectReport>), Error> {
    observer(Progress::new(None, "finding what the images share", 0, 2));
    let groups = cosegment(images, &**map)?;
    if !covers(groups.iter().map(Vec::len).sum(), images.len()) {
        return Err(Error::NothingRepeats { images: images.len() });
    }
    let (mut examples, mut reports) = (Vec::new(), Vec::new());
    for (number, members) in (1..).zip(&groups) {
        let label = if groups.len() == 1 { "object".to_owned() } else { format!("aspect {number}") };
        for (photo, mask) in members {
            let object = Annotation::from_mask(&label, mask.clone());
            examples.extend(object.map(|it| Example::new(format!("image {photo}"), images[*photo].clone(), vec![it])));
        }
        let mut shown: Vec<usize> = members.iter().map(|&(photo, _)| order[photo]).collect();
        shown.sort_unstable();
        let picture = cut_out(&images[members[0].0], &members[0].1);
        reports.push(AspectReport { label, images: shown, triplets: 0, picture });
    }
    observer(Progress::new(None, "teaching an object model", 1, 2));
    let mut settings = TrainSettings::default();
    settings.seed = seed;
    settings.features = Some(map.clone());
    let model = match train(&examples, backgrounds, &settings, &|_| ()) {
        Err(aog_object::Error::NoObjects) => return Err(Error::NothingRepeats { images: images.len() }),
        trained => trained?.0,
    };
    reports.retain(|report| model.labels().contains(&report.label.as_str()));
    Ok((DiscoveredModel { parser: Parser::SelfTrained(model), trims: true }, reports))
}

/// A small picture of an object on white.
fn cut_out(image: &Image, mask: &Mask) -> Image {
    const SIDE: f32 = 128.0;

    let bounds = mask.bounds().unwrap_or(image.bounds());
    let pose = Pose { origin: Point::new(bounds.x, bounds.y), ..Pose::scaled(bounds.width.max(bounds.height) / SIDE) };
    let [width, height] = [bounds.width, bounds.height].map(|side| (side / pose.scale).ceil() as usize);
    let picture = Pyramid::new(image).picture(&pose, width, height);
    Image::from_fn(width, height, |x, y| {
        let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
        if mask.get(at.x as usize, at.y as usize) { picture.pixel(x, y) } else { [255; 3] }
    })
}
