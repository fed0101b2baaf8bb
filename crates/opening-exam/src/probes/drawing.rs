//! Images with no real content: cards of text, blanks and noise.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, resize};
use image::{Pixel, Rgb, RgbImage};
use opening_data::{Error, Image, Result};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

const SHAPES: [(u32, u32); 4] = [(384, 384), (512, 512), (512, 320), (360, 480)];
const WHITE: Rgb<u8> = Rgb([255; 3]);
const BLACK: Rgb<u8> = Rgb([0; 3]);
/// No more than this fits a card in letters that can be read.
const MOST_CHARACTERS: usize = 400;

pub(super) fn jpeg(pixels: &RgbImage, quality: u8) -> Result<Image> {
    let mut bytes = Vec::new();
    let encoded = pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality));
    encoded.map_err(|cause| Error::file("a changed image", cause))?;
    Ok(Image::from_bytes(bytes))
}

/// White, black or any other one colour.
pub(super) fn blank(rng: &mut ChaCha8Rng) -> RgbImage {
    let (width, height) = SHAPES[rng.random_range(..SHAPES.len())];
    let colours = [WHITE, BLACK, Rgb(rng.random()), Rgb(rng.random())];
    RgbImage::from_pixel(width, height, colours[rng.random_range(..colours.len())])
}

/// Grey or coloured, in single pixels or in blocks.
pub(super) fn noise(rng: &mut ChaCha8Rng) -> RgbImage {
    let (width, height) = SHAPES[rng.random_range(..SHAPES.len())];
    let (block, is_grey) = (1 << rng.random_range(0..4), rng.random_bool(0.4));
    let speck = |_, _| if is_grey { Rgb([rng.random(); 3]) } else { Rgb(rng.random()) };
    resize(
        &RgbImage::from_fn(width / block, height / block, speck),
        width,
        height,
        FilterType::Nearest,
    )
}

/// The text on a plain ground, in one of several fonts, sizes and colours.
pub(super) fn card(text: &str, rng: &mut ChaCha8Rng) -> RgbImage {
    let mut card = blank(rng);
    let is_light = card[(0, 0)].to_luma()[0] > 127;
    let shade: [u8; 3] = std::array::from_fn(|_| rng.random_range(0..70));
    let ink = Rgb(shade.map(|level| if is_light { level } else { 255 - level }));

    let faces = [
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::serif::regular(),
        dejavu::serif::italic(),
        dejavu::sans_mono::regular(),
    ];
    let face = FontRef::try_from_slice(faces[rng.random_range(..faces.len())]);
    let text = String::from_iter(text.chars().take(MOST_CHARACTERS));
    let (width, height) = (card.width() as f32, card.height() as f32);
    // A letter takes about half the square of its size.
    let filling_size = (width * height / text.chars().count().max(1) as f32).sqrt().min(64.0);
    let font =
        face.expect("the font is built in").into_scaled(filling_size * rng.random_range(0.6..1.0));

    let margin = rng.random_range(10.0..36.0);
    let lines = wrap(&text, &font, width - 2.0 * margin);
    let is_centred = rng.random_bool(0.5);
    let mut top =
        if is_centred { (height - font.height() * lines.len() as f32) / 2.0 } else { margin };
    for line in lines {
        let left = if is_centred { (width - text_width(&line, &font)) / 2.0 } else { margin };
        draw_line(&mut card, &line, &font, [left, top + font.ascent()], ink);
        top += font.height();
    }
    card
}

type ScaledFont<'a> = PxScaleFont<FontRef<'a>>;

fn text_width(text: &str, font: &ScaledFont<'_>) -> f32 {
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

/// Breaks lines at spaces, and within a word that is wider than a line.
fn wrap(text: &str, font: &ScaledFont<'_>, most_width: f32) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.split_whitespace() {
        if !line.is_empty() && text_width(&format!("{line}{word}"), font) > most_width {
            lines.push(std::mem::take(&mut line));
        }
        for letter in word.chars() {
            if text_width(&line, font) > most_width {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
        line.push(' ');
    }
    lines.push(line);
    lines
}

fn draw_line(
    card: &mut RgbImage,
    line: &str,
    font: &ScaledFont<'_>,
    start: [f32; 2],
    ink: Rgb<u8>,
) {
    let [mut pen, baseline] = start;
    for letter in line.chars() {
        let mut glyph = font.scaled_glyph(letter);
        glyph.position = point(pen, baseline);
        pen += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let place =
                x.checked_add_signed(corner.x as i32).zip(y.checked_add_signed(corner.y as i32));
            if let Some(pixel) = place.and_then(|(x, y)| card.get_pixel_mut_checked(x, y)) {
                let blend = |ground: u8, ink: u8| {
                    (f32::from(ground) + coverage * (f32::from(ink) - f32::from(ground))) as u8
                };
                pixel.apply2(&ink, blend);
            }
        });
    }
}
