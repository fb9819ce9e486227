//! The loss against a count by hand, and loss-augmented inference against enumeration.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::grid::Cell;
use aog_rcm::loss::{Augmented, Loss, Place, Target};
use aog_rcm::{Compositional, Error, Exact, Model, Parse, rescore};
use approx::assert_abs_diff_eq;

use crate::parse;
use crate::random::models;

#[derive(Clone)]
pub(crate) struct Spot(usize);

impl Place<usize> for Spot {
    fn is_far(&self, state: &usize, sigma: f64) -> bool {
        self.0.abs_diff(*state) as f64 >= sigma
    }
}

/// Each kind of target, mixed over the nodes.
pub(crate) fn mixed_loss(graph: &Graph, shift: usize) -> Loss<'_, Spot> {
    let target = |node: NodeId| match (node.index() + shift) % 5 {
        3 => Target::Unlabelled,
        4 => Target::WrongBranch,
        place => Target::At(Spot(place)),
    };
    Loss::new(graph, 1.5, target).unwrap()
}

#[test]
fn counts_far_nodes_wrong_branches_and_missing_subtrees() {
    let mut builder = GraphBuilder::new();
    let [hand, fist, head] = ["hand", "fist", "head"].map(|name| builder.leaf(name));
    let [open, shut] = [builder.and("open", [hand]), builder.and("shut", [hand, fist])];
    let arm = builder.or("arm", [open, shut]);
    let body = builder.and("body", [head, arm]);
    let graph = builder.build([body]).unwrap();
    let at = |node, x, children: &[Parse<Cell>]| parse(node, Cell::new(x, 0), children.to_vec());
    let figure = |head_x, branches: Option<[Option<Parse<Cell>>; 2]>| {
        let arm = branches.map(|branches| Parse { children: branches.into(), ..at(arm, 50, &[]) });
        Parse { children: vec![Some(at(head, head_x, &[])), arm], ..at(body, 0, &[]) }
    };
    let opened = |x| Some([Some(at(open, x, &[at(hand, x, &[])])), None]);
    let loss = Loss::against(&graph, 2.0, &figure(0, opened(5))).unwrap();

    assert_eq!(loss.of(&figure(1, opened(4))), 0.0);
    assert_eq!(loss.of(&figure(2, opened(5))), 1.0);
    assert_eq!(loss.of(&figure(0, opened(7))), 2.0);
    assert_eq!(loss.of(&figure(0, Some([None, Some(at(shut, 5, &[at(hand, 5, &[]), at(fist, 5, &[])]))]))), 2.0);
    assert_eq!(loss.of(&figure(9, None)), 3.0);
    assert!(matches!(Loss::<Cell>::new(&graph, f64::NAN, |_| Target::Unlabelled), Err(Error::Setting { .. })));
}

#[test]
fn augmentation_takes_away_exactly_the_loss_and_inference_finds_the_least() {
    let mut total = 0.0;
    for (shift, model) in models(200).enumerate() {
        let loss = mixed_loss(model.graph(), shift);
        let augmented = Augmented::new(&model, &loss);
        let mut least = None::<f64>;
        for mut parse in model.parses() {
            let wanted = parse.energy - loss.of(&parse);
            assert_abs_diff_eq!(rescore(&augmented, &mut parse).unwrap(), wanted, epsilon = 1e-9);
            least = Some(least.map_or(wanted, |least| least.min(wanted)));
            total += loss.of(&parse);
        }
        let Some(least) = least else { continue };
        assert_abs_diff_eq!(Exact::new(&augmented).unwrap().best().unwrap().unwrap().energy, least, epsilon = 1e-9);
        let composed = Compositional::unpruned().infer(&augmented).unwrap();
        assert_abs_diff_eq!(composed.parses[0].energy, least, epsilon = 1e-9);
    }
    assert!(total > 1000.0);
}
