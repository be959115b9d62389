//! The gRPC face of the renderers.

use std::collections::{BTreeMap, BTreeSet};

use smith_finding::Finding;
use smith_kit::{BoxStream, PAGE_BYTES, blocking, gather, paged};
use smith_proto::line_comment_draft::Ending;
use smith_proto::reporter_server::Reporter;
use smith_proto::{
    self as proto, DocumentPart, DrawTrendRequest, DrawTrendResponse, LineCommentDraft,
    LineCommentsRequest, LineCommentsResponse, Malformed, RenderRequest, RenderResponse,
    RenderSweepRequest, from_wire,
};
use tonic::{Request, Response, Status, Streaming};

use crate::fleet::summary::Summary;
use crate::{Format, LineComment, Report, draw_trend};

/// What Jira allows, the least of any tracker.
const DEFAULT_COMMENT_LIMIT: usize = 32_767;

/// Implements `agentsmith.v1.Reporter`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReporterService;

#[tonic::async_trait]
impl Reporter for ReporterService {
    async fn render(
        &self,
        request: Request<Streaming<RenderRequest>>,
    ) -> Result<Response<BoxStream<RenderResponse>>, Status> {
        let request = gather(request.into_inner()).await?;
        blocking(|| documents(request)).await.map(paged)
    }

    async fn render_line_comments(
        &self,
        request: Request<Streaming<LineCommentsRequest>>,
    ) -> Result<Response<BoxStream<LineCommentsResponse>>, Status> {
        let drafts = gather(request.into_inner()).await?.drafts;
        let texts = drafts.into_iter().map(line_comment).collect::<Result<_, _>>()?;
        Ok(paged(LineCommentsResponse { texts }))
    }

    async fn draw_trend(
        &self,
        request: Request<Streaming<DrawTrendRequest>>,
    ) -> Result<Response<DrawTrendResponse>, Status> {
        let series = from_wire(gather(request.into_inner()).await?.series)?;
        let text = draw_trend(&series)
            .ok_or_else(|| Status::invalid_argument("there are no snapshots to draw"))?;
        Ok(Response::new(DrawTrendResponse { text }))
    }

    async fn render_sweep(
        &self,
        request: Request<Streaming<RenderSweepRequest>>,
    ) -> Result<Response<BoxStream<RenderResponse>>, Status> {
        let request = gather(request.into_inner()).await?;
        blocking(|| summaries(request)).await.map(paged)
    }
}

fn documents(request: RenderRequest) -> Result<RenderResponse, Status> {
    let formats = formats(&request)?;
    let report = Report::try_from(request)?;
    let mut parts = Vec::new();
    for (number, format) in formats {
        parts.extend(in_parts(number, &format.render(&report)));
    }
    Ok(RenderResponse { parts })
}

/// The requested formats by their numbers on the wire. One asked for twice is rendered once, since
/// the client would join the copies into one broken document.
fn formats(request: &RenderRequest) -> Result<BTreeMap<i32, Format>, Malformed> {
    let limit = match request.comment_limit {
        0 => DEFAULT_COMMENT_LIMIT,
        limit => limit as usize,
    };
    let mut formats = BTreeMap::new();
    for &number in &request.formats {
        let format = match proto::Format::try_from(number).unwrap_or_default() {
            proto::Format::Console => Format::Console,
            proto::Format::Summary => Format::Summary,
            proto::Format::Markdown => Format::Markdown,
            proto::Format::Sarif => Format::Sarif,
            proto::Format::Json => Format::Json,
            proto::Format::Html => Format::Html,
            proto::Format::Csv => Format::Csv,
            proto::Format::Cyclonedx => Format::CycloneDx,
            proto::Format::Result => Format::Result,
            proto::Format::Comment => Format::Comment { limit },
            proto::Format::Unspecified => return Err(Malformed("format")),
        };
        formats.insert(number, format);
    }
    Ok(formats)
}

fn line_comment(draft: LineCommentDraft) -> Result<String, Malformed> {
    let finding = &Finding::try_from(draft.finding.ok_or(Malformed("finding"))?)?;
    Ok(match draft.ending {
        None => {
            let suggestion = Some(draft.suggestion.as_str()).filter(|info| !info.is_empty());
            LineComment::Open { finding, suggestion }.render()
        }
        Some(Ending::GoneAt(commit)) => LineComment::Gone { finding, commit: &commit }.render(),
        Some(Ending::Dismissed(dismissed)) => {
            LineComment::Dismissed(&dismissed.try_into()?).render()
        }
    })
}

fn summaries(request: RenderSweepRequest) -> Result<RenderResponse, Status> {
    let formats: BTreeSet<_> = request.formats().collect();
    let summary = Summary::new(request.sweep.unwrap_or_default(), request.repositories)?;
    let mut parts = Vec::new();
    for format in formats {
        parts.extend(in_parts(format.into(), &summary.render(format)?));
    }
    Ok(RenderResponse { parts })
}

fn in_parts(format: i32, document: &str) -> impl Iterator<Item = DocumentPart> {
    document
        .as_bytes()
        .chunks(PAGE_BYTES)
        .map(move |data| DocumentPart { format, data: data.to_vec() })
}
