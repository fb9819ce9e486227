//! Max-margin and what is built on it, against independent solutions of small problems.

mod kernel;
mod latent;
mod listed;
mod optimum;
mod restarts;
mod validation;
