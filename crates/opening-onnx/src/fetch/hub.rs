//! Files of a Hub repository, in the cache that `huggingface_hub` uses too.
//!
//! The `hf-hub` crate is not used: its blocking client trusts only bundled certificates and checks
//! no checksum, and its successor brings an async runtime.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use url::Url;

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

const MOST_REDIRECTS: usize = 10;
const NO_SUCH_MODEL: &str = "is no folder, and the Hub has no such model or revision";

/// What the Hub says of a file.
enum Entry {
    Present {
        commit: String,
        /// The hash that names its blob: SHA-256 for a large file, and Git's for a small one.
        tag: Option<String>,
    },
    /// The commit has no such file, and so never will.
    Absent,
    /// A plain 404, which a mirror may send for a file that it only lacks today.
    NotServed,
}

impl Repository {
    /// Opens `OWNER/NAME` or `OWNER/NAME@REVISION`. A revision that is cached is not looked up
    /// again, so that a judge does not change between runs.
    pub(crate) fn open(source: &str) -> Result<Self> {
        let (id, revision) = source.split_once('@').unwrap_or((source, "main"));
        if id.split('/').count() != 2
            || !id.split('/').chain(revision.split('/')).all(is_plain_name)
        {
            return Err(Error::checkpoint(source, "is neither a folder nor a Hub id (OWNER/NAME)"));
        }
        let token_file = variable("HF_TOKEN_PATH").map_or(home()?.join("token"), PathBuf::from);
        let token = variable("HF_TOKEN").or_else(|| std::fs::read_to_string(token_file).ok());
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let mut repository = Self {
            id: id.into(),
            endpoint: endpoint.trim_end_matches('/').into(),
            token: token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty()),
            folder: folder_of(id)?,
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
            if let Entry::Present { commit, .. } = self.entry(name)? {
                return Ok(commit);
            }
        }
        Err(Error::checkpoint(&self.id, NO_SUCH_MODEL))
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
        let tag = match self.entry(name)? {
            Entry::Present { tag, .. } => tag,
            // `transformers` trusts this folder too, so only what is sure goes into it.
            Entry::Absent => {
                return cache::once(absent, |scratch| cache::write_synced(scratch, b""))
                    .map(|_| None);
            }
            Entry::NotServed => return Ok(None),
        };
        let sha256 = tag.as_deref().filter(|tag| is_hex(tag, 64));
        let download = |scratch: &Path| self.remote(name).download(scratch, sha256, options);
        let file = self.snapshot().join(name);
        // Windows lets few users make links, and `huggingface_hub` does without them there too.
        #[cfg(unix)]
        if let Some(tag) = &tag {
            let blob = cache::once(self.folder.join("blobs").join(tag), download)?;
            let link = |scratch: &Path| {
                std::os::unix::fs::symlink(Path::new("../../blobs").join(tag), scratch)
                    .or_else(|_| std::fs::rename(&blob, scratch))
                    .map_err(Error::io(scratch))
            };
            return cache::once(file, link).map(Some);
        }
        cache::once(file, download).map(Some)
    }

    fn remote(&self, name: &str) -> Remote<'_> {
        let revision = self.commit.replace('/', "%2F");
        let url = format!("{}/{}/resolve/{revision}/{name}", self.endpoint, self.id);
        Remote { url, token: self.token.as_deref() }
    }

    fn entry(&self, name: &str) -> Result<Entry> {
        let mut remote = self.remote(name);
        for _ in 0..MOST_REDIRECTS {
            let response = remote.head()?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            let commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
            match (response.status().as_u16(), commit, header("location")) {
                (404, ..) => {
                    return match (header("x-error-code"), commit) {
                        (Some("EntryNotFound"), Some(_)) => Ok(Entry::Absent),
                        (Some("RepoNotFound" | "RevisionNotFound"), _) => {
                            Err(Error::checkpoint(&self.id, NO_SUCH_MODEL))
                        }
                        _ => Ok(Entry::NotServed),
                    };
                }
                (200..=399, Some(commit), _) => {
                    let tag = header("x-linked-etag").or(header("etag")).unwrap_or_default();
                    let tag = tag.trim_start_matches("W/").trim_matches('"');
                    let tag = (is_hex(tag, 40) || is_hex(tag, 64)).then(|| tag.into());
                    return Ok(Entry::Present { commit: commit.into(), tag });
                }
                // The repository was renamed, or a mirror passes the request on.
                (300..=399, None, Some(location)) => remote = redirected(remote, location)?,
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

/// The token goes no further than the server that it was meant for.
fn redirected<'a>(remote: Remote<'a>, location: &str) -> Result<Remote<'a>> {
    let from = Url::parse(&remote.url).map_err(|cause| remote.error(cause))?;
    let to = from.join(location).map_err(|cause| remote.error(cause))?;
    Ok(Remote { token: remote.token.filter(|_| to.origin() == from.origin()), url: to.into() })
}

fn home() -> Result<PathBuf> {
    variable("HF_HOME")
        .map_or_else(|| Ok(cache::user_cache()?.join("huggingface")), |h| Ok(h.into()))
}

pub(crate) fn cache_folder() -> Result<PathBuf> {
    let chosen = variable("HF_HUB_CACHE").or_else(|| variable("HUGGINGFACE_HUB_CACHE"));
    chosen.map_or_else(|| Ok(home()?.join("hub")), |hub| Ok(hub.into()))
}

fn folder_of(id: &str) -> Result<PathBuf> {
    Ok(cache_folder()?.join(format!("models--{}", id.replace('/', "--"))))
}

/// Where the files of one commit are kept, if any are.
pub(crate) fn snapshot_of(id: &str, commit: &str) -> Result<PathBuf> {
    Ok(folder_of(id)?.join("snapshots").join(commit))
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
