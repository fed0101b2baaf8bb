//! Dealing battles to raters and reading their votes back.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use opening_data::{Battle, Winner};
use opening_run::Run;
use opening_run::votes::{
    BallotState, Poll, PollError, PollOptions, Review, read_ballots, read_votes,
};

fn battles(count: usize) -> Vec<Battle> {
    (1..=count).map(|number| Battle::new(format!("0101{number:03}"), "good", "bad")).collect()
}

fn poll_with(folder: &Path, battles: &[Battle], options: PollOptions) -> Poll {
    let poll = Poll::open(folder, battles, options).unwrap();
    for rater in ["r1", "r2", "r3"] {
        poll.invite(rater, &format!("token of {rater}")).unwrap();
    }
    poll
}

fn poll(folder: &Path, count: usize, votes_per_battle: u32) -> Poll {
    let mut options = PollOptions::default();
    options.votes_per_battle = votes_per_battle.try_into().unwrap();
    poll_with(folder, &battles(count), options)
}

/// Votes for `good` until nothing is left, and returns the battles as shown.
fn vote_on_all(poll: &Poll, rater: &str) -> Vec<Battle> {
    let vote = || {
        let ballot = poll.deal(rater).unwrap()?;
        let winner = if ballot.battle.a.name == "good" { Winner::A } else { Winner::B };
        poll.submit(rater, ballot.number, Review::vote(winner)).unwrap();
        Some(ballot.battle)
    };
    std::iter::from_fn(vote).collect()
}

#[test]
fn sides_differ_by_rater_and_every_vote_names_the_model_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let poll = poll(folder.path(), 40, 2);
    let (first, second) = (vote_on_all(&poll, "r1"), vote_on_all(&poll, "r2"));
    assert_ne!(first, second);
    assert!((10..=30).contains(&first.iter().filter(|battle| battle.a.name == "good").count()));

    let verdicts = read_votes(folder.path()).unwrap().verdicts;
    assert_eq!(verdicts.len(), 80);
    assert!(verdicts.iter().all(|v| v.battle.model(v.winner.side().unwrap()).name == "good"));

    let again = tempfile::tempdir().unwrap();
    assert_eq!(vote_on_all(&self::poll(again.path(), 40, 2), "r1"), first);
}

#[test]
fn raters_working_at_once_give_each_battle_exactly_its_votes() {
    let folder = tempfile::tempdir().unwrap();
    // A connection each, as separate servers would have.
    let polls = ["r1", "r2", "r3"].map(|rater| (poll(folder.path(), 15, 2), rater));
    std::thread::scope(|scope| {
        for (poll, rater) in &polls {
            scope.spawn(|| vote_on_all(poll, rater));
        }
    });
    let mut votes: BTreeMap<String, usize> = BTreeMap::new();
    for verdict in read_votes(folder.path()).unwrap().verdicts {
        *votes.entry(verdict.battle.instance).or_default() += 1;
    }
    assert_eq!(Vec::from_iter(votes.into_values()), [2; 15]);
    let turnout = polls[0].0.turnout().unwrap();
    assert_eq!((turnout.cast, turnout.needed), (30, 30));
}

#[test]
fn a_changed_vote_replaces_the_first_and_is_read_while_the_run_is_held() {
    let folder = tempfile::tempdir().unwrap();
    let _judging = Run::open(folder.path()).unwrap();
    assert!(read_votes(folder.path()).unwrap().verdicts.is_empty());
    let poll = poll(folder.path(), 2, 1);
    let ballot = poll.deal("r1").unwrap().unwrap();
    assert_eq!(poll.deal("R1").unwrap().as_ref(), Some(&ballot));
    for winner in [Winner::A, Winner::A, Winner::TieB] {
        poll.submit("r1", ballot.number, Review::vote(winner)).unwrap();
    }
    let verdicts = read_votes(folder.path()).unwrap().verdicts;
    let [verdict] = &verdicts[..] else { panic!("{verdicts:?}") };
    assert_eq!((&verdict.battle, verdict.winner), (&ballot.battle, Winner::TieB));
    assert_eq!(verdict.judge.as_deref(), Some("r1"));
}

#[test]
fn a_skip_is_counted_and_frees_the_battle() {
    let folder = tempfile::tempdir().unwrap();
    let poll = poll(folder.path(), 1, 1);
    poll.deal("r1").unwrap().unwrap();
    assert_eq!(poll.deal("r2").unwrap(), None);
    poll.submit("r1", 1, Review::default()).unwrap();
    assert_eq!((poll.remaining("r1").unwrap(), poll.remaining("r2").unwrap()), (0, 1));
    assert_eq!(vote_on_all(&poll, "r2").len(), 1);
    let votes = read_votes(folder.path()).unwrap();
    assert_eq!((votes.verdicts.len(), votes.undecided), (1, 1));
    assert_eq!(poll.rater("r1").unwrap().skipped, 1);
}

#[test]
fn an_abandoned_ballot_goes_to_another_rater() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = PollOptions::default();
    options.hold = Duration::ZERO;
    let both_orders = [Battle::new("0101001", "good", "bad"), Battle::new("101001", "BAD", "good")];
    let poll = poll_with(folder.path(), &both_orders, options);
    poll.deal("r1").unwrap().unwrap();
    assert_eq!(vote_on_all(&poll, "r2").len(), 1);
    assert_eq!(poll.deal("r1").unwrap(), None);
}

#[test]
fn tags_get_one_spelling_and_bad_reviews_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let poll = poll(folder.path(), 1, 1);
    poll.deal("r1").unwrap();
    let mut review = Review::vote(Winner::B);
    review.a_tags = vec![" Poor  Image".into(), "poor image".into(), "'); DROP".into()];
    review.flag = Some("the input is cut off".into());
    poll.submit("r1", 1, review.clone()).unwrap();

    review.b_tags = vec!["x".repeat(81)];
    assert!(matches!(poll.submit("r1", 1, review), Err(PollError::Invalid(_))));
    assert!(matches!(poll.submit("r2", 1, Review::default()), Err(PollError::UnknownBallot(1))));
    assert!(matches!(poll.deal("stranger"), Err(PollError::UnknownRater(_))));

    let ballot = read_ballots(folder.path()).unwrap().remove(0);
    let errors = format!("errors of {}: '); drop, poor image", ballot.battle.a.name);
    assert_eq!(ballot.verdict().unwrap().notes, [&errors, "flagged: the input is cut off"]);
    assert_eq!(ballot.review.unwrap().a_tags, ["'); drop", "poor image"]);
}

#[test]
fn a_token_lasts_until_it_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let poll = poll(folder.path(), 1, 1);
    assert_eq!(poll.invite("R1", "another").unwrap().token, "token of r1");
    poll.replace_token("r1", "new").unwrap();
    assert_eq!(poll.holder_of("token of r1").unwrap(), None);
    assert_eq!(poll.holder_of("new").unwrap().as_deref(), Some("r1"));
}

#[test]
fn reading_a_folder_that_is_no_run_makes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let error = read_votes(folder.path()).unwrap_err().to_string();
    assert!(error.contains("is this a run's folder?"), "{error}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_draft_counts_nowhere_and_a_change_needs_the_state_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let poll = poll(folder.path(), 1, 1);
    let untouched = poll.deal("r1").unwrap().unwrap().state();
    let mut draft = untouched.clone();
    draft.review.flag = Some("cut off".into());
    poll.revise("r1", 1, &untouched, draft.clone()).unwrap();
    assert_eq!(poll.deal("r1").unwrap().unwrap().state(), draft);
    assert_eq!((read_ballots(folder.path()).unwrap().len(), poll.flagged().unwrap().len()), (0, 1));

    let vote = BallotState::submitted(Review::vote(Winner::A));
    let refusal = poll.revise("r1", 1, &untouched, vote.clone());
    assert!(matches!(refusal, Err(PollError::Changed(found)) if found == draft));
    for _sent_twice in 0..2 {
        assert_eq!(poll.revise("r1", 1, &draft, vote.clone()).unwrap(), vote);
    }
    assert!(matches!(poll.revise("r1", 1, &vote, draft), Err(PollError::Invalid(_))));
    assert_eq!(poll.ballot("r1", 1).unwrap().state(), vote);
}

#[test]
fn a_released_battle_goes_on_and_a_late_vote_on_it_is_no_part_of_the_pace() {
    let folder = tempfile::tempdir().unwrap();
    let poll = poll(folder.path(), 1, 1);
    poll.deal("r1").unwrap();
    assert_eq!((poll.holds().unwrap().len(), poll.held_from("r2").unwrap()), (1, 1));
    poll.release("r1", 1).unwrap();
    assert_eq!((poll.holds().unwrap().len(), poll.held_from("r2").unwrap()), (0, 0));
    assert_eq!(vote_on_all(&poll, "r2").len(), 1);
    let pace = poll.pace("r2").unwrap().unwrap();

    for rater in ["r1", "r2"] {
        poll.submit(rater, 1, Review::vote(Winner::TieA)).unwrap();
    }
    assert_eq!([poll.pace("r1").unwrap(), poll.pace("r2").unwrap()], [None, Some(pace)]);
}
