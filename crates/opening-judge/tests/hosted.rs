//! Hosted judges, scorers and generators against a scripted server, and the combinators.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{Rgb, RgbImage};
use opening_data::{Content, Image, Probabilities, Rubric, Winner};
use opening_judge::hosted::{
    Endpoint, HostedGenerator, HostedJudge, HostedModel, HostedOptions, HostedScorer,
};
use opening_judge::{
    Cascade, ErrorKind, FakeJudge, Generator, Judge, JudgeError, JudgeOptions, Threshold,
};
use opening_judge::{JudgeSpec, Judgement, Pair, Panel, Part, Prompt, Scorer, Submission};
use opening_openai::mock::{Mock, Response};
use serde_json::{Value, json};

/// A server that always gives one reply, and keeps what it is asked.
struct Server(Mock, Arc<Mutex<Vec<Value>>>);

impl Server {
    fn new(response: Response) -> Self {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&asked);
        let mock = Mock::start(move |request| {
            log.lock().unwrap().push(request.json());
            response.clone()
        });
        Self(mock.unwrap(), asked)
    }

    fn model(&self, options: &HostedOptions) -> HostedModel {
        HostedModel::new("m", &Endpoint::new(&self.0.url()).unwrap(), options).unwrap()
    }

    fn plain(&self) -> HostedModel {
        self.model(&HostedOptions::default())
    }

    /// The last user turn: its texts, and its images' URLs.
    fn turn(&self) -> Vec<String> {
        let asked = self.1.lock().unwrap();
        let parts = asked.last().unwrap()["messages"][1]["content"].as_array().unwrap().iter();
        parts
            .map(|p| p["text"].as_str().or(p["image_url"]["url"].as_str()).unwrap().into())
            .collect()
    }
}

fn picture(width: u32, height: u32) -> Image {
    Image::from_pixels(&RgbImage::from_pixel(width, height, Rgb([200, 30, 30]))).unwrap()
}

fn decoded(url: &str) -> RgbImage {
    let encoded = url.strip_prefix("data:image/png;base64,").unwrap();
    Image::from_bytes(BASE64_STANDARD.decode(encoded).unwrap()).decode().unwrap()
}

fn on_texts(judge: &impl Judge) -> Result<Judgement, JudgeError> {
    judge.judge_one(Pair::new(&Content::text("?"), &Content::text("a"), &Content::text("b")))
}

fn sure_of_a(p: f64) -> FakeJudge {
    FakeJudge::from_fn(move |_| {
        Ok(Probabilities::from_weights([p, 1.0 - p, 0.0, 0.0]).unwrap().into())
    })
}

#[test]
fn the_local_prompt_is_sent_part_for_part() {
    let server = Server::new(Response::chat("Tie(B is better)"));
    let (input, b) = (Content::text("<BEGIN>Draw."), Content::text("No."));
    let a = Content::default().then("One <image>", picture(8, 4)).then("Two", picture(4, 8));
    let (pair, prompt) = (Pair::new(&input, &a, &b), Prompt::new("Judge.", "Which?"));
    let judgement =
        HostedJudge::with_prompt(server.plain(), prompt.clone()).judge_one(pair).unwrap();
    assert_eq!((judgement.winner, judgement.probabilities), (Winner::TieB, None));
    assert!(
        judgement.usage.input_tokens == 1000 && judgement.usage.versions["m"].contains("mock-1")
    );

    let (sent, local) = (server.turn(), prompt.user_turn(pair));
    assert_eq!((sent.len(), local.len()), (5, 5));
    for (sent, local) in sent.iter().zip(local) {
        match local {
            Part::Text(text) => assert_eq!(*sent, text),
            Part::Image(image) => assert_eq!(decoded(sent), image.decode().unwrap()),
        }
    }
}

#[test]
fn images_keep_their_aspect_ratio_and_a_damaged_one_fails_only_its_pair() {
    let (server, mut options) = (Server::new(Response::chat("A")), HostedOptions::default());
    options.max_image_side = 20.try_into().ok();
    let mut gif = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(6, 3).write_to(&mut gif, image::ImageFormat::Gif).unwrap();
    let whole =
        Content::default().then("", picture(80, 20)).then("", Image::from_bytes(gif.into_inner()));
    let (empty, damaged) =
        (Content::default(), Content::default().then("", Image::from_bytes(*b"?")));
    let pairs = [Pair::new(&empty, &damaged, &empty), Pair::new(&empty, &whole, &empty)];
    let results = HostedJudge::new(server.model(&options)).judge(&pairs);
    assert_eq!(results[0].as_ref().unwrap_err().kind, ErrorKind::BadInput);
    assert_eq!((results[1].is_ok(), server.0.requests()), (true, 1));
    let turn = server.turn();
    assert_eq!(decoded(&turn[1]).dimensions(), (20, 5));
    assert_eq!(decoded(&turn[3]), RgbImage::from_pixel(6, 3, Rgb([255; 3])));
}

#[test]
fn probabilities_come_from_the_tokens_or_not_at_all() {
    let judged = |tokens: &[(&str, &[(&str, f64)])]| {
        let mut reply =
            Response::completion(&String::from_iter(tokens.iter().map(|token| token.0)));
        let token = |(text, top): &(&str, &[(&str, f64)])| {
            let top = top.iter().map(|(text, p)| json!({"token": text, "logprob": p.ln()}));
            json!({"token": text, "top_logprobs": Vec::from_iter(top)})
        };
        reply["choices"][0]["logprobs"] =
            json!({"content": Vec::from_iter(tokens.iter().map(token))});
        let server = Server::new(Response::new(200, reply));
        let judgement = on_texts(&HostedJudge::new(server.plain())).unwrap();
        judgement.probabilities.map(|p| p.to_array().map(|p| (100.0 * p).round()))
    };
    let first = [("A", 0.5), (" A", 0.1), ("B", 0.2), ("Tie", 0.2)];
    assert_eq!(
        judged(&[("**", &[]), ("A", &first), (" is better**", &[])]),
        Some([60.0, 20.0, 15.0, 5.0])
    );
    let (tie, lean) = ([("T", 0.8), ("A", 0.2)], [("(B", 0.75), ("(A", 0.25)]);
    assert_eq!(
        judged(&[("T", &tie), ("ie", &[]), ("(B", &lean), (")", &[])]),
        Some([20.0, 0.0, 20.0, 60.0])
    );
    assert_eq!(judged(&[("Verdict:", &[]), (" A", &first)]), None);
    assert_eq!(judged(&[("A", &[("A", 0.7)])]), None);
}

#[test]
fn prose_is_a_failure_with_the_reply_kept_and_no_retry() {
    let server = Server::new(Response::chat("Both have merit."));
    let error = on_texts(&HostedJudge::new(server.plain())).unwrap_err();
    assert_eq!(
        (error.kind, error.reply.as_deref()),
        (ErrorKind::Unparsable, Some("Both have merit."))
    );
    assert_eq!((error.usage.output_tokens, server.0.requests()), (10, 1));
}

#[test]
fn the_identity_holds_what_changes_a_verdict_and_nothing_else() {
    let server = Server::new(Response::hang_up());
    let identity = |change: fn(&mut HostedOptions)| {
        let mut options = HostedOptions::default();
        change(&mut options);
        HostedJudge::new(server.model(&options)).identity()
    };
    let plain = identity(|_| {});
    assert_eq!(identity(|o| (o.limits.concurrency, o.sampling.max_tokens) = (2, 9)), plain);
    assert_ne!(identity(|o| o.sampling.temperature = None), plain);
    assert_ne!(identity(|o| o.max_image_side = 9.try_into().ok()), plain);
    assert_ne!(identity(|o| o.endpoint_name = Some("cluster".into())), plain);
}

#[test]
fn interleaved_eval_gives_zero_for_what_is_absent_and_skips_text_in_editing() {
    let names = Rubric::interleaved_eval().criteria.into_iter().map(|criterion| criterion.name);
    let server =
        Server::new(Response::chat(&Value::from_iter(names.map(|name| (name, 4))).to_string()));
    let scorer = HostedScorer::new(server.plain(), Rubric::interleaved_eval()).unwrap();
    let scores = |answer: Content, task| {
        let scores = scorer.score_one(Submission::new(&Content::text("?"), &answer).in_task(task));
        Vec::from_iter(scores.unwrap().criteria.into_values().map(|score| score.value))
    };
    // Helpfulness, Image Coherence, Perceptual Quality, Text Quality, Text-Image Coherence.
    assert_eq!((scores(Content::default(), "story"), server.0.requests()), (vec![0.0; 5], 0));
    assert_eq!(scores(Content::text("Words.</ANSWER>"), "story"), [4.0, 0.0, 0.0, 4.0, 0.0]);
    assert_eq!(server.turn()[0].matches("</ANSWER>").count(), 1);
    assert_eq!(scores(Content::default().then("", picture(2, 2)), "image_editing"), [4.0; 3]);

    let opening = HostedScorer::new(server.plain(), Rubric::opening()).unwrap();
    let error =
        opening.score_one(Submission::new(&Content::default(), &Content::default())).unwrap_err();
    assert!(error.kind == ErrorKind::Unparsable && error.reply.is_some(), "{error:?}");
}

#[test]
fn a_script_is_read_from_json_and_nothing_else_passes() {
    let write = |reply: &str| {
        let server = Server::new(Response::chat(reply));
        let generator = HostedGenerator::new(Some(server.plain()), None);
        generator.write(&Content::text("?"), None).map(|script| script.steps)
    };
    let steps = write(
        r#"See [1]: {"steps": [{"text": "Boil.", "image_prompt": "a kettle"}, {"text": "Sip."}]}"#,
    );
    let prompts = Vec::from_iter(steps.unwrap().into_iter().map(|step| step.image_prompt));
    assert_eq!(prompts, [Some("a kettle".into()), None]);
    for reply in [
        "1. Boil.",
        r#"{"steps": []}"#,
        r#"[{"text": "Boil.", "image": "a kettle"}]"#,
        r#"[{"text": 1}]"#,
    ] {
        assert_eq!(write(reply).unwrap_err().kind, ErrorKind::Unparsable, "{reply}");
    }
    let server = Server::new(Response::image(b"not an image"));
    assert!(HostedGenerator::new(None, Some(server.plain())).draw("a cat").is_err());
}

#[test]
fn a_panel_votes_or_averages_and_fails_with_any_member() {
    let vote = |labels: &[Winner]| {
        on_texts(&Panel::new(labels.iter().map(|&w| FakeJudge::always(w))).unwrap()).unwrap().winner
    };
    assert_eq!(vote(&[Winner::A, Winner::B]), Winner::Tie);
    assert_eq!(vote(&[Winner::TieA, Winner::B, Winner::TieB]), Winner::TieB);
    let pooled = on_texts(&Panel::new([sure_of_a(0.75), sure_of_a(0.125)]).unwrap()).unwrap();
    assert_eq!((pooled.winner, pooled.probabilities.unwrap().a), (Winner::TieB, 0.4375));
    let failing = Panel::new([FakeJudge::always(Winner::A), FakeJudge::scripted([])]).unwrap();
    assert_eq!(on_texts(&failing).unwrap_err().kind, ErrorKind::Fatal);
}

#[test]
fn a_cascade_passes_on_only_what_the_cheap_judge_doubts() {
    let failing = |kind| FakeJudge::scripted([Err(JudgeError::new(kind, ""))]);
    for (cheap, passed_on) in [
        (sure_of_a(0.9), 0),
        (sure_of_a(0.1), 0),
        (sure_of_a(0.6), 1),
        (FakeJudge::always(Winner::A), 0),
        (failing(ErrorKind::TooLong), 1),
        (failing(ErrorKind::Transient), 0),
    ] {
        let costly = Arc::new(FakeJudge::always(Winner::TieB));
        let result = on_texts(&Cascade::new(cheap, Arc::clone(&costly), Threshold::default()));
        assert_eq!(costly.pairs_judged(), passed_on);
        assert_eq!(result.is_ok_and(|j| j.winner == Winner::TieB), passed_on == 1);
    }
}

#[test]
fn combinators_nest_in_a_spec() {
    let server = Server::new(Response::chat("A"));
    let spec = format!("cascade:random:1,[panel:random:2,openai:m@main@{}],0.9", server.0.url());
    let judge = spec.parse::<JudgeSpec>().unwrap().load(&JudgeOptions::default()).unwrap();
    assert_eq!(
        judge.identity().name,
        "random (seed 1), then panel of random (seed 2) + m@main under 0.9"
    );
    for bad in [
        "cascade:random",
        "cascade:random,random,0.2",
        "panel:random,",
        "openai:",
        &"panel:".repeat(999),
    ] {
        assert!(bad.parse::<JudgeSpec>().is_err(), "{bad}");
    }
}
