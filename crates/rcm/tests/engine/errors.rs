//! Bad potentials, parses and settings.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Error, Exact, Gibbs, Listed, Model, Parse, Proposal, rescore};

use crate::parse;

/// An OR over two ANDs of two leaves, the second optional. All terms of one kind have the given energy.
struct Faulty {
    graph: Graph,
    term: &'static str,
    energy: f64,
}

impl Faulty {
    fn new(term: &'static str, energy: f64) -> Self {
        let mut builder = GraphBuilder::new();
        let leaf = builder.leaf("leaf");
        let and = builder.and("and", [leaf, leaf]);
        let or = builder.or("or", [and, and]);
        Self { graph: builder.build([or]).unwrap(), term, energy }
    }

    fn term(&self, term: &str) -> f64 {
        if term == self.term { self.energy } else { 0.0 }
    }

    fn valid_parse(&self) -> Parse<()> {
        let [leaf, and, or] = [0, 1, 2].map(|index| self.graph.node(index).unwrap());
        let mut whole = parse(or, (), [parse(and, (), [parse(leaf, (), [])])]);
        whole.children[0].as_mut().unwrap().children.push(None);
        whole.children.push(None);
        whole
    }

    fn errors(&self) -> [Error; 4] {
        [
            Exact::new(self).unwrap_err(),
            Gibbs::new(self).unwrap_err(),
            Compositional::default().infer(self).unwrap_err(),
            rescore(self, &mut self.valid_parse()).unwrap_err(),
        ]
    }
}

impl Model for Faulty {
    type State = ();

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, _: NodeId, _: &()) -> f64 {
        self.term("data")
    }

    fn link(&self, _: NodeId, _: usize, _: &(), _: &()) -> f64 {
        self.term("link")
    }

    fn has_clique(&self, _: NodeId) -> bool {
        true
    }

    fn clique(&self, _: NodeId, _: &(), _: &[Option<&()>]) -> f64 {
        self.term("clique")
    }

    fn missing(&self, _: NodeId, slot: usize) -> Option<f64> {
        (slot == 1).then(|| self.term("missing"))
    }
}

impl Listed for Faulty {
    fn states(&self, _: NodeId) -> Vec<()> {
        vec![()]
    }
}

impl Composable for Faulty {
    fn propose(&self, _: NodeId, _: &[&[Proposal<()>]]) -> Vec<()> {
        vec![()]
    }
}

#[test]
fn a_term_that_cannot_be_ranked_is_named() {
    for faulty in ["data", "link", "clique", "missing"] {
        for error in [f64::NAN, f64::NEG_INFINITY].into_iter().flat_map(|energy| Faulty::new(faulty, energy).errors()) {
            assert!(matches!(error, Error::Energy { term, .. } if term == faulty), "{error}");
        }
    }
}

#[test]
fn a_sum_that_overflows_is_an_error() {
    for error in ["data", "link"].into_iter().flat_map(|term| Faulty::new(term, f64::MIN).errors()) {
        assert!(matches!(error, Error::Energy { term: "total", .. }), "{error}");
    }
}

#[test]
fn a_parse_must_obey_the_selection_rules() {
    let model = Faulty::new("data", 1.0);
    assert_eq!(rescore(&model, &mut model.valid_parse()), Ok(3.0));
    let faults: [fn(&mut Parse<()>); 5] = [
        |or| or.children[0] = None,
        |or| or.children[1] = or.children[0].clone(),
        |or| or.children.truncate(1),
        |or| or.children[0] = Some(or.clone()),
        |or| or.children[0].as_mut().unwrap().children.reverse(),
    ];
    for fault in faults {
        let mut broken = model.valid_parse();
        fault(&mut broken);
        assert!(matches!(rescore(&model, &mut broken), Err(Error::Parse { .. })));
    }
    let mut other = GraphBuilder::new();
    let [.., foreign] = [(); 4].map(|()| other.leaf("leaf"));
    assert_eq!(rescore(&model, &mut parse(foreign, (), [])), Err(aog_graph::Error::UnknownNode { index: 3 }.into()));
}

#[test]
fn a_parse_too_large_to_build_is_refused() {
    let mut builder = GraphBuilder::new();
    let leaf = builder.leaf("leaf");
    let root = (0..40).fold(leaf, |half, _| builder.and("both", [half, half]));
    let model = Faulty { graph: builder.build([root]).unwrap(), term: "data", energy: 0.0 };
    let expected = Error::Graph(aog_graph::Error::TreeTooLarge { name: "both".into() });
    assert_eq!(Exact::new(&model).unwrap_err(), expected);
    assert_eq!(Compositional::default().infer(&model).unwrap_err(), expected);
}

#[test]
fn a_bad_setting_is_named() {
    let refused = |change: fn(&mut Compositional)| {
        let mut settings = Compositional::default();
        change(&mut settings);
        settings.infer(&Faulty::new("data", 0.0)).unwrap_err().to_string()
    };
    assert_eq!(refused(|settings| settings.beam = 0), "`beam` must be at least 1");
    assert_eq!(refused(|settings| settings.margin = f64::NAN), "`margin` must be zero or more");
}
