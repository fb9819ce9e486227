//! `cargo xtask api-check`: what a release's docs show must still build.
//!
//! Its programs are compiled against the working tree. Its names become rustdoc links into every crate, and those that
//! resolve in the release must resolve here, unless the changelog names them.

mod shown;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use self::shown::{Shown, names};
use crate::checkout::Checkout;
use crate::process::{exit_code, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The release to stay compatible with: a tag, a branch or a commit
    revision: String,
}

pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let here = Checkout::working_tree()?;
    let release = here.revision(&arguments.revision)?;
    let shown = Shown::read(&release.root)?;
    let folder = here.target.join("baseline");
    let then = Probe::write(folder.join("names"), &release, &shown)?.resolved()?;
    ensure!(!then.is_empty(), "no name of {} resolves even there", arguments.revision);
    let probe = Probe::write(folder.join("programs"), &here, &shown)?;
    let now = probe.resolved()?;
    let announced = names(&fs::read_to_string(here.root.join("CHANGELOG.md"))?);
    let is_announced =
        |link: &&String| announced.iter().any(|name| link.ends_with(&format!("::{name}")) || *link == name);
    let lost: Vec<_> = then.difference(&now).filter(|link| !is_announced(link)).collect();
    lost.iter().for_each(|link| println!("gone, and not in the changelog: {link}"));
    println!("{} names are shown, of which {} are gone unannounced", then.len(), lost.len());
    println!("Compiling {} programs", shown.programs.len());
    let compiled = exit_code(probe.cargo("check").args(["--examples", "--keep-going"]))?;
    Ok(if lost.is_empty() { compiled } else { ExitCode::FAILURE })
}

/// A package that depends on the libraries of one tree, and holds what was shown.
struct Probe<'a> {
    folder: PathBuf,
    target: &'a Path,
    /// One for each line of its library.
    links: Vec<String>,
}

impl<'a> Probe<'a> {
    fn write(folder: PathBuf, tree: &'a Checkout, shown: &Shown) -> Result<Self> {
        let mut manifest =
            String::from("[workspace]\n[package]\nname = \"probe\"\nedition = \"2024\"\n[dependencies]\n");
        // The examples draw random numbers.
        let workspace = fs::read_to_string(tree.root.join("Cargo.toml"))?;
        manifest.extend(
            workspace
                .split_inclusive('\n')
                .filter(|line| line.starts_with("rand =") || line.starts_with("rand_chacha =")),
        );
        let mut links = Vec::new();
        for library in &shown.libraries {
            let package = if library == "aog" { library.clone() } else { format!("aog-{library}") };
            let path = serde_json::to_string(&tree.root.join("crates").join(library))?;
            manifest += &format!("{package} = {{ path = {path} }}\n");
            let root = package.replace('-', "_");
            let is_own = |name: &str| name.starts_with(&format!("{root}::"));
            links.extend(
                shown.names.iter().map(|name| if is_own(name) { name.clone() } else { format!("{root}::{name}") }),
            );
        }
        _ = fs::remove_dir_all(&folder);
        let write = |file: &str, text: &str| {
            let file = folder.join(file);
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))
        };
        write("Cargo.toml", &manifest)?;
        write("Cargo.lock", &fs::read_to_string(tree.root.join("Cargo.lock"))?)?;
        write("src/lib.rs", &links.iter().map(|link| format!("//! - [`{link}`]\n")).collect::<String>())?;
        shown.programs.iter().try_for_each(|(name, text)| write(&format!("examples/{name}.rs"), text))?;
        Ok(Self { folder, target: &tree.target, links })
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(&self.folder).args([verb, "--quiet", "--target-dir"]).arg(self.target);
        command
    }

    fn resolved(&self) -> Result<BTreeSet<String>> {
        let messages =
            output(self.cargo("doc").args(["--no-deps", "--message-format=json"]).env_remove("RUSTDOCFLAGS"))?;
        let mut links: BTreeSet<String> = self.links.iter().cloned().collect();
        for line in messages.lines() {
            let message = &serde_json::from_str::<serde_json::Value>(line)?["message"];
            let is_unresolved = message["message"].as_str().is_some_and(|words| words.starts_with("unresolved link"));
            let line = message["spans"][0]["line_start"].as_u64().filter(|_| is_unresolved);
            if let Some(link) = line.and_then(|line| self.links.get(line as usize - 1)) {
                links.remove(link);
            }
        }
        Ok(links)
    }
}
