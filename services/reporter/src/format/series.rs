//! What `security-trend` prints.

use smith_finding::{Severity, Snapshot, counted, truncated};

use crate::markup::terminal::{BOLD, DIM, PLAIN, Screen, colour};
use crate::snapshot::{BANDS, bands, latest, total};
use crate::wording::{self, day};

/// A fill for each band, so that bars also read with no colour.
const FILLS: [&str; 4] = ["█", "▓", "▒", "░"];
const BAR_WIDTH: u64 = 30;
const BRANCH_WIDTH: usize = 16;
const BARS_SHOWN: usize = 20;
const SPARKS_SHOWN: usize = 40;

/// Draws `series`, which is oldest first, with ANSI styles. There is nothing to draw if it is empty.
pub fn draw_trend(series: &[Snapshot]) -> Option<String> {
    let (first, last) = (series.first()?, series.last()?);
    // Of equal scans the latest is named: `min_by_key` keeps the first and `max_by_key` the last.
    let best = series.iter().rev().min_by_key(|snapshot| bands(snapshot))?;
    let worst = series.iter().max_by_key(|snapshot| bands(snapshot))?;

    let mut screen = Screen::default();
    let span = format!("{} to {}", day(first.date), day(last.date));
    let scans = counted(series.len(), "scan");
    screen.line(&[(BOLD, "Security trend"), (PLAIN, &format!(" — {scans}, {span}"))]);
    screen.gap();
    for (name, snapshot) in
        [("Last scan:  ", last), ("Best scan:  ", best), ("Worst scan: ", worst)]
    {
        screen.line(&[(BOLD, name), (PLAIN, &wording::snapshot(snapshot))]);
    }
    screen.gap();
    sparkline(&mut screen, "Critical:   ", Severity::Critical, series, |scan| bands(scan)[0]);
    sparkline(&mut screen, "High:       ", Severity::High, series, |scan| bands(scan)[1]);
    screen.gap();
    bars(&mut screen, series);
    screen.gap();
    let cost: f64 = series.iter().map(|snapshot| snapshot.cost_usd).sum();
    let average = cost / series.len() as f64;
    screen.line(&[(BOLD, "Average cost: "), (PLAIN, &format!("${average:.4}"))]);
    screen.line(&[(BOLD, "Total cost:   "), (PLAIN, &format!("${cost:.4}"))]);
    Some(screen.finish())
}

fn sparkline(
    screen: &mut Screen,
    name: &str,
    severity: Severity,
    series: &[Snapshot],
    count: fn(&Snapshot) -> u64,
) {
    const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let counts: Vec<u64> = latest(series, SPARKS_SHOWN).iter().map(count).collect();
    let peak = counts.iter().copied().fold(1, u64::max);
    // Rounding up keeps the lowest level for none at all.
    let sparks: String =
        counts.iter().map(|count| LEVELS[(count * 7).div_ceil(peak) as usize]).collect();
    let recent: Vec<_> = latest(series, 6).iter().map(|scan| count(scan).to_string()).collect();
    let earlier = if series.len() > recent.len() { "… " } else { "" };
    let figures = format!("  {earlier}{}", recent.join(" → "));
    screen.line(&[(BOLD, name), (colour(severity), &sparks), (PLAIN, &figures)]);
}

fn bars(screen: &mut Screen, series: &[Snapshot]) {
    let shown = latest(series, BARS_SHOWN);
    let peak = shown.iter().map(total).fold(1, u64::max);
    let header = format!("Date        {:BRANCH_WIDTH$} Critical  High Medium  Total", "Branch");
    screen.line(&[(DIM, &header), (DIM, "  █ critical ▓ high ▒ medium ░ other")]);
    if series.len() > shown.len() {
        let earlier = counted(series.len() - shown.len(), "earlier scan");
        screen.line(&[(DIM, &format!("({earlier})"))]);
    }
    for snapshot in shown {
        let bands = bands(snapshot);
        let [critical, high, medium, _] = bands;
        let figures = format!(
            "{}  {:BRANCH_WIDTH$} {critical:>8} {high:>5} {medium:>6} {:>6}  ",
            day(snapshot.date),
            truncated(&snapshot.branch, BRANCH_WIDTH),
            total(snapshot),
        );
        // Rounding up gives a single critical finding a cell, however many others there are.
        let cells = bands.map(|count| (count * BAR_WIDTH).div_ceil(peak) as usize);
        let fills: Vec<_> = FILLS.iter().zip(cells).map(|(fill, n)| fill.repeat(n)).collect();
        let mut spans = vec![(PLAIN, figures.as_str())];
        spans.extend(BANDS.iter().zip(&fills).map(|(band, fill)| (colour(*band), &**fill)));
        screen.line(&spans);
    }
}
