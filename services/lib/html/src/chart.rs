//! A line chart of several counts over time.
//!
//! The drawing stretches to any width, which would distort text. So the SVG holds only lines, and
//! every label is HTML around it.

use maud::{Markup, html};

use crate::{Text, Tone};

/// The width and the height of the drawing, in its own units.
const SIZE: f64 = 100.0;

/// With more periods than this, dots would hide the lines.
const MAX_DOTTED_PERIODS: usize = 31;

/// One line of a chart.
pub struct Series<'a> {
    /// What it counts.
    pub name: &'a str,
    /// Its colour. Lines also differ in their dashes.
    pub tone: Tone,
    /// A count for each period of the chart.
    pub counts: Vec<u64>,
}

/// Draws `series` over `periods`, which are labels such as dates, oldest first. The same numbers
/// follow in a folded table. With no periods there is nothing to draw.
pub fn chart(title: &str, periods: &[String], series: &[Series<'_>]) -> Markup {
    let (Some(first), Some(last)) = (periods.first(), periods.last()) else {
        return Markup::default();
    };
    let highest = series.iter().flat_map(|line| &line.counts).max();
    // An even top gives the middle of the scale a whole number.
    let middle = highest.map_or(1, |count| count.div_ceil(2).max(1));
    let scale = Scale { periods: periods.len(), top: middle.saturating_mul(2) };
    let description = format!("{title}, {first} to {last}. A table of the numbers follows.");
    html! {
        figure.chart {
            figcaption { strong { (Text(title)) } (legend(series)) }
            .plot {
                .scale aria-hidden="true" { span { (scale.top) } span { (middle) } span { "0" } }
                svg viewBox={ "0 0 " (SIZE) " " (SIZE) } preserveAspectRatio="none" role="img"
                    aria-label=(Text(description))
                {
                    @for y in [0.0, SIZE / 2.0, SIZE] { line x1="0" x2=(SIZE) y1=(y) y2=(y) {} }
                    @for line in series { (scale.draw(line)) }
                }
                .periods aria-hidden="true" {
                    span { (Text(first)) }
                    @if periods.len() > 1 { span { (Text(last)) } }
                }
            }
            details { summary { "Show as a table" } (table(periods, series)) }
        }
    }
}

/// Places counts in the drawing.
struct Scale {
    periods: usize,
    /// The count at the upper edge.
    top: u64,
}

impl Scale {
    fn draw(&self, series: &Series<'_>) -> Markup {
        let mut points = Vec::new();
        for (period, &count) in series.counts.iter().take(self.periods).enumerate() {
            let x = SIZE * period as f64 / (self.periods - 1).max(1) as f64;
            let y = SIZE - SIZE * count as f64 / self.top as f64;
            points.push(format!("{x:.2},{y:.2}"));
        }
        // A stroke of no length with round ends is a dot that stays round when it is stretched.
        let dots: String = points.iter().map(|point| format!("M{point}h0")).collect();
        html! {
            g.(series.tone) {
                polyline points=(points.join(" ")) {}
                @if self.periods <= MAX_DOTTED_PERIODS { path d=(dots) {} }
            }
        }
    }
}

/// Each series with its latest count.
fn legend(series: &[Series<'_>]) -> Markup {
    html! {
        ul.legend {
            @for line in series {
                li.(line.tone) {
                    (Text(line.name))
                    @if let Some(latest) = line.counts.last() { " " b { (latest) } }
                }
            }
        }
    }
}

fn table(periods: &[String], series: &[Series<'_>]) -> Markup {
    html! {
        table {
            thead {
                tr {
                    th scope="col" { "When" }
                    @for line in series { th.number scope="col" { (Text(line.name)) } }
                }
            }
            tbody {
                @for (index, period) in periods.iter().enumerate() {
                    tr {
                        th scope="row" { (Text(period)) }
                        @for line in series {
                            td.number { @if let Some(count) = line.counts.get(index) { (count) } }
                        }
                    }
                }
            }
        }
    }
}
