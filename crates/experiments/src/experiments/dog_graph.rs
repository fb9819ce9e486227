//! Figure 1: the AND/OR graph of a dog's face.

use anyhow::Result;
use aog::graph::Kind;
use aog::parts::layers::Part;

use crate::dog::{self, CLASS, sketches};
use crate::plot::{Align, Drawing, MUTED, PALETTE, Style};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "figure-1",
    title: "Figure 1: the graph of a dog",
    claim: "A dog's face is an AND of parts. Its ears, eyes, nose and mouth are each an OR of appearances, and an \
            appearance is an AND of sketches. The paper's graph has depth 3, up to 4 children at an AND, up to 2 at an \
            OR, and 19 terminals.",
    run,
};

const RADIUS: f64 = 8.0;
/// The heights of the root, the parts and the appearances.
const LEVELS: [f64; 3] = [168.0, 256.0, 308.0];
const EDGE: Style = Style::stroke(MUTED, 1.1);

fn run(context: &Context) -> Result<Outcome> {
    const FACE_CELL: f64 = 8.0;
    let hierarchy = dog::hierarchy()?;
    let graph = hierarchy.graph(CLASS)?;
    let count = |kind| graph.graph().nodes().filter(|&node| graph.graph().kind(node) == kind).count();
    let shape = graph.shape()?;
    let [ands, ors, leaves] = [Kind::And, Kind::Or, Kind::Leaf].map(count);
    let mut table =
        Table::new("graph", &["depth", "and_branching", "or_branching", "terminals", "ands", "ors", "leaves"]);
    table.push(&[&shape.depth, &shape.and_branching, &shape.or_branching, &shape.terminals, &ands, &ors, &leaves]);

    let face = sketches::picture(&hierarchy.sample(CLASS, &mut context.random("face"))?, FACE_CELL);
    let caption = "The graph, under one of its faces. Each framed picture holds the children of the AND above it.";
    Ok(Outcome {
        figures: vec![Figure::new("graph", caption, draw(&face, &hierarchy.layers()[0]))],
        tables: vec![table],
        measured: vec![format!(
            "Our graph has {ands} ANDs, {ors} ORs and {leaves} leaves. Its depth is {}, with up to {} children at an \
             AND and {} at an OR. It reads {} bits: {} sketches at each cell of a grid of {side} by {side}.",
            shape.depth,
            shape.and_branching,
            shape.or_branching,
            shape.terminals,
            hierarchy.channels(),
            side = dog::SIDE,
        )],
        differences: vec![
            "We lack the paper's picture, so this dog is our own. It has the eight parts and the grid that the \
             text mentions, but they hang straight from the root, so the graph is flatter and wider than the paper's."
                .into(),
        ],
        ..Outcome::default()
    })
}

fn draw(face: &Drawing, parts: &[Part]) -> Drawing {
    const MARGIN: f64 = 16.0;
    let branches: Vec<_> = parts.iter().map(branch).collect();
    let width = branches.iter().map(|branch| branch.size().0 + MARGIN).sum::<f64>() + MARGIN;
    let height = branches.iter().map(|branch| branch.size().1).fold(0.0, f64::max) + MARGIN;
    let mut drawing = Drawing::new(width, height);
    let root = (width / 2.0, LEVELS[0]);
    let mut left = MARGIN;
    for branch in &branches {
        let middle = left + branch.size().0 / 2.0;
        let rail = LEVELS[0] + 28.0;
        drawing.line([root, (root.0, rail), (middle, rail), (middle, LEVELS[1] - 32.0)], EDGE);
        drawing.place(branch, (left, 0.0));
        left += branch.size().0 + MARGIN;
    }
    drawing.place(face, (root.0 - face.size().0 / 2.0, MARGIN));
    node(&mut drawing, root, Kind::And);
    drawing.text(CLASS, (root.0 + 2.0 * RADIUS, root.1), 12.0, Align::Left);
    for (y, kind, meaning) in
        [(30.0, Kind::And, "AND: made of its children"), (54.0, Kind::Or, "OR: one of its children")]
    {
        node(&mut drawing, (MARGIN + RADIUS, y), kind);
        drawing.text(meaning, (MARGIN + 3.0 * RADIUS, y), 12.0, Align::Left);
    }
    drawing
}

/// A part, from its name down to the pictures of its appearances.
fn branch(part: &Part) -> Drawing {
    const CELL: f64 = 11.0;
    const GAP: f64 = 8.0;
    /// Room for the longest name of a part.
    const NAME_WIDTH: f64 = 58.0;
    let pictures: Vec<_> = part.patterns().iter().map(|pattern| sketches::picture(pattern.bits(), CELL)).collect();
    let (each, height) = pictures[0].size();
    let top = LEVELS[2] + 2.0 * RADIUS;
    let used = (each + GAP) * pictures.len() as f64 - GAP;
    let width = used.max(NAME_WIDTH);
    let mut drawing = Drawing::new(width, top + height);
    let fork = (width / 2.0, LEVELS[1]);
    drawing.text(part.name(), (fork.0, fork.1 - 21.0), 11.0, Align::Centre);
    for (index, picture) in pictures.iter().enumerate() {
        let left = (width - used) / 2.0 + (each + GAP) * index as f64;
        let middle = left + each / 2.0;
        drawing.line([(fork.0, fork.1 - 12.0), fork, (middle, LEVELS[2]), (middle, top)], EDGE);
        drawing.place(picture, (left, top));
        node(&mut drawing, (middle, LEVELS[2]), Kind::And);
    }
    if pictures.len() > 1 {
        node(&mut drawing, fork, Kind::Or);
    }
    drawing
}

fn node(drawing: &mut Drawing, (x, y): (f64, f64), kind: Kind) {
    const WHITE: [u8; 3] = [255; 3];
    let (rim, disc, sign, down) =
        if kind == Kind::And { (PALETTE[0], PALETTE[0], WHITE, -3.5) } else { (PALETTE[1], WHITE, PALETTE[1], 3.5) };
    drawing.circle((x, y), RADIUS, Style::stroke(rim, 1.5).filled(disc, 1.0));
    drawing.line([(x - 3.3, y - 0.8 * down), (x, y + down), (x + 3.3, y - 0.8 * down)], Style::stroke(sign, 1.5));
}
