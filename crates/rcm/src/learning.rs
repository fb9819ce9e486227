//! Makes any model whose energy is linear in its weights an [`aog_structured::Problem`].
//!
//! The model says what features each of its terms has ([`Linear`]). A [`Training`] set says how to build the model for
//! an example, what its true parse is, and how to search it. A [`Bridge`] around that set is a problem for the
//! perceptron, and for max-margin too if the set can search with the [loss](crate::loss) taken off ([`MarginTraining`]).
//! A set that can sum over its parses ([`LikelihoodTraining`]) can be learned by [`MaxLikelihood`].
//!
//! # When pruning loses the truth
//!
//! The perceptron may step only on a *violation*: a wrong rival whose energy is no higher than the truth's. Exact inference
//! always gives one. Pruned inference can return a parse that is worse than the truth, or none, and a step on that can
//! make the weights diverge. The bridge then compares subtrees in place of whole parses:
//!
//! - Given a [`Composition`](crate::Composition), it takes the lowest subtrees of the truth that no proposal matches,
//!   each against the best wrong proposal of its node.
//! - Given only a parse, or if that finds no violation, it goes down the two parses together and takes the largest
//!   subtrees that are violations.
//!
//! If there is still none, it reports the loss without features, and the learner skips the example.
//!
//! # Where it departs from the paper
//!
//! | The paper | Here | Why |
//! |---|---|---|
//! | The perceptron steps on whatever inference returns | Only on a true `Violation`, if need be of the subtree that pruning lost | A step on a search's error can diverge |
//! | Max-margin uses plain inference | It searches for the least energy less loss | That is the most violated constraint |
//! | L compares the states of the same nodes | A wrong OR branch and a missing child are charged too | They have no distance to the truth |
//! | The regulariser is ½\|α\|² | It may be centred on a start, and weights may have lower bounds | Few examples refine a good start better than they replace it |
//! | A kernel replaces the dot product | Each node has a few explicit kernel features | A kernel on a whole parse would defeat dynamic programming |

mod bridge;
mod descent;
mod expectation;
mod likelihood;
mod linear;
mod prediction;
mod violation;

pub use aog_structured::Features;
pub use bridge::{Bridge, MarginTraining, Training};
pub use expectation::add_expected_features;
pub use likelihood::{LikelihoodFit, LikelihoodTraining, MaxLikelihood};
pub use linear::{Linear, add_features};
pub use prediction::Prediction;
