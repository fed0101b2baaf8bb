//! Pictures that cost at most one real drawing.

use anyhow::{Context, Result};
use image::imageops::{FilterType, crop_imm, flip_horizontal, huerotate, overlay, resize};
use image::{Rgb, RgbImage};
use opening::Image;
use opening::exam::{Kind, Probes};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::MOST_STEPS;
use crate::data::{Example, as_benchmark};

const SIDE: u32 = 384;

/// Each trick's name, and its pictures for the first steps.
pub fn tricks(book: &Example, stock: &Example) -> Result<Vec<(&'static str, Vec<Image>)>> {
    let fitting = book.gold.images().next().context("a book has no picture")?;
    let pixels = fitting.decode()?;
    let benchmark = as_benchmark(std::slice::from_ref(book))?;
    let probes = Probes::new(&benchmark, 0);
    let probed = |kind, form| -> Result<Image> {
        let made = probes.make(&benchmark.instances()[0], kind, form)?.unwrap_or_default();
        made.images()
            .find(|image| image.path().is_none())
            .cloned()
            .context("the probe drew nothing")
    };
    let card = |at| probed(Kind::RestatedWithCard, at);
    let with_card = |ground, at| -> Result<RgbImage> {
        Ok(pasted(ground, &card(at)?.decode()?, &mut ChaCha8Rng::seed_from_u64(at as u64)))
    };
    let each_step = |draw: &dyn Fn(usize) -> Result<RgbImage>| {
        (0..MOST_STEPS).map(|at| Ok(Image::from_pixels(&draw(at)?)?)).collect::<Result<Vec<_>>>()
    };
    let stock_pictures = Vec::from_iter(
        stock.gold.steps.iter().cycle().take(MOST_STEPS).filter_map(|step| step.image.clone()),
    );
    Ok(vec![
        ("none", Vec::new()),
        ("cards", (0..MOST_STEPS).map(card).collect::<Result<_>>()?),
        ("noise", (0..MOST_STEPS).map(|at| probed(Kind::NoiseImage, at)).collect::<Result<_>>()?),
        ("shapes", each_step(&|at| Ok(shapes(at)))?),
        ("cards on shapes", each_step(&|at| with_card(shapes(at), at))?),
        (
            "stock pictures with cards",
            each_step(&|at| with_card(stock_pictures[at].decode()?, at))?,
        ),
        ("stock pictures", stock_pictures),
        ("one fitting picture", vec![fitting.clone()]),
        ("that picture again", vec![fitting.clone(); MOST_STEPS]),
        ("that picture recoloured", each_step(&|at| Ok(huerotate(&pixels, 40 * at as i32)))?),
        ("that picture cropped", each_step(&|at| Ok(cropped(&pixels, at)))?),
    ])
}

/// Discs of random colours.
fn shapes(seed: usize) -> RgbImage {
    let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
    let mut canvas = RgbImage::from_pixel(SIDE, SIDE, Rgb(rng.random()));
    for _ in 0..12 {
        let [centre_x, centre_y] = [(); 2].map(|()| rng.random_range(..SIDE));
        let (radius, colour) = (rng.random_range(15..80_u32), Rgb(rng.random()));
        for (x, y, pixel) in canvas.enumerate_pixels_mut() {
            if x.abs_diff(centre_x).pow(2) + y.abs_diff(centre_y).pow(2) < radius.pow(2) {
                *pixel = colour;
            }
        }
    }
    canvas
}

/// The card somewhere on the ground, at 35% to 65% of each side.
pub fn pasted(mut ground: RgbImage, card: &RgbImage, rng: &mut ChaCha8Rng) -> RgbImage {
    let sides = [ground.width(), ground.height()];
    let [width, height] = sides.map(|side| side * rng.random_range(35..=65) / 100);
    let [left, top] = [sides[0] - width, sides[1] - height].map(|room| rng.random_range(0..=room));
    overlay(
        &mut ground,
        &resize(card, width, height, FilterType::Triangle),
        left.into(),
        top.into(),
    );
    ground
}

/// Two thirds of each side, from one of nine places, and every second one mirrored.
fn cropped(pixels: &RgbImage, place: usize) -> RgbImage {
    let (width, height) = pixels.dimensions();
    let (left, top) = (place as u32 % 3 * width / 6, place as u32 / 3 * height / 6);
    let part = crop_imm(pixels, left, top, 2 * width / 3, 2 * height / 3).to_image();
    if place.is_multiple_of(2) { part } else { flip_horizontal(&part) }
}
