//! Capacity, sample-size and noise bounds for AND/OR graphs and Bernoulli templates.
//!
//! ```
//! use aog_pac::{GraphSpace, Part, examples_needed};
//!
//! // Two levels of ORs over ANDs, five children each, on 4,050 input bits.
//! let capacity = GraphSpace::new(2, 5, 5, 4050)?.capacity();
//! assert_eq!(capacity.to_string(), "5191.55");
//! assert_eq!(examples_needed(capacity, 0.1, 0.05)?.value(), 51_946.0);
//!
//! // A vote among nine bits turns one error in ten into less than one in a thousand.
//! assert!(Part::new(9, 0.1)?.best_rates().miss < 0.001);
//! # Ok::<(), aog_pac::Error>(())
//! ```
//!
//! Theorems and propositions have the numbers that they have in Barbu, Pavlovskaia and Zhu, *Rates for Inductive
//! Learning of Compositional Models*.
//!
//! # Examples from capacity
//!
//! The *capacity* of a finite set of hypotheses is `C = ln |H|`, in nats. One whose error is ε or more gets m
//! independent examples right with probability at most `exp(−εm)`. So the probability δ that any such one does is at
//! most `exp(C − εm)`, which gives Theorem 1:
//!
//! ```text
//! m ≥ (C + ln(1/δ)) / ε
//! ```
//!
//! [`examples_needed`], [`error_bound`], [`failure_probability`] and [`affordable_capacity`] solve it for m, ε, δ and
//! C. **It speaks only of a hypothesis that makes no mistake on its training examples,** which noise rules out. And its
//! m suffices for the worst distribution: far fewer often do.
//!
//! # Capacity
//!
//! A [`GraphSpace`] has d levels, each an OR of up to b_o ANDs of up to b_a children, over n terminals.
//!
//! | Bound | Capacity at most |
//! |---|---|
//! | [Proposition 1](GraphSpace::capacity) | `(b_a b_o)^d ln n` |
//! | [Proposition 2](GraphSpace::localised_capacity), for parts among l neighbours | `b_a^(d−1) b_o^d ln(n l^(b_a−1))` |
//! | [Children as sets](GraphSpace::unordered_capacity) | `ln N_d`, where `N_0 = n`, `N_(i+1) = S(S(N_i, b_a), b_o)` |
//! | [k-DNF or k-CNF](NormalForm::capacity) | `n^k ln 2` |
//! | [The same, with terms as sets](NormalForm::unordered_capacity) | `S(n, k) ln 2` |
//!
//! Here `S(N, b) = C(N, 1) + … + C(N, b)`. Results are [`Magnitude`]s, which do not overflow.
//! [`network_vc_dimension`] bounds a graph as a network of gates instead.
//!
//! # Noise
//!
//! [`EmProblem`] checks the conditions of Theorem 2, under which two rounds of EM learn a mixture of templates nearly
//! as well as if every example came with its label. [`Part`] gives the error rates of detecting one template.

mod binomial;
mod em;
mod error;
mod flat;
mod magnitude;
mod part;
mod sample_size;
mod space;

pub use em::{Condition, EmProblem, Sizes};
pub use error::Error;
pub use flat::{NormalForm, network_vc_dimension};
pub use magnitude::Magnitude;
pub use part::{Part, Rates};
pub use sample_size::{affordable_capacity, error_bound, examples_needed, failure_probability};
pub use space::GraphSpace;
