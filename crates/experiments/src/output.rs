//! The files of a run: a folder for each experiment, and one index.

mod section;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use aog::io::write_atomically;

use self::section::{escaped, section};
use crate::{Context, EXPERIMENTS, Experiment, Outcome};

/// An experiment's piece of the index. It is kept in its folder, so that a run of some keeps the entries of the others.
const SECTION_FILE: &str = "section.html";

/// Writes an outcome's figures and tables into the experiment's folder under `root`.
pub fn write_outcome(root: &Path, experiment: &Experiment, context: &Context, outcome: &Outcome) -> Result<()> {
    let folder = root.join(experiment.name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for figure in &outcome.figures {
        write_atomically(folder.join(format!("{}.svg", figure.name)), figure.drawing.svg().as_bytes())?;
        write_atomically(folder.join(format!("{}.png", figure.name)), &figure.drawing.png()?)?;
    }
    for table in &outcome.tables {
        write_atomically(folder.join(format!("{}.csv", table.name)), &table.csv()?)?;
    }
    Ok(write_atomically(folder.join(SECTION_FILE), section(experiment, context, outcome).as_bytes())?)
}

/// Writes `index.html` for all experiments that have been written under `root`, and returns its path.
pub fn write_index(root: &Path) -> Result<PathBuf> {
    let mut contents = String::new();
    let mut sections = String::new();
    for Experiment { name, title, .. } in EXPERIMENTS {
        let path = root.join(name).join(SECTION_FILE);
        let title = escaped(title);
        if path.exists() {
            sections += &fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
            contents += &format!("<li><a href=\"#{name}\">{title}</a></li>\n");
        } else {
            contents += &format!("<li class=\"absent\">{title} (not run)</li>\n");
        }
    }
    let path = root.join("index.html");
    let head = include_str!("output/head.html");
    let page = format!("{head}<nav><ul>\n{contents}</ul></nav>\n{sections}</body>\n</html>\n");
    write_atomically(&path, page.as_bytes())?;
    Ok(path)
}
