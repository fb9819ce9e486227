//! `aog bounds capacity` and `aog bounds model`.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use aog::graph::{BooleanGraph, Shape};
use aog::pac::{GraphSpace, Magnitude, NormalForm, error_bound, examples_needed};
use aog::{Model, counted};
use serde_json::{Value, json};

use super::digits::rounded;
use crate::arguments::bounds::{Capacity, Guarantee, SavedModel};
use crate::summary::Summary;

const CAVEAT: &str = "\
The guarantee is for a graph that gets every training example right, so it says nothing of noisy data.
It holds for the worst distribution, and far fewer examples usually do.";
const MODEL_CAVEAT: &str = "\
It counts the ways to wire the model's leaves, and not the learning of the leaves themselves or of any weights.";
const PARTS_CAVEAT: &str = "\
It counts the ways to wire the terminals with every part at rest, and not the quorums, shifts or thresholds.";

/// The graphs that are asked about.
struct Size {
    depth: usize,
    and_branching: usize,
    or_branching: usize,
    terminals: usize,
    negation: bool,
    locality: Option<usize>,
}

pub(super) fn of_size(arguments: &Capacity) -> Result<Summary> {
    let size = Size {
        depth: arguments.depth,
        and_branching: arguments.and_branching.get(),
        or_branching: arguments.or_branching.get(),
        terminals: arguments.terminals.get(),
        negation: arguments.negation,
        locality: arguments.locality.map(NonZeroUsize::get),
    };
    let Summary { text, json } = size.explain(&arguments.guarantee)?;
    Ok(Summary { text: format!("Graphs of {text}\n{CAVEAT}"), json })
}

pub(super) fn of_model(arguments: &SavedModel, model: &Model) -> Result<Summary> {
    let file = arguments.model.display();
    let is_scene = matches!(model, Model::Scene(_));
    anyhow::ensure!(!is_scene, "{file}: the bounds count the wirings of a graph, and a scene model's tree is fixed");
    let mut text = String::new();
    let mut classes = Vec::new();
    for label in model.labels() {
        for shape in shapes(model, label)? {
            let size = Size {
                depth: shape.depth,
                and_branching: shape.and_branching,
                or_branching: shape.or_branching,
                terminals: shape.terminals,
                negation: shape.has_negation,
                locality: None,
            };
            let mut class = size.explain(&arguments.guarantee)?;
            text += &format!("Class {label} is among the graphs of {}\n", class.text);
            class.json["label"] = label.into();
            classes.push(class.json);
        }
    }
    let scope = if matches!(model, Model::Parts(_)) { PARTS_CAVEAT } else { MODEL_CAVEAT };
    Ok(Summary { text: format!("{text}{CAVEAT}\n{scope}"), json: json!({"kind": model.kind(), "classes": classes}) })
}

/// The shape of a class's graph under each of its roots.
fn shapes(model: &Model, label: &str) -> Result<Vec<Shape>> {
    let missing = || format!("the class {label} has no graph");
    // Its ANDs are votes, which must not be merged as plain ANDs are, and its leaves are a few of a window's bits.
    if let Model::Parts(model) = model {
        return Ok(vec![model.boolean_graph(label).with_context(missing)?.shape()?]);
    }
    let graph = model.graph(label).with_context(missing)?;
    graph.roots().iter().map(|&root| Ok(BooleanGraph::from_graph(graph, root)?.shape()?)).collect()
}

impl Size {
    fn explain(&self, &Guarantee { epsilon, delta, examples: available }: &Guarantee) -> Result<Summary> {
        let Self { depth, and_branching, or_branching, terminals, negation, locality } = *self;
        let space = GraphSpace::new(depth, and_branching, or_branching, terminals)?;
        let space = if negation { space.with_negation() } else { space };
        let capacity = locality.map_or(Ok(space.capacity()), |neighbours| space.localised_capacity(neighbours))?;
        let unordered = space.unordered_capacity();
        let flat = self.flat_capacity();
        let examples = examples_needed(capacity, epsilon, delta)?;
        let error = available.map(|available| error_bound(capacity, available.get(), delta)).transpose()?;

        let negated = if negation { " and their negations" } else { "" };
        let mut text = format!("depth {depth}, with ANDs of up to {and_branching} and ORs of up to {or_branching}, ");
        text += &format!("over {}{negated}.\n", counted(terminals, "terminal"));
        text += &format!("Capacity: at most {capacity} nats (the natural logarithm of the number of such graphs).\n");
        if let Some(neighbours) = locality {
            text += &format!("  That is with parts among {}; ", counted(neighbours, "neighbour"));
            text += &format!("with parts anywhere it is {}.\n", space.capacity());
        }
        if unordered.log10() < capacity.log10() - f64::from(f32::EPSILON) {
            text += &format!("  Ignoring the order of children gives a tighter {unordered}.\n");
        }
        if let Some(flat) = flat {
            text +=
                &format!("  Flat ORs of any number of ANDs, wide enough to express these graphs, have up to {flat}.\n");
        }
        text +=
            &format!("Examples: {examples} suffice for an error below {epsilon}, except with probability {delta}.\n");
        if let Some((available, error)) = available.zip(error) {
            let promise = if error < 1.0 {
                format!("the error is below {}", rounded(error))
            } else {
                "nothing is guaranteed".into()
            };
            text += &format!("  With {}, {promise}.\n", counted(available.get(), "example"));
        }

        let mut json = json!({
            "depth": depth, "and": and_branching, "or": or_branching, "terminals": terminals, "negation": negation,
            "locality": locality, "epsilon": epsilon, "delta": delta, "error_bound": error,
        });
        record(&mut json, "capacity", Some(capacity));
        record(&mut json, "examples", Some(examples));
        record(&mut json, "unordered_capacity", Some(unordered));
        record(&mut json, "flat_capacity", flat);
        Ok(Summary { text, json })
    }

    /// Of the k-DNF whose terms can hold all leaves of a parse tree; `None` if that is wider than can be computed.
    fn flat_capacity(&self) -> Option<Magnitude> {
        let leaves = self.and_branching.saturating_pow(self.depth.try_into().ok()?);
        let form = NormalForm::new(leaves.min(self.terminals), self.terminals).ok()?;
        Some(if self.negation { form.with_negation() } else { form }.unordered_capacity())
    }
}

/// JSON has no number for what overflows, so the logarithm goes beside it.
fn record(json: &mut Value, key: &str, magnitude: Option<Magnitude>) {
    let value = magnitude.map(Magnitude::value);
    let whole = value.filter(|value| value.fract() == 0.0 && *value < u64::MAX as f64);
    json[key] = whole.map_or(value.into(), |whole| (whole as u64).into());
    json[format!("log10_{key}")] = magnitude.map(Magnitude::log10).into();
}
