use std::collections::HashMap;

use maud::html;
use opening_data::model_key;
use opening_metrics::{Matchup, Standing, TieRule};

use super::labels::{label_width, labels};
use super::{Chart, Drawing, GRID, MUTED, xml_safe};
use crate::report::sections::cells;

const WIDTH: usize = 38;
const HEIGHT: usize = 28;
/// The cells are light in either theme.
const ON_CELL: &str = "#10141c";

/// From orange at 0 through near white to blue at 1. Dark text can be read on all of it.
pub(in crate::report) fn heat_colour(rate: f64) -> String {
    let end = if rate < 0.5 { [240.0, 150.0, 70.0] } else { [95.0, 150.0, 225.0] };
    let [red, green, blue] =
        end.map(|end| (248.0 + (end - 248.0) * (2.0 * rate - 1.0).abs()) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The row's win rate against the column, in percent.
pub(in crate::report) fn heat_map(
    title: String,
    models: &[&str],
    matchups: &[Matchup],
    rule: TieRule,
) -> Chart {
    let met: HashMap<(&str, &str), &Matchup> =
        matchups.iter().map(|m| ((m.standing.name.as_str(), m.opponent.as_str()), m)).collect();
    let names = labels(models.iter().copied());
    let left = label_width(&names);
    // The column labels slant at 45 degrees.
    let top = left * 7 / 10 + 4;
    let bottom = top + HEIGHT * models.len();
    let body = html! {
        @for (row, &model) in models.iter().enumerate() {
            @let y = top + HEIGHT * row;
            text x=(left - 8) y=(y + 18) text-anchor="end" { (names[row]) }
            text transform={ "translate(" (left + WIDTH * row + WIDTH / 2) " " (top - 6) ") rotate(-45)" } {
                (names[row])
            }
            @for (column, &opponent) in models.iter().enumerate() {
                @let x = left + WIDTH * column;
                @let results = met.get(&(model, opponent)).map(|matchup| &matchup.standing);
                @match results.and_then(|results| Some((results, results.win_rate.get(rule)?))) {
                    Some((results, rate)) => g data-model=(xml_safe(&model_key(model)))
                        data-opponent=(xml_safe(&model_key(opponent))) data-row=(row) data-column=(column)
                    {
                        title { (xml_safe(&in_words(results, opponent, rule))) }
                        rect x=(x) y=(y) width=(WIDTH - 2) height=(HEIGHT - 2) rx="3" fill=(heat_colour(rate)) {}
                        text x=(x + WIDTH / 2 - 1) y=(y + 17) text-anchor="middle" fill=(ON_CELL) {
                            (format!("{:.0}", 100.0 * rate))
                        }
                    },
                    None => circle cx=(x + WIDTH / 2 - 1) cy=(y + HEIGHT / 2 - 1) r="2" fill=(GRID) {},
                }
            }
        }
        text x="2" y=(bottom + 16) fill=(MUTED) { "The row's win rate against the column, in %" }
    };
    let width = (left + WIDTH * models.len() + top - WIDTH / 2).max(260);
    Chart { title, wide: Drawing { width, height: bottom + 22, body }, narrow: None }
}

fn in_words(results: &Standing, opponent: &str, rule: TieRule) -> String {
    let rate = cells::win_rate(results, rule);
    format!(
        "{} against {opponent}: {rate}, battles: {}",
        results.name,
        results.tally.battles_under(rule)
    )
}
