//! The names and programs in a tree's docs: its READMEs, the pages under `docs`, the examples, and each crate's front page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

#[derive(Default)]
pub(super) struct Shown {
    /// The folders of its libraries.
    pub(super) libraries: Vec<String>,
    /// Whatever is set as code and could be a path.
    pub(super) names: BTreeSet<String>,
    /// By a name for the file of each.
    pub(super) programs: BTreeMap<String, String>,
}

impl Shown {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let mut shown = Self::default();
        for page in files(&root.join("docs"), "md").into_iter().chain([root.join("README.md")]) {
            shown.add_page(&stem(&page), &fs::read_to_string(&page)?);
        }
        for folder in files(&root.join("crates"), "").into_iter().filter(|folder| folder.join("src/lib.rs").exists()) {
            let library = stem(&folder);
            if folder.join("src/main.rs").exists() {
                continue;
            }
            shown.add_page(&format!("{library}_readme"), &fs::read_to_string(folder.join("README.md"))?);
            let source = fs::read_to_string(folder.join("src/lib.rs"))?;
            let front: Vec<_> =
                source.lines().filter_map(|line| line.strip_prefix("//!")).map(str::trim_start).collect();
            let front = front.join("\n");
            shown.names.extend(names(&front));
            for (index, block) in blocks(&front, &["", "no_run"]).iter().enumerate() {
                shown.programs.insert(format!("{library}_front_{index}"), program(block));
            }
            for example in files(&folder.join("examples"), "rs") {
                shown.programs.insert(format!("{library}_{}", stem(&example)), fs::read_to_string(&example)?);
            }
            shown.libraries.push(library);
        }
        Ok(shown)
    }

    /// The blocks of a page are the pieces of one program. One that ends in a comma is an entry of a list, and no statement.
    fn add_page(&mut self, name: &str, text: &str) {
        self.names.extend(names(text));
        let code = blocks(text, &["rust"]).into_iter().filter(|block| !block.ends_with(",\n")).collect::<String>();
        if !code.is_empty() {
            self.programs.insert(name.to_lowercase(), program(&code));
        }
    }
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    all.filter(|path| path.extension().unwrap_or_default() == extension).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The paths between backticks, without the arguments of a call.
pub(super) fn names(text: &str) -> BTreeSet<String> {
    let is_word = |word: &str| {
        word.starts_with(char::is_alphabetic) && word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    let spans =
        text.lines().filter(|line| !line.starts_with("```")).flat_map(|line| line.split('`').skip(1).step_by(2));
    let paths = spans.filter_map(|span| span.split('(').next());
    paths.filter(|path| path.split("::").all(is_word)).map(str::to_owned).collect()
}

/// The fenced blocks in one of these languages, with their hidden lines shown.
fn blocks(text: &str, languages: &[&str]) -> Vec<String> {
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let shown =
        |code: &str| code.lines().map(|line| format!("{}\n", line.strip_prefix("# ").unwrap_or(line))).collect();
    fenced.filter(|(language, _)| languages.contains(language)).map(|(_, code)| shown(code)).collect()
}

fn program(code: &str) -> String {
    let end = if code.trim_end().ends_with("(())") { "" } else { "Ok::<(), Box<dyn std::error::Error>>(())" };
    format!("#![allow(unused)]\nfn main() {{\nlet _ = || {{\n{code}{end}\n}};\n}}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_its_paths_and_its_rust() {
        let page = "Call `Model::load(file)` or `aog parse`, see `x.rs`.\n```sh\nls\n```\n```rust\n# use a::B;\nB::new();\n```\n";
        assert_eq!(Vec::from_iter(names(page)), ["Model::load"]);
        assert_eq!(blocks(page, &["rust"]), ["use a::B;\nB::new();\n"]);
    }
}
