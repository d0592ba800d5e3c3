//! Line plots in SVG.

use std::fmt::{self, Display, Formatter};

use super::COLOURS;

// The plotting area inside a 360 × 280 picture.
const LEFT: f64 = 44.0;
const RIGHT: f64 = 348.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 222.0;

pub(super) struct Point {
    /// From 0 to 1 across the plot.
    pub x: f64,
    /// In percent.
    pub y: f64,
    pub radius: f64,
    /// Shown on hover.
    pub tip: String,
}

pub(super) struct Plot<'a> {
    pub title: &'a str,
    pub x_title: &'a str,
    pub y_title: &'a str,
    /// A position, its label, and a note under that.
    pub x_ticks: Vec<(f64, String, String)>,
    /// One line for each model.
    pub series: Vec<Vec<Point>>,
    /// Whether to show the whole range, with the line where y equals x.
    pub diagonal: bool,
}

impl Plot<'_> {
    /// The lowest and highest label of the y axis and the step between labels, in round numbers.
    fn y_axis(&self) -> (u8, u8, usize) {
        let values = self.series.iter().flatten().map(|point| point.y);
        let low = values.clone().fold(90.0, f64::min);
        let high = values.fold(low + 10.0, f64::max);
        if self.diagonal || high - low > 60.0 {
            return (0, 100, 20);
        }
        let step = if high - low > 25.0 { 10.0 } else { 5.0 };
        let (low, high) = ((low / step).floor() * step, (high / step).ceil() * step);
        (low as u8, high.min(100.0) as u8, step as usize)
    }
}

impl Display for Plot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self {
            title,
            x_title,
            y_title,
            ..
        } = self;
        let (low, high, step) = self.y_axis();
        let across = |x: f64| LEFT + x * (RIGHT - LEFT);
        let down = |y: f64| BOTTOM - (y - f64::from(low)) / f64::from(high - low) * (BOTTOM - TOP);
        writeln!(f, "<figure><figcaption>{title}</figcaption>")?;
        writeln!(
            f,
            r#"<svg viewBox="0 0 360 280" role="img" aria-label="{title}">"#
        )?;
        for label in (low..=high).step_by(step) {
            let y = down(label.into());
            writeln!(f, r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/>"#)?;
            writeln!(
                f,
                r#"<text class="y" x="{}" y="{:.1}">{label}</text>"#,
                LEFT - 6.0,
                y + 4.0
            )?;
        }
        for (x, label, note) in &self.x_ticks {
            let x = across(*x);
            writeln!(
                f,
                r#"<text x="{x:.1}" y="{}">{label}</text>"#,
                BOTTOM + 17.0
            )?;
            writeln!(
                f,
                r#"<text class="n" x="{x:.1}" y="{}">{note}</text>"#,
                BOTTOM + 31.0
            )?;
        }
        writeln!(f, r#"<text x="{}" y="274">{x_title}</text>"#, across(0.5))?;
        let middle = (TOP + BOTTOM) / 2.0;
        writeln!(
            f,
            r#"<text transform="translate(11 {middle}) rotate(-90)">{y_title}</text>"#
        )?;
        if self.diagonal {
            writeln!(
                f,
                r#"<path class="ideal" d="M{LEFT} {BOTTOM}L{RIGHT} {TOP}"/>"#
            )?;
        }
        for (index, points) in self.series.iter().enumerate() {
            write!(f, r#"<g class="s{}"><polyline points=""#, index % COLOURS)?;
            for point in points {
                write!(f, "{:.1},{:.1} ", across(point.x), down(point.y))?;
            }
            writeln!(f, r#""/>"#)?;
            for Point { x, y, radius, tip } in points {
                let (x, y) = (across(*x), down(*y));
                writeln!(
                    f,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"><title>{tip}</title></circle>"#
                )?;
            }
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg></figure>")
    }
}
