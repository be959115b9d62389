//! Starting a scan or a sweep.

use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use smith_config::Scope;
use smith_html::Text;
use smith_proto::agent_choice::Choice;
use smith_proto::source::Kind;
use smith_proto::{AgentChoice, Check, ScanRequest, Source, SweepRequest};
use tonic::Status;

use crate::address::{self, Fields};
use crate::layout::{self, Answer, Section};
use crate::sign_in::Secret;
use crate::visit::Visit;

const CHECKS: [(&str, Check); 5] = [
    ("secrets", Check::Secrets),
    ("patterns", Check::Patterns),
    ("flows", Check::Flows),
    ("history", Check::History),
    ("dependencies", Check::Dependencies),
];

/// The link to this page, for whoever may use it.
pub(super) fn button(visit: &Visit) -> Markup {
    html! { @if visit.may_somewhere(Scope::Submit) { a.button.primary href="/scan" { "Start a scan" } } }
}

pub(crate) async fn page(visit: Visit) -> Answer {
    visit.principal.repositories(Scope::Submit)?;
    let may_sweep = visit.may_everywhere(Scope::Submit);
    let agents: Vec<_> = visit.console.config.agent_names().collect();
    let content = html! {
        h1 { "Start a scan" }
        form.card.padded.stack method="post" action="/scan" {
            (visit.form_fields())
            // Sending the form twice starts one scan.
            input type="hidden" name="once" value=(Secret::random().form_token());
            @if may_sweep {
                fieldset.cluster {
                    legend { "What to scan" }
                    label.tick { input type="radio" name="kind" value="urls" checked; "Repositories" }
                    label.tick { input type="radio" name="kind" value="organisation"; "An organisation" }
                    label.tick { input type="radio" name="kind" value="project"; "A configured project" }
                }
            }
            label.field {
                @if may_sweep { "Git URLs, one to a line; or the organisation's address; or the project's name" }
                @else { "The repository's git URL" }
                textarea name="what" rows="3" required { (visit.fields.text("what")) }
            }
            fieldset.cluster {
                legend { "Checks" }
                @for (name, _) in CHECKS {
                    label.tick { input type="checkbox" name="check" value=(name) checked; (name) }
                }
            }
            .filters {
                @if !agents.is_empty() {
                    label.field {
                        "Review by a model, which is sent the source"
                        select name="agent" {
                            option value="" { "None, or the project's own" }
                            @for name in agents { option value=(name) { (Text(name)) } }
                        }
                    }
                }
                @if may_sweep {
                    label.field {
                        "Repeat"
                        select name="every_hours" {
                            option value="" { "Once" }
                            option value="24" { "Every day" }
                            option value="168" { "Every week" }
                        }
                    }
                }
            }
            label.tick { input type="checkbox" name="offline" value="1"; "Use only the advisories that the server has" }
            div { button.primary { "Start" } }
        }
    };
    layout::page(&visit, Section::Runs, "Start a scan", content)
}

pub(crate) async fn start(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let (what, idempotency_key) = (fields.required("what")?, fields.text("once"));
    let mut scan = scan_request(fields)?;
    let every_hours: u32 = fields.parsed("every_hours")?.unwrap_or_default();
    let mut sweep =
        SweepRequest { every_seconds: u64::from(every_hours) * 3600, ..Default::default() };
    match fields.get("kind") {
        Some("organisation") => sweep.organisation = what,
        Some("project") => scan.project = what,
        _ => sweep.urls = what.split_whitespace().map(str::to_owned).collect(),
    }
    if let ([url], 0) = (sweep.urls.as_slice(), every_hours) {
        let source = Some(Source { kind: Some(Kind::Url(url.clone())) });
        let request = ScanRequest { source, idempotency_key, ..scan };
        let runs = visit.orchestrator().submit(request).await?.into_inner().runs;
        let page = runs.first().map_or("/runs".to_owned(), |run| address::run(&run.run_id));
        return Ok(Redirect::to(&page).into_response());
    }
    let request = SweepRequest { scan: Some(scan), idempotency_key, ..sweep };
    let sweep = visit.fleet().submit_sweep(request).await?.into_inner();
    Ok(Redirect::to(&address::sweep(&sweep.sweep_id)).into_response())
}

fn scan_request(fields: &Fields) -> Result<ScanRequest, Status> {
    let ticked = CHECKS.into_iter().filter(|(name, _)| fields.all("check").any(|one| one == *name));
    let checks: Vec<i32> = ticked.map(|(_, check)| check.into()).collect();
    if checks.is_empty() {
        return Err(Status::invalid_argument("choose at least one check"));
    }
    let agent = fields.get("agent").map(|name| Choice::Name(name.to_owned()));
    Ok(ScanRequest {
        checks,
        agent: agent.map(|choice| AgentChoice { choice: Some(choice) }),
        offline: fields.get("offline").is_some(),
        ..ScanRequest::default()
    })
}
