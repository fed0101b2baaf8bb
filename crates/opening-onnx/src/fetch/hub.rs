//! Files of a Hub repository, in the cache that `huggingface_hub` uses too.
//!
//! The `hf-hub` crate is not used: its blocking client trusts only bundled certificates and checks
//! no checksum, and its successor brings an async runtime.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::http::Remote;
use crate::cache::{self, variable};
use crate::{Error, ModelOptions, Result};

pub(crate) struct Repository {
    id: String,
    endpoint: String,
    token: Option<String>,
    folder: PathBuf,
    commit: String,
}

/// What the Hub says of a file.
struct Entry {
    commit: String,
    sha256: Option<String>,
}

impl Repository {
    /// Opens `OWNER/NAME` or `OWNER/NAME@REVISION`. A revision that is cached is not looked up
    /// again, so that a judge does not change between runs.
    pub(crate) fn open(source: &str) -> Result<Self> {
        let (id, revision) = source.split_once('@').unwrap_or((source, "main"));
        if id.split('/').count() != 2 || !id.split('/').chain([revision]).all(is_plain_name) {
            return Err(Error::checkpoint(source, "is neither a folder nor a Hub id (OWNER/NAME)"));
        }
        let (home, hub) = (home()?, cache_folder()?);
        let token =
            variable("HF_TOKEN").or_else(|| std::fs::read_to_string(home.join("token")).ok());
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let mut repository = Self {
            id: id.into(),
            endpoint: endpoint.trim_end_matches('/').into(),
            token: token.map(|token| token.trim().into()),
            folder: hub.join(format!("models--{}", id.replace('/', "--"))),
            commit: revision.into(),
        };
        if !is_hex(revision, 40) {
            let reference =
                cache::once(repository.folder.join("refs").join(revision), |scratch| {
                    cache::write_synced(scratch, repository.look_up_commit()?.as_bytes())
                })?;
            let commit = std::fs::read_to_string(&reference).map_err(Error::io(&reference))?;
            repository.commit = commit.trim().into();
        }
        Ok(repository)
    }

    fn look_up_commit(&self) -> Result<String> {
        for name in ["config.json", "adapter_config.json"] {
            if let Some(entry) = self.entry(name)? {
                return Ok(entry.commit);
            }
        }
        Err(Error::checkpoint(&self.id, "is no folder, and the Hub has no such model or revision"))
    }

    /// The folder that holds the files fetched so far.
    pub(crate) fn snapshot(&self) -> PathBuf {
        self.folder.join("snapshots").join(&self.commit)
    }

    /// Downloads a file that is not cached. `None` where the repository has no such file.
    pub(crate) fn fetch(&self, name: &str, options: &ModelOptions) -> Result<Option<PathBuf>> {
        let absent = self.folder.join(".no_exist").join(&self.commit).join(name);
        if absent.exists() {
            return Ok(None);
        }
        let Some(Entry { sha256, .. }) = self.entry(name)? else {
            return cache::once(absent, |scratch| cache::write_synced(scratch, b"")).map(|_| None);
        };
        let download =
            |scratch: &_| self.remote(name).download(scratch, sha256.as_deref(), options);
        cache::once(self.snapshot().join(name), download).map(Some)
    }

    fn remote(&self, name: &str) -> Remote<'_> {
        let url = format!("{}/{}/resolve/{}/{name}", self.endpoint, self.id, self.commit);
        Remote { url, token: self.token.as_deref() }
    }

    fn entry(&self, name: &str) -> Result<Option<Entry>> {
        let mut remote = self.remote(name);
        for _ in 0..5 {
            let response = remote.head()?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            let commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
            match (response.status().as_u16(), commit, header("location")) {
                (404, ..) => return Ok(None),
                (200..=399, Some(commit), _) => {
                    // Only large files have their SHA-256 as their tag.
                    let tag = header("x-linked-etag").or(header("etag")).unwrap_or_default();
                    let sha256 = Some(tag.trim_matches('"').to_owned()).filter(|t| is_hex(t, 64));
                    return Ok(Some(Entry { commit: commit.into(), sha256 }));
                }
                // The repository was renamed.
                (300..=399, None, Some(path)) if path.starts_with('/') => {
                    remote.url = format!("{}{path}", self.endpoint);
                }
                (401 | 403, ..) => {
                    let hint =
                        "check the name or the folder; a private or gated model needs HF_TOKEN";
                    return Err(
                        remote.error(format!("the server answered {}; {hint}", response.status()))
                    );
                }
                _ => return Err(remote.error(format!("unexpected answer {}", response.status()))),
            }
        }
        Err(remote.error("too many redirects"))
    }
}

fn home() -> Result<PathBuf> {
    variable("HF_HOME")
        .map_or_else(|| Ok(cache::user_cache()?.join("huggingface")), |h| Ok(h.into()))
}

pub(crate) fn cache_folder() -> Result<PathBuf> {
    variable("HF_HUB_CACHE").map_or_else(|| Ok(home()?.join("hub")), |hub| Ok(hub.into()))
}

/// The cached repositories by id, each with the folder of its main revision.
pub(crate) fn cached() -> Result<BTreeMap<String, PathBuf>> {
    let repository = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.strip_prefix("models--")?.replacen("--", "/", 1);
        let commit = std::fs::read_to_string(entry.path().join("refs/main")).ok()?;
        Some((id, entry.path().join("snapshots").join(commit.trim())))
    };
    Ok(cache_folder()?.read_dir().into_iter().flatten().flatten().filter_map(repository).collect())
}

/// Whether a name is safe as one part of a path and of an address.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(plain)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
