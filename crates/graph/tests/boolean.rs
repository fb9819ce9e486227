//! Graphs as functions of bits and of real responses, against a recursive evaluator.

use std::collections::HashMap;

use aog_bits::BitMatrix;
use aog_graph::{BooleanBuilder, BooleanGraph, Error, GraphBuilder, Kind, Literal, NodeId, RealGraph};
use approx::assert_relative_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn random_graph(terminals: usize, rng: &mut ChaCha8Rng) -> BooleanGraph {
    let mut builder = BooleanBuilder::new(terminals);
    let mut nodes = Vec::new();
    for _ in 0..8 {
        let terminal = rng.random_range(0..terminals);
        nodes.push(if rng.random_bool(0.8) { builder.on("on", terminal) } else { builder.off("off", terminal) });
    }
    for step in 0..7 {
        let children: Vec<_> =
            (0..rng.random_range(1..=4)).map(|_| nodes[rng.random_range(step..nodes.len())]).collect();
        nodes.push(match rng.random_range(0..3) {
            0 => builder.and("and", children),
            1 => builder.or("or", children),
            _ => builder.vote("vote", rng.random_range(1..=children.len()), children),
        });
    }
    builder.build(nodes[nodes.len() - 1]).unwrap()
}

fn vote(quorum: usize, terminals: usize) -> BooleanGraph {
    let mut builder = BooleanBuilder::new(terminals);
    let leaves: Vec<_> = (0..terminals).map(|terminal| builder.on("leaf", terminal)).collect();
    let root = builder.vote("vote", quorum, leaves);
    builder.build(root).unwrap()
}

fn naive(graph: &BooleanGraph, node: NodeId, input: &[bool]) -> bool {
    let votes = graph.graph().children(node).iter().filter(|&&child| naive(graph, child, input)).count();
    graph.literal(node).map_or_else(|| Some(votes) >= graph.quorum(node), |leaf| input[leaf.terminal] == leaf.is_on)
}

fn all_inputs(terminals: usize) -> impl Iterator<Item = Vec<bool>> {
    (0..1 << terminals).map(move |input| (0..terminals).map(|terminal| input >> terminal & 1 == 1).collect())
}

#[test]
fn batches_agree_with_single_inputs_across_word_boundaries() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for terminals in 1..=200 {
        let rows = BitMatrix::from_fn(terminals * 7 % 150, terminals, |_, _| rng.random());
        for graph in [random_graph(terminals, &mut rng), vote(terminals.div_ceil(2), terminals)] {
            let accepted = graph.evaluate_rows(&rows).unwrap();
            assert_eq!(accepted.len(), rows.rows());
            for (row, is_accepted) in accepted.into_iter().enumerate() {
                let input: Vec<_> = (0..terminals).map(|column| rows.get(row, column)).collect();
                assert_eq!([is_accepted, graph.evaluate(&input).unwrap()], [naive(&graph, graph.root(), &input); 2]);
            }
        }
    }
}

#[test]
fn every_form_of_a_graph_has_the_same_language() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for terminals in (1..=8).cycle().take(400) {
        let graph = random_graph(terminals, &mut rng);
        let language: Vec<_> = all_inputs(terminals).filter(|input| naive(&graph, graph.root(), input)).collect();
        assert!(graph.language().unwrap().eq(language.clone()));

        let merged = graph.merge_layers().unwrap();
        assert!(merged.language().unwrap().eq(language.clone()));
        assert_eq!(merged.merge_layers().unwrap(), merged);
        let nodes = merged.graph();
        let is_and = |node| merged.quorum(node) == Some(nodes.children(node).len());
        let is_or = |node| nodes.kind(node) == Kind::Or;
        for (node, &child) in nodes.nodes().flat_map(|node| nodes.children(node).iter().map(move |child| (node, child)))
        {
            assert!(!(is_and(node) && is_and(child) || is_or(node) && is_or(child)));
        }

        let dnf = graph.to_dnf(10_000).unwrap();
        let holds = |term: &[Literal], input: &[bool]| term.iter().all(|leaf| input[leaf.terminal] == leaf.is_on);
        let flat = all_inputs(terminals).filter(|input| dnf.terms().iter().any(|term| holds(term, input)));
        assert!(flat.eq(language.clone()));
        for drawn in [graph.sample(&mut rng).ok(), dnf.sample(&mut rng)] {
            assert!(drawn.map_or(language.is_empty(), |input| language.contains(&input)));
        }
    }
}

#[test]
fn a_vote_flattens_to_its_quorums_within_the_limit() {
    let dnf = vote(6, 8).to_dnf(28).unwrap();
    assert!(dnf.terms().len() == 28 && dnf.terms().iter().all(|term| term.len() == 6));
    assert!(matches!(vote(6, 8).to_dnf(27), Err(Error::TooLarge { limit: 27, .. })));
    assert!(vote(50, 100).to_dnf(1000).is_err() && vote(50, 100).language().is_err());
    assert_eq!(vote(500, 500).to_dnf(1).unwrap().terms()[0].len(), 500);
}

#[test]
fn the_normal_form_samples_overlapping_terms_uniformly() {
    let mut builder = BooleanBuilder::new(4);
    let [a, b, c] = [0, 1, 2].map(|terminal| builder.on("leaf", terminal));
    let pair = builder.and("pair", [b, c]);
    let root = builder.or("root", [a, pair]);
    let dnf = builder.build(root).unwrap().to_dnf(10).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut counts = HashMap::new();
    (0..10_000).for_each(|_| *counts.entry(dnf.sample(&mut rng).unwrap()).or_insert(0) += 1);
    // Four standard deviations are 120.
    assert!(counts.len() == 10 && counts.values().all(|count| (880..1120).contains(count)), "{counts:?}");
}

#[test]
fn the_shape_counts_pairs_of_merged_layers() {
    let mut builder = GraphBuilder::new();
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| builder.leaf(name));
    let pair = builder.and("pair", [a, b]);
    let wrapped = builder.or("wrapped", [pair]);
    let triple = builder.and("triple", [wrapped, c, a]);
    let mixture = builder.or("mixture", [triple, d]);
    let whole = builder.and("whole", [mixture, d]);
    let choice = builder.or("choice", [a, b, c]);
    let low = builder.and("low", [choice, d]);
    let graph = builder.build([whole]).unwrap();
    for (root, expected) in
        [(a, (0, 1, 1)), (triple, (1, 3, 1)), (mixture, (1, 3, 2)), (whole, (2, 3, 2)), (low, (2, 2, 3))]
    {
        let shape = BooleanGraph::from_graph(&graph, root).unwrap().shape().unwrap();
        assert_eq!((shape.depth, shape.and_branching, shape.or_branching), expected, "{}", graph.name(root));
        assert_eq!((shape.terminals, shape.has_votes, shape.has_negation), (4, false, false));
    }
    assert!(vote(2, 3).shape().unwrap().has_votes);
}

#[test]
fn the_error_of_a_vote_is_a_binomial_tail() {
    let graph = vote(6, 8);
    let is_whole = |input: &[bool]| input.iter().all(|&bit| bit);
    let noisy = |input: &[bool]| input.iter().map(|&bit| if bit { 9.0 } else { 1.0 }).product();
    let exact = graph.exact_error(is_whole, noisy).unwrap();
    assert_relative_eq!(exact.false_alarms, 8.0 * 0.9f64.powi(7) * 0.1 + 28.0 * 0.9f64.powi(6) * 0.01, epsilon = 1e-12);
    assert_eq!(graph.exact_error(|_| true, |_| 1.0).unwrap().missed, 1.0 - 37.0 / 256.0);

    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let rows = BitMatrix::from_fn(20_000, 8, |_, _| rng.random_bool(0.9));
    let sampled = graph.sampled_error(&rows, &vote(8, 8).evaluate_rows(&rows).unwrap()).unwrap();
    assert_eq!(sampled.missed, 0.0);
    assert_relative_eq!(sampled.total(), exact.total(), epsilon = 0.015);
    for weight in [0.0, -1.0, f64::NAN] {
        assert_eq!(graph.exact_error(is_whole, |_| weight), Err(Error::NoDistribution));
    }
    assert!(graph.sampled_error(&rows, &[true]).is_err() && graph.evaluate(&[true]).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn storing_keeps_a_graph_and_loading_validates_it() {
    let graph = random_graph(9, &mut ChaCha8Rng::seed_from_u64(4));
    assert_eq!(serde_json::from_str::<BooleanGraph>(&serde_json::to_string(&graph).unwrap()).unwrap(), graph);
    let stored = serde_json::to_string(&vote(2, 3)).unwrap();
    for (good, bad, complaint) in [
        (r#"{"needs":2}"#, r#"{"needs":4}"#, "cannot need 4 of its 3"),
        (r#"{"needs":2}"#, r#"{"needs":0}"#, "cannot need 0"),
        (r#""and""#, r#""or""#, "cannot need 2"),
        (r#"{"needs":2}"#, r#"{"on":2}"#, "do not match"),
        (r#",{"needs":2}"#, "", "do not match"),
        ("[3]", "[3,2]", "do not match"),
        (r#"{"on":2}"#, r#"{"off":3}"#, "reads terminal 3"),
        (r#""terminals":3"#, r#""terminals":999999999"#, "limit"),
    ] {
        let error = serde_json::from_str::<BooleanGraph>(&stored.replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

/// The formulas as the docs give them, by recursion.
fn naive_value(real: &RealGraph, sharpness: f64, node: NodeId, responses: &[f64]) -> f64 {
    let graph = real.boolean().graph();
    if let Some(Literal { terminal, is_on }) = real.boolean().literal(node) {
        return if is_on { responses[terminal] } else { 1.0 - responses[terminal] };
    }
    let values = graph.children(node).iter().map(|&child| naive_value(real, sharpness, child, responses));
    if graph.kind(node) == Kind::Or {
        let count = values.len() as f64;
        return (values.map(|value| (sharpness * value).exp()).sum::<f64>() / count).ln() / sharpness;
    }
    let earlier = graph.nodes().filter(|&other| other < node && graph.kind(other) == Kind::And);
    let weights = &real.weights()[earlier.map(|other| 1 + graph.children(other).len()).sum::<usize>()..];
    let odds = [1.0].into_iter().chain(values).zip(weights).map(|(value, weight)| value * weight).sum::<f64>().exp();
    odds / (1.0 + odds)
}

#[test]
fn a_sharp_real_graph_is_the_boolean_one_on_bits() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    for terminals in (1..=6).cycle().take(200) {
        let graph = random_graph(terminals, &mut rng);
        let real = RealGraph::new(graph.clone(), 1e9).unwrap();
        for input in all_inputs(terminals) {
            let responses: Vec<f64> = input.iter().map(|&bit| bit.into()).collect();
            let expected = f64::from(naive(&graph, graph.root(), &input));
            assert_relative_eq!(real.evaluate(&responses).unwrap(), expected, epsilon = 1e-7);
        }
    }
}

#[test]
fn a_real_graph_has_the_values_of_its_formulas_and_the_slopes_of_its_values() {
    const STEP: f64 = 1e-6;
    let mut rng = ChaCha8Rng::seed_from_u64(8);
    let mut steep = 0;
    for _ in 0..200 {
        let sharpness = rng.random_range(0.1..5.0);
        let mut real = RealGraph::new(random_graph(6, &mut rng), sharpness).unwrap();
        let weights: Vec<f64> = real.weights().iter().map(|_| rng.random_range(-2.0..2.0)).collect();
        let responses: Vec<f64> = (0..6).map(|_| rng.random_range(-1.0..2.0)).collect();
        real.set_weights(&weights).unwrap();
        let (value, gradient) = real.gradient(&responses).unwrap();
        assert_relative_eq!(value, naive_value(&real, sharpness, real.boolean().root(), &responses), epsilon = 1e-12);
        assert_eq!(gradient.len(), weights.len());
        for (index, slope) in gradient.into_iter().enumerate() {
            let [below, above] = [-STEP, STEP].map(|step| {
                let mut moved = weights.clone();
                moved[index] += step;
                real.set_weights(&moved).unwrap();
                real.evaluate(&responses).unwrap()
            });
            assert_relative_eq!(slope, (above - below) / (2.0 * STEP), epsilon = 1e-7);
            steep += usize::from(slope.abs() > 0.01);
        }
    }
    assert!(steep > 500, "{steep}");
}

#[test]
fn a_real_graph_refuses_what_is_not_finite_or_does_not_fit() {
    for sharpness in [0.0, -1.0, f64::NAN, f64::INFINITY, f64::MAX] {
        assert_eq!(RealGraph::new(vote(2, 2), sharpness), Err(Error::Sharpness));
    }
    let mut real = RealGraph::new(vote(2, 2), 4.0).unwrap();
    assert!(matches!(real.evaluate(&[1.0]), Err(Error::Size { .. })));
    assert!(matches!(real.set_weights(&[1.0]), Err(Error::Size { .. })));
    assert!(matches!(real.set_weights(&[1.0, 1.0, f64::NAN]), Err(Error::NotFinite { .. })));
    for responses in [[0.0, f64::NAN], [f64::MAX, f64::MIN]] {
        assert!(matches!(real.gradient(&responses), Err(Error::NotFinite { .. })));
    }
}
