//! Figure 2: samples from the dog's graph.

use anyhow::Result;
use aog::bits::BitImage;

use crate::dog::{self, CLASS, sketches};
use crate::plot::Drawing;
use crate::statistics::Share;
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "figure-2",
    title: "Figure 2: samples from the graph",
    claim: "Choosing a branch at each OR node gives many different faces from a few parts.",
    run,
};

const SHOWN: usize = 12;

fn run(context: &Context) -> Result<Outcome> {
    let hierarchy = dog::hierarchy()?;
    let draws = context.pick(6400, 1280);
    let graph = hierarchy.graph(CLASS)?;
    let samples = context.repeat("samples", draws, |random| Ok(hierarchy.sample(CLASS, random)?))?;
    let verdicts = samples.iter().map(|sample| graph.evaluate_rows(&sample.flattened()));
    let accepted = Share::of(verdicts.collect::<Result<Vec<_>, _>>()?.concat());

    let mut faces: Vec<(&BitImage, usize)> = Vec::new();
    for sample in &samples {
        match faces.iter_mut().find(|(face, _)| *face == sample) {
            Some((_, count)) => *count += 1,
            None => faces.push((sample, 1)),
        }
    }
    let mut table = Table::new("faces", &["face", "sketches", "draws"]);
    faces.iter().enumerate().for_each(|(index, (face, count))| table.push(&[&index, &face.count_ones(), count]));

    let pictures: Vec<_> = faces.iter().take(SHOWN).map(|(face, _)| sketches::picture(face, 8.5)).collect();
    let caption = format!("The first {SHOWN} different faces that were drawn.");
    Ok(Outcome {
        figures: vec![Figure::new("samples", caption, Drawing::grid(&pictures, SHOWN / 2, 10.0))],
        tables: vec![table],
        measured: vec![format!(
            "{draws} draws gave {} different faces, and the graph has {:.0} parse trees. Read as a Boolean function, \
             it accepts {} of the draws.",
            faces.len(),
            graph.graph().count(graph.root()).ln().exp(),
            accepted.successes,
        )],
        ..Outcome::default()
    })
}
