use std::collections::HashMap;

use opening_display::{Cell, Table};

use crate::{Matchup, TieRule};

/// Each of `models`' win rate against each other one, with a row and a column for each. In LaTeX
/// the columns go by number, since names would not fit.
pub fn win_matrix(title: &str, models: &[&str], matchups: &[Matchup], rule: TieRule) -> Table {
    let rates =
        HashMap::<_, _>::from_iter(matchups.iter().map(|Matchup { standing, opponent }| {
            ((standing.name.as_str(), opponent.as_str()), standing.win_rate.get(rule))
        }));
    let numbers = (1..=models.len()).map(|number| number.to_string());
    let mut table = Table::new(title, ["model"].iter().chain(models).copied());
    let mut paper = Table::new(title, ["model".into()].into_iter().chain(numbers));
    for (number, &model) in (1..).zip(models) {
        let row =
            || models.iter().map(|&opponent| rates.get(&(model, opponent)).copied().flatten());
        let percent =
            |rate: Option<f64>| rate.map_or(Cell::Empty, |rate| Cell::Number(100.0 * rate, 1));
        table.push([model.into()].into_iter().chain(row().map(Cell::rate)));
        paper.push([format!("{number}. {model}").into()].into_iter().chain(row().map(percent)));
    }
    table.with_paper(paper.with_legend("The row's win rate against the column, in percent"))
}
