use anyhow::Result;
use opening_data::Table;
use opening_eval::Printout;
use opening_judge::local::{LocalOptions, Status, diagnose};

pub fn run() -> Result<Printout> {
    let found = diagnose(&LocalOptions::default())?;
    let title = concat!("opening ", env!("CARGO_PKG_VERSION"));
    let mut table = Table::new(title, ["kind", "name", "status", "detail"]);
    let mut broken = Vec::new();
    let runtime = std::slice::from_ref(&found.runtime);
    for (kind, findings) in
        [("runtime", runtime), ("device", &found.devices), ("model", &found.models)]
    {
        for finding in findings {
            table.push(
                [kind, &finding.name, &finding.status.to_string(), &finding.detail].map(Into::into),
            );
            broken.extend((finding.status == Status::Broken).then_some(finding.name.as_str()));
        }
    }
    let mut printout = Printout::new(&found, [table]);
    printout.notes.push(format!("Graphs and the runtime: {}", found.cache.display()));
    printout.notes.push(format!("Checkpoints: {}", found.hub_cache.display()));
    printout.failure = (!broken.is_empty()).then(|| format!("broken: {}", broken.join(", ")));
    Ok(printout)
}
