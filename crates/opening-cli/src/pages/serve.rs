use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use opening_data::read_battles;
use opening_eval::Printout;
use opening_run::votes::PollSettings;
use opening_web::serve::{ServeOptions, Server, Voting};

use opening_display::one_line;

use crate::inputs::{open_outputs, read_benchmark};

/// Not a flag, which every user of the machine could read.
const TOKEN_VARIABLE: &str = "OPENING_TOKEN";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("service").args(["run", "labels", "rewards"]).required(true).multiple(true)))]
pub struct Args {
    /// The address to listen on; 0.0.0.0 opens the server to the network
    #[arg(long, value_name = "ADDRESS", default_value_t = ServeOptions::default().address.ip())]
    host: IpAddr,
    /// The port, or 0 for any free one
    #[arg(long, default_value_t = ServeOptions::default().address.port())]
    port: u16,
    /// The address that people use, where it is a host name or a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Serve the labelling page on this folder of labels, which is made if need be
    #[arg(long, value_name = "DIR")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    voting: VotingArgs,
    #[command(flatten)]
    reward: Box<super::reward::RewardArgs>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Voting")]
struct VotingArgs {
    /// Serve the voting page, and keep the votes in this run's folder
    #[arg(long, value_name = "DIR", requires_all = ["benchmark", "outputs"])]
    run: Option<PathBuf>,
    /// The questions, as CSV, JSON or JSON Lines
    #[arg(long, value_name = "FILE", requires = "run")]
    benchmark: Option<PathBuf>,
    /// The folder with each model's answers, as a folder or a file
    #[arg(long, value_name = "DIR", requires = "run")]
    outputs: Option<PathBuf>,
    /// The battles to vote on [default: as before, or the run's battles.json]
    #[arg(long, value_name = "FILE", requires = "run")]
    battles: Option<PathBuf>,
    /// The raters to invite; the organiser's page invites more
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', requires = "run")]
    raters: Vec<String>,
    /// How many raters vote on each battle [default: as before, or 1]
    #[arg(long, value_name = "N")]
    votes_per_battle: Option<NonZeroU32>,
    /// The seed of the battles' order and of each rater's sides [default: as before, or 0]
    #[arg(long)]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let mut options = ServeOptions::default();
        options.address = (self.host, self.port).into();
        options.public_url = self.public_url;
        options.token = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty());
        options.labels = self.labels;
        options.voting = self.voting.open()?;
        options.rewards = self.reward.open()?;
        let server = Server::bind(options)?;

        let links = server.links();
        say!("Organiser: {}", links.organiser);
        links.editors.iter().for_each(|link| say!("Editors: {link}"));
        links.raters.iter().for_each(|(id, link)| say!("Rater {}: {link}", one_line(id)));
        if !self.host.is_loopback() {
            say!("The server is open to the network, and its traffic is not encrypted.");
        }
        say!("Serving. Each link is a secret. Stop with Ctrl-C at any time.");
        server.run()?;
        Ok(Printout::new(&(), []))
    }
}

impl VotingArgs {
    fn open(self) -> Result<Option<Voting>> {
        let (Some(run), Some(benchmark), Some(outputs)) = (self.run, self.benchmark, self.outputs)
        else {
            return Ok(None);
        };
        let mut given = PollSettings::default();
        given.votes_per_battle = self.votes_per_battle;
        given.seed = self.seed;
        given.battles = self.battles.map(read_battles).transpose()?;
        let voting =
            Voting::resume(run, read_benchmark(benchmark)?, open_outputs(outputs)?, given)?;
        for rater in &self.raters {
            voting.already_invited(rater).iter().for_each(|notice| say!("{}", one_line(notice)));
            voting.invite(rater)?;
        }
        let battles = voting.poll().turnout()?.battles;
        let options = voting.poll().options();
        say!(
            "Battles: {battles}. Votes on each: {}. Seed: {}.",
            options.votes_per_battle,
            options.seed
        );
        voting.notices().iter().for_each(|notice| say!("{}", one_line(notice)));
        Ok(Some(voting))
    }
}
