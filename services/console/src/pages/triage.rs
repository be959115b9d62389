//! The forms that change a record.

use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use smith_proto::{DismissRequest, FindingRef, ForgetRequest, ReopenRequest};
use tonic::Status;

use crate::address::{self, Fields};
use crate::layout::Answer;
use crate::visit::{BACK, DONE, Visit};

/// How a form names a finding.
pub(super) fn form_value(repository_key: &str, number: u32) -> String {
    format!("{number} {repository_key}")
}

fn chosen_findings(fields: &Fields) -> Result<Vec<FindingRef>, Status> {
    let mut findings = Vec::new();
    for value in fields.all("finding") {
        let parts = value.split_once(' ').map(|(number, key)| (number.parse(), key));
        let Some((Ok(number), key)) = parts else {
            return Err(Status::invalid_argument("the form does not name a finding"));
        };
        findings.push(FindingRef { repository_key: key.to_owned(), number });
    }
    Ok(findings)
}

pub(super) fn reason_and_expiry() -> Markup {
    html! {
        label.field.wide { "Reason" input name="reason" required maxlength="2000"; }
        label.field { "Until (optional)" input type="date" name="until"; }
    }
}

pub(crate) async fn dismiss(visit: Visit) -> Answer {
    let request = DismissRequest {
        findings: chosen_findings(&visit.fields)?,
        reason: visit.fields.text("reason"),
        until: visit.fields.get("until").map(str::to_owned),
    };
    let changed = visit.fleet().dismiss(request).await?.into_inner();
    return_to(visit.fields.get(BACK), "dismissed", changed.count)
}

pub(crate) async fn reopen(visit: Visit) -> Answer {
    let request = ReopenRequest { findings: chosen_findings(&visit.fields)? };
    let changed = visit.fleet().reopen(request).await?.into_inner();
    return_to(visit.fields.get(BACK), "reopened", changed.count)
}

pub(crate) async fn forget(visit: Visit) -> Answer {
    visit.fleet().forget(ForgetRequest { repository: visit.fields.required("key")? }).await?;
    return_to(Some("/repositories"), "forgotten", 1)
}

fn return_to(page: Option<&str>, verb: &str, count: u32) -> Answer {
    let page = address::local(page);
    let (path, query) = page.split_once('?').unwrap_or((&page, ""));
    let fields = Fields::parse(query.as_bytes()).with(DONE, format!("{verb}-{count}"));
    Ok(Redirect::to(&fields.at(path)).into_response())
}
