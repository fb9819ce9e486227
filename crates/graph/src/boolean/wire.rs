//! The stored form of a Boolean graph: its graph, and a rule for each node.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BooleanGraph, Literal, Rule};
use crate::Graph;

/// It borrows the graph to save it, and owns it on loading.
#[derive(Serialize, Deserialize)]
#[serde(rename = "BooleanGraph")]
struct Stored<G> {
    terminals: usize,
    graph: G,
    rules: Vec<StoredRule>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rule", rename_all = "lowercase")]
enum StoredRule {
    On(usize),
    Off(usize),
    Needs(usize),
}

impl Serialize for BooleanGraph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rules = self.rules.iter().map(|&rule| match rule {
            Rule::Reads(Literal { terminal, is_on: true }) => StoredRule::On(terminal),
            Rule::Reads(Literal { terminal, is_on: false }) => StoredRule::Off(terminal),
            Rule::Needs(needed) => StoredRule::Needs(needed),
        });
        Stored { terminals: self.terminals, graph: &self.graph, rules: rules.collect() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BooleanGraph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::<Graph> { terminals, graph, rules } = Stored::deserialize(deserializer)?;
        let rules = rules.into_iter().map(|rule| match rule {
            StoredRule::On(terminal) => Rule::Reads(Literal { terminal, is_on: true }),
            StoredRule::Off(terminal) => Rule::Reads(Literal { terminal, is_on: false }),
            StoredRule::Needs(needed) => Rule::Needs(needed),
        });
        Self::new(graph, terminals, rules.collect()).map_err(D::Error::custom)
    }
}
