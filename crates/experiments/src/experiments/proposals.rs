//! Figure 4 of the second paper: proposals level by level, and top-down refinement.

use anyhow::{Context as _, Result};
use aog::rcm::grid::Cell;
use aog::rcm::{Composition, Compositional, Parse};
use aog::vision::Point;

use crate::contour::{self, Contour, ORIENTATIONS, Photo, Search};
use crate::pictures::Backdrop;
use crate::plot::{Drawing, PALETTE, Style};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rcm-figure-4",
    title: "Recursive compositional models, Figure 4: compositional inference",
    claim: "Proposals are composed level by level from those of their children, and only the best in each window is \
            kept. A top-down pass then fills in the outline and refines it.",
    run,
};

const WIDTH: f64 = 290.0;
/// How many proposals of each node are drawn at each level. More would hide the photo.
const SHOWN: [usize; 5] = [150, 12, 5, 3, 3];

fn run(context: &Context) -> Result<Outcome> {
    let (first, photos, stand_in) = contour::photos(context, 1)?;
    let contour = &Contour::new(&first)?;
    let photo = &photos[0];
    let mut settings = Compositional::default();
    settings.beam = context.pick(300, 30);
    let found = settings.infer(&Search { contour, photo, triangles: true })?;
    let rough = found.parse(contour.graph.roots()[0], 0).context("no proposal reached the root")?;
    let refined = found.parses.first().context("no parse was found")?;

    let mut levels = Table::new("levels", &["level", "nodes", "proposed", "scored", "kept"]);
    for (number, level) in found.levels.iter().enumerate() {
        levels.push(&[&(number + 1), &level.nodes, &level.proposed, &level.scored, &level.kept]);
    }
    let mut passes = Table::new("passes", &["pass", "energy", "edgelets", "iou"]);
    let mut words = Vec::new();
    let mut outlines = Vec::new();
    for (pass, parse) in [("bottom-up", &rough), ("top-down", refined)] {
        let energy = format!("{:.1}", parse.energy);
        let iou = format!("{:.3}", contour.iou(parse, photo));
        passes.push(&[&pass, &energy, &edgelets(parse).count(), &iou]);
        words
            .push(format!("{pass}, {} edgelets at an energy of {energy} and an IoU of {iou}", edgelets(parse).count()));
        outlines.push(outline(contour, parse, photo).titled(&format!("after the {pass} pass")));
    }
    let kept: Vec<_> = found.levels.iter().map(|level| format!("{} of {}", level.kept, level.proposed)).collect();
    let panels: Vec<_> = (0..found.levels.len()).map(|level| proposals(contour, &found, level, photo)).collect();
    let caption = "The best proposals of each node, the very best in bold. Level 1 has edgelets, and each further \
                   level stretches of outline three times as long.";
    Ok(Outcome {
        figures: vec![
            Figure::new("levels", caption, Drawing::grid(&panels, 3, 8.0)),
            Figure::new("refinement", "Dots are the edgelets that the parse holds.", Drawing::grid(&outlines, 2, 8.0)),
        ],
        tables: vec![levels, passes],
        measured: vec![
            format!("With a beam of {}, the levels keep {} proposals.", settings.beam, kept.join(", ")),
            format!("The best parse has, {}.", words.join("; ")),
        ],
        differences: vec![contour::DIFFERENCE.into()],
        stand_in,
    })
}

fn edgelets(parse: &Parse<Cell>) -> impl Iterator<Item = Point> {
    parse.subtrees().filter(|part| part.children.is_empty()).map(|leaf| contour::centre(leaf.state))
}

fn backdrop(photo: &Photo, width: f64) -> Backdrop {
    Backdrop::new(&photo.picture, width).counting(photo.window.width())
}

fn proposals(contour: &Contour, found: &Composition<Cell>, level: usize, photo: &Photo) -> Drawing {
    let mut sheet = backdrop(photo, WIDTH);
    let nodes: Vec<_> = contour.graph.nodes().filter(|&node| contour.graph.level(node) == level).collect();
    for rank in (0..SHOWN[level]).rev() {
        for (index, parse) in
            nodes.iter().enumerate().filter_map(|(index, &node)| Some((index, found.parse(node, rank)?)))
        {
            let colour = PALETTE[index % PALETTE.len()];
            let mut points = contour.trace(&parse);
            if let [middle] = points[..] {
                let (sin, cos) = (index as f32 / ORIENTATIONS as f32 * std::f32::consts::PI).sin_cos();
                points = [-1.2, 1.2].map(|reach| middle + Point::new(cos, sin) * reach).into();
            }
            sheet.line(points, Style::stroke(colour, if rank == 0 && level > 0 { 2.4 } else { 0.9 }));
        }
    }
    sheet.drawing.titled(&format!("level {}: {} kept", level + 1, found.levels[level].kept))
}

fn outline(contour: &Contour, parse: &Parse<Cell>, photo: &Photo) -> Drawing {
    let mut sheet = backdrop(photo, 1.5 * WIDTH);
    let points = contour.trace(parse);
    sheet.line(points.iter().chain(points.first()).copied(), Style::stroke(PALETTE[0], 1.6));
    edgelets(parse).for_each(|place| sheet.dot(place, 2.4, PALETTE[1]));
    sheet.drawing
}
