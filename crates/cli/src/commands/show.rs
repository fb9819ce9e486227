//! `aog show`.

use anyhow::{Result, bail, ensure};
use aog::export::{Format, MOST_WITH_PARTS, classes_as};
use aog::graph::Count;
use aog::mixture::{Mixture, Noise};
use aog::scene::SceneModel;
use aog::vision::PartSketch;
use aog::{Model, ParseSettings, Session, counted};
use serde_json::{Value, json};

use crate::arguments::Show;
use crate::summary::{Summary, in_order, write_file};

pub(super) fn run(arguments: &Show, session: &Session) -> Result<Summary> {
    let model = Model::load(&arguments.model)?;
    let classes = &arguments.classes;
    check_classes(&model, classes)?;
    let mut summary = summarise(&model, classes);
    if let Some(name) = model.features() {
        summary.text += &format!("\nReads the pretrained features {name}");
        summary.json["features"] = name.into();
    }
    if let Some((file, format)) = &arguments.output {
        session.guard().reads([&arguments.model])?;

        write_file(file, &classes_as(&model, classes, *format)?, &mut summary.json, session)?;
        summary.text = format!("Wrote {}", file.display());
        let shown = summary.json["classes"].as_array().map_or(0, Vec::len);
        if matches!(format, Format::Svg | Format::Png) && shown > MOST_WITH_PARTS && !matches!(model, Model::Scene(_)) {
            summary.text += "; with --class NAME, it also draws the parts of that class";
        }
    }
    Ok(summary)
}

fn check_classes(model: &Model, classes: &[String]) -> Result<()> {
    let is_one_graph = matches!(model, Model::Scene(_) | Model::Mixture(_));
    ensure!(
        classes.is_empty() || !is_one_graph,
        "a {} model has one graph, so --class has nothing to pick",
        model.kind()
    );
    let known = in_order(model.labels(), |label| label);
    if let Some(class) = classes.iter().find(|class| !known.contains(&class.as_str())) {
        bail!("the model has no class {class:?}, only {}", known.join(", "));
    }
    Ok(())
}

fn summarise(model: &Model, wanted: &[String]) -> Summary {
    if let Model::Mixture(saved) = model {
        return summarise_mixture(model.kind(), saved.mixture());
    }
    if let Model::Scene(scene) = model {
        return summarise_scene(model.kind(), scene);
    }
    let search = model.describe_search(&ParseSettings::default());
    let mut text = format!("Kind: {}\n", model.kind());
    let mut classes = Vec::new();
    for sketch in model.sketches_of(wanted) {
        let label = sketch.node.as_str();
        let Some(graph) = model.graph(label) else { continue };
        // As in training's report, the whole counts among an object model's parts but not among a parts model's.
        let is_whole_a_part = !matches!(model, Model::Parts(_));
        let levels = levels(&sketch).split_off(usize::from(!is_whole_a_part));
        let by_level: Vec<_> = levels.iter().map(|level| level.len().to_string()).collect();
        let parts: usize = levels.iter().map(Vec::len).sum();
        let types: usize = levels.iter().flatten().map(|part| part.pictures.len()).sum();
        let by_level =
            if levels.len() > 1 { format!(" ({} from the top down)", by_level.join(" + ")) } else { String::new() };
        text += &format!("Class {label}: {}{by_level}, ", counted(parts, "part"));
        text += &format!("{}, {}", counted(types, "type"), counted(graph.nodes().len(), "graph node"));
        let mut class = json!({"label": label, "parts": parts, "types": types, "nodes": graph.nodes().len()});
        if let Model::Object(model) = model
            && let Some(count) = model.topologies(label)
        {
            text += &format!("; topologies: {count}");
            class["topologies"] = count_json(count);
        }
        text.push('\n');
        classes.push(class);
    }
    let mut json = json!({"kind": model.kind(), "classes": classes, "search": search});
    if let Model::Parts(model) = model {
        let terminals = if model.is_handwriting() { "trained".to_owned() } else { model.terminals().to_string() };
        text += &format!("Terminals: {terminals}\n");
        json["handwriting"] = model.is_handwriting().into();
        json["terminals"] = model.terminals().to_string().into();
    }
    Summary { text: format!("{text}By default, searches for {search}"), json }
}

/// A whole number while it fits one.
fn count_json(count: Count) -> Value {
    count.exact().and_then(|exact| u64::try_from(exact).ok()).map_or_else(|| count.ln().exp().into(), Value::from)
}

fn summarise_scene(kind: &str, model: &SceneModel) -> Summary {
    let depth = model.depth();
    let nodes = model.graph().len();
    let templates = model.templates().len();
    let names: Vec<&str> = model.labels();
    let classes: Value =
        model.classes().iter().map(|class| json!({"label": class.name, "colour": class.colour})).collect();
    let tree = format!(
        "{} in {}, each with {}",
        counted(nodes, "node"),
        counted(depth, "level"),
        counted(templates, "template")
    );
    Summary {
        text: format!("Kind: {kind}\nA quadtree of {tree}\nClasses: {}", names.join(", ")),
        json: json!({"kind": kind, "depth": depth, "nodes": nodes, "templates": templates, "classes": classes}),
    }
}

fn summarise_mixture(kind: &str, mixture: &Mixture) -> Summary {
    let clusters = mixture.components();
    let bits = mixture.columns();
    let level = mixture.noise_level();
    let noise = if mixture.noise() == Noise::Shared { "shared" } else { "per-bit" };
    let size = format!("{} of {}", counted(clusters, "cluster"), counted(bits, "bit"));
    Summary {
        text: format!("Kind: {kind}\n{size}; {noise} noise, at a level of {level:.4}"),
        json: json!({
            "kind": kind,
            "clusters": clusters,
            "bits": bits,
            "noise": noise,
            "noise_level": level,
            "weights": mixture.weights(),
        }),
    }
}

/// The parts at each depth.
fn levels(root: &PartSketch) -> Vec<Vec<&PartSketch>> {
    let levels =
        std::iter::successors(Some(vec![root]), |level| Some(level.iter().flat_map(|part| &part.children).collect()));
    levels.take_while(|level| !level.is_empty()).collect()
}
