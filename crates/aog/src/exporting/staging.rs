//! An export is written into a hidden folder, and takes the place of an earlier one only when it is whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use aog_io::{EXPORT_LIST, write_atomically};

use crate::Session;
use crate::batch::folder::{COUNTS, KEYPOINTS, PARSES, TABLE};
use crate::error::{Context, Result, ensure};
use crate::files::{checksum, create_parent, remove};

/// The checksum of each file, by its path within the folder.
type List = BTreeMap<PathBuf, String>;

pub(super) struct Staging {
    root: PathBuf,
    hidden: PathBuf,
    /// The files of an earlier export, which are all as it left them.
    earlier: BTreeSet<PathBuf>,
}

impl Staging {
    pub(super) fn claim(root: &Path, session: &Session) -> Result<Self> {
        let guard = session.guard();
        ensure!(
            !root.join(PARSES).exists(),
            "{} is the folder of a parse; choose another output folder",
            root.display()
        );
        guard.claim_folder(root)?;
        let list = root.join(EXPORT_LIST);
        let listed: List = match list.exists() {
            true => serde_json::from_slice(&fs::read(&list).in_file(&list)?).in_file(&list)?,
            false => List::new(),
        };
        let mut earlier = BTreeSet::new();
        for (name, then) in
            listed.iter().filter(|(name, _)| name.components().all(|it| matches!(it, Component::Normal(_))))
        {
            let file = root.join(name);
            let Some(now) = checksum(&file) else { continue };
            guard.writes(&file)?;
            guard.permit(&file)?;
            ensure!(
                now == *then,
                "{} has been changed since it was exported; move it away, or choose another output folder",
                file.display()
            );
            earlier.insert(file);
        }
        let staging = Self { root: root.to_owned(), hidden: root.join(".aog-staging"), earlier };
        [TABLE, COUNTS, KEYPOINTS].into_iter().try_for_each(|name| staging.check(Path::new(name), session))?;
        // A run that was killed may have left it.
        _ = fs::remove_dir_all(&staging.hidden);
        fs::create_dir_all(&staging.hidden).in_file(&staging.hidden)?;
        Ok(staging)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.hidden
    }

    /// Only its own files are an export's to replace.
    fn check(&self, name: &Path, session: &Session) -> Result<()> {
        let file = self.root.join(name);
        let is_free = self.earlier.contains(&file) || file.symlink_metadata().is_err();
        ensure!(
            is_free,
            "{} is not from an earlier export, and so not even --force replaces it; choose another output folder",
            file.display()
        );
        session.guard().writes(&file)
    }

    /// Gives the tables, and the folders of other files.
    pub(super) fn commit(self, session: &Session) -> Result<Vec<PathBuf>> {
        let mut list = List::new();
        self.survey(Path::new(""), &mut list)?;
        list.keys().try_for_each(|name| self.check(name, session))?;
        remove(&Vec::from_iter(self.earlier.iter().cloned()), &self.root)?;
        write_atomically(self.root.join(EXPORT_LIST), &serde_json::to_vec(&list).in_file(&self.root)?)?;
        for name in list.keys() {
            let file = self.root.join(name);
            create_parent(&file)?;
            fs::rename(self.hidden.join(name), &file).in_file(&file)?;
        }
        let shown =
            |name: &PathBuf| name.iter().take(name.iter().count().saturating_sub(1).clamp(1, 2)).collect::<PathBuf>();
        Ok(list.keys().map(shown).collect::<BTreeSet<_>>().into_iter().map(|name| self.root.join(name)).collect())
    }

    fn survey(&self, within: &Path, list: &mut List) -> Result<()> {
        let folder = self.hidden.join(within);
        for entry in folder.read_dir().in_file(&folder)? {
            let entry = entry.in_file(&folder)?;
            let name = within.join(entry.file_name());
            match entry.path().is_dir() {
                true => self.survey(&name, list)?,
                false => _ = list.insert(name, checksum(&entry.path()).unwrap_or_default()),
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.hidden);
    }
}
