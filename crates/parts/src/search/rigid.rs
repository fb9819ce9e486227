//! Finds with a sub-pixel pose: rigid parts from their templates, and printed symbols that a template is laid on.

use aog_detect::Observer;
use aog_numeric::par_map;
use aog_pose::{Match, PoseModel, Template};
use aog_vision::conventions::wrapped;
use aog_vision::{Detection, Findings, Image, ParseSettings, Part, Point, Pose, Rect};

use crate::error::Error;
use crate::features::cells::{moved, point};
use crate::model::graphs::Graphs;
use crate::model::group::Link;
use crate::model::node::Branch;

/// A model pixel is a pixel of the example.
pub(super) fn find(
    graphs: &Graphs,
    (model, links): (&PoseModel, &[Link]),
    image: &Image,
    settings: &ParseSettings,
    observer: Observer,
) -> Result<Findings, Error> {
    let detection = |found: &Match| {
        let link = &links[found.index];
        let class = &graphs.classes[link.class];
        let mut root = part(found, link, class.label(), &class.root.branches[link.aspect], Point::default());
        root.branch = link.aspect;
        root.position = found.pose.origin;
        root.bounds = Rect::around(found.corners());
        root.score = found.score;
        root.visible = true;
        let mut detection = Detection::new(class.label(), root);
        detection.corners = Some(found.corners());
        detection.mirrored = found.pose.mirrored;
        detection.cut = found.cut;
        detection
    };
    let mut findings = Findings::default();
    (findings.objects, findings.near_misses) =
        model.find(image, settings, observer)?.iter().map(detection).partition(|it| it.score >= settings.threshold);
    Ok(findings)
}

/// A branch whose anchor rests `at` a cell of the aspect. Its score is the share of the edges in its box that were found.
fn part(found: &Match, link: &Link, name: &str, branch: &Branch, at: Point) -> Part {
    let corners = moved(branch.bounds, at).corners().map(|corner| link.frame.to_image(corner));
    let score = found.found_in(Rect::around(corners)).unwrap_or(0.0);
    let mut whole = Part::new(name, Rect::around(corners.map(|corner| found.pose.to_image(corner))), score);
    whole.angle = found.pose.angle;
    whole.scale = found.pose.scale;
    whole.visible = score >= 0.5;
    let children = branch.children.iter();
    whole.children =
        children.map(|it| part(found, link, &it.node.name, &it.node.branches[0], at + point(it.at))).collect();
    whole
}

/// For a printed symbol, as for a rigid part, a model pixel is a pixel of its example and not a cell.
pub(super) fn rescale(graphs: &Graphs, findings: &mut Findings) {
    fn divide(part: &mut Part, cell: f32) {
        part.scale /= cell;
        part.children.iter_mut().for_each(|child| divide(child, cell));
    }
    for found in findings.objects.iter_mut().chain(&mut findings.near_misses) {
        let class = graphs.classes.iter().find(|class| class.label() == found.label && class.is_traced());
        divide(&mut found.parse, class.map_or(1.0, |class| class.cell));
    }
}

/// Gives the symbols that a template fits their exact pose and their corners. Boxes and scores stay.
pub(super) fn refine(graphs: &Graphs, templates: &[(Template, Link)], image: &Image, objects: &mut [Detection]) {
    par_map(objects, |object| {
        let own = templates.iter().filter(|(_, link)| graphs.classes[link.class].label() == object.label);
        let guesses = own.map(|(template, link)| (template, link, Guess::new(graphs, template, link, object)));
        let (template, link, guess) = guesses.min_by(|a, b| a.2.misfit.total_cmp(&b.2.misfit))?;
        let pose = template.align(image, &guess.pose)?.pose;
        let cells = pose.compose(&link.frame);
        let upright = Rect::around(template.bounds().corners().map(|corner| link.frame.to_model(corner)));
        object.corners = Some(upright.corners().map(|corner| cells.to_image(corner)));
        object.parse.position = pose.origin;
        object.parse.angle = wrapped(cells.angle);
        object.parse.scale = cells.scale;
        Some(())
    });
}

/// Where a template lies on a symbol that its graph found.
struct Guess {
    pose: Pose,
    /// How unlike the template's example the symbol is, in its aspect and its proportions.
    misfit: f32,
}

impl Guess {
    fn new(graphs: &Graphs, template: &Template, link: &Link, object: &Detection) -> Self {
        /// Another aspect counts as so large a difference in the logarithm of the proportions.
        const OTHER_ASPECT: f32 = 0.1;

        let Part { position, scale, angle, branch, .. } = object.parse;
        let middle = graphs.classes[link.class].root.branches[link.aspect].bounds.centre();
        let cells = Pose { origin: position, scale, angle, mirrored: object.mirrored }.shifted(middle * -1.0);
        let pose = cells.compose(&Pose::scaled(1.0).seen_from(&link.frame));
        let laid = Rect::around(template.bounds().corners().map(|corner| pose.to_image(corner)));
        let stretch = laid.width / laid.height * object.bounds.height / object.bounds.width;
        Self { pose, misfit: stretch.ln().abs() + OTHER_ASPECT * f32::from(branch != link.aspect) }
    }
}
