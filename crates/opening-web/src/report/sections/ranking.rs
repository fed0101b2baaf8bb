//! One judge's leaderboard, head-to-head results and results per topic.

use std::collections::BTreeMap;

use maud::{Markup, html};
use opening_data::model_key;
use opening_display::{Cell, Table};
use opening_metrics::{
    Breakdown, Leaderboard, Matchup, RankedBy, RatingOptions, Standing, TieRule,
};
use opening_metrics::{by_topic, head_to_head, rated_leaderboard, ratings};

use super::cells;
use super::{caveats, titled};
use crate::Result;
use crate::report::Report;
use crate::report::charts::{heat_map, intervals};
use crate::report::folder::Folder;
use crate::report::page::{view, warnings, words};

/// Past this many models, a heat map can no longer be read.
const MOST_MAPPED: usize = 30;

pub(super) struct Ranking<'a> {
    report: &'a Report<'a>,
    /// The judge's place among the report's.
    at: usize,
    judge: &'a str,
    board: Leaderboard,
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
            board: rated_leaderboard(verdicts, &ratings, bootstrap),
            matchups: head_to_head(verdicts, bootstrap),
            topics: by_topic(verdicts, report.tasks(), bootstrap),
        })
    }

    /// Its parts of the sections "Leaderboard" and "Topics".
    pub(super) fn publish(&self, folder: &Folder) -> Result<[Markup; 2]> {
        let Self { board, judge, .. } = self;
        let number = self.at + 1;
        let pairs = folder.export(&self.pairs(), &format!("head-to-head-{number}"))?;
        let mapped: Vec<&str> = board.models.iter().take(MOST_MAPPED).map(|m| &*m.name).collect();
        let cut =
            (mapped.len() < board.models.len()).then(|| format!(" of the best {MOST_MAPPED}"));

        let (mut charts, mut topics) = (Vec::new(), Vec::new());
        for rule in TieRule::ALL {
            let file = |what| format!("{what}-{number}-{}", rule.name());
            let how = format!("{}, by {judge}", words(rule.name()));
            let rates = intervals(format!("Win rate, {how}"), &board.models, rule);
            let title = format!("Head to head{}, {how}", cut.as_deref().unwrap_or(""));
            let map = heat_map(title, &mapped, &self.matchups, rule);
            let both = html! { div.charts {
                (rates.publish(folder, &file("win-rates"), &html! {})?)
                (map.publish(folder, &file("head-to-head"), &pairs)?)
            } };
            charts.push(view(self.at, Some(rule), &both));
            if !self.topics.groups.is_empty() {
                let table = folder.publish_grid(&self.per_topic(rule, &how), &file("topics"))?;
                let unplaced = self.topics.unplaced;
                let note = format!("{unplaced} verdicts are left out, as their topic is unknown");
                let body = html! { (table) (warnings((unplaced > 0).then_some(note))) };
                topics.push(view(self.at, Some(rule), &body));
            }
        }

        let level = 100.0 * self.report.bootstrap().confidence();
        let repeated = board.repeated_battles;
        let measure = match board.ranked_by {
            RankedBy::Rating => "rating",
            _ => "force-divided win rate",
        };
        let omissions = &self.report.judges[self.at].decided.omissions;
        let overall = html! {
            p.muted {
                (board.battles) " verdicts on " (board.instances) " instances"
                @if repeated > 0 { ", of which " (repeated) " decide a battle again and count again" }
                ". In brackets are " (level as f32) "% intervals. A rank spans the places that a model "
                "could hold by its " (measure) "."
            }
            (folder.publish(&self.standings(), &format!("leaderboard-{number}"))?)
            (caveats(omissions))
            (warnings(&board.warnings))
            (warnings(board.dissent.notes()))
        };
        let families = folder.publish(&self.families(), &format!("families-{number}"))?;
        let is_unused = self.report.roster.is_some() && families.0.is_empty();
        let unused = is_unused.then_some("the roster gives a family for none of these models");
        let families = html! { (families) (warnings(unused)) };
        Ok([
            html! {
                (view(self.at, None, &overall))
                @for chart in charts { (chart) }
                (view(self.at, None, &families))
            },
            html! { @for table in topics { (table) } },
        ])
    }

    fn standings(&self) -> Table {
        let title = format!("Win rates under each tie rule, by {}", self.judge);
        let mut table = Table::new(title, header(["rank", "model"], true));
        for model in &self.board.models {
            let rank = model.ranks().map_or(Cell::Empty, Cell::from);
            table.push(row([rank, model.name.as_str().into()], model));
        }
        table
    }

    /// The families in the order of their best models. Empty where the roster gives none.
    fn families(&self) -> Table {
        let entries = self.report.roster.iter().flat_map(|roster| &roster.entries);
        let known: BTreeMap<String, &str> =
            entries.filter_map(|e| Some((e.model.key(), e.family.as_deref()?))).collect();
        let letters = |family: &str| family.to_lowercase().replace([' ', '-', '_'], "");
        let mut families: Vec<(Option<&str>, Vec<&Standing>)> = Vec::new();
        for model in &self.board.models {
            let family = known.get(&model_key(&model.name)).copied();
            match families.iter_mut().find(|(other, _)| other.map(letters) == family.map(letters)) {
                Some((_, members)) => members.push(model),
                None => families.push((family, vec![model])),
            }
        }
        families.sort_by_key(|(family, _)| family.is_none());

        let title = format!("Models by family, by {}", self.judge);
        let mut table = Table::new(title, header(["family", "model"], true));
        for (family, members) in families.iter().filter(|_| families[0].0.is_some()) {
            for model in members {
                let names = [family.unwrap_or("none given"), &model.name];
                table.push(row(names.map(Cell::from), model));
            }
        }
        table
    }

    fn pairs(&self) -> Table {
        let title = format!("Head to head, by {}", self.judge);
        let mut table = Table::new(title, header(["model", "against"], false));
        for Matchup { standing, opponent, .. } in &self.matchups {
            table.push(row([&standing.name, opponent].map(|name| name.as_str().into()), standing));
        }
        table
    }

    fn per_topic(&self, rule: TieRule, how: &str) -> Table {
        let names = || self.board.models.iter().map(|model| model.name.as_str());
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
        table
    }
}

fn win_rate(model: &Standing, rule: TieRule) -> Cell {
    cells::rate(model.win_rate.get(rule), model.win_rate_interval.get(rule))
}

fn header(lead: [&str; 2], is_rated: bool) -> impl Iterator<Item = String> {
    let names = lead.into_iter().chain(["battles"]).chain(TieRule::ALL.map(TieRule::name));
    names.chain(is_rated.then_some("rating")).map(words)
}

fn row(lead: [Cell; 2], model: &Standing) -> impl Iterator<Item = Cell> {
    let rating = model.rating.map(|rating| cells::number(Some(rating.value), rating.interval, 0));
    let lead = lead.into_iter().chain([model.battles.into()]);
    lead.chain(TieRule::ALL.map(|rule| win_rate(model, rule))).chain(rating)
}
