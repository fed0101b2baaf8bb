//! A download that goes on from where it was cut off, in this process or a later one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::http::StatusCode;

use super::http::Remote;
use crate::{Error, ModelOptions, Result};

const CHUNK_BYTES: usize = 1 << 18;
/// With nothing for this long, a connection counts as cut.
const LONGEST_SILENCE: Duration = Duration::from_secs(if cfg!(test) { 1 } else { 120 });

impl Remote<'_> {
    /// Saves the file at `scratch`, unless it differs from `sha256`. What has arrived is kept
    /// beside that path, which is safe because every address names one version of a file.
    pub(super) fn download(
        &self,
        scratch: &Path,
        sha256: Option<&str>,
        options: &ModelOptions,
    ) -> Result<()> {
        let partial = scratch.with_added_extension("download");
        let length = || partial.metadata().map_or(0, |metadata| metadata.len());
        let mut furthest = length();
        while let Err(cut) = self.append_to(&partial, length(), options)? {
            if length() <= furthest {
                let hint = "the same command goes on from there";
                return Err(self.error(format!("cut off after {} bytes: {cut}; {hint}", length())));
            }
            furthest = length();
        }
        if let Some(wanted) = sha256 {
            let found = sha256_of(&partial).map_err(Error::io(&partial))?;
            if !wanted.eq_ignore_ascii_case(&found) {
                _ = fs::remove_file(&partial);
                return Err(self.error(format!("its SHA-256 is {found}, and should be {wanted}")));
            }
        }
        fs::rename(&partial, scratch).map_err(Error::io(scratch))
    }

    /// One request. The inner error is a cut in its body, after which another may get further.
    fn append_to(&self, path: &Path, held: u64, options: &ModelOptions) -> Result<io::Result<()>> {
        let response = self.get(held)?;
        let mut done = match response.status() {
            StatusCode::PARTIAL_CONTENT => held,
            StatusCode::RANGE_NOT_SATISFIABLE if held > 0 => {
                fs::remove_file(path).map_err(Error::io(path))?;
                return self.append_to(path, 0, options);
            }
            status if status.is_success() => 0,
            status => return Err(self.error(format!("the server answered {status}"))),
        };
        let name = self.url.rsplit('/').next().unwrap_or_default();
        let activity = format!("downloading {name} (MB)");
        let total = response.body().content_length().map_or(0, |rest| (done + rest) >> 20);
        let file = File::options().create(true).append(true).open(path);
        let mut file = file.and_then(|f| f.set_len(done).map(|()| f)).map_err(Error::io(path))?;

        let chunks = read_in_background(response.into_body().into_reader());
        loop {
            let silent = |_| Err(io::Error::other("the server has stopped sending"));
            let chunk = match chunks.recv_timeout(LONGEST_SILENCE).unwrap_or_else(silent) {
                Ok(chunk) if chunk.is_empty() => break,
                Ok(chunk) => chunk,
                Err(cut) => return Ok(Err(cut)),
            };
            file.write_all(&chunk).map_err(Error::io(path))?;
            let before = done >> 20;
            done += chunk.len() as u64;
            if done >> 20 > before && total > 0 {
                options.report(&activity, done >> 20, total);
            }
        }
        file.sync_all().map(Ok).map_err(Error::io(path))
    }
}

/// The HTTP client can bound only a whole body's time, and a large file may rightly take hours.
fn read_in_background(mut body: impl Read + Send + 'static) -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(4);
    std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            let chunk = body.read(&mut buffer).map(|count| buffer[..count].to_vec());
            let is_last = chunk.as_ref().map_or(true, Vec::is_empty);
            if sender.send(chunk).is_err() || is_last {
                return;
            }
        }
    });
    chunks
}

fn sha256_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; CHUNK_BYTES];
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// A status, the length that the server claims, and what it sends. `…` makes it then stall.
    type Reply = (u16, usize, &'static str);

    /// Downloads into `folder`, and returns the outcome with each request's range.
    fn fetch(folder: &Path, replies: &'static [Reply]) -> (Result<String, String>, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut ranges, mut stalled) = (Vec::new(), Vec::new());
            for (status, length, body) in replies {
                let (mut stream, _) = listener.accept().unwrap();
                let head = BufReader::new(&stream).lines().map(Result::unwrap);
                let head = Vec::from_iter(head.take_while(|line| !line.is_empty()));
                ranges.push(head.iter().filter_map(|l| l.strip_prefix("range: bytes=")).collect());
                let sent = body.trim_end_matches('…');
                write!(stream, "HTTP/1.1 {status} X\r\ncontent-length: {length}\r\n\r\n{sent}")
                    .unwrap();
                stalled.extend(body.ends_with('…').then_some(stream));
            }
            ranges
        });
        let remote = Remote { url, token: None };
        let download = |scratch: &Path| {
            remote.download(scratch, Some(SHA256_OF_ABC), &ModelOptions::default())
        };
        let result = crate::cache::once(folder.join("file"), download);
        let result = result.map(|path| fs::read_to_string(path).unwrap());
        (result.map_err(|error| error.to_string()), server.join().unwrap())
    }

    #[test]
    fn a_cut_or_a_stall_goes_on_from_where_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let (result, ranges) =
            fetch(folder.path(), &[(200, 3, "a"), (206, 2, "b…"), (206, 1, "c")]);
        assert_eq!((result.as_deref(), ranges.join(" ").as_str()), (Ok("abc"), " 1- 2-"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_download_that_gets_no_further_is_kept_for_the_next_call() {
        let resumptions: [&[Reply]; 3] =
            [&[(206, 1, "c")], &[(200, 3, "abc")], &[(416, 0, ""), (200, 3, "abc")]];
        for later in resumptions {
            let folder = tempfile::tempdir().unwrap();
            let (result, _) = fetch(folder.path(), &[(200, 3, "ab"), (206, 1, "")]);
            assert!(result.unwrap_err().contains("cut off after 2 bytes"));
            assert!(!folder.path().join("file").exists());
            let (result, ranges) = fetch(folder.path(), later);
            assert_eq!((result.as_deref(), ranges[0].as_str()), (Ok("abc"), "2-"));
        }
    }

    #[test]
    fn a_wrong_checksum_keeps_nothing() {
        let folder = tempfile::tempdir().unwrap();
        assert!(fetch(folder.path(), &[(200, 3, "abd")]).0.unwrap_err().contains("SHA-256"));
        let (result, ranges) = fetch(folder.path(), &[(200, 3, "abc")]);
        assert_eq!((result.as_deref(), ranges[0].as_str()), (Ok("abc"), ""));
    }
}
