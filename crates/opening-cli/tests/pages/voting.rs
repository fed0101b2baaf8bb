//! Votes through the server.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc;

use opening_data::internal::write_bytes;
use opening_data::{Verdicts, Winner, write_json};
use serde_json::{Value, json};

use crate::common::{DEMO, OWN, opening, write_answers, write_questions};
use crate::server::{DEMO_RUN, Link, Server, judge_demo};

const RATERS: usize = 50;
const VOTES_PER_BATTLE: usize = 20;

/// Votes until the battles or the server run out. Each vote is sent twice, as by a rater whose
/// first reply was lost.
fn keep_voting(link: &Link, acknowledged: impl Fn(u32, Winner)) -> Option<()> {
    loop {
        let number = link.send("POST", "api/ballots", b"")?.json()["ballot"]["number"].as_u64()?;
        let winner = Winner::ALL[(number as usize + link.token.as_bytes()[0] as usize) % 5];
        let vote = json!({"winner": winner}).to_string();
        let send = || link.send("PUT", &format!("api/ballots/{number}"), vote.as_bytes());
        send()?.json();
        acknowledged(number as u32, winner);
        send()?.json();
    }
}

#[test]
fn fifty_raters_lose_and_double_no_vote_when_the_server_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    judge_demo(folder.path());
    let raters: Vec<String> = (0..RATERS).map(|number| format!("r{number}")).collect();
    let arguments =
        format!("{DEMO_RUN} --votes-per-battle {VOTES_PER_BATTLE} --raters {}", raters.join(","));

    let mut acknowledged = BTreeMap::new();
    // Killed three times in mid-flow, and then left to finish.
    for kill_after in [40, 150, 150, usize::MAX] {
        let server = Server::start(folder.path(), &arguments);
        let (sender, votes) = mpsc::channel();
        for rater in &raters {
            let (link, rater, sender) = (server.link(rater), rater.clone(), sender.clone());
            let report = move |number, winner| sender.send(((rater.clone(), number), winner));
            std::thread::spawn(move || keep_voting(&link, |n, winner| report(n, winner).unwrap()));
        }
        drop(sender);
        let mut round: Vec<_> = votes.iter().take(kill_after).collect();
        assert!(round.len() == kill_after || kill_after == usize::MAX);
        drop(server);
        round.extend(votes);
        for (ballot, winner) in round {
            assert_eq!(acknowledged.insert(ballot, winner), None, "a ballot was dealt again");
        }

        let stored: BTreeMap<_, _> = opening_run::votes::read_ballots(folder.path().join("run"))
            .unwrap()
            .into_iter()
            .map(|ballot| ((ballot.rater, ballot.number), ballot.review.unwrap().winner))
            .collect();
        for (ballot, &winner) in &acknowledged {
            assert_eq!(stored.get(ballot), Some(&Some(winner)), "{ballot:?}");
        }
    }

    let counts = opening(folder.path(), "votes run --out votes.json --format json").succeeds();
    assert_eq!(counts.json()["votes"], 36 * VOTES_PER_BATTLE);
    let mut voters: BTreeMap<_, std::collections::BTreeSet<_>> = BTreeMap::new();
    for vote in Verdicts::read(folder.path().join("votes.json")).unwrap().verdicts {
        let mut models = [vote.battle.a.name, vote.battle.b.name];
        models.sort();
        assert!(voters.entry((vote.battle.instance, models)).or_default().insert(vote.judge));
    }
    assert!(voters.len() == 36 && voters.values().all(|set| set.len() == VOTES_PER_BATTLE));
}

#[test]
fn nothing_that_a_rater_receives_names_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let photo = std::fs::read(format!("{DEMO}/images/cat_eyes.jpg")).unwrap();
    let commented = [&photo[..2], b"\xff\xfe\x00\x11made by Zebra-9", &photo[2..]].concat();
    write_bytes(path("outputs/Zebra-9_output/Zebra-9.jpg"), &commented).unwrap();
    write_bytes(path("outputs/Zebra-9_output/broken.jpg"), b"not an image").unwrap();
    let steps = json!([
        {"text": "I am ZEBRA-9.", "image": "./Zebra-9_output/Zebra-9.jpg"},
        {"text": "", "image": "Zebra-9_output/broken.jpg"},
        {"text": "", "image": "Zebra-9_output/absent.jpg"},
    ]);
    let answer = json!({"conversations": [{"output": steps}]});
    write_json(path("outputs/Zebra-9_output/0101001.json"), &answer).unwrap();
    let battle = |id| json!({"data_id": id, "model_A": "Zebra-9", "model_B": "Human"});
    write_json(path("battles.json"), &[battle("0101001"), battle("0101002")]).unwrap();

    let arguments = "--run run --benchmark {demo}/benchmark.jsonl --outputs outputs \
        --battles battles.json --raters r1";
    let server = Server::start(folder.path(), arguments);
    let rater = server.link("r1");
    let mut replies = vec![rater.call("POST", "api/ballots", &Value::Null), rater.get("")];
    let page = replies[0].json();
    assert_eq!(page["remaining"], 1, "the battle with no answer is not offered");
    assert!(page.to_string().contains("I am [model]."));
    for answer in page["ballot"]["answers"].as_array().unwrap() {
        let steps = answer["steps"].as_array().unwrap();
        replies.extend(steps.iter().filter_map(|s| s["image"].as_str()).map(|url| rater.get(url)));
    }
    let images = replies.iter().filter(|reply| reply.body.starts_with(b"\xff\xd8"));
    assert_eq!((images.count(), replies.len()), (3, 6));
    for reply in &replies {
        // The gold answer alone has the benchmark's placeholders and paths.
        let text = (reply.text() + &reply.head).replace("Human Preference", "").to_lowercase();
        for secret in ["zebra", "human", "<image>", "cat.jpg"] {
            assert!(!text.contains(secret), "{secret} in {}", reply.head);
        }
    }
    let overview = server.link("Organiser").get("api/overview").json();
    assert!(overview["failures"][0].as_str().unwrap().contains("broken.jpg"));
}

/// Votes for side A so many times, and returns how many battles were left before each vote.
fn vote(folder: &Path, arguments: &str, times: usize) -> Vec<Value> {
    let server = Server::start(folder, &format!("{arguments} --raters r1"));
    let rater = server.link("r1");
    let vote_once = |_| {
        let mut page = rater.call("POST", "api/ballots", &Value::Null).json();
        let address = format!("api/ballots/{}", page["ballot"]["number"]);
        rater.call("PUT", &address, &json!({"winner": "A"})).json();
        page["remaining"].take()
    };
    (0..times).map(vote_once).collect()
}

#[test]
fn a_run_with_votes_and_verdicts_says_which_it_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| opening(folder.path(), line);
    judge_demo(folder.path());
    run("rank run --from people").fails_with("nobody has voted");
    vote(folder.path(), DEMO_RUN, 1);

    run("rank run").succeeds().says("in 1 battles").says("(36); --from judge reads them");
    run("rank run --from judge").succeeds().says("in 36 battles").says("(1); --from people");
    run("compare run --from judge").succeeds().says("--from people");
    run("agree run run").succeeds().never_says("Set aside");
}

#[test]
fn votes_on_answers_that_were_regenerated_are_left_out_and_asked_for_again() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| opening(folder.path(), line).succeeds();
    write_questions(folder.path(), 5);
    for model in ["ours", "theirs"] {
        write_answers(folder.path(), model, 5, |n| format!("{} on {n}", model.len()));
    }
    let arguments = format!("{OWN} --run run");
    run(&format!("eval {arguments} --judge random"));
    vote(folder.path(), &arguments, 5);
    run("votes run --out before.json");

    write_answers(folder.path(), "ours", 2, |_| "Regenerated".into());
    let ranked = run("rank run --format json").says("the answers have changed since: 2").json();
    assert_eq!([&ranked["battles"], &ranked["omissions"]["stale_votes"]], [3, 2]);
    assert_eq!(run("votes run --format json").json()["stale"], 2);

    run(&format!("eval {arguments} --judge random"));
    run("agree before.json run/verdicts.json").says("saw different answers: 4");
    assert_eq!(vote(folder.path(), &arguments, 2), [2, 1]);
    assert_eq!(run("rank run --format json").json()["battles"], 5);
}
