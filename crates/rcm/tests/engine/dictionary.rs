//! A dictionary with many roots over shared letters. A word's state comes from all its children together.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Model, Parse, Proposal};

/// The first and last place covered.
type Span = (usize, usize);

struct Dictionary {
    graph: Graph,
    text: &'static str,
}

impl Dictionary {
    /// Every word of three of the letters `a` to `d` is a root.
    fn new(text: &'static str) -> Self {
        let mut builder = GraphBuilder::new();
        let names = ["a", "b", "c", "d"];
        let letters = names.map(|name| builder.leaf(name));
        let spellings = (0..64).map(|word| [word / 16, word / 4 % 4, word % 4]);
        let words: Vec<_> =
            spellings.map(|word| builder.and(word.map(|at| names[at]).concat(), word.map(|at| letters[at]))).collect();
        Self { graph: builder.build(words).unwrap(), text }
    }
}

impl Model for Dictionary {
    type State = Span;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Tight words are better.
    fn data(&self, _: NodeId, span: &Span) -> f64 {
        (span.1 - span.0) as f64
    }

    fn link(&self, _: NodeId, slot: usize, word: &Span, letter: &Span) -> f64 {
        let fits = [letter.0 == word.0, word.0 < letter.0 && letter.0 < word.1, letter.0 == word.1][slot];
        if fits { 0.0 } else { f64::INFINITY }
    }

    fn has_clique(&self, _: NodeId) -> bool {
        true
    }

    /// The letters must be evenly spaced.
    fn clique(&self, _: NodeId, _: &Span, letters: &[Option<&Span>]) -> f64 {
        match letters {
            [Some(first), Some(middle), Some(last)] if first.0 + last.0 == 2 * middle.0 => 0.0,
            _ => f64::INFINITY,
        }
    }
}

impl Composable for Dictionary {
    fn propose(&self, node: NodeId, letters: &[&[Proposal<Span>]]) -> Vec<Span> {
        let [firsts, _, lasts] = letters else {
            return self.text.match_indices(self.graph.name(node)).map(|(place, _)| (place, place)).collect();
        };
        let spans = firsts.iter().flat_map(|first| lasts.iter().map(|last| (first.state.0, last.state.0)));
        spans.filter(|span| span.0 < span.1).collect()
    }

    /// Words of any spelling compete for the same places.
    fn overlaps(&self, better: &Parse<Span>, worse: &Parse<Span>) -> bool {
        better.state.0 <= worse.state.1 && worse.state.0 <= better.state.1
    }
}

#[test]
fn many_roots_share_their_parts_and_compete() {
    let model = Dictionary::new("d.a.b....cab...b..a..d");
    let mut settings = Compositional::default();
    settings.parses = 10;
    let found = settings.infer(&model).unwrap();
    let words: Vec<_> = found.parses.iter().map(|parse| (model.graph.name(parse.node), parse.state)).collect();
    assert_eq!(words, [("cab", (9, 11)), ("dab", (0, 4)), ("bad", (15, 21))]);
    // Each letter is scored once, though 37 words use it.
    assert_eq!(found.levels[0].scored, 9);
    assert_eq!(found.levels[1].nodes, 64);
}

#[test]
fn finding_nothing_is_not_an_error() {
    assert_eq!(Compositional::default().infer(&Dictionary::new("a.b..c")).unwrap().parses, []);
}
