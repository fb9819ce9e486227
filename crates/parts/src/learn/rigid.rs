//! Which objects are rigid parts, and the edge templates of those and of printed symbols.
//!
//! Objects are rigid parts if they are not drawn, and a class has one example or examples with the same edges.

use aog_numeric::par_map;
use aog_pose::{Look, Sample, Template, are_drawings, looks, may_be_written};
use aog_vision::{Image, Point, Pose};

use super::class::LearnedClass;
use super::objects::{ByClass, Object, wants_graphs};
use super::sample::SampleFit;
use super::{crops, style};
use crate::features::cells::point;
use crate::model::group::{Finder, Link};
use crate::settings::TrainSettings;

/// The looks of a class of rigid parts.
pub(super) struct RigidClass<'a> {
    pub(super) label: &'a str,
    looks: Vec<Look>,
    /// The objects that it had.
    pub(super) objects: usize,
}

fn sample<'a>(object: &Object<'a>) -> Sample<'a> {
    let annotation = object.example.objects.iter().find(|it| it.bounds == object.bounds && !it.is_part());
    Sample { image: &object.example.image, bounds: object.bounds, mask: annotation.and_then(|it| it.mask.as_ref()) }
}

/// The classes, if they are rigid parts. Each then keeps one object for each look, in order, for its graph to learn from.
pub(super) fn classes<'a>(by_class: &mut ByClass<'a>, settings: &TrainSettings) -> Option<Vec<RigidClass<'a>>> {
    /// Of a class, so many examples are compared, and so many looks are learned.
    const MOST_EXAMPLES: usize = 12;
    const MOST_LOOKS: usize = 4;
    /// In pixels. Smaller objects have too few edges.
    const LEAST_SIZE: f32 = 16.0;
    /// One class in so many may have examples that all differ.
    const VARYING_AMONG: usize = 4;
    /// Strokes by one hand agree less than this, though much more than cars do.
    const MACHINE_MADE: f32 = 0.85;

    if wants_graphs(by_class.values().flatten(), settings)
        || by_class.values().flatten().any(|it| it.size() < LEAST_SIZE)
    {
        return None;
    }
    // In the order of the labels, so that the first example has the angle 0 whatever the seed.
    let in_order = |objects: &Vec<Object>| {
        let place = |object: &Object| object.example.objects.iter().position(|it| it.bounds == object.bounds);
        let mut order: Vec<usize> = (0..objects.len()).collect();
        order.sort_by_cached_key(|&index| (objects[index].sheet, place(&objects[index])));
        order.truncate(MOST_EXAMPLES);
        order
    };
    let orders: Vec<Vec<usize>> = by_class.values().map(in_order).collect();
    let samples =
        by_class.values().zip(&orders).map(|(objects, order)| order.iter().map(|&at| sample(&objects[at])).collect());
    let samples: Vec<Vec<Sample>> = samples.collect();
    let some: Vec<_> = samples.iter().flat_map(|own| own.iter().take(3)).copied().collect();
    let wired = by_class.values().filter(|objects| objects.iter().take(3).any(|it| crops::shows_wire(it.example)));
    if samples.is_empty() || are_drawings(&some) || 2 * wired.count() > by_class.len() {
        return None;
    }
    let learned = par_map(by_class.iter().zip(&samples), |((&label, objects), samples)| RigidClass {
        label,
        looks: looks(label, samples, MOST_LOOKS),
        objects: objects.len(),
    });
    let least = if may_be_written(&some) { MACHINE_MADE } else { 0.0 };
    let varies = |(class, samples): &(&RigidClass, &Vec<Sample>)| {
        let close = class.looks.iter().filter(|look| look.agreement() >= least);
        let alike: usize = close.map(|look| look.examples().len()).filter(|&count| count > 1).sum();
        samples.len() > 1 && 2 * alike <= samples.len()
    };
    let varying = learned.iter().zip(&samples).filter(varies).count();
    if learned.iter().any(|class| class.looks.is_empty()) || VARYING_AMONG * varying > learned.len() {
        return None;
    }
    for ((objects, order), class) in by_class.values_mut().zip(orders).zip(&learned) {
        let mut all: Vec<_> = objects.drain(..).map(Some).collect();
        objects.extend(class.looks.iter().filter_map(|look| all[order[look.examples()[0]]].take()));
    }
    Some(learned)
}

/// The templates of rigid classes, whose graphs have been `learned`.
pub(super) fn templates(classes: Vec<RigidClass>, learned: &[LearnedClass], backgrounds: &[&Image]) -> Finder {
    let mut links = Vec::new();
    let mut looks = Vec::new();
    for RigidClass { label, looks: own, .. } in classes {
        let Some(class) = learned.iter().position(|it| it.class.label() == label) else { continue };
        for (object, look) in own.into_iter().enumerate() {
            let fits = &learned[class].sample_fits;
            let Some(fit) = fits.iter().find(|fit| fit.sample.object == object).or(fits.first()) else { continue };
            links.push(link(class, &learned[class], fit));
            looks.push(look);
        }
    }
    if looks.is_empty() {
        return Finder::Graphs(Vec::new());
    }
    Finder::Rigid { model: aog_pose::train(&looks, backgrounds), links }
}

/// For printed symbols, a template for each aspect and proportion that the examples show.
pub(super) fn of_symbols(learned: &[LearnedClass]) -> Finder {
    /// Of a class, and the examples that each is learned from.
    const MOST_TEMPLATES: usize = 4;
    const MOST_EXAMPLES: usize = 3;
    /// Boxes of one shape differ in the logarithm of their proportions by less.
    const SAME_SHAPE: f32 = 0.08;

    let mut groups = Vec::new();
    for (class, own) in learned.iter().enumerate().filter(|_| style::is_printed(learned)) {
        let shape = |fit: &SampleFit| (fit.sample.bounds.width / fit.sample.bounds.height).ln();
        let mut left: Vec<&SampleFit> = own.sample_fits.iter().collect();
        for _ in 0..MOST_TEMPLATES {
            let Some(&first) = left.first() else { break };
            let is_alike =
                |fit: &mut &SampleFit| fit.branch == first.branch && (shape(fit) - shape(first)).abs() < SAME_SHAPE;
            let mut samples: Vec<_> =
                left.extract_if(.., is_alike).map(|fit| sample(&own.objects[fit.sample.object])).collect();
            samples.truncate(MOST_EXAMPLES);
            groups.push((own.class.label(), samples, link(class, own, first)));
        }
    }
    let learn = |(label, samples, link): (&str, Vec<Sample>, Link)| Some((Template::learn(label, &samples)?, link));
    Finder::Graphs(par_map(groups, learn).into_iter().flatten().collect())
}

fn link(class: usize, learned: &LearnedClass, SampleFit { sample, branch, .. }: &SampleFit) -> Link {
    let anchor = sample.pose.shifted(point(sample.anchor) + Point::new(0.5, 0.5));
    let frame = Pose { origin: anchor.origin - learned.objects[sample.object].bounds.centre(), ..anchor };
    Link { class, aspect: *branch, frame }
}
