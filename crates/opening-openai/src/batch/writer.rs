use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::Write;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::body::Body;
use crate::request::Route;
use crate::{Error, ErrorKind};

const FILE_REQUESTS: usize = 50_000;
const FILE_BYTES: usize = 200_000_000;
const PREFIX: &str = "requests-";

/// Writes `requests-001.jsonl` and so on. A file holds one model and route, as OpenAI requires.
#[derive(Debug)]
pub(crate) struct BatchWriter {
    folder: PathBuf,
    open: BTreeMap<(Route, String), OpenFile>,
    paths: Vec<PathBuf>,
}

#[derive(Debug)]
struct OpenFile {
    file: AtomicWriteFile,
    requests: usize,
    bytes: usize,
}

impl BatchWriter {
    pub(crate) fn new(folder: &Path) -> Result<Self, Error> {
        let writer = Self { folder: folder.into(), open: BTreeMap::new(), paths: Vec::new() };
        let entries = std::fs::create_dir_all(folder).and_then(|()| std::fs::read_dir(folder));
        let mut names = entries.map_err(|e| writer.error(e))?.flatten().map(|e| e.file_name());
        if names.any(|name| name.to_string_lossy().starts_with(PREFIX)) {
            return Err(writer.error(
                "holds an earlier export, which might be submitted twice; use another folder",
            ));
        }
        Ok(writer)
    }

    pub(crate) fn write(&mut self, id: &str, route: Route, body: Body) -> Result<(), Error> {
        let key = (route, body.get("model").unwrap_or_default().to_owned());
        let mut request = Body::default();
        request.set("custom_id", id);
        request.set("method", "POST");
        request.set("url", format!("/v1{}", route.path()));
        request.set("body", body);
        let line = serde_json::to_string(&request).map_err(|cause| self.error(cause))? + "\n";
        if line.len() > FILE_BYTES {
            return Err(Error::new(ErrorKind::TooLong, "the request is larger than a batch file"));
        }
        self.append(key, &line).map_err(|cause| self.error(cause))
    }

    fn append(&mut self, key: (Route, String), line: &str) -> std::io::Result<()> {
        if let Entry::Occupied(open) = self.open.entry(key.clone())
            && (open.get().requests == FILE_REQUESTS || open.get().bytes + line.len() > FILE_BYTES)
        {
            open.remove().file.commit()?;
        }
        let open = match self.open.entry(key) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(place) => {
                let path = self.folder.join(format!("{PREFIX}{:03}.jsonl", self.paths.len() + 1));
                let file = AtomicWriteFile::open(&path)?;
                self.paths.push(path);
                place.insert(OpenFile { file, requests: 0, bytes: 0 })
            }
        };
        open.requests += 1;
        open.bytes += line.len();
        open.file.write_all(line.as_bytes())
    }

    pub(crate) fn finish(mut self) -> Result<Vec<PathBuf>, Error> {
        for open in std::mem::take(&mut self.open).into_values() {
            open.file.commit().map_err(|cause| self.error(cause))?;
        }
        Ok(self.paths)
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::fatal(format!("{}: {cause}", self.folder.display()))
    }
}
