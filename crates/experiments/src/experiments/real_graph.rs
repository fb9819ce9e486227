//! The dog's graph on real responses, beside the same graph on responses that are rounded to bits.

use anyhow::Result;
use aog::graph::{BooleanGraph, RealGraph};
use rand_chacha::ChaCha8Rng;

use crate::dog::{self, CLASS};
use crate::gaussian::normal;
use crate::plot::{Axis, Plot, Series, panels};
use crate::statistics::Share;
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "real-graph",
    title: "A real-valued AND/OR graph",
    claim: "A graph can work on real values, with a logistic classifier for an AND and a soft maximum for an OR. Such \
            graphs are left for later work.",
    run,
};

const DEVIATIONS: &[f64] = &[0.5, 0.75, 1.0, 1.25, 1.5];
const GRAPHS: [&str; 3] = ["Bernoulli, on rounded responses", "real, as built", "real, trained"];
/// An AND is then 88% sure at its quorum, and still has a slope to learn by.
const SHARPNESS: f64 = 4.0;
const LEARNING_RATE: f64 = 0.01;

fn run(context: &Context) -> Result<Outcome> {
    let boolean = dog::hierarchy()?.graph(CLASS)?;
    let deviations = context.pick(DEVIATIONS, &[1.25]);
    let [training, test] = context.pick([2000, 10_000], [2000, 2000]);
    let mut table = Table::new("errors", &["deviation", "graph", "error"]);
    for &deviation in deviations {
        let mut image = images(&boolean, deviation, context.random(&format!("responses {deviation}")))?;
        let labels = [true, false].into_iter().cycle();
        let built = RealGraph::new(boolean.clone(), SHARPNESS)?;
        let mut trained = built.clone();
        for is_face in labels.clone().take(training) {
            learn(&mut trained, &image(is_face)?, is_face)?;
        }
        let mut mistakes = Vec::new();
        for is_face in labels.take(test) {
            let responses = image(is_face)?;
            let bits: Vec<bool> = responses.iter().map(|&response| response > 0.5).collect();
            let accepts = |graph: &RealGraph| graph.evaluate(&responses).map(|value| value > 0.5);
            mistakes.push([boolean.evaluate(&bits)?, accepts(&built)?, accepts(&trained)?].map(|it| it != is_face));
        }
        for (graph, name) in GRAPHS.iter().enumerate() {
            table.push(&[&deviation, name, &format!("{:.4}", Share::of(mistakes.iter().map(|it| it[graph])).value())]);
        }
    }
    let errors = |graph| table.numbers("error", &[("graph", graph)]);
    let curves = GRAPHS.map(|graph| Series::curve(graph, deviations.iter().copied().zip(errors(graph))));
    let plot = Plot::new("", Axis::linear("standard deviation of a response"), Axis::linear("error rate"));
    let caption = "Half of the images hold a face. A response is 1 for a sketch and 0 for none, plus Gaussian noise.";
    let usual = table.numbers("error", &[("deviation", "1.25")]);
    Ok(Outcome {
        figures: vec![Figure::new("errors", caption, panels(&[curves.into_iter().fold(plot, Plot::with)], 1))],
        measured: vec![format!(
            "At a deviation of 1.25, the Bernoulli graph errs on {:.1}% of {test} images. The real graph errs on {:.1}% \
             as it is built from the quorums, and on {:.1}% after gradient descent on {training} others.",
            100.0 * usual[0],
            100.0 * usual[1],
            100.0 * usual[2],
        )],
        tables: vec![table],
        differences: vec!["The paper has no such experiment. The gates' exact form and the training are ours.".into()],
        ..Outcome::default()
    })
}

/// Draws the responses to a face, or to an empty image. Only the terminals that the graph reads are given noise.
fn images(
    graph: &BooleanGraph,
    deviation: f64,
    mut random: ChaCha8Rng,
) -> Result<impl FnMut(bool) -> Result<Vec<f64>>> {
    let dog = dog::hierarchy()?;
    let read: Vec<usize> = graph.graph().nodes().filter_map(|node| Some(graph.literal(node)?.terminal)).collect();
    let terminals = graph.terminals();
    Ok(move |is_face| {
        let face = if is_face { Some(dog.sample(CLASS, &mut random)?.flattened()) } else { None };
        let mut responses = vec![0.0; terminals];
        for &terminal in &read {
            let is_on = face.as_ref().is_some_and(|face| face.get(0, terminal));
            responses[terminal] = f64::from(is_on) + deviation * normal(&mut random);
        }
        Ok(responses)
    })
}

/// One step down the log-loss of an image.
fn learn(graph: &mut RealGraph, responses: &[f64], is_face: bool) -> Result<()> {
    let (value, gradient) = graph.gradient(responses)?;
    let step = LEARNING_RATE * (f64::from(is_face) - value) / (value * (1.0 - value)).max(f64::EPSILON);
    let weights: Vec<f64> = graph.weights().iter().zip(gradient).map(|(weight, slope)| weight + step * slope).collect();
    Ok(graph.set_weights(&weights)?)
}
