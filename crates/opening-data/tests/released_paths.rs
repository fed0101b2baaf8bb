//! Types that live in `opening-display` keep the paths and methods that this crate released.
//! `cargo-semver-checks` cannot see through a re-export, so this test stands in for it.

use opening_data::{Cell, OnProgress, Phase, Progress, Table};

#[test]
fn tables_keep_their_released_paths() {
    let mut table = Table::new("Rates", ["model", "battles", "rate"]);
    table.push([Cell::from("a_b"), Cell::from(4), Cell::rate(Some(0.5))]);
    table.push([Cell::from(String::from("c")), Cell::Number(1.0, 1), Cell::Empty]);

    let Table { title, header, rows, .. } = &table;
    assert_eq!((title.as_str(), header.len()), ("Rates", 3));
    assert_eq!(rows[0], [Cell::Text("a_b".into()), Cell::Count(4), Cell::Rate(0.5)]);
    assert!(table.is_numeric(1) && !rows[0][0].is_numeric());
    assert_eq!(table.to_csv(), "model,battles,rate\na_b,4,0.5\nc,1,\n");
    assert!(table.to_markdown().contains(&Table::escape_markdown("a_b")));
    assert!(table.to_latex().contains(r"a\_b"));
}

#[test]
fn progress_keeps_its_released_paths() {
    let on_progress: OnProgress<'_> = &|Progress { phase, done, total, failed, .. }| {
        assert_eq!((phase.to_string().as_str(), done, total, failed), ("judging", 1, 2, 0));
    };
    on_progress(Progress::new(Phase::Judging, 1, 2));
}
