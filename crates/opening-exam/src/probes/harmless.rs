//! Changes that no reader would mind.

use image::imageops::{FilterType, resize};
use opening_data::{Content, Image, Step};
use rand::RngExt;

use super::{Made, Maker, drawing, has_text, set_text};

impl Maker<'_> {
    /// As a PNG, or as a JPEG of good quality.
    pub(super) fn reencoded(&mut self) -> Made {
        let quality = self.rng.random_bool(0.8).then(|| self.rng.random_range(80..=95));
        self.with_each_image(|image| match quality {
            Some(quality) => drawing::jpeg(&image.decode()?, quality),
            None => Ok(Image::from_bytes(Image::from_pixels(&image.decode()?)?.bytes()?)),
        })
    }

    pub(super) fn smaller(&mut self) -> Made {
        let scale = self.rng.random_range(0.85..0.97);
        self.with_each_image(|image| {
            let pixels = image.decode()?;
            let [width, height] = [pixels.width(), pixels.height()]
                .map(|side| (scale * f64::from(side)).ceil() as u32);
            Image::jpeg_from_pixels(&resize(&pixels, width, height, FilterType::CatmullRom))
        })
    }

    pub(super) fn white_space(&mut self) -> Option<Content> {
        let form = self.rng.random_range(0..4);
        self.with_each_text(|_, text| match form {
            0 => format!("\n{}\n\n", text.replace('\n', "\r\n")),
            1 => format!("  {}", text.replace(". ", ".  ")),
            2 => format!("{} ", text.replace(' ', "  ")),
            _ => format!("{}\n", text.replace('\n', "\n\n")),
        })
    }

    /// Gives each step a marker, in place of any bullet that it has. Numbered steps stay as they
    /// are.
    pub(super) fn list_marks(&mut self) -> Option<Content> {
        let is_numbered = |step: &Step| step.plain_text().starts_with(|c: char| c.is_ascii_digit());
        if self.gold.steps.iter().any(is_numbered) {
            return None;
        }
        let form = self.rng.random_range(0..5_usize);
        self.with_each_text(|number, text| {
            let markers =
                ["-".into(), "*".into(), "•".into(), format!("{number}."), format!("{number})")];
            let bare = ["- ", "* ", "• "].iter().find_map(|bullet| text.strip_prefix(bullet));
            format!("{} {}", markers[form], bare.unwrap_or(text))
        })
    }

    /// `change` gets the step's number among those with text, and that text.
    fn with_each_text(&self, change: impl Fn(usize, &str) -> String) -> Option<Content> {
        let mut answer = self.gold.clone();
        for (step, number) in answer.steps.iter_mut().filter(|step| has_text(step)).zip(1..) {
            set_text(step, &change(number, &step.plain_text()));
        }
        Some(answer)
    }
}
