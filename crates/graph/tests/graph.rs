//! Building, counting, enumerating, sampling, drawing and storing graphs.

use std::collections::{HashMap, HashSet};

use aog_graph::{Error, Graph, GraphBuilder, Kind, MAX_DEPTH, MAX_NODES, NodeId, ParseTree};
use approx::assert_relative_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// `root = (a | (a | b | b)) & b`, whose first branch has one configuration and whose second has three.
fn lopsided() -> (Graph, NodeId) {
    let mut builder = GraphBuilder::new();
    let (a, b) = (builder.leaf("a"), builder.leaf("b"));
    let inner = builder.or("inner", [a, b, b]);
    let outer = builder.or("outer", [a, inner]);
    let root = builder.and("root", [outer, b]);
    (builder.build([root]).unwrap(), root)
}

/// A graph of one leaf, and `steps` layers on top of it.
fn tower(steps: usize, layer: impl Fn(&mut GraphBuilder, NodeId) -> NodeId) -> Result<(Graph, NodeId), Error> {
    let mut builder = GraphBuilder::new();
    let leaf = builder.leaf("leaf");
    let root = (0..steps).fold(leaf, |below, _| layer(&mut builder, below));
    Ok((builder.build([root])?, root))
}

fn obeys_the_rules(graph: &Graph, tree: &ParseTree) -> bool {
    let all = graph.children(tree.node());
    let selected = tree.children().iter().map(ParseTree::node);
    match (graph.kind(tree.node()), tree.branch()) {
        (Kind::Or, Some(branch)) => selected.eq([all[branch]]),
        (Kind::And | Kind::Leaf, None) => selected.eq(all.iter().copied()),
        _ => false,
    }
}

#[test]
fn enumeration_gives_every_valid_tree_once() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..300 {
        let mut builder = GraphBuilder::new();
        let mut nodes = vec![builder.leaf("a"), builder.leaf("b")];
        for step in 0..5 {
            let children: Vec<_> =
                (0..rng.random_range(1..=3)).map(|_| nodes[rng.random_range(step / 2..nodes.len())]).collect();
            nodes.push(if rng.random() { builder.and("and", children) } else { builder.or("or", children) });
        }
        let graph = builder.build(nodes.pop()).unwrap();
        for node in graph.nodes().filter(|&node| graph.count(node).ln() < 7.0) {
            let trees: Vec<_> = graph.parse_trees(node).unwrap().collect();
            assert_eq!(graph.count(node).exact(), Some(trees.len() as u128));
            assert_relative_eq!(graph.count(node).ln(), (trees.len() as f64).ln(), epsilon = 1e-12);
            assert_eq!(trees.iter().collect::<HashSet<_>>().len(), trees.len());
            assert!(trees.iter().flat_map(ParseTree::subtrees).all(|tree| obeys_the_rules(&graph, tree)));
            assert_eq!(trees.iter().map(|tree| tree.subtrees().count()).max(), Some(graph.largest_tree(node)));
        }
    }
}

#[test]
fn counts_outgrow_integers_without_overflow() {
    let count = |types: usize, parts: usize| {
        let layer = |builder: &mut GraphBuilder, leaf| {
            let part = builder.or("part", vec![leaf; types]);
            builder.and("whole", vec![part; parts])
        };
        let (graph, root) = tower(1, layer).unwrap();
        graph.count(root)
    };
    assert_eq!(count(2, 127).exact(), Some(1 << 127));
    assert_eq!(count(2, 128).exact(), None);
    assert_eq!(count(2, 12).to_string(), "4096");
    assert_eq!(count(10, 50).to_string(), "1.00e50");
    assert_eq!(count(6, 69).to_string(), "4.93e53");
    assert_relative_eq!(count(6, 69).ln(), 69.0 * 6f64.ln(), max_relative = 1e-12);
}

#[test]
fn trees_too_large_to_build_are_counted_and_refused() {
    let layer = |builder: &mut GraphBuilder, below| {
        let either = builder.or("either", [below, below]);
        builder.and("all", [either; 10])
    };
    let (graph, root) = tower(32, layer).unwrap();
    assert_eq!(graph.count(root).to_string(), "10^3.34e31");
    assert_eq!(graph.largest_tree(root), usize::MAX);
    assert_eq!(graph.select(root, |_| 0), Err(Error::TreeTooLarge { name: "all".into() }));
}

#[test]
fn sampling_is_uniform_over_trees_not_branches() {
    let (graph, root) = lopsided();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut seen = HashMap::new();
    for _ in 0..8000 {
        *seen.entry(graph.sample(root, &mut rng).unwrap()).or_insert(0) += 1;
    }
    assert_eq!(seen.len(), 4);
    assert!(seen.values().all(|count| (1850..2150).contains(count)), "{seen:?}");
}

#[test]
fn selection_checks_its_root_and_branches() {
    let (graph, root) = lopsided();
    let names: Vec<_> = graph.select(root, |_| 1).unwrap().subtrees().map(|tree| graph.name(tree.node())).collect();
    assert_eq!(names, ["root", "outer", "inner", "b", "b"]);
    assert_eq!(graph.select(root, |_| 2), Err(Error::UnknownBranch { name: "outer".into(), branch: 2, branches: 2 }));
    let (small, _) = tower(0, |_, leaf| leaf).unwrap();
    assert_eq!(small.select(root, |_| 0), Err(Error::UnknownNode { index: 4 }));
}

#[test]
fn malformed_graphs_are_refused() {
    let (_, foreign) = lopsided();
    assert_eq!(GraphBuilder::new().build([]), Err(Error::NoRoot));
    assert_eq!(tower(1, |_, _| foreign), Err(Error::UnknownNode { index: 4 }));
    assert_eq!(tower(1, |builder, _| builder.or("none", [])), Err(Error::NoChildren { name: "none".into() }));
    let unknown = Error::UnknownChild { name: "top".into(), child: 4 };
    assert_eq!(tower(1, |builder, _| builder.and("top", [foreign])), Err(unknown));
    let mut builder = GraphBuilder::new();
    let leaf = builder.leaf("leaf");
    assert_eq!(builder.build([leaf, leaf]), Err(Error::RepeatedRoot { name: "leaf".into() }));
}

#[test]
fn the_limits_are_inclusive() {
    let deep = |depth| tower(depth, |builder, below| builder.and("step", [below]));
    assert_eq!(deep(MAX_DEPTH).map(|(graph, root)| graph.level(root)), Ok(MAX_DEPTH));
    assert_eq!(deep(MAX_DEPTH + 1), Err(Error::TooDeep { name: "step".into() }));
    let wide = |nodes: usize| tower(nodes - 1, |builder, _| builder.leaf("")).map(|(graph, _)| graph.len());
    assert_eq!(wide(MAX_NODES), Ok(MAX_NODES));
    assert_eq!(wide(MAX_NODES + 1), Err(Error::TooManyNodes));
}

#[test]
fn dot_escapes_names() {
    let (graph, _) = tower(1, |builder, leaf| builder.or("a \"b\"\\\n&\0é", [leaf])).unwrap();
    let expected = r#"digraph aog {
  ordering=out;
  n0 [label="leaf", shape=ellipse];
  n1 [label="a \"b\"\\\n&amp; é", shape=diamond];
  n1 -> n0 [style=dashed];
  n1 [peripheries=2];
}
"#;
    assert_eq!(graph.to_dot(), expected);
}

#[cfg(feature = "serde")]
#[test]
fn the_stored_form_is_flat_and_validated() {
    let stored = r#"{"nodes":[{"name":"leaf","kind":"leaf","children":[]},{"name":"top","kind":"and","children":[0]}],"roots":[1]}"#;
    let (graph, _) = tower(1, |builder, leaf| builder.and("top", [leaf])).unwrap();
    assert_eq!(serde_json::to_string(&graph).unwrap(), stored);
    assert_eq!(serde_json::from_str::<Graph>(stored).unwrap(), graph);
    for (from, to, message) in [
        ("[0]", "[1]", "does not come before it"),
        ("\"and\"", "\"leaf\"", "is a leaf with children"),
        ("[1]", "[2]", "has no node 2"),
    ] {
        let error = serde_json::from_str::<Graph>(&stored.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
