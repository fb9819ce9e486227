//! `aog._native`: the crate `aog` for the Python package. Its signatures are in `aog/_native.pyi`.
//!
//! Arrays cross as bytes and reports as JSON, so it needs neither numpy's C interface nor a wheel for each Python.

mod arrays;
mod batch;
mod job;
mod mixture;
mod model;
mod options;
mod training;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrays::{Photo, decode_mask};
    #[pymodule_export]
    use crate::batch::{pages, parse_pages, parse_to_folder};
    #[pymodule_export]
    use crate::mixture::{Mixture, merge_statistics};
    #[pymodule_export]
    use crate::model::{Model, bounds, overlay};
    #[pymodule_export]
    use crate::training::{discover, train};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        aog_cli::keep_freed_memory();
        Ok(())
    }

    /// The `aog` command.
    #[pyfunction]
    fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| aog_cli::main(words))
    }
}
