#[cfg(feature = "image")]
mod decode;
#[cfg(feature = "image")]
mod encode;
mod format;

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use self::format::ImageFormat;
use crate::bytes::read_bytes;
use crate::{Digest, Error, Hasher, Result, limits};

/// An image in a file or in memory. It is read only when needed, and cheap to clone.
///
/// ```
/// use opening_data::{Image, ImageFormat};
///
/// # let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/demo");
/// let file = Image::from_path(demo.join("images/cat.jpg"));
/// assert_eq!(file.format()?, ImageFormat::Jpeg);
/// assert_eq!(Image::from_bytes(file.bytes()?).digest()?, file.digest()?);
/// # Ok::<(), opening_data::Error>(())
/// ```
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    source: Source,
    digest: OnceLock<Digest>,
    #[cfg(feature = "image")]
    dimensions: OnceLock<(u32, u32)>,
}

enum Source {
    File(PathBuf),
    Memory(Vec<u8>),
    /// A file whose bytes are held.
    Loaded(PathBuf, Vec<u8>),
    /// Pixels, with their PNG once something has asked for bytes.
    #[cfg(feature = "image")]
    Pixels(image::RgbImage, OnceLock<Vec<u8>>),
}

impl Image {
    /// An image file. Its format is told by its content, not its name.
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Self::new(Source::File(path.into()))
    }

    /// The bytes of a PNG, JPEG, WebP, GIF or BMP file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Source::Memory(bytes.into()))
    }

    /// The image in a `data:` URL, or `None` where the text is no such URL.
    ///
    /// # Errors
    ///
    /// Fails where the URL's base64 is damaged.
    pub fn from_data_url(text: &str) -> Result<Option<Self>> {
        let Ok(url) = data_url::DataUrl::process(text) else { return Ok(None) };
        let damaged =
            |cause| Error::Image { image: "a data URL".into(), cause: format!("{cause}") };
        Ok(Some(Self::from_bytes(url.decode_to_vec().map_err(damaged)?.0)))
    }

    fn new(source: Source) -> Self {
        Self(Arc::new(Shared {
            source,
            digest: OnceLock::new(),
            #[cfg(feature = "image")]
            dimensions: OnceLock::new(),
        }))
    }

    /// The file, unless the image is in memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.0.source {
            Source::File(path) | Source::Loaded(path, _) => Some(path),
            _ => None,
        }
    }

    /// The encoded bytes. A file that has changed since this value first read it is an error,
    /// since a result would otherwise be cached under the wrong digest.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, is over the limit, or has changed.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.0.source {
            Source::File(_) => self.read().map(|(bytes, _)| bytes),
            Source::Memory(bytes) | Source::Loaded(_, bytes) => Ok(bytes.into()),
            #[cfg(feature = "image")]
            Source::Pixels(pixels, png) => encode::png_once(pixels, png).map(Cow::from),
        }
    }

    /// The same image with its file read into memory, for a caller that asks much of it.
    ///
    /// # Errors
    ///
    /// Fails where [`bytes`](Self::bytes) does.
    pub fn loaded(&self) -> Result<Self> {
        let Source::File(path) = &self.0.source else { return Ok(self.clone()) };
        let (bytes, digest) = self.read()?;
        let loaded = Self::new(Source::Loaded(path.clone(), bytes.into()));
        loaded.0.digest.get_or_init(|| digest);
        Ok(loaded)
    }

    /// The hash of the encoded bytes, whatever the file's name, or of pixels that were given as
    /// such.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or is over the limit.
    pub fn digest(&self) -> Result<Digest> {
        self.0.digest.get().map_or_else(|| self.read().map(|(_, digest)| digest), |&d| Ok(d))
    }

    /// The kind of file, by its content.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or is of no known kind.
    pub fn format(&self) -> Result<ImageFormat> {
        self.format_of(&self.bytes()?)
    }

    fn format_of(&self, bytes: &[u8]) -> Result<ImageFormat> {
        ImageFormat::of(bytes).ok_or_else(|| match bytes.get(4..11) {
            Some(b"ftypavi") => {
                self.error("not a PNG, JPEG, WebP, GIF or BMP image, but AVIF; convert it")
            }
            _ => self.error("not a PNG, JPEG, WebP, GIF or BMP image"),
        })
    }

    fn read(&self) -> Result<(Cow<'_, [u8]>, Digest)> {
        let bytes = match &self.0.source {
            Source::File(path) => Cow::Owned(read_bytes(path, limits::IMAGE_BYTES)?),
            Source::Memory(bytes) | Source::Loaded(_, bytes) => Cow::Borrowed(bytes.as_slice()),
            #[cfg(feature = "image")]
            Source::Pixels(pixels, _) => {
                let (width, raw) = (pixels.width().to_le_bytes(), pixels.as_raw());
                let digest = || Hasher::new("pixels").part(width).part(raw).finish();
                return Ok((raw.into(), *self.0.digest.get_or_init(digest)));
            }
        };
        let digest = Hasher::new("image").part(&bytes).finish();
        if *self.0.digest.get_or_init(|| digest) != digest {
            return Err(self.error("the file changed while it was in use"));
        }
        Ok((bytes, digest))
    }

    pub(crate) fn error(&self, cause: impl ToString) -> Error {
        Error::Image { image: self.to_string(), cause: cause.to_string() }
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.source {
            Source::File(path) | Source::Loaded(path, _) => path.display().fmt(f),
            Source::Memory(bytes) => write!(f, "an image in memory ({} bytes)", bytes.len()),
            #[cfg(feature = "image")]
            Source::Pixels(pixels, _) => {
                write!(f, "{}×{} pixels in memory", pixels.width(), pixels.height())
            }
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({self})")
    }
}
