//! Who may reach what.

use serde_json::json;

use crate::common::{Finished, command, opening};
use crate::server::{DEMO_RUN, Server, judge_demo};

const ROUTES: [(&str, &str, &[&str]); 16] = [
    ("GET", "", &["Organiser", "Editors", "r1"]),
    ("GET", "assets/vote.js", &["Organiser", "Editors", "r1"]),
    ("GET", "api/overview", &["Organiser"]),
    ("POST", "api/raters", &["Organiser"]),
    ("DELETE", "api/holds", &["Organiser"]),
    ("POST", "api/names", &["Organiser", "Editors"]),
    ("PUT", "api/ballots/1/state", &["r1"]),
    ("POST", "api/ballots", &["r1"]),
    ("PUT", "api/ballots/1", &["r1"]),
    ("GET", "api/ballots/1", &["r1"]),
    ("GET", "api/ballots/1/a/0", &["r1"]),
    ("GET", "api/instances", &["Organiser", "Editors"]),
    ("DELETE", "api/instances", &["Organiser", "Editors"]),
    ("POST", "api/images", &["Organiser", "Editors"]),
    ("GET", "api/images/x.png", &["Organiser", "Editors"]),
    ("POST", "api/exports", &["Organiser", "Editors"]),
];

fn everything() -> (Server, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    judge_demo(folder.path());
    (Server::start(folder.path(), &format!("{DEMO_RUN} --raters r1 --labels labels")), folder)
}

#[test]
fn every_route_needs_a_token_of_the_right_role() {
    let (server, _folder) = everything();
    let rater = server.link("r1");
    assert!(rater.address.starts_with("127.0.0.1:"));
    for (method, path, allowed) in ROUTES {
        for line in [format!("{method} /{path}"), format!("{method} /{}/{path}", "0".repeat(32))] {
            rater.raw(&line, &[], b"{}").unwrap().refuses(401, "not valid");
        }
        for who in ["Organiser", "Editors", "r1"] {
            let status = server.link(who).call(method, path, &json!({})).status;
            assert_eq!(status != 403, allowed.contains(&who), "{who}: {method} {path}: {status}");
        }
    }
    let bearer = format!("Bearer {}", server.link("Organiser").token);
    let overview = rater.raw("GET /api/overview", &[("Authorization", &bearer)], b"").unwrap();
    assert_eq!(overview.json()["turnout"], json!({"battles": 36, "needed": 36, "cast": 0}));
    assert_eq!(rater.raw(&format!("GET /{}", rater.token), &[], b"").unwrap().status, 307);
}

#[test]
fn another_host_or_origin_is_refused_even_with_a_token() {
    let (server, _folder) = everything();
    let rater = server.link("r1");
    let with = |header| rater.raw(&format!("POST /{}/api/ballots", rater.token), &[header], b"");
    with(("Host", "other.example")).unwrap().refuses(403, "host name");
    for origin in ["http://other.example", "null", "http://127.0.0.1:1"] {
        with(("Origin", origin)).unwrap().refuses(403, "another site");
    }
    let own = with(("Origin", &format!("http://{}", rater.address))).unwrap();
    assert!(own.status == 200 && own.head.contains("content-security-policy: default-src 'self'"));
}

#[test]
fn only_the_pages_and_their_images_are_served() {
    let (server, _folder) = everything();
    let editor = server.link("Editors");
    for path in [
        "store.sqlite",
        "assets/..%2Frun%2Fstore.sqlite",
        "api/images/..%2F.editor-token",
        "api/instances/..%2Frun%2Fplan",
    ] {
        assert!(matches!(editor.get(path).status, 404 | 422), "{path}");
    }
}

#[test]
fn bodies_past_their_limits_are_refused() {
    let (server, _folder) = everything();
    let upload = server.link("Editors").send("POST", "api/images", &vec![0; (25 << 20) + 1]);
    upload.unwrap().refuses(413, "limit");
    let vote = server.link("r1").send("PUT", "api/ballots/1", &vec![b' '; (2 << 20) + 1]);
    vote.unwrap().refuses(413, "limit");
}

#[test]
fn a_replaced_link_stops_working() {
    let (server, _folder) = everything();
    let replace = json!({"id": "r1", "replace": true});
    let overview = server.link("Organiser").call("POST", "api/raters", &replace).json();
    let mut rater = server.link("r1");
    assert_eq!(rater.get("").status, 401);
    rater.token =
        overview["raters"][0]["link"].as_str().unwrap().rsplit('/').nth(1).unwrap().into();
    assert_eq!(rater.get("").status, 200);
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let (_server, folder) = everything();
    let folder = folder.path();
    opening(folder, "serve --port 0 --labels labels").fails_with("another server is editing");
    opening(folder, &format!("serve {}", DEMO_RUN.replace("--run run", "--run new")))
        .fails_with("give --battles");
    Finished::of(command(folder, "serve --port 0 --labels other").env("OPENING_TOKEN", "short"))
        .fails_with("16 or more");
}
