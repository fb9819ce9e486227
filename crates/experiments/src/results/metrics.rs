//! From what was found in test photos to the figures of a row.

use aog::numeric::{mean, quantile};
use aog::vision::Rect;
use aog::vision::metrics::{BoxScores, KeypointScores};
use aog::{Evaluation, Example, Findings};

pub(super) type Metrics = fn(&[Example], &[Findings]) -> Vec<f64>;

fn evaluation(examples: &[Example], found: &[Findings]) -> Evaluation {
    let mut total = Evaluation::default();
    examples.iter().zip(found).for_each(|(example, found)| total.merge(&Evaluation::of_example(example, found)));
    total
}

pub(super) const MASKS: &[&str] = &["IoU", "Pixels", "Found"];

pub(super) fn masks(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let masks = evaluation(examples, found).masks;
    vec![masks.iou(), masks.pixel_accuracy(), masks.found()]
}

pub(super) const SCENES: &[&str] = &["Pixels", "Class mean", "Mean IoU"];

pub(super) fn scenes(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let scenes = evaluation(examples, found).scenes;
    vec![scenes.pixel_accuracy(), scenes.class_mean(), scenes.mean_iou()]
}

fn keypoints(examples: &[Example], found: &[Findings]) -> KeypointScores {
    let mut total = KeypointScores::default();
    for errors in evaluation(examples, found).keypoints_by_class.values() {
        total.merge(&errors.scores(&errors.protocol()));
    }
    total
}

pub(super) const FACES: &[&str] = &["Landmark error", "Median"];

pub(super) fn faces(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let scores = keypoints(examples, found);
    [scores.mean_error(), scores.median_error()].map(|error| error.unwrap_or(1.0)).into()
}

pub(super) const PEOPLE: &[&str] = &["Strict PCP", "PCK"];

pub(super) fn people(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let scores = keypoints(examples, found);
    [scores.pcp(), scores.pck()].map(Option::unwrap_or_default).into()
}

pub(super) const LANDMARKS: &[&str] = &["Found", "Landmark error"];

/// By the best accepted object of each photo. An error is over the distance between the specimen's farthest points, and
/// the specimen is found if that is under a tenth.
pub(super) fn landmarks(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let error = |(example, found): (&Example, &Findings)| {
        let truth = example.objects.first()?.keypoints.as_ref()?;
        let placed = found.objects.first()?.keypoints.as_ref()?;
        let pairs =
            truth.points().iter().zip(placed.points()).filter_map(|(a, b)| Some(((*a)?.position, (*b)?.position)));
        let length = pairs.clone().flat_map(|a| pairs.clone().map(move |b| (a.0 - b.0).length())).fold(0.0, f32::max);
        Some((mean(pairs.map(|(truth, placed)| (truth - placed).length())) / length).min(1.0))
    };
    let errors: Vec<f32> = examples.iter().zip(found).map(|pair| error(pair).unwrap_or(1.0)).collect();
    vec![mean(errors.iter().map(|&error| f32::from(error < 0.1))).into(), mean(errors).into()]
}

pub(super) const DOUBT: &[&str] = &["Flagged", "By size", "Expected error", "True error"];

/// Of the worst tenth of points, the share among the fifth with the largest expected error: in pixels, and over the longer
/// side of the object's box. Then the means in pixels. Each object has the best candidate that overlaps it.
pub(super) fn doubt(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let errors = |(example, found): (&Example, &Findings)| {
        let object = example.objects.first()?;
        let placed = found.objects.iter().chain(&found.near_misses).find(|it| it.bounds.iou(&object.bounds) >= 0.3)?;
        let pairs = object.keypoints.as_ref()?.points().iter().zip(placed.keypoints.as_ref()?.points());
        let size = object.bounds.width.max(object.bounds.height);
        let pairs = pairs.filter_map(|(&truth, &placed)| truth.zip(placed));
        pairs.map(|(truth, placed)| Some([(truth.position - placed.position).length(), placed.error?, size])).collect()
    };
    let points: Vec<[f32; 3]> = examples.iter().zip(found).filter_map(errors).collect::<Vec<Vec<_>>>().concat();
    let flagged = |unit: fn(f32) -> f32| {
        let pairs = || points.iter().map(|&[error, expected, size]| (error / unit(size), expected / unit(size)));
        let worst = quantile(pairs().map(|pair| pair.0), 0.9);
        let doubted = quantile(pairs().map(|pair| pair.1), 0.8);
        mean(pairs().filter(|pair| pair.0 >= worst).map(|pair| f32::from(pair.1 >= doubted)))
    };
    let [error, expected] = [0, 1].map(|column| mean(points.iter().map(|point| point[column])));
    [flagged(|_| 1.0), flagged(|size| size), expected, error].map(f64::from).into()
}

pub(super) const RECALL: &[&str] = &["Recall", "Precision"];

pub(super) fn recall(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let boxes = evaluation(examples, found).boxes;
    vec![boxes.recall(), boxes.precision()]
}

/// The share of photos without the object in which one is accepted.
pub(super) const FALSE_FINDS: &str = "False finds";

/// The share of images in which an object is accepted.
pub(super) fn accepted(_: &[Example], found: &[Findings]) -> Vec<f64> {
    vec![found.iter().filter(|found| !found.objects.is_empty()).count() as f64 / found.len() as f64]
}

pub(super) const BOXES: &[&str] = &["F1", "Precision", "Recall"];

pub(super) fn boxes(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let boxes = evaluation(examples, found).boxes;
    vec![boxes.f1(), boxes.precision(), boxes.recall()]
}

pub(super) const CELLS: &[&str] = &["F1", "Class mean AP", "Count error"];

pub(super) fn cells(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let total = evaluation(examples, found);
    let precision = mean(total.boxes_by_class.values().map(|scores| scores.average_precision() as f32));

    vec![total.boxes.f1(), precision.into(), total.counts.error().unwrap_or(1.0)]
}

pub(super) const CARS: &[&str] = &["Equal-error recall", "AP", "F1"];

/// By UIUC's rule. A box that meets it is moved onto its car, and any other is emptied, so that overlap then decides alike.
pub(super) fn cars(examples: &[Example], found: &[Findings]) -> Vec<f64> {
    let mut total = BoxScores::default();
    for (example, mut found) in examples.iter().zip(found.iter().cloned()) {
        for candidate in found.objects.iter_mut().chain(&mut found.near_misses) {
            let cars = example.objects.iter().map(|car| (distance(candidate.bounds, car.bounds), car.bounds));
            let nearest = cars.filter(|&(distance, _)| distance <= 1.0).min_by(|a, b| a.0.total_cmp(&b.0));
            candidate.bounds = nearest.map_or(Rect::default(), |(_, car)| car);
        }
        total.merge(&BoxScores::of_image(&example.objects, &found, |_| true));
    }
    vec![total.equal_error_recall(), total.average_precision(), total.f1()]
}

/// 1 on the ellipsoid whose axes are a quarter of the car's width and height, and a quarter in size.
fn distance(found: Rect, car: Rect) -> f32 {
    let shift = found.centre() - car.centre();
    [shift.x / car.width, shift.y / car.height, found.width / car.width - 1.0].iter().map(|it| (4.0 * it).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use aog::vision::Annotation;
    use aog::{Detection, Image, Part};

    use super::*;

    #[test]
    fn a_car_is_hit_within_a_quarter_of_its_size_whatever_the_overlap() {
        let car = Annotation::from_box("car", Rect::new(0.0, 0.0, 100.0, 40.0)).unwrap();
        let examples = [Example::new("a", Image::from_fn(1, 1, |_, _| [0; 3]), vec![car])];
        let recall = |x, y| {
            let mut found = Findings::default();
            found.objects.push(Detection::new("car", Part::new("car", Rect::new(x, y, 100.0, 40.0), 1.0)));
            cars(&examples, &[found])[0]
        };
        assert_eq!([recall(24.0, 0.0), recall(26.0, 0.0), recall(0.0, 9.0), recall(20.0, 8.0)], [1.0, 0.0, 1.0, 0.0]);
    }
}
