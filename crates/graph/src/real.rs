//! Graphs as smooth functions of real responses.
//!
//! Barbu, Pavlovskaia and Zhu leave this graph for later. They fix only that an AND may become a logistic classifier of
//! its children, and an OR a soft maximum. The rest is our choice:
//!
//! | Choice | Why |
//! |---|---|
//! | The soft maximum is the logarithm of a *mean* of exponentials | It rises with each child and stays between them, so probabilities stay from 0 to 1 |
//! | A leaf that asks for OFF gives 1 − response | It is the complement of a probability |
//! | An AND starts with equal weights, and is undecided half a vote below its quorum | The Boolean graph is then the limit of growing sharpness |
//! | Only ANDs have weights, and a shared node has one set | A graph of one AND is logistic regression |

use crate::error::same;
use crate::{BooleanGraph, Error, Kind, NodeId};

/// A [`BooleanGraph`] whose terminals give real responses, such as the probabilities of trained classifiers, and whose
/// gates are smooth. With `v` the values of a node's children and `s` the sharpness,
///
/// ```text
/// AND   1 / (1 + exp(−bias − Σ weight · v))        OR   ln(mean exp(s · v)) / s
/// ```
///
/// ```
/// use aog_graph::{BooleanBuilder, RealGraph};
///
/// let mut builder = BooleanBuilder::new(3);
/// let strokes = [0, 1, 2].map(|terminal| builder.on("stroke", terminal));
/// let head = builder.vote("head", 2, strokes);
/// let graph = RealGraph::new(builder.build(head)?, 4.0)?;
///
/// // One sure stroke and two doubtful ones are enough, though rounding would leave only one.
/// assert!(graph.evaluate(&[1.0, 0.4, 0.4])? > 0.75);
/// assert!(graph.evaluate(&[1.0, 0.0, 0.0])? < 0.25);
/// # Ok::<(), aog_graph::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct RealGraph {
    boolean: BooleanGraph,
    sharpness: f64,
    weights: Vec<f64>,
    /// Where each node's weights begin.
    starts: Vec<usize>,
}

impl RealGraph {
    /// The graph whose ANDs have `sharpness` as every weight, and a bias of `−sharpness · (quorum − ½)`. On responses
    /// of 0 and 1, its value tends to the Boolean graph's as the sharpness grows.
    ///
    /// # Errors
    ///
    /// If the sharpness is not above 0, or so large that a bias is not finite.
    pub fn new(boolean: BooleanGraph, sharpness: f64) -> Result<Self, Error> {
        let graph = boolean.graph();
        let mut weights = Vec::new();
        let mut starts = Vec::new();
        for node in graph.nodes() {
            starts.push(weights.len());
            if let (Kind::And, Some(quorum)) = (graph.kind(node), boolean.quorum(node)) {
                weights.push(-sharpness * (quorum as f64 - 0.5));
                weights.extend(graph.children(node).iter().map(|_| sharpness));
            }
        }
        if !(sharpness > 0.0 && sharpness.is_finite() && are_finite(&weights)) {
            return Err(Error::Sharpness);
        }
        Ok(Self { boolean, sharpness, weights, starts })
    }

    /// Its nodes and terminals.
    pub fn boolean(&self) -> &BooleanGraph {
        &self.boolean
    }

    /// For each AND, in the order of [`Graph::nodes`](crate::Graph::nodes), its bias and then a weight for each child.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Replaces the [`weights`](Self::weights).
    ///
    /// # Errors
    ///
    /// If their number differs, or one is not finite.
    pub fn set_weights(&mut self, weights: &[f64]) -> Result<(), Error> {
        same("the number of weights", self.weights.len(), weights.len())?;
        check_finite("a weight", weights)?;
        self.weights.copy_from_slice(weights);
        Ok(())
    }

    /// The root's value. It is from 0 to 1 if the root is an AND, or if all responses are.
    ///
    /// # Errors
    ///
    /// If there is not one finite response for each terminal, or a sum overflows.
    pub fn evaluate(&self, responses: &[f64]) -> Result<f64, Error> {
        Ok(self.values(responses)?[self.boolean.root().index()])
    }

    /// The root's value, and its derivative by each of the [`weights`](Self::weights), from one pass back down.
    ///
    /// # Errors
    ///
    /// As for [`evaluate`](Self::evaluate).
    pub fn gradient(&self, responses: &[f64]) -> Result<(f64, Vec<f64>), Error> {
        let graph = self.boolean.graph();
        let root = self.boolean.root().index();
        let values = self.values(responses)?;
        let mut by_weight = vec![0.0; self.weights.len()];
        let mut by_value = vec![0.0; graph.len()];
        by_value[root] = 1.0;
        for node in graph.nodes().rev() {
            let (value, slope) = (values[node.index()], by_value[node.index()]);
            let children = graph.children(node);
            if graph.kind(node) == Kind::And {
                let start = self.starts[node.index()];
                let by_sum = slope * value * (1.0 - value);
                by_weight[start] = by_sum;
                for (weight, child) in (start + 1..).zip(children) {
                    by_weight[weight] = by_sum * values[child.index()];
                    by_value[child.index()] += by_sum * self.weights[weight];
                }
            } else {
                for child in children {
                    let share = (self.sharpness * (values[child.index()] - value)).exp() / children.len() as f64;
                    by_value[child.index()] += slope * share;
                }
            }
        }
        check_finite("a derivative", &by_weight)?;
        Ok((values[root], by_weight))
    }

    fn values(&self, responses: &[f64]) -> Result<Vec<f64>, Error> {
        same("the length of an input", self.boolean.terminals(), responses.len())?;
        check_finite("a response", responses)?;
        let mut values = Vec::with_capacity(self.starts.len());
        for node in self.boolean.graph().nodes() {
            values.push(match self.boolean.literal(node) {
                Some(literal) if literal.is_on => responses[literal.terminal],
                Some(literal) => 1.0 - responses[literal.terminal],
                None => self.gate(node, &values),
            });
        }
        check_finite("the value of a node", &values)?;
        Ok(values)
    }

    fn gate(&self, node: NodeId, values: &[f64]) -> f64 {
        let graph = self.boolean.graph();
        let children = graph.children(node).iter().map(|child| values[child.index()]);
        if graph.kind(node) == Kind::And {
            let weights = &self.weights[self.starts[node.index()]..];
            let sum: f64 = children.zip(&weights[1..]).map(|(value, weight)| value * weight).sum();
            return 1.0 / (1.0 + (-weights[0] - sum).exp());
        }
        // Taken from the greatest, no exponential overflows; and taken less one, a low sharpness loses no digits.
        let greatest = children.clone().fold(f64::NEG_INFINITY, f64::max);
        let count = children.len() as f64;
        let shortfall: f64 = children.map(|value| (self.sharpness * (value - greatest)).exp_m1()).sum();
        greatest + (shortfall / count).ln_1p() / self.sharpness
    }
}

fn are_finite(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

fn check_finite(what: &'static str, numbers: &[f64]) -> Result<(), Error> {
    if are_finite(numbers) { Ok(()) } else { Err(Error::NotFinite { what }) }
}
