//! Draws the saved figures as one SVG chart.
//!
//! Each goal is a row, scaled so that all limits lie on one line, with a mark for each program or processor.
//! The chart paints its own background, so it reads the same on any page, in the colours that the reader prefers.

use std::fmt::Write;

use super::results::{ALLOWANCE, Goal, figure};

const WIDTH: f64 = 960.0;
const TOP: f64 = 78.0;
const ROW_HEIGHT: f64 = 34.0;
/// Where zero and the limits are.
const ZERO: f64 = 440.0;
const LIMIT: f64 = 640.0;
/// A mark further out than this many limits is drawn there; its figure tells the rest.
const FARTHEST: f64 = 1.5;
const FIGURES: f64 = 756.0;

const STYLE: &str = "\
svg{font:13px system-ui,sans-serif;--paper:#fff;--ink:#1f2328;--band:#f2f4f7;--tuned:#0969da;--aside:#9a6700;--miss:#cf222e}\
@media(prefers-color-scheme:dark){svg{--paper:#0d1117;--ink:#e6edf3;--band:#171d26;--tuned:#58a6ff;--aside:#e3b341;--miss:#ff7b72}}\
text{fill:var(--ink)}line{stroke:var(--ink)}.paper{fill:var(--paper)}.band{fill:var(--band)}\
.tuned{fill:var(--tuned)}.aside{fill:var(--aside)}.miss{fill:var(--miss);font-weight:600}\
.small{font-size:12px}.end{text-anchor:end}";

/// The figures of one goal: for the tuned programs, then for those held aside.
struct Row<'a> {
    what: &'a str,
    limit: f64,
    sets: [Vec<&'a Goal>; 2],
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('`', "")
}

fn mark(is_aside: bool, class: &str, (x, y): (f64, f64), title: &str) -> String {
    let title = format!("<title>{}</title>", escape(title));
    match is_aside {
        true => format!(r#"<path class="{class}" d="M{x:.1} {y}m0 -5l5 5l-5 5l-5 -5z">{title}</path>"#),
        false => format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y}" r="4">{title}</circle>"#),
    }
}

fn text(class: &str, (x, y): (f64, f64), content: &str) -> String {
    format!(r#"<text class="{class}" x="{x:.1}" y="{y}">{}</text>"#, escape(content))
}

fn class_of(is_aside: bool, is_met: bool) -> &'static str {
    match (is_met, is_aside) {
        (false, _) => "miss",
        (true, true) => "aside",
        (true, false) => "tuned",
    }
}

/// Each goal comes with whether it is of the programs held aside.
pub fn draw(goals: &[(bool, Goal)]) -> String {
    let mut rows: Vec<Row> = Vec::new();
    for (is_aside, goal) in goals {
        let (what, _) = goal.what_and_case();
        let index = rows.iter().position(|row| row.what == what).unwrap_or_else(|| {
            rows.push(Row { what, limit: goal.limit, sets: Default::default() });
            rows.len() - 1
        });
        rows[index].sets[usize::from(*is_aside)].push(goal);
    }
    let bottom = TOP + ROW_HEIGHT * rows.len() as f64;
    let height = bottom + 12.0;
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img">"#),
        format!("<title>EmbCC's figures beside its goals</title><style>{STYLE}</style>"),
        format!(r#"<rect class="paper" width="{WIDTH}" height="{height}"/>"#),
        text("", (12.0, 24.0), "Each row is scaled to its goal. Further left is better."),
    ];
    for (x, is_aside, is_met, label) in [
        (ZERO + 6.0, false, true, "tuned to"),
        (ZERO + 106.0, true, true, "held aside, allowed 10% more"),
        (ZERO + 336.0, false, false, "missed"),
    ] {
        parts.extend([
            mark(is_aside, class_of(is_aside, is_met), (x, 20.0), label),
            text("", (x + 10.0, 24.0), label),
        ]);
    }
    parts.extend((0..).zip(&rows).map(|(index, row)| row.draw(index)));
    let allowed = ZERO + (LIMIT - ZERO) * ALLOWANCE;
    for (x, dashes, class, label) in
        [(ZERO, "1 3", "small", "0"), (LIMIT, "none", "small end", "goal"), (allowed, "4 3", "small", "+10%")]
    {
        parts.push(format!(
            r#"<line x1="{x:.1}" x2="{x:.1}" y1="{TOP}" y2="{bottom}" stroke-dasharray="{dashes}"/>"#
        ));
        parts.push(text(class, (x, TOP - 8.0), label));
    }
    parts.push(text("small end", (ZERO - 12.0, TOP - 8.0), "at most"));
    parts.push(text("small", (FIGURES, TOP - 8.0), "the worst, and where"));
    parts.push("</svg>\n".into());
    parts.join("\n")
}

impl Row<'_> {
    fn draw(&self, index: u32) -> String {
        let (top, mut svg) = (TOP + ROW_HEIGHT * f64::from(index), String::new());
        if index.is_multiple_of(2) {
            _ = write!(svg, r#"<rect class="band" y="{top}" width="{WIDTH}" height="{ROW_HEIGHT}"/>"#);
        }
        svg += &text("", (12.0, top + 22.0), self.what);
        svg += &text("end", (ZERO - 12.0, top + 22.0), &figure(self.limit));
        for (is_aside, goals) in [false, true].into_iter().zip(&self.sets) {
            let is_alone = self.sets[usize::from(!is_aside)].is_empty();
            let y = top + if is_alone { 17.0 } else { 10.0 + 14.0 * f64::from(u8::from(is_aside)) };
            let label = |goal: &Goal| format!("{} {}", figure(goal.measured), goal.what_and_case().1);
            let class = |goal: &Goal| class_of(is_aside, goal.is_met(is_aside));
            for goal in goals {
                let x = ZERO + (LIMIT - ZERO) * (goal.measured / self.limit).min(FARTHEST);
                svg += &mark(is_aside, class(goal), (x, y), &label(goal));
            }
            if let Some(worst) =
                goals.iter().max_by(|first, second| first.measured.total_cmp(&second.measured))
            {
                svg += &text(&format!("small {}", class(worst)), (FIGURES, y + 4.0), &label(worst));
            }
        }
        svg
    }
}

#[cfg(test)]
mod tests {
    use super::{Goal, draw};

    #[test]
    fn a_loss_is_shown_and_what_is_held_aside_has_an_allowance() {
        let goal = |is_aside, case, measured| (is_aside, Goal::new("size <`-Oz`>", case, 0.5, measured));
        let svg = draw(&[goal(false, "a", 0.25), goal(false, "b", 0.525), goal(true, "c", 0.525)]);
        assert_eq!(svg.matches("size &lt;-Oz>").count(), 1);
        assert!(svg.contains(r#"<circle class="tuned" cx="540.0""#), "{svg}");
        assert!(svg.contains(r#"<circle class="miss" cx="650.0""#), "{svg}");
        assert!(svg.contains(r#"<path class="aside" d="M650.0"#), "{svg}");
    }
}
