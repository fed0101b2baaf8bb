/// The kinds of image file that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageFormat {
    /// PNG.
    Png,
    /// JPEG.
    Jpeg,
    /// WebP.
    WebP,
    /// GIF, of which the first frame is read.
    Gif,
    /// BMP.
    Bmp,
}

impl ImageFormat {
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [b'G', b'I', b'F', b'8', ..] => Some(Self::Gif),
            [b'B', b'M', ..] => Some(Self::Bmp),
            _ => None,
        }
    }

    /// The usual end of such a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        self.names().0
    }

    /// Its media type, such as `image/png`.
    pub fn media_type(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Png => ("png", "image/png"),
            Self::Jpeg => ("jpg", "image/jpeg"),
            Self::WebP => ("webp", "image/webp"),
            Self::Gif => ("gif", "image/gif"),
            Self::Bmp => ("bmp", "image/bmp"),
        }
    }

    /// Whether the file reaches its end. Decoders pad a cut JPEG with grey, and take a WebP that
    /// lacks its last bytes.
    #[cfg(feature = "image")]
    pub(super) fn is_whole(self, bytes: &[u8]) -> bool {
        match self {
            Self::Jpeg => jpeg_is_whole(bytes),
            Self::WebP => bytes[4..].first_chunk().is_some_and(|&declared| {
                u64::from(u32::from_le_bytes(declared)) + 8 <= bytes.len() as u64
            }),
            Self::Png | Self::Gif | Self::Bmp => true,
        }
    }
}

#[cfg(feature = "image")]
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(&[first, marker]) = bytes.get(at..at + 2) {
        at += match (first, marker, bytes.get(at + 2..at + 4)) {
            (0xff, 0xd9, _) => return true,
            // Segments are jumped over, because a thumbnail inside one has its own end marker.
            (0xff, 0xc0..=0xcf | 0xda..=0xfe, Some(&[high, low])) => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1 + memchr::memchr(0xff, &bytes[at + 1..]).unwrap_or(bytes.len()),
        };
    }
    false
}
