//! Which file an image's path means.

use serde_json::json;

use crate::common::opening;
use crate::{OWN, answer, image_bytes, lines, png, save, with_questions};

fn opening_answer(image: &str) -> String {
    json!({"conversations": [{"output": [{"text": "A car.", "image": image}]}]}).to_string()
}

#[test]
fn the_written_path_wins_over_a_stray_file_of_the_same_base_name() {
    let folder = with_questions(12);
    let (at, model) = (folder.path(), folder.path().join("outputs/mine_output"));
    save(&model, "0.jpg", png(0));
    for n in 1..=12 {
        save(&model, &format!("car-{n}/0.jpg"), png(n));
        save(&model, &format!("car-{n}.json"), opening_answer(&format!("car-{n}/0.jpg")));
    }
    for n in 1..=12 {
        assert_eq!(
            image_bytes(&answer(at, "mine", &format!("car-{n}")).unwrap().unwrap()),
            [png(n)]
        );
    }
    opening(at, &format!("check {OWN} --strict")).fails_with("problems to fix: 1").says("0.jpg");

    // Nor does the stray file stand in for one that is lost.
    std::fs::remove_file(model.join("car-3/0.jpg")).unwrap();
    assert_eq!(answer(at, "mine", "car-3").unwrap().unwrap().missing_images, ["car-3/0.jpg"]);
}

#[test]
fn a_url_is_never_fetched() {
    let folder = with_questions(1);
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/car.png", server.local_addr().unwrap());
    save(folder.path(), "outputs/mine/car-1.md", format!("A car. ![]({url})"));
    save(folder.path(), "outputs/mine/car.png", png(1));
    opening(folder.path(), &format!("check {OWN} --strict"))
        .fails_with("problems to fix")
        .says(&url);
    assert!(server.accept().is_err());
}

#[cfg(unix)]
#[test]
fn a_hub_snapshot_reads_with_its_links() {
    let folder = tempfile::tempdir().unwrap();
    let repository = folder.path().join("datasets--lab--cars");
    let files = [
        ("questions.csv", b"id,prompt,image\nq,Paint it.,images/q.png\n".to_vec()),
        ("images/q.png", png(1)),
        ("outputs/ada/q.md", b"Red. ![](q.png)".to_vec()),
        ("outputs/ada/q.png", png(2)),
        (
            "outputs/bee.jsonl",
            lines([json!({"id": "q", "response": "Blue. ![](bee/q.png)"})]).into(),
        ),
        ("outputs/bee/q.png", png(3)),
    ];
    let snapshot = repository.join("snapshots").join("c".repeat(40));
    for (number, (name, content)) in files.into_iter().enumerate() {
        let blob = format!("blobs/{number:064}");
        save(&repository, &blob, content);
        std::fs::create_dir_all(snapshot.join(name).parent().unwrap()).unwrap();
        let target = "../".repeat(name.split('/').count() + 1) + &blob;
        std::os::unix::fs::symlink(target, snapshot.join(name)).unwrap();
    }
    opening(&snapshot, &format!("check {OWN} --strict")).succeeds();
    assert_eq!(image_bytes(&answer(&snapshot, "ada", "q").unwrap().unwrap()), [png(2)]);
    assert_eq!(image_bytes(&answer(&snapshot, "bee", "q").unwrap().unwrap()), [png(3)]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_refused_until_the_flag_allows_it() {
    let folder = with_questions(1);
    let at = folder.path();
    save(at, "elsewhere/photo.png", png(1));
    save(at, "outputs/ada/car-1.md", "A car. ![](link.png)");
    save(at, "outputs/bee/car-1.md", "No car.");
    std::os::unix::fs::symlink(at.join("elsewhere/photo.png"), at.join("outputs/ada/link.png"))
        .unwrap();

    let line = format!("eval {OWN} --run run --judge random");
    opening(at, &line)
        .fails_with("1 of 1 battles have no verdict")
        .says("link.png")
        .says("--allow-outside");
    opening(at, &format!("{line} --allow-outside")).succeeds().says("Win rates in 1 battles");
    opening(at, &format!("check {OWN} --strict --allow-outside")).succeeds();
}
