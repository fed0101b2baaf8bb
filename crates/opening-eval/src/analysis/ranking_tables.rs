//! A leaderboard's tables. Each has every tie rule, and a brief form with the one that was asked
//! for.

use opening_display::{Cell, Table};
use opening_metrics::tables::win_matrix;
use opening_metrics::{Breakdown, Matchup, Settling, Standing, TieRule};

use super::ranking::{Detail, Ranking};
use crate::show::cells::{bounded, coefficient, number, points, row, without_repeated_ids};

const HEADLINE: [&str; 5] = ["model", "battles", "force_divided", "low", "high"];
const BRIEF_HEADLINE: [&str; 5] = ["model", "battles", "win_rate", "low", "high"];
const OTHER_RULES: [TieRule; 3] = [TieRule::WithoutTies, TieRule::TiesZero, TieRule::TiesHalf];

fn rate(standing: &Standing, rule: TieRule) -> [Cell; 3] {
    bounded(standing.win_rate.get(rule), standing.win_rate_interval.get(rule), Cell::rate)
}

fn rates_table(title: &str, before: &[&str], after: &[&str]) -> Table {
    Table::new(title, [before, &HEADLINE, &OTHER_RULES.map(TieRule::name), after].concat())
}

fn rates(standing: &Standing) -> impl Iterator<Item = Cell> {
    let others = OTHER_RULES.map(|rule| Cell::rate(standing.win_rate.get(rule)));
    let headline = rate(standing, TieRule::ForceDivided);
    row![[standing.name.as_str()], [standing.battles], headline, others]
}

fn brief_table(title: &str, before: &[&str], after: &[&str]) -> Table {
    Table::new(title, [before, &BRIEF_HEADLINE, after].concat())
}

fn one_rate(standing: &Standing, rule: TieRule) -> impl Iterator<Item = Cell> {
    row![[standing.name.as_str()], [standing.tally.battles_under(rule)], rate(standing, rule)]
}

fn ranks(standing: &Standing) -> [Cell; 1] {
    [standing.ranks().map_or(Cell::Empty, Cell::from)]
}

impl Ranking {
    pub(super) fn table(&self) -> Table {
        let title =
            &format!("Win rates in {} battles, by {}", self.leaderboard.battles, self.judge);
        match &self.detail {
            None => self.overall(title),
            Some(Detail::Breakdown(breakdown)) => self.by_group(title, breakdown),
            Some(Detail::HeadToHead(matchups)) => self.by_opponent(title, matchups),
            Some(Detail::Rules(rules)) => self.by_rule(title, rules),
            Some(Detail::Settling(sizes)) => by_size(&self.judge, sizes),
        }
    }

    fn legend(&self) -> String {
        format!("Win rate: the share won, where {}", self.rule.meaning())
    }

    fn overall(&self, title: &str) -> Table {
        let mut table = rates_table(title, &[], &["ranks", "rating", "rating_low", "rating_high"]);
        let mut brief = brief_table(title, &[], &["ranks", "rating"]);
        let header =
            ["model", "battles", "win_rate", "low", "high", "rating", "rating_low", "rating_high"];
        let mut paper = Table::new(title, header);
        for model in &self.leaderboard.models {
            let (value, interval) = model.rating.map(|r| (r.value, r.interval)).unzip();
            let rating = |cell| bounded(value, interval.flatten(), cell);
            table.push(row![rates(model), ranks(model), rating(points)]);
            brief.push(row![one_rate(model, self.rule), ranks(model), [number(value, 0)]]);
            paper.push(row![one_rate(model, self.rule), rating(|value| number(value, 0))]);
        }
        let legend = format!("{}. Rating: Elo scale, mean 1000", self.legend());
        let paper = paper.with_best(2..3, None).with_best(5..6, None).with_legend(&legend);
        table.with_brief(brief.with_legend(legend)).with_paper(paper)
    }

    fn by_rule(&self, title: &str, rules: &[TieRule]) -> Table {
        let mut table = brief_table(title, &["rule"], &[]);
        for &rule in rules {
            for model in &self.leaderboard.models {
                table.push(row![[rule.name()], one_rate(model, rule)]);
            }
        }
        table.with_best(3..4, Some(0))
    }

    fn by_group(&self, title: &str, breakdown: &Breakdown) -> Table {
        let mut table = rates_table(title, &["id", "group"], &["ranks"]);
        // The groups' ranks are those of the force-divided rate.
        let has_ranks = self.rule == TieRule::ForceDivided;
        let mut brief =
            brief_table(title, &["id", "group"], has_ranks.then_some("ranks").as_slice());
        for group in &breakdown.groups {
            let names = [group.id.as_str(), group.name.as_deref().unwrap_or("")];
            let mut models = Vec::from_iter(&group.leaderboard.models);
            models.iter().for_each(|model| table.push(row![names, rates(model), ranks(model)]));
            if !has_ranks {
                let rate = |model: &Standing| model.win_rate.get(self.rule).unwrap_or(-1.0);
                models.sort_by(|x, y| rate(y).total_cmp(&rate(x)));
            }
            for model in models {
                brief.push(row![
                    names,
                    one_rate(model, self.rule),
                    ranks(model).into_iter().filter(|_| has_ranks)
                ]);
            }
        }
        let brief = without_repeated_ids(brief);
        let rate = brief.column("win_rate").unwrap_or_default();
        without_repeated_ids(table)
            .with_brief(brief.with_best(rate..rate + 1, Some(0)).with_legend(self.legend()))
    }

    fn by_opponent(&self, title: &str, matchups: &[Matchup]) -> Table {
        let mut table = rates_table(title, &["against"], &[]);
        let mut brief = brief_table(title, &["against"], &[]);
        for Matchup { standing, opponent, .. } in matchups {
            table.push(row![[opponent.as_str()], rates(standing)]);
            brief.push(row![[opponent.as_str()], one_rate(standing, self.rule)]);
        }
        let models =
            Vec::from_iter(self.leaderboard.models.iter().map(|model| model.name.as_str()));
        let matrix = win_matrix(title, &models, matchups, self.rule);
        table.with_brief(brief.with_legend(self.legend())).with_paper(matrix)
    }
}

fn by_size(judge: &str, sizes: &[Settling]) -> Table {
    let header = ["instances", "battles", "kendall", "low", "high", "places_moved", "same_leader"];
    let mut table = Table::new(format!("How the ranking by {judge} settles"), header);
    for size in sizes {
        table.push(row![
            [size.instances, size.battles],
            bounded(size.kendall, size.kendall_range, coefficient),
            [number(Some(size.places_moved), 2), Cell::Rate(size.same_leader)],
        ]);
    }
    table
}
