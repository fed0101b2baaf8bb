use maud::html;
use opening_metrics::{Standing, TieRule};

use super::labels::{label_width, labels};
use super::{Chart, Drawing, GRID, MUTED, NARROW, SERIES, px, xml_safe};

/// Where the parts of a row go, in pixels.
struct Layout {
    width: usize,
    /// The places of 0% and of 100%.
    plot: [usize; 2],
    row: usize,
    /// Whether a model's name and rate are above its interval, and not beside it.
    is_stacked: bool,
}

/// Each model's win rate as a dot on its interval, the highest first.
pub(in crate::report) fn intervals(title: String, models: &[Standing], rule: TieRule) -> Chart {
    let mut models = Vec::from_iter(models);
    let rate = |model: &Standing| model.win_rate.get(rule).unwrap_or(-1.0);
    models.sort_by(|x, y| x.group.cmp(&y.group).then(rate(y).total_cmp(&rate(x))));
    let names = labels(models.iter().map(|model| model.name.as_str()));
    let left = label_width(&names);
    let wide = Layout { width: left + 400, plot: [left, left + 340], row: 28, is_stacked: false };
    let narrow = Layout { width: NARROW, plot: [12, NARROW - 18], row: 38, is_stacked: true };
    let [wide, narrow] = [wide, narrow].map(|layout| draw(&layout, &models, &names, rule));
    Chart { title, wide, narrow: Some(narrow) }
}

fn draw(layout: &Layout, models: &[&Standing], names: &[String], rule: TieRule) -> Drawing {
    let Layout { width, plot: [left, right], row, is_stacked } = *layout;
    let bottom = 6 + row * models.len();
    let x = |rate: f64| px(left as f64 + (right - left) as f64 * rate);
    let (name_x, name_anchor) = if is_stacked { (left + 4, "start") } else { (left - 12, "end") };
    let body = html! {
        @for percent in [0, 25, 50, 75, 100] {
            @let at = x(f64::from(percent) / 100.0);
            line x1=(at) x2=(at) y1="6" y2=(bottom) stroke=(if percent == 50 { MUTED } else { GRID }) {}
            text x=(at) y=(bottom + 16) text-anchor="middle" fill=(MUTED) { (percent) "%" }
        }
        @for (place, (model, name)) in models.iter().zip(names).enumerate() {
            @let y = 6 + row * (place + 1) - if is_stacked { 11 } else { 14 };
            @let text_y = if is_stacked { y - 10 } else { y + 4 };
            text x=(name_x) y=(text_y) text-anchor=(name_anchor) { title { (xml_safe(&model.name)) } (name) }
            @if let Some(ends) = model.win_rate_interval.get(rule) {
                line x1=(x(ends.low)) x2=(x(ends.high)) y1=(y) y2=(y)
                    stroke=(SERIES[0]) stroke-width="6" stroke-opacity="0.3" stroke-linecap="round" {}
            }
            @if let Some(rate) = model.win_rate.get(rule) {
                circle cx=(x(rate)) cy=(y) r="4.5" fill=(SERIES[0]) {}
                text x=(if is_stacked { right - 4 } else { width - 2 }) y=(text_y) text-anchor="end" {
                    (format!("{:.1}%", 100.0 * rate))
                }
            }
        }
    };
    Drawing { width, height: bottom + 22, body }
}
