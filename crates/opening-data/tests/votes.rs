//! Other tools' votes, and tables as spreadsheets save them.

use opening_data::{
    Battle, Hasher, Origin, Side, Verdict, Verdicts, Winner, read_battles, write_json,
};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/votes");

fn fixture(name: &str) -> Verdicts {
    Verdicts::read(format!("{FIXTURES}/{name}")).unwrap()
}

fn read(content: impl AsRef<[u8]>) -> Result<Verdicts, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    Verdicts::read(&file).map_err(|error| error.to_string())
}

fn results(file: &Verdicts) -> Vec<String> {
    let votes = file.verdicts.iter();
    votes.map(|v| format!("{}|{}|{}", v.battle.a.name, v.battle.b.name, v.winner)).collect()
}

#[test]
fn every_format_gives_the_same_results() {
    let expected = ["ada|bé 2.0|A", "ada|bé 2.0|B", "cy|ada|B", "cy|bé 2.0|A", "cy|bé 2.0|Tie"];
    for name in ["arena.jsonl", "evalica.csv", "alpacaeval.json", "opening.csv"] {
        let file = fixture(name);
        assert_eq!(results(&file), expected, "{name}");
        assert_eq!(file.verdicts[3].battle, file.verdicts[4].battle, "{name}");
        assert_ne!(file.verdicts[0].battle, file.verdicts[1].battle, "{name}");
        assert_ne!(file.verdicts[3].judge, file.verdicts[4].judge, "{name}");
    }
    assert_eq!(results(&fixture("crowdkit.csv")), expected[..4]);
}

#[test]
fn what_a_format_adds_is_kept_and_survives_our_own() {
    let (arena, alpaca) = (fixture("arena.jsonl"), fixture("alpacaeval.json"));
    assert_eq!(arena.verdicts[1].judge.as_deref(), Some("gpt-4 pair-v2"));
    assert_eq!(arena.verdicts[1].battle.turn, Some(2));
    assert_eq!(alpaca.undecided, 1);
    assert_eq!(alpaca.verdicts[1].probabilities.map(|p| p.b), Some(0.75));
    assert_eq!(alpaca.verdicts[2].probabilities, None);
    for file in [arena, alpaca, fixture("crowdkit.csv")] {
        let folder = tempfile::tempdir().unwrap();
        write_json(folder.path().join("v.json"), &file.verdicts).unwrap();
        assert_eq!(Verdicts::read(folder.path().join("v.json")).unwrap().verdicts, file.verdicts);
    }
}

#[test]
fn a_verdict_keeps_its_origin_and_what_was_seen() {
    let hash = |text: &str| Hasher::new("test").part(text).finish();
    let battle = Battle::new("1", "x", "y");
    let mut verdicts = vec![Verdict::new(battle.clone(), Winner::TieA); 3];
    verdicts[0].origin = Origin::Judge(hash("judge"));
    verdicts[0].flipped = Some(true);
    verdicts[1].origin = Origin::Rater;
    verdicts[1].seen = Some(hash("content"));
    verdicts.push(Verdict::forfeit(battle, Side::B, "y has no answer"));

    let provenance = |v: &Verdict| (v.origin, v.seen, v.flipped, v.split);
    let read_back = read(serde_json::to_vec(&verdicts).unwrap()).unwrap().verdicts;
    assert!(read_back.iter().map(provenance).eq(verdicts.iter().map(provenance)));
    assert_eq!([read_back[2].origin, read_back[3].origin], [Origin::Unknown, Origin::Forfeit]);
}

#[test]
fn one_column_for_each_outcome_is_read_where_exactly_one_is_set() {
    let header = "id,model_a,model_b,winner_model_a,winner_model_b,winner_tie";
    let file = read(format!("{header}\n1,x,y,1,0,0\n2,x,y,0,1,0\n3,x,y,0,0,1")).unwrap();
    assert_eq!(results(&file), ["x|y|A", "x|y|B", "x|y|Tie"]);
    assert!(read(format!("{header}\n1,x,y,1,1,0")).unwrap_err().contains("line 2"));
}

#[test]
fn every_listed_tie_is_a_plain_tie() {
    for (header, labels) in [
        ("model_a,model_b,winner", &["tie", "Tie (BothBad)", "tie (inconsistent)", "both_bad"][..]),
        ("generator_1,generator_2,preference", &["1.5", "0", "0.0", "\"1,5\""]),
    ] {
        for label in labels {
            let file = read(format!("{header}\nx,y,{label}")).unwrap();
            assert_eq!(file.verdicts[0].winner, Winner::Tie, "{label}");
        }
    }
}

#[test]
fn a_spreadsheet_changes_no_vote() {
    let clean = std::fs::read_to_string(format!("{FIXTURES}/opening.csv")).unwrap();
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16), Ok(fixture("opening.csv")));
    for saved in [
        format!("\u{feff}sep=;\r\n{}", clean.replace(',', ";").replace('\n', "\r\n")),
        format!("Votes, \"spring\n,,,,\n{}", clean.replace('\n', "\n,,,,\n\n")),
        format!("[draft] Votes\n{}", clean.replace('\n', "\r")),
        clean.replace("data_id,model_A,model_B", "Data ID, Model A ,MODEL_B.name"),
        clean.replace("046,", "046.0,").replace(",A,", ", \"a\" ,").replace('\n', ",,\n"),
        clean.replace("\n0201", "\n\u{feff}data_id,model_A,model_B,winner,judge\n0201"),
    ] {
        assert_eq!(read(&saved), Ok(fixture("opening.csv")), "{saved}");
    }
}

#[test]
fn what_cannot_be_read_is_named_and_never_taken_for_a_tie() {
    for (content, message) in [
        ("left,right,winner\r\nx,y,left\r\n\r\nx,y,draw", "record 2 (line 4): the winner \"draw\""),
        ("left,right,winner\nx,y,A", "none of left, right, tie"),
        ("left,right,label\nx,y,tie", "the label \"tie\" is none of the two models' names"),
        ("generator_1,generator_2,preference\nx,y,3", "the preference \"3\""),
        (r#"{"model_a": "x", "model_b": "y", "winner": "tie (both)"}"#, "\"tie (both)\""),
        (r#"{"model_a": "x", "winner": "tie"}"#, "`model_B` is missing"),
        (r#"{"a": "x", "b": "y"}"#, "names no models"),
        ("a,b,winner\nx,y,left", "no header with `model_A` and `model_B`"),
        ("left,right\nx,y", "is this a file of battles?"),
        ("left,right,winner,Winner\nx,y,left,right", "two columns for `winner`"),
        ("left,right,winner\nx,1,y,left", "4 cells under 3 headings"),
        ("left,right,winner,note\nx,y,left,\"oh\nx,y,left,", "never closed"),
        ("data_id,left,right,winner\n1.50E+06,x,y,left", "lost digits"),
    ] {
        let error = read(content).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn votes_serve_as_battles_only_where_they_name_their_instance() {
    assert_eq!(read_battles(format!("{FIXTURES}/opening.csv")).unwrap()[0].instance, "0101001");
    assert_eq!(fixture("crowdkit.csv").verdicts[0].battle.instance, "");
    let error = read_battles(format!("{FIXTURES}/crowdkit.csv")).unwrap_err();
    assert!(error.to_string().contains("`data_id` is missing"), "{error}");
}
