//! Why a model loses.

use opening_data::{
    Battle, CriterionScore, Explanation, Origin, Score, Side, Signals, Verdict, Winner,
};
use opening_metrics::{Bootstrap, CauseSource, Evidence, Weaknesses};

fn signals(text_images: f64) -> Signals {
    let measured = [("missing_text", 0.0), ("missing_images", 0.0), ("text_images", text_images)];
    measured.map(|(name, value)| (name.into(), value)).into()
}

/// `mine` wins all of task 1.1, and loses task 1.2 with cards of text. It is on side B.
fn verdicts() -> Vec<Verdict> {
    let verdict = |(task, number): (u32, u32)| {
        let battle = Battle::new(format!("01{task:02}{number:03}"), "rival", "mine");
        let lost = if number == 7 { Winner::A } else { Winner::TieA };
        let mut verdict = Verdict::new(battle, if task == 2 { lost } else { Winner::B });
        verdict.explanation =
            Some(Explanation::Signals { a: signals(0.0), b: signals(f64::from(task - 1)) });
        verdict
    };
    [1, 2]
        .into_iter()
        .flat_map(|task| (1..=20).map(move |number| (task, number)))
        .map(verdict)
        .collect()
}

#[test]
fn the_weakest_task_its_causes_and_its_worst_battle_come_first() {
    let mut vote = Verdict::new(Battle::new("0102001", "Mine", "rival"), Winner::B);
    vote.origin = Origin::Rater;
    vote.add_tags(Side::A, &["poor image".into()]);
    vote.add_tags(Side::B, &["incoherent".into()]);
    let criterion_scores = |wit| {
        [
            ("Wit".into(), CriterionScore::new(wit, "")),
            ("Truth".into(), CriterionScore::new(5.0, "")),
        ]
        .into()
    };
    let scores = [
        Score::new("0102002", "mine", criterion_scores(2.0)),
        Score::new("0102002", "rival", criterion_scores(9.0)),
    ];
    let (verdicts, votes) = (verdicts(), [vote]);
    let others = [&votes[..]];
    let mut evidence = Evidence::default();
    (evidence.verdicts, evidence.other_verdicts, evidence.scores) = (&verdicts, &others, &scores);

    let found = Weaknesses::of("MINE", &evidence, &Bootstrap::default()).unwrap();
    let weakest = &found.groups[0];
    assert_eq!((weakest.id.as_str(), weakest.difference.value), ("1.2", Some(-0.5)));
    assert!(weakest.difference.p_adjusted.unwrap() < 0.01);
    let causes =
        found.causes.iter().map(|c| (c.source, c.cause.as_str(), c.losses, c.share_of_wins));
    assert_eq!(
        Vec::from_iter(causes),
        [
            (CauseSource::Signals, "has images that are only text", 20, Some(0.0)),
            (CauseSource::Criteria, "scores lower on Wit", 1, None),
            (CauseSource::Tags, "poor image", 1, None),
        ]
    );
    let worst = &found.worst_battles[0];
    assert_eq!((worst.instance.as_str(), worst.side), ("0102007", "B"));
    assert!(worst.reason.as_ref().unwrap().ends_with("B has images that are only text."));
    assert_eq!(
        (found.criteria[0].name.as_str(), found.criteria[0].against_others.value),
        ("Wit", Some(-7.0))
    );
}

#[test]
fn losses_with_no_evidence_are_counted_and_given_no_cause() {
    let mut verdicts = verdicts();
    verdicts.iter_mut().for_each(|verdict| verdict.explanation = None);
    verdicts.push(Verdict::forfeit(Battle::new("0103001", "mine", "rival"), Side::A, "no answer"));
    let mut evidence = Evidence::default();
    evidence.verdicts = &verdicts;
    let found = Weaknesses::of("mine", &evidence, &Bootstrap::OFF).unwrap();
    assert_eq!((found.losses, found.unexplained_losses), (21, 20));
    assert_eq!(
        Vec::from_iter(found.causes.iter().map(|cause| cause.source)),
        [CauseSource::Forfeits]
    );
    assert!(found.worst_battles.iter().all(|battle| battle.reason.is_none()));
}
