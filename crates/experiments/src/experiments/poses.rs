//! Figure 2 of the second paper: the AND/OR graph of a body with one parse marked, and its poses.

mod diagram;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result};
use aog::draw::overlay;
use aog::graph::{Graph, Kind, NodeId};
use aog::numeric::try_par_map;
use aog::object::{Learner, TrainSettings, compact, train};
use aog::vision::metrics::KeypointErrors;
use aog::{Detection, Example, Findings, ParseSettings, Part};

use crate::plot::Drawing;
use crate::{Context, Experiment, Figure, Outcome, Table, datasets, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rcm-figure-2",
    title: "Recursive compositional models, Figure 2: an AND/OR graph of poses",
    claim: "One AND/OR graph holds many poses of the human body, 98 in the paper's. A parse selects one branch at each \
            OR node, and so one of the graph's topologies.",
    run,
};

const BODY: &str = include_str!("body.toml");
const SHOWN: usize = 10;
const PHOTO: (f64, f64) = (175.0, 175.0);

/// The names of the nodes that a parse selects.
type Topology<'a> = BTreeSet<&'a str>;
type Parsed<'a> = (&'a Example, &'a Detection);

fn run(context: &Context) -> Result<Outcome> {
    let ([training, test], stand_in) = datasets::people(context, context.pick(24, 3), context.pick(20, 2))?;
    let labelled = training.iter().flat_map(|example| &example.objects).find_map(|object| object.keypoints.as_ref());
    let graph = aog::graph_from_toml(BODY, labelled.context("the people have no keypoints")?.skeleton())?;
    let training: Vec<_> = training.into_iter().map(compact).collect();
    let mut settings = TrainSettings::default();
    settings.seed = context.seed;
    settings.graph = Some(graph.clone());
    settings.learner = Some(Learner::ClosedForm);
    let (model, _) = train(&training, &[], &settings, &|_| {})?;
    let label = model.labels().into_iter().next().context("the model has no class")?;
    let possible = model.topologies(label).context("the model has no topologies")?;

    let parse = |example: &Example| model.parse(&example.image, &ParseSettings::default());
    let findings = try_par_map(test.iter(), parse)?;
    let mut errors = KeypointErrors::default();
    let mut poses = BTreeMap::<Topology<'_>, Vec<Parsed<'_>>>::new();
    for (example, findings) in test.iter().zip(&findings) {
        errors.merge(&KeypointErrors::of_image(&example.objects, findings, label, KeypointErrors::OVERLAP));
        if let Some(best) = findings.objects.iter().chain(&findings.near_misses).next() {
            poses.entry(topology(&best.parse, &graph)).or_default().push((example, best));
        }
    }
    let mut poses: Vec<_> = poses.into_iter().collect();
    poses.sort_by_key(|(_, photos)| std::cmp::Reverse(photos.len()));
    let pcp = errors.scores(&errors.protocol()).pcp().context("no limb is labelled")?;

    let mut table = Table::new("poses", &["examples", "topologies", "photos", "topologies_found", "pcp"]);
    table.push(&[&training.len(), &possible, &test.len(), &poses.len(), &format!("{pcp:.3}")]);
    let measured = format!(
        "Trained on {} people, the model has {possible} topologies. Its best parses of {} unseen photos use {} of them, \
         and place {:.0}% of limbs rightly (strict PCP).",
        training.len(),
        test.len(),
        poses.len(),
        100.0 * pcp
    );
    let difference = "The graph is ours, from crates/aog/examples/body.toml. Its leaves are 14 joints and not points of \
                      the outline, and its branches are clusters of shapes that training finds. Weights stay at their \
                      closed-form start, to keep the run short.";
    let figures = figures(&graph, &poses)?;
    let differences = vec![difference.into()];
    Ok(Outcome { figures, tables: vec![table], measured: vec![measured], differences, stand_in })
}

/// A parse names each part after the branch that it took, and so leaves out the OR above that.
fn topology<'a>(part: &'a Part, graph: &'a Graph) -> Topology<'a> {
    let is_above = |&node: &NodeId| graph.children(node).iter().any(|&child| graph.name(child) == part.node);
    let choice = graph.nodes().filter(|&node| graph.kind(node) == Kind::Or).find(is_above);
    let below = part.children.iter().flat_map(|child| topology(child, graph));
    below.chain([part.node.as_str()]).chain(choice.map(|node| graph.name(node))).collect()
}

fn figures(graph: &Graph, poses: &[(Topology<'_>, Vec<Parsed<'_>>)]) -> Result<Vec<Figure>> {
    let picture = |(example, found): Parsed<'_>| {
        let mut best = Findings::default();
        best.objects.push(found.clone());
        pictures::fitted(&overlay(&example.image, &best), PHOTO)
    };
    let (commonest, photos) = poses.first().context("no person was found")?;
    let mut marked = diagram::draw(graph, commonest);
    let inset = picture(photos[0]);
    marked.place(&inset, (marked.size().0 - inset.size().0 - 8.0, 8.0));
    let titled = |(_, photos): &(_, Vec<_>)| picture(photos[0]).titled(&format!("{} of the photos", photos.len()));
    let gallery = Drawing::grid(&poses.iter().take(SHOWN).map(titled).collect::<Vec<_>>(), SHOWN / 2, 8.0);
    Ok(vec![
        Figure::new(
            "graph",
            "Filled nodes are ANDs, hollow ones ORs, and squares joints. Orange marks the photo's parse.",
            marked,
        ),
        Figure::new("poses", "The commonest topologies among the parses, each with one of its photos.", gallery),
    ])
}

#[cfg(test)]
mod tests {
    /// It is a copy, since a package cannot include another's files.
    #[test]
    fn the_body_is_that_of_the_manual() {
        assert_eq!(super::BODY, include_str!("../../../aog/examples/body.toml"));
    }
}
