//! Learning a class from boxes alone. Its parts, their places and each object's facing are latent.

mod aspects;
mod parts;
mod turning;

use aog_vision::{Image, Point, Pose, Pyramid, Rect};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::estimate::Evidence;
use super::joint::{Effort, Grounds, Lesson, Shot, Sight, Subject, TruePart, Truth, Weighted};
use super::node::Node;
use super::random::{Stream, generator};
use super::whitening::Whitening;
use super::{ClassReport, Labelled, Labels};
use crate::features::{CELL, View};
use crate::model::{Class, Finish, Form, Level, OBJECT_SIZE, Sizes};
use crate::{Error, TrainSettings, tune};

/// The parts of all aspects, each at a point of its own.
struct Plan {
    nodes: Vec<Node>,
    /// Where each rests, from the middle of the box.
    rests: Vec<Point>,
    /// Which aspect each belongs to; `None` for the whole.
    aspects: Vec<Option<usize>>,
}

impl Plan {
    fn add(&mut self, level: Level, rest: Point, aspect: Option<usize>, children: Vec<usize>) -> usize {
        self.nodes.push(Node { level, children, has_looks: level != Level::Whole, ..Node::point(self.rests.len()) });
        self.rests.push(rest);
        self.aspects.push(aspect);
        self.rests.len() - 1
    }

    /// The type of a part in an object of an aspect.
    fn kind(&self, part: usize, aspect: usize) -> Option<usize> {
        self.aspects[part].map_or(Some(aspect), |own| (own == aspect).then_some(0))
    }

    fn truth(&self, shot: &Shot, aspect: usize) -> Truth {
        let part = |(part, &position): (usize, &Point)| TruePart {
            position,
            slack: [tune("SL0", 3.0), tune("SL1", 2.0), 0.0, tune("SL3", 1.0)][self.nodes[part].level as usize]
                as usize,
            labelled: self.aspects[part].is_none(),
            types: self.kind(part, aspect).map_or(0, |kind| 1 << kind),
        };
        Truth { view: shot.view, parts: shot.positions.iter().enumerate().map(part).collect() }
    }
}

/// Learns a class from at least one object, and calls `begin` with each stage.
pub(super) fn learn(
    label: &str,
    objects: &[Labelled],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    begin: &dyn Fn(&'static str),
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    begin("measuring features");
    let (mut aspects, mut boxes) =
        aspects::aspects(&objects.iter().map(|it| it.annotation.bounds).collect::<Vec<_>>(), seed);
    let mut subjects: Vec<Subject> = objects.iter().map(subject).collect();
    let mut sizes = Sizes::of(subjects.iter().map(|one| (one.pyramid.image(), one.bounds, one.pose.scale)));
    let grounds = Grounds::new(backgrounds, &subjects, &sizes, seed);
    let negatives = grounds.pyramids();
    // Crops show nothing around the box, and a template must not learn their edge.
    let context = if sizes.least_crop.is_some() { 0.0 } else { tune("CONTEXT", 8.0) };
    let whitening = negatives.whitening(&subjects, &[Level::Point, Level::Triplet, Level::Group], seed)?;
    if let Some((poses, size)) = turning::straighten(&subjects, &whitening)? {
        subjects.iter_mut().zip(poses).for_each(|(subject, pose)| subject.pose = pose);
        (aspects, boxes) = (vec![0; subjects.len()], vec![size]);
        sizes = Sizes {
            turn: 180.0,
            ..Sizes::of(subjects.iter().map(|one| (one.pyramid.image(), one.bounds, one.pose.scale)))
        };
    }

    begin("finding parts");
    let plan = plan(
        &mut subjects,
        &aspects,
        &boxes.iter().map(|&size| size + Point::new(2.0, 2.0) * context).collect::<Vec<_>>(),
        &whitening,
    )?;
    let poses = (tune("SHOTS", 200.0) as usize).div_ceil(subjects.len());
    let shots: Vec<Shot> = (0..poses * subjects.len())
        .map(|index| {
            let subject = &subjects[index % subjects.len()];
            let pose = subject.jittered(tune("JS", 0.06), tune("JA", 3.0), &mut generator(seed, Stream::Jitter, index));
            subject.shot(&plan.nodes, &pose)
        })
        .collect();
    let aspect_of = |shot: usize| aspects[shot % subjects.len()];
    let samples: Vec<_> = shots.par_iter().map(|shot| shot.sample(&plan.nodes, &whitening.centre)).collect();
    let types: Vec<Vec<_>> = (0..plan.nodes.len())
        .map(|part| (0..shots.len()).map(|shot| plan.kind(part, aspect_of(shot))).collect())
        .collect();
    let (form, sample_weight) = (Form::Boxed(boxes.clone()), 1.0 / poses as f32);
    let evidence = Evidence {
        label,
        form,
        nodes: &plan.nodes,
        samples: &samples,
        sample_weight,
        types: &types,
        whitening: &whitening,
    };
    let mut hierarchy = evidence.estimate(|_| true)?;
    drop(samples);
    for link in hierarchy.parts.iter_mut().flat_map(|part| &mut part.types).flat_map(|kind| &mut kind.links) {
        link.variance =
            [if plan.nodes[link.child].level == Level::Point { tune("VAR0", 6.0) } else { tune("VAR1", 4.0) }; 2];
    }
    let start = Weighted::new(hierarchy, [tune("W0", 0.5), 1.0, 1.0, 1.0], 1.0);

    begin("training weights");
    let room = boxes.iter().fold(Point::default(), |a, b| Point::new(a.x.max(b.x), a.y.max(b.y)));
    let room = room + Point::new(1.0, 1.0) * tune("ROOM", 64.0);
    let turns = if sizes.turn > 0.0 {
        Vec::new()
    } else {
        start.foreign_turns(&shots, &negatives.views(12, room, (&subjects, &[]), seed))?
    };
    let mut absent = negatives.views(tune("NEG", 1000.0) as usize, room, (&subjects, &turns), seed);
    absent.extend(
        (0..tune("PIECES", 200.0) as usize)
            .map(|index| piece(&subjects[index % subjects.len()], room, &mut generator(seed, Stream::Lessons, index))),
    );
    let present = shots.iter().enumerate().map(|(index, shot)| {
        let plain = plan.truth(shot, aspect_of(index));
        let mirrored =
            Truth { view: plain.view.reflected_about(shot.positions[plan.nodes.len() - 1].x), ..plain.clone() };
        Lesson::Present(shot.subject.pyramid, vec![plain, mirrored])
    });
    let lessons: Vec<Lesson> =
        present.chain(absent.iter().map(|&(pyramid, view)| Lesson::Absent(pyramid, view))).collect();
    let effort = Effort { passes: tune("PASSES", 4.0) as usize, boldness: tune("C", 0.3).into() };
    let mut model = start.trained(&lessons, &whitening, &effort, settings)?;
    let fresh = negatives.views(100, room, (&subjects, &turns), !seed);
    let (calibration, false_alarms) = model.calibrate(&lessons, &fresh, objects.len())?;
    let Weighted { hierarchy, weights } = model;

    let mirrored = subjects.iter().filter(|subject| subject.pose.mirrored).count();

    let class = Class { label: label.to_owned(), hierarchy, weights, finish: Finish::Box, calibration, sizes };
    let report = ClassReport { mirrored, false_alarms, ..ClassReport::new(&class, Labels::Boxes, objects.len()) };
    Ok((class, report))
}

/// A view of part of an object, so much enlarged that no box in it is the object's.
fn piece<'a>(subject: &Subject<'a>, room: Point, random: &mut ChaCha8Rng) -> (&'a Pyramid<'a>, View) {
    let pose = Pose { scale: subject.pose.scale * random.random_range(0.4..tune("PIECE", 0.62)), ..subject.pose };
    let own = Rect::around(subject.bounds.corners().map(|corner| pose.to_model(corner)));
    let mut within = |side: f32, room: f32| (side - room).max(0.0) * (random.random::<f32>() - 0.5);
    let middle = Point::new(within(own.width, room.x), within(own.height, room.y));
    let area = Rect::around([middle - room * 0.5, middle + room * 0.5]).intersection(&own.grown(2.0 * CELL));
    (subject.pyramid, View::covering(&pose, &area))
}

fn subject<'a>(object: &Labelled<'a>) -> Subject<'a> {
    let bounds = object.annotation.bounds;
    let pose = Pose { origin: bounds.centre(), ..Pose::scaled(bounds.area().sqrt() / OBJECT_SIZE) };
    Subject { pyramid: object.pyramid, photo: object.photo, pose, bounds, points: Vec::new(), sights: Vec::new() }
}

/// Finds each aspect's parts, and gives each subject its facing and the parts' resting places.
fn plan(subjects: &mut [Subject], aspects: &[usize], boxes: &[Point], whitening: &Whitening) -> Result<Plan, Error> {
    let (mut plan, mut large) = (Plan { nodes: Vec::new(), rests: Vec::new(), aspects: Vec::new() }, Vec::new());
    for (aspect, &size) in boxes.iter().enumerate() {
        let own: Vec<usize> = (0..subjects.len()).filter(|&index| aspects[index] == aspect).collect();
        let facings = parts::facings(&own.iter().map(|&index| &subjects[index]).collect::<Vec<_>>(), size, whitening)?;
        own.iter().zip(facings).for_each(|(&index, mirror)| subjects[index].pose.mirrored ^= mirror);
        let members: Vec<&Subject> = own.iter().map(|&index| &subjects[index]).collect();
        let (tiles, details) =
            (parts::tiles(size), parts::details(&members, size, tune("DETAILS", 10.0) as usize, whitening)?);
        let mut children = vec![Vec::new(); tiles.len()];
        for detail in details {
            let distance = |tile: usize| (tiles[tile] - detail).length();
            let nearest = (0..tiles.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            children[nearest].push(plan.add(Level::Point, detail, Some(aspect), Vec::new()));
        }
        for (tile, children) in tiles.into_iter().zip(children) {
            large.push(plan.add(Level::Triplet, tile, Some(aspect), children));
        }
    }
    plan.add(Level::Whole, Point::default(), None, large);
    for (part, node) in plan.nodes.iter_mut().enumerate().filter(|(_, node)| node.has_looks) {
        node.name = Some(format!("{}{part}", if node.level == Level::Point { "detail" } else { "region" }));
    }
    for subject in subjects {
        (subject.points, subject.sights) = (plan.rests.clone(), vec![Sight::Seen; plan.rests.len()]);
    }
    Ok(plan)
}
