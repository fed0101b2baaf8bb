//! One judge's leaderboard, head-to-head results and results per topic.

use std::collections::BTreeMap;

use maud::{Markup, html};
use opening_data::model_key;
use opening_display::{Cell, Table};
use opening_metrics::tables::win_matrix;
use opening_metrics::{
    Breakdown, Leaderboard, Matchup, RankedBy, RatingOptions, Standing, TieRule,
};
use opening_metrics::{by_topic, head_to_head, rated_leaderboard_under, ratings};

use super::cells::{self, win_rate};
use super::{Parts, caveats, checkpoints, losses, titled};
use crate::Result;
use crate::report::Report;
use crate::report::charts::{heat_map, intervals};
use crate::report::folder::Folder;
use crate::report::page::{view, warnings, words};
use crate::report::tables::draw_rows;

/// Past this many models, a heat map can no longer be read.
const MOST_MAPPED: usize = 30;

pub(super) struct Ranking<'a> {
    report: &'a Report<'a>,
    /// The judge's place among the report's.
    at: usize,
    judge: &'a str,
    /// In the order of [`TieRule::ALL`].
    boards: [Leaderboard; 4],
    matchups: Vec<Matchup>,
    topics: Breakdown,
}

impl<'a> Ranking<'a> {
    pub(super) fn of(report: &'a Report<'a>, at: usize) -> Result<Self> {
        let (judge, bootstrap) = (&report.judges[at], &report.bootstrap());
        let verdicts = &judge.decided.verdicts;
        let ratings = ratings(verdicts, &RatingOptions::default(), bootstrap)?;
        Ok(Self {
            report,
            at,
            judge: &judge.name,
            boards: TieRule::ALL
                .map(|rule| rated_leaderboard_under(rule, verdicts, &ratings, bootstrap)),
            matchups: head_to_head(verdicts, bootstrap),
            topics: by_topic(verdicts, report.tasks(), bootstrap),
        })
    }

    pub(super) fn publish(&self, folder: &Folder) -> Result<Parts> {
        let Self { report, at, boards: [first, ..], .. } = self;
        let number = at + 1;
        let standings = folder
            .export_under_all_rules(&self.all_standings(), &format!("leaderboard-{number}"))?;
        let pairs =
            folder.export_under_all_rules(&self.pairs(), &format!("head-to-head-{number}"))?;
        let families = self.families(first, &TieRule::ALL);
        let is_unused = report.roster.is_some() && families.rows.is_empty();
        let families = match families.rows.is_empty() {
            true => html! {},
            false => folder.export(&families, &format!("families-{number}"))?,
        };

        let mut leaderboards = Vec::new();
        let mut topics = Vec::new();
        let mut curves = Vec::new();
        for (rule, board) in TieRule::ALL.into_iter().zip(&self.boards) {
            let how = &format!("{}, by {}", words(rule.name()), self.judge);
            let file = |what| format!("{what}-{number}-{}", rule.name());
            let table = self.standings(board, rule, how);
            let links = html! { (standings) (folder.export(&table, &file("leaderboard"))?) };
            let rates = intervals(format!("Win rate, {how}"), &board.models, rule);
            let body = html! {
                (self.introduction(board, rule))
                (draw_rows(&table, usize::MAX, &links))
                (caveats(&report.judges[*at].decided.omissions))
                (warnings(&board.warnings))
                (warnings(board.dissent.notes()))
                div.charts {
                    (rates.publish(folder, &file("win-rates"), &html! {})?)
                    (self.heat_map(board, rule, how, folder, &file("head-to-head"), &pairs)?)
                }
                (draw_rows(&self.families(board, &[rule]), usize::MAX, &families))
                (warnings(is_unused.then_some("the roster gives a family for none of these models")))
            };
            leaderboards.push(view(*at, Some(rule), &body));
            if !self.topics.groups.is_empty() {
                let table =
                    folder.publish_grid(&self.per_topic(board, rule, how), &file("topics"))?;
                let unplaced = self.topics.unplaced;
                let note = format!("{unplaced} verdicts are left out, as their topic is unknown");
                let body = html! { (table) (warnings((unplaced > 0).then_some(note))) };
                topics.push(view(*at, Some(rule), &body));
            }
            curves.push(checkpoints::of_verdicts(report, folder, *at, rule, board)?);
        }
        let [leaderboard, topics, checkpoints] =
            [leaderboards, topics, curves].map(|views| html! { @for view in views { (view) } });
        let losses = losses::of_verdicts(report, folder, *at)?;
        Ok(Parts { leaderboard, topics, checkpoints, losses, ..Parts::default() })
    }

    fn introduction(&self, board: &Leaderboard, rule: TieRule) -> Markup {
        let level = 100.0 * self.report.bootstrap().confidence();
        let repeated = board.repeated_battles;
        html! {
            p.muted {
                (board.battles) " verdicts on " (board.instances) " instances"
                @if repeated > 0 { ", of which " (repeated) " decide a battle again and count again" }
                ". In the win rate, " (rule.meaning()) ". In brackets are " (level as f32) "% intervals. "
                @match board.ranked_by {
                    RankedBy::Rating => "The order and the ranks follow the rating, to which the tie rule does not apply.",
                    _ => "A rank spans the places that a model could hold. The tie rule does not apply to the rating.",
                }
            }
        }
    }

    fn standings(&self, board: &Leaderboard, rule: TieRule, how: &str) -> Table {
        let mut table =
            Table::new(format!("Win rates, {how}"), header(["rank", "model"], &[rule], true));
        for model in &board.models {
            let rank = model.ranks().map_or(Cell::Empty, Cell::from);
            table.push(row([rank, model.name.as_str().into()], model, &[rule]));
        }
        table.with_best(3..5, None)
    }

    fn all_standings(&self) -> Table {
        let title = format!("Win rates under each tie rule, by {}", self.judge);
        let mut table = Table::new(title, header(["rank", "model"], &TieRule::ALL, true));
        for model in &self.boards[0].models {
            let rank = model.ranks().map_or(Cell::Empty, Cell::from);
            table.push(row([rank, model.name.as_str().into()], model, &TieRule::ALL));
        }
        table.with_best(3..8, None)
    }

    fn heat_map(
        &self,
        board: &Leaderboard,
        rule: TieRule,
        how: &str,
        folder: &Folder,
        file: &str,
        pairs: &Markup,
    ) -> Result<Markup> {
        let mapped =
            Vec::from_iter(board.models.iter().take(MOST_MAPPED).map(|model| &*model.name));
        let cut =
            (mapped.len() < board.models.len()).then(|| format!(" of the best {MOST_MAPPED}"));
        let title = format!("Head to head{}, {how}", cut.unwrap_or_default());
        let links = html! { (pairs) (folder.export(&win_matrix(&title, &mapped, &self.matchups, rule), file)?) };
        heat_map(title, &mapped, &self.matchups, rule).publish(folder, file, &links)
    }

    /// The families in the order of their best models. Empty where the roster gives none.
    fn families(&self, board: &Leaderboard, rules: &[TieRule]) -> Table {
        let entries = self.report.roster.iter().flat_map(|roster| &roster.entries);
        let known: BTreeMap<String, &str> =
            entries.filter_map(|e| Some((e.model.key(), e.family.as_deref()?))).collect();
        let letters = |family: &str| family.to_lowercase().replace([' ', '-', '_'], "");
        let mut families: Vec<(Option<&str>, Vec<&Standing>)> = Vec::new();
        for model in &board.models {
            let family = known.get(&model_key(&model.name)).copied();
            match families.iter_mut().find(|(other, _)| other.map(letters) == family.map(letters)) {
                Some((_, members)) => members.push(model),
                None => families.push((family, vec![model])),
            }
        }
        families.sort_by_key(|(family, _)| family.is_none());

        let title = format!("Models by family, by {}", self.judge);
        let mut table = Table::new(title, header(["family", "model"], rules, true));
        for (family, members) in families.iter().filter(|_| families[0].0.is_some()) {
            for model in members {
                let names = [family.unwrap_or("none given"), &model.name];
                table.push(row(names.map(Cell::from), model, rules));
            }
        }
        table
    }

    fn pairs(&self) -> Table {
        let title = format!("Head to head, by {}", self.judge);
        let mut table = Table::new(title, header(["model", "against"], &TieRule::ALL, false));
        for Matchup { standing, opponent, .. } in &self.matchups {
            table.push(row(
                [&standing.name, opponent].map(|name| name.as_str().into()),
                standing,
                &TieRule::ALL,
            ));
        }
        table
    }

    fn per_topic(&self, board: &Leaderboard, rule: TieRule, how: &str) -> Table {
        let names = || board.models.iter().map(|model| model.name.as_str());
        let header = ["topic", "battles"].into_iter().chain(names());
        let mut table = Table::new(format!("Win rate per topic in %, {how}"), header);

        for group in &self.topics.groups {
            let rates = names().map(|name| {
                let found = group.leaderboard.models.iter().find(|model| model.name == name);
                found.map_or(Cell::Empty, |model| win_rate(model, rule))
            });
            let topic = titled(&group.id, group.name.as_deref());
            table.push([topic.into(), group.leaderboard.battles.into()].into_iter().chain(rates));
        }
        let models = 2..table.header.len();
        table.with_best_in_rows(models)
    }
}

fn header(lead: [&str; 2], rules: &[TieRule], is_rated: bool) -> impl Iterator<Item = String> {
    let names = lead.into_iter().chain(["battles"]).chain(rules.iter().map(|rule| rule.name()));
    names.chain(is_rated.then_some("rating")).map(words)
}

/// It counts the battles that the first of the rules does.
fn row(lead: [Cell; 2], model: &Standing, rules: &[TieRule]) -> impl Iterator<Item = Cell> {
    let rating = model.rating.map(|rating| cells::number(Some(rating.value), rating.interval, 0));
    let lead = lead.into_iter().chain([model.tally.battles_under(rules[0]).into()]);
    lead.chain(rules.iter().map(|&rule| win_rate(model, rule))).chain(rating)
}
