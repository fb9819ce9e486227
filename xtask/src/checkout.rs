//! The working tree, and a copy of another revision to compare it with.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::output;

/// Sources, and where to build them.
pub(crate) struct Checkout {
    pub(crate) root: PathBuf,
    pub(crate) target: PathBuf,
}

impl Checkout {
    pub(crate) fn working_tree() -> Result<Self> {
        let metadata = output(Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]))?;
        let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
        let path = |key| metadata[key].as_str().map(PathBuf::from).with_context(|| format!("cargo gave no {key}"));
        Ok(Self { root: path("workspace_root")?, target: path("target_directory")? })
    }

    /// The copy is kept, so that the next revision rebuilds only what differs. It has a target folder of its own,
    /// since cargo would take one tree's crates for the other's.
    pub(crate) fn revision(&self, revision: &str) -> Result<Self> {
        let name = format!("{revision}^{{commit}}");
        let commit = output(git(&self.root).args(["rev-parse", "--verify", "--end-of-options", &name]))
            .with_context(|| format!("there is no revision {revision}"))?;
        let folder = self.target.join("baseline");
        let copy = Self { root: folder.join("source"), target: folder.join("target") };
        if !copy.root.join(".git").exists() {
            output(git(&self.root).args(["init", "--quiet"]).arg(&copy.root))?;
        }
        output(git(&copy.root).args(["fetch", "--quiet", "--depth=1"]).arg(&self.root).arg(&commit))?;
        output(git(&copy.root).args(["checkout", "--quiet", "--force", "--detach", &commit]))?;
        Ok(copy)
    }

    /// The commit, with `-dirty` after it if tracked files differ from it.
    pub(crate) fn commit(&self) -> Result<String> {
        output(git(&self.root).args(["describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]))
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // Hooks set these, and they would turn a checkout in the copy on the user's own repository.
    command.current_dir(folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}
