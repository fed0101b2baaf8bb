//! Files among the answers that look like content, and that nothing has read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::layouts::{is_image_name, is_set_aside};
use crate::paths::{self, strip_suffix};

const TEXT_EXTENSIONS: [&str; 10] =
    [".json", ".jsonl", ".md", ".markdown", ".txt", ".csv", ".tsv", ".html", ".parquet", ".xlsx"];

/// The files and folders that are accounted for, by their canonical paths.
#[derive(Default)]
pub(super) struct UsedFiles(BTreeSet<PathBuf>);

impl UsedFiles {
    pub(super) fn insert(&mut self, path: &Path) {
        self.0.extend(path.canonicalize());
    }

    pub(super) fn has_any_in(&self, folder: &Path) -> bool {
        files_under(folder, &|_| true).iter().any(|file| self.holds(file))
    }

    pub(super) fn unread_under(&self, root: &Path) -> Vec<PathBuf> {
        let mut files = files_under(root, &|entry| !self.holds(entry));
        files.retain(|file| {
            looks_like_content(&file.file_name().unwrap_or_default().to_string_lossy())
        });
        files
    }

    fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.0.contains(&real))
    }
}

/// The files in name order. Only links directly in `root` are followed, so there is no cycle.
fn files_under(root: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = paths::entries(&folder).unwrap_or_default().into_iter().map(|(_, path)| path);
        for entry in entries.filter(|entry| is_wanted(entry)) {
            if !entry.is_dir() {
                files.push(entry);
            } else if folder == root || !entry.is_symlink() {
                folders.push(entry);
            }
        }
    }
    files.sort();
    files
}

fn looks_like_content(name: &str) -> bool {
    let is_text = TEXT_EXTENSIONS.iter().any(|extension| strip_suffix(name, extension).is_some());
    let is_about_the_folder =
        name.to_ascii_lowercase().starts_with("readme.") || is_set_aside(name);
    (is_text || is_image_name(name)) && !is_about_the_folder
}
