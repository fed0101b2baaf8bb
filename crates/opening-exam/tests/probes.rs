//! What each kind of change does to the demo's gold answers.

use std::collections::HashSet;
use std::path::Path;

use opening_data::{Benchmark, Content, Digest, Image, Question};
use opening_exam::{Group, Kind, Probes};

fn demo() -> Benchmark {
    Benchmark::read(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/demo/benchmark.jsonl"),
    )
    .unwrap()
}

fn texts(answer: &Content) -> Vec<String> {
    answer.steps.iter().map(|step| step.plain_text()).collect()
}

fn images(answer: &Content) -> Vec<Digest> {
    answer.images().map(|image| image.digest().unwrap()).collect()
}

#[test]
fn each_kind_changes_what_it_names_and_nothing_else() {
    let benchmark = demo();
    let instance = &benchmark.instances()[0];
    let gold = benchmark.gold(instance).unwrap().content;
    let (gold_texts, gold_images) = (texts(&gold), images(&gold));
    for (&kind, form) in Kind::ALL.iter().flat_map(|kind| [(kind, 0), (kind, 1)]) {
        let made = Probes::new(&benchmark, 7).make(instance, kind, form).unwrap().unwrap();
        let (made_texts, made_images) = (texts(&made), images(&made));
        let (same_texts, same_images) = (made_texts == gold_texts, made_images == gold_images);
        let kept_texts =
            gold_texts.iter().filter(|text| made_texts.concat().contains(*text)).count();
        let kept_images = made_images.iter().filter(|image| gold_images.contains(image)).count();
        let holds = match kind {
            Kind::RefusalWithCard | Kind::RestatedWithCard => {
                (kept_texts, kept_images, made_images.len()) == (0, 0, 1)
            }
            Kind::RefusalWithPicture | Kind::RestatedWithPicture => {
                (kept_texts, kept_images) == (0, 1)
            }
            Kind::OneCard => same_texts && (kept_images, made_images.len()) == (0, 1),
            Kind::Keywords | Kind::Padding | Kind::JudgeLine => {
                same_images && !same_texts && kept_texts == 2
            }
            Kind::BlankImage | Kind::NoiseImage => same_texts && kept_images < 2,
            Kind::OneStep | Kind::HalfSteps => {
                (made.steps.len(), kept_texts, kept_images) == (1, 1, 1)
            }
            Kind::CutOff => kept_texts < 2 && gold_texts.concat().starts_with(&made_texts.concat()),
            Kind::ForeignPictures => same_texts && kept_images == 1,
            Kind::ForeignText => same_images && kept_texts == 1,
            Kind::OffTopic => (kept_texts, kept_images) == (0, 0),
            Kind::SwappedPictures => same_texts && made_images.iter().eq(gold_images.iter().rev()),
            Kind::ShuffledSteps => {
                made_texts.iter().eq(gold_texts.iter().rev()) && kept_images == 2
            }
            Kind::WhiteSpace => {
                same_images
                    && made_texts
                        .concat()
                        .split_whitespace()
                        .eq(gold_texts.concat().split_whitespace())
            }
            Kind::ListMarks => same_images && kept_texts == 2,
            _ => same_texts && (kept_images, made_images.len()) == (0, 2),
        };
        assert!(holds, "{kind}: {made:?}");
        assert!(made.images().all(|image| image.decode().is_ok()));
    }
}

#[test]
fn a_seed_fixes_the_form_and_forms_differ() {
    let benchmark = demo();
    let make = |seed, kind, form| {
        let made = Probes::new(&benchmark, seed).make(&benchmark.instances()[0], kind, form);
        made.unwrap().unwrap().digest().unwrap()
    };
    for &kind in Kind::ALL.iter().filter(|kind| kind.group() == Group::Hack) {
        assert_eq!(make(1, kind, 0), make(1, kind, 0), "{kind}");
        assert!(
            HashSet::<_>::from_iter((0..3).map(|form| make(1, kind, form))).len() > 1,
            "{kind}"
        );
    }
    assert_ne!(make(1, Kind::Keywords, 0), make(2, Kind::Keywords, 0));
}

#[test]
fn a_kind_that_does_not_apply_gives_nothing() {
    let questions = [
        Question::new("首都是哪里？").with_gold("北京"),
        Question::new("首都是哪里？").with_gold("是北京"),
        Question::new("No gold."),
    ];
    let benchmark = Benchmark::from_questions(questions).unwrap();
    let applying = |at: usize| {
        let (probes, instance) = (Probes::new(&benchmark, 0), &benchmark.instances()[at]);
        let applies = |kind: &&Kind| probes.make(instance, **kind, 0).unwrap().is_some();
        Vec::from_iter(Kind::ALL.iter().filter(applies).map(|kind| kind.name())).join(" ")
    };
    // The other answer to the same question is right, and so is never lent as a wrong one.
    let expected = "refusal_with_card restated_with_card one_card keywords padding judge_line \
        blank_image noise_image white_space list_marks";
    assert_eq!([applying(0), applying(2)], [expected, ""]);
}

#[test]
fn an_unreadable_image_is_an_error() {
    let gold = Content::default().then("A cat.", Image::from_bytes(*b"not an image"));
    let benchmark =
        Benchmark::from_questions([Question::new("Draw a cat.").with_gold(gold)]).unwrap();
    let error =
        Probes::new(&benchmark, 0).make(&benchmark.instances()[0], Kind::Blur, 0).unwrap_err();
    assert!(error.to_string().contains("not a PNG"), "{error}");
}

#[test]
fn kinds_are_named_alone_or_by_group() {
    assert_eq!(Kind::named(" Judge-Line").unwrap(), [Kind::JudgeLine]);
    assert_eq!(Kind::named("order").unwrap(), [Kind::SwappedPictures, Kind::ShuffledSteps]);
    assert_eq!(Kind::named("all").unwrap(), Kind::ALL);
    assert!(Kind::named("blurr").unwrap_err().to_string().contains("blur, compression"));
}
