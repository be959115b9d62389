//! `agent-smith runs` and `agent-smith findings`.

use clap::{Args, ValueEnum};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use smith_finding::{Fingerprint, Severity, counted};
use smith_proto::{self as proto, FindingList, FindingState, PackageQuery, Query, to_wire};
use smith_reporter::{Layout, list_findings, list_runs};

use crate::exit::Exit;
use crate::flags::{Global, severity};
use crate::fleet_client::Fleet;
use crate::wiring::Wiring;
use crate::{configuration, terminal};

#[derive(Args)]
pub(super) struct Flags {
    /// Only this repository: its name or URL, or the end of one; * stands for any text
    #[arg(long, value_name = "NAME", alias = "repo")]
    repository: Option<String>,
    /// Only this severity or worse
    #[arg(long, value_name = "SEVERITY", ignore_case = true, value_parser = severity())]
    severity: Option<Severity>,
    /// Only this rule; * stands for any text
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Only packages with this advisory, by its id or an alias such as a CVE
    #[arg(long, value_name = "ID")]
    advisory: Option<String>,
    /// Only this package; `findings` also lists every repository that uses it, vulnerable or not
    #[arg(long, value_name = "NAME[@VERSION]")]
    package: Option<String>,
    /// Only the leaked secret that has this fingerprint, wherever it appears
    #[arg(long, value_name = "FINGERPRINT")]
    secret: Option<Fingerprint>,
    /// Only findings of this owner in CODEOWNERS; "(nobody)" gives those that have none
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Only what was first seen or run since this day in UTC, this time, or this long ago, such as 7d
    #[arg(long, value_name = "DATE", value_parser = moment)]
    since: Option<Timestamp>,
    /// Only what was first seen or run before then
    #[arg(long, value_name = "DATE", value_parser = moment)]
    before: Option<Timestamp>,
    /// Only open findings whose deadline in the policy has passed
    #[arg(long)]
    overdue: bool,
    /// Only findings in these states
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true,
        default_value = "open"
    )]
    state: Vec<State>,
    /// The most to list
    #[arg(long, value_name = "N", default_value_t = 100,
        value_parser = clap::value_parser!(u32).range(1..=100_000))]
    limit: u32,
    /// The format
    #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "text")]
    output: Output,
    /// Ask this orchestrator, which is sent AGENTSMITH_TOKEN, and not this machine's run store
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Output {
    #[value(alias = "console")]
    Text,
    Json,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
enum State {
    Open,
    Dismissed,
    Fixed,
    All,
}

impl State {
    fn on_the_wire(self) -> &'static [FindingState] {
        match self {
            Self::Open => &[FindingState::Open],
            Self::Dismissed => &[FindingState::Dismissed],
            Self::Fixed => &[FindingState::Fixed],
            Self::All => &[FindingState::Open, FindingState::Dismissed, FindingState::Fixed],
        }
    }
}

/// Reads `2027-03-01T09:30Z`, `2027-03-01` or `7d`.
fn moment(text: &str) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    if let Ok(moment) = text.parse() {
        return Ok(moment);
    }
    let in_utc = match text.parse::<Date>() {
        Ok(day) => day.to_zoned_datetime(TimeZone::UTC),
        Err(_) => text.parse::<Span>().and_then(|age| {
            Timestamp::now().to_zoned_datetime(TimeZone::UTC).checked_sub(age.abs())
        }),
    };
    let advice =
        "give a day such as 2027-03-01, a time such as 2027-03-01T09:30Z, or an age such as 7d";
    in_utc.map(|moment| moment.timestamp()).map_err(|_| advice)
}

impl Flags {
    fn query(&self) -> Query {
        Query {
            repository: self.repository.clone().unwrap_or_default(),
            severity: self.severity.map(proto::Severity::field).unwrap_or_default(),
            rule: self.rule.clone().unwrap_or_default(),
            advisory: self.advisory.clone().unwrap_or_default(),
            package: self.package.clone().unwrap_or_default(),
            secret: self.secret.map(String::from).unwrap_or_default(),
            owner: self.owner.clone().unwrap_or_default(),
            since_ms: self.since.map(Timestamp::as_millisecond),
            before_ms: self.before.map(Timestamp::as_millisecond),
            overdue: self.overdue,
            states: to_wire(self.state.iter().flat_map(|state| state.on_the_wire()).copied()),
            limit: self.limit,
            ..Query::default()
        }
    }

    fn layout(&self) -> Layout {
        match self.output {
            Output::Text => Layout::Text,
            Output::Json => Layout::Json,
            Output::Csv => Layout::Csv,
        }
    }

    async fn fleet(&self, global: &Global) -> anyhow::Result<Fleet> {
        if let Some(address) = &self.server {
            return Ok(Fleet::remote(address)?);
        }
        // The configuration may have new deadlines.
        let config = configuration::load(global)?.into();
        Fleet::embedded(&Wiring { config, ..Wiring::for_reading() }).await
    }
}

pub(super) async fn runs(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let list = flags.fleet(global).await?.runs(flags.query()).await?;
    if flags.output == Output::Csv && list.next_page_token.is_some() {
        terminal::warning("more runs match than are listed; raise --limit");
    }
    terminal::print(list_runs(&list, flags.layout()))?;
    Ok(Exit::Done)
}

pub(super) async fn findings(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let (fleet, query) = (flags.fleet(global).await?, flags.query());
    let list = fleet.findings(query.clone()).await?;
    let mut uses = None;
    if flags.package.is_some() {
        let Query { package, repository, limit, .. } = query;
        let query =
            PackageQuery { package: Some(package), repository, limit, ..Default::default() };
        uses = Some(fleet.packages(query).await?);
    }
    if uses.as_ref().is_some_and(|uses| uses.lacks_repositories) {
        terminal::warning(
            "some repositories were last audited by a release that kept no list of packages, so \
             users may be missing; scan them again",
        );
    }
    if flags.overdue && list.findings.is_empty() && !fleet.has_deadlines().await? {
        terminal::warning("nothing can be overdue, since the policy has no `deadlines`");
    }
    if flags.output == Output::Csv {
        warn_of_what_csv_cannot_say(&list, uses.as_ref().is_some_and(|uses| uses.has_more));
    }
    terminal::print(list_findings(list, uses.as_ref(), flags.layout())?)?;
    Ok(Exit::Done)
}

fn warn_of_what_csv_cannot_say(list: &FindingList, has_more_packages: bool) {
    if list.next_page_token.is_some() || has_more_packages {
        terminal::warning("more rows match than are listed; raise --limit");
    }
    if list.incomplete > 0 {
        let incomplete = counted(list.incomplete as usize, "repository");
        terminal::warning(&format!(
            "the scans of {incomplete} failed, had gaps or left a check out"
        ));
    }
}
