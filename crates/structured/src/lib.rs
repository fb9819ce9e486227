//! Structured prediction learners over a Problem trait.
