//! The help's list of commands by job, and each command's example.

use clap::Command;

/// Each job, with an example of each of its commands. A command goes by the example's first word.
const JOBS: &[(&str, &[&str])] = &[
    (
        "Getting started",
        &[
            "demo",
            "check --benchmark demo/benchmark.jsonl --outputs demo/outputs",
            "doctor",
            "completions bash",
        ],
    ),
    (
        "Judging and scoring answers",
        &[
            "eval --benchmark demo/benchmark.jsonl --outputs demo/outputs --run runs/first",
            "score --benchmark demo/benchmark.jsonl --outputs demo/outputs --judge builtin --out scores.json",
            "sample --benchmark demo/benchmark.jsonl --models careful,hasty,wordy --out battles.json",
            "judge --benchmark demo/benchmark.jsonl --outputs demo/outputs --battles battles.json --out verdicts.json",
            "merge shards/0.run shards/1.run --out verdicts.json",
            "generate --benchmark demo/benchmark.jsonl --outputs answers --name mine --dry-run",
        ],
    ),
    (
        "Reading the results",
        &[
            "rank demo/run --by task",
            "scores scores.json --format latex",
            "compare demo/run --baseline hasty --candidate careful --fail-on-regression",
            "explain demo/run --model hasty",
            "report demo/run --out report",
        ],
    ),
    (
        "Checking a judge",
        &[
            "exam --benchmark demo/benchmark.jsonl --kinds hack --limit 2",
            "agree votes.json demo/run",
            "audit votes.json demo/run",
            "correlate votes.json demo/run",
            "correct votes.json demo/run",
        ],
    ),
    (
        "Working with people",
        &[
            "serve --run demo/run --benchmark demo/benchmark.jsonl --outputs demo/outputs --raters r1,r2",
            "votes demo/run --out votes.json",
            "raters demo/run",
            "labels import demo/benchmark.jsonl --out labels",
        ],
    ),
    (
        "Training",
        &[
            "train --benchmark demo/benchmark.jsonl --outputs demo/outputs --votes demo/run --out mine.safetensors",
            "export dpo --benchmark demo/benchmark.jsonl --outputs demo/outputs --votes demo/run --out pairs",
        ],
    ),
];

/// Those of the commands that have commands of their own.
const NESTED_EXAMPLES: &[&str] = &[
    "labels import demo/benchmark.jsonl --out labels",
    "labels export labels --out my-benchmark",
    "export judge --benchmark demo/benchmark.jsonl --outputs demo/outputs --votes demo/run --out pairs",
    "export dpo --benchmark demo/benchmark.jsonl --outputs demo/outputs --votes demo/run --out pairs",
    "export vist --benchmark demo/benchmark.jsonl --out stories",
];

/// clap lists commands under one heading, so the list by job is written into its template.
pub fn with_jobs_and_examples(mut program: Command) -> Command {
    let heading = *program.get_styles().get_header();
    let mut list = String::new();
    for (job, examples) in JOBS {
        list += &format!("{heading}{job}:{heading:#}\n");
        for example in *examples {
            let name = word(example, 0);
            let about = program.find_subcommand(name).and_then(Command::get_about);
            list += &format!("  {name:13}{}\n", about.cloned().unwrap_or_default());
            program = program.mut_subcommand(name, |command| with_example(command, example));
        }
        list += "\n";
    }
    for example in NESTED_EXAMPLES {
        program = program.mut_subcommand(word(example, 0), |parent| {
            parent.mut_subcommand(word(example, 1), |command| with_example(command, example))
        });
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{heading}Options:{heading:#}\n{{options}}"
    ))
}

fn word(example: &str, place: usize) -> &str {
    example.split(' ').nth(place).unwrap_or_default()
}

/// A long example is broken before a flag, so that it can be pasted into a shell.
fn with_example(command: Command, example: &str) -> Command {
    let heading = *command.get_styles().get_header();
    let (first_flags, other_flags) = match example.match_indices(" --").nth(2) {
        Some((at, _)) if example.len() > 80 => example.split_at(at),
        _ => (example, ""),
    };
    let line_break = if other_flags.is_empty() { "" } else { " \\\n   " };
    command.after_help(format!(
        "{heading}Example:{heading:#}\n  opening {first_flags}{line_break}{other_flags}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Cli;

    #[test]
    fn every_command_is_listed_once_and_has_an_example_that_parses() {
        let program = with_jobs_and_examples(Cli::command());
        let examples = Vec::from_iter(JOBS.iter().flat_map(|(_, examples)| examples.iter()));
        assert_eq!(examples.len(), program.get_subcommands().count());
        let nested = program.get_subcommands().flat_map(Command::get_subcommands);
        for command in program.get_subcommands().chain(nested) {
            assert!(command.get_after_help().is_some(), "{}", command.get_name());
        }
        for example in examples.into_iter().chain(NESTED_EXAMPLES) {
            let words = ["opening"].into_iter().chain(example.split(' '));
            program.clone().try_get_matches_from(words).unwrap();
        }
    }
}
