//! Figure 1 of the second paper: an object's hierarchy, and the triplets that it is built from.

use anyhow::{Context as _, Result};
use aog::object::{Learner, TrainSettings, compact, train};
use aog::{Image, ParseSettings, Part};

use crate::pictures::Backdrop;
use crate::plot::{Align, Drawing, INK, PALETTE, Style};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rcm-figure-1",
    title: "Recursive compositional models, Figure 1: the hierarchy and its triplets",
    claim: "The leaves of the hierarchy are points on a horse's outline, and higher nodes are its parts. Subparts \
            combine into bigger parts, and triplets of them carry the shape.",
    run,
};

const PHOTO_WIDTH: f64 = 300.0;
const TREE_WIDTH: f64 = 900.0;
const LEVEL_HEIGHT: f64 = 56.0;
const LABEL_WIDTH: f64 = 70.0;

/// A part with the colour of the root's child that it belongs to.
type Coloured<'a> = (&'a Part, [u8; 3]);

fn run(context: &Context) -> Result<Outcome> {
    let ([training, test], stand_in) = datasets::horses(context, context.pick(8, 1), 1)?;
    let training: Vec<_> = training.into_iter().map(compact).collect();
    let mut settings = TrainSettings::default();
    // The hierarchy is settled before any weight is trained.
    settings.seed = context.seed;
    settings.learner = Some(Learner::ClosedForm);
    let (model, _) = train(&training, &[], &settings, &|_| {})?;
    let findings = model.parse(&test[0].image, &ParseSettings::default())?;
    let root = &findings.objects.iter().chain(&findings.near_misses).next().context("nothing was found")?.parse;

    let levels = levels(root);
    let mut table = Table::new("levels", &["level", "parts", "children"]);
    for (level, parts) in levels.iter().rev().enumerate() {
        table.push(&[&(level + 1), &parts.len(), &parts.iter().map(|(part, _)| part.children.len()).sum::<usize>()]);
    }
    let steps: Vec<_> = levels.iter().rev().skip(1).map(|parents| joined(&test[0].image, parents)).collect();
    let counts: Vec<_> = levels.iter().rev().map(|parts| parts.len().to_string()).collect();
    let caption = "One parse of an unseen photo, from the leaves up. Small dots are children, which span a polygon, \
                   and each large dot is their parent.";
    Ok(Outcome {
        figures: vec![
            Figure::new("triplets", caption, Drawing::grid(&steps, 3, 8.0)),
            Figure::new("hierarchy", "The same parse as a tree, in the same colours.", tree(&levels)),
        ],
        tables: vec![table],
        measured: vec![format!(
            "From {} masks, training builds {} levels, of {} parts from the leaves up.",
            training.len(),
            levels.len(),
            counts.join(", ")
        )],
        differences: vec![
            "Only the lowest parts are strictly triplets. Higher ones join as many as move together, and pay for the \
             shapes of the triangles that their children form."
                .into(),
        ],
        stand_in,
    })
}

/// The parts at each depth, from the root down.
fn levels(root: &Part) -> Vec<Vec<Coloured<'_>>> {
    let top: Vec<_> = root.children.iter().zip(PALETTE.into_iter().cycle()).collect();
    let below = std::iter::successors(Some(top), |level| Some(level.iter().flat_map(children).collect()));
    std::iter::once(vec![(root, INK)]).chain(below.take_while(|level| !level.is_empty())).collect()
}

fn children<'a>(&(part, colour): &Coloured<'a>) -> impl Iterator<Item = Coloured<'a>> + use<'a> {
    part.children.iter().map(move |child| (child, colour))
}

fn joined(image: &Image, parents: &[Coloured<'_>]) -> Drawing {
    let mut sheet = Backdrop::new(image, PHOTO_WIDTH);
    for &(parent, colour) in parents {
        let mut corners: Vec<_> = parent.children.iter().map(|child| child.position - parent.position).collect();
        corners.sort_by(|a, b| a.y.atan2(a.x).total_cmp(&b.y.atan2(b.x)));
        let closed = corners.iter().chain(corners.first()).map(|&corner| parent.position + corner);
        sheet.line(closed, Style::stroke(colour, 1.2).filled(colour, 0.25));
        parent.children.iter().for_each(|child| sheet.dot(child.position, 2.0, colour));
        sheet.dot(parent.position, 3.8, colour);
    }
    let children: usize = parents.iter().map(|(part, _)| part.children.len()).sum();
    sheet.drawing.titled(&format!("{children} parts make {}", parents.len()))
}

/// Leaves are evenly spaced, and each parent stands over the middle of its children.
fn tree(levels: &[Vec<Coloured<'_>>]) -> Drawing {
    let mut drawing = Drawing::new(TREE_WIDTH, LEVEL_HEIGHT * levels.len() as f64);
    let mut below: Vec<((f64, f64), [u8; 3])> = Vec::new();
    for (depth, parts) in levels.iter().enumerate().rev() {
        let y = LEVEL_HEIGHT * (depth as f64 + 0.5);
        let mut waiting = std::mem::take(&mut below).into_iter();
        for (index, &(part, colour)) in parts.iter().enumerate() {
            let children: Vec<_> = waiting.by_ref().take(part.children.len()).collect();
            let even = LABEL_WIDTH + (TREE_WIDTH - LABEL_WIDTH) * (index as f64 + 0.5) / (parts.len() as f64 + 0.5);
            let x = children.first().zip(children.last()).map_or(even, |(first, last)| first.0.0.midpoint(last.0.0));
            children.iter().for_each(|&(child, colour)| drawing.line([(x, y), child], Style::stroke(colour, 1.1)));
            drawing.circle((x, y), 3.0 + 1.5 * (levels.len() - depth) as f64, Style::fill(colour, 1.0));
            below.push(((x, y), colour));
        }
        drawing.text(&format!("level {}", levels.len() - depth), (10.0, y), 12.0, Align::Left);
    }
    drawing
}
