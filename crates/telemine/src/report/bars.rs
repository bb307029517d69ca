//! Bars, for any named numbers.

use super::Plot;
use super::draw::colour::{GREY, GRID, SERIES};
use super::draw::{Area, Canvas, Font, Key, Pen, Scale, WIDTH, extent, text};

const MOST_ROWS: usize = 40;

impl Plot {
    /// A row of bars for each name, with one bar for each of the `series`, in the order given.
    /// After 40 rows it says how many more there are. A NaN has no bar.
    ///
    /// ```
    /// use telemine::report::Plot;
    ///
    /// let plot = Plot::bars("Faults in May", ["faults"], [("arc", [12.0]), ("ice", [3.0])]);
    /// assert!(plot.to_svg().contains(">ice<"));
    /// ```
    pub fn bars<const N: usize>(
        title: impl Into<String>,
        series: [&str; N],
        rows: impl IntoIterator<Item = (impl AsRef<str>, [f64; N])>,
    ) -> Plot {
        let mut rest = rows.into_iter();
        let rows: Vec<_> = rest.by_ref().take(MOST_ROWS).collect();
        if rows.is_empty() {
            return Plot::empty(title, "There is nothing to show.");
        }
        let mut canvas = Canvas::default();
        let colours = || SERIES.into_iter().cycle();
        let top = canvas.legend(0.0, colours().map(Key::Patch).zip(series).filter(|_| N > 1)) + 6.0;
        let room = text::widest(rows.iter().map(|row| &row.0), Font::LABEL.size).min(420.0);
        let thickness = if N > 1 { 12.0 } else { 15.0 };
        let pitch = (thickness + 1.0) * N as f64 + 9.0;
        let area = Area::new(room + 10.0, top, WIDTH - room - 80.0, pitch * rows.len() as f64);
        let (low, high) = extent(rows.iter().flat_map(|row| row.1).chain([0.0]));
        let x = Scale::new((low, if low < high { high } else { 1.0 }), area.left, area.right);
        let ticks = x.ticks_across();
        canvas.uprights(area, ticks.iter().map(|tick| tick.0), Pen::new(GRID, 1.0));

        for (row, (name, values)) in rows.iter().enumerate() {
            let top = area.top + pitch * row as f64;
            canvas.text(
                (room, top + pitch / 2.0),
                name.as_ref(),
                Font::LABEL.ending().within(room),
            );
            for (place, (&value, colour)) in values.iter().zip(colours()).enumerate() {
                if !value.is_nan() {
                    let (zero, end) = (x.at(0.0), x.at(value.clamp(x.low, x.high)));
                    let top = top + 5.0 + (thickness + 1.0) * place as f64;
                    let bar = Area::new(zero.min(end), top, (end - zero).abs(), thickness);
                    canvas.rectangle(bar, colour);
                    canvas.text(
                        (bar.right + 5.0, bar.centre().1),
                        &text::number(value),
                        Font::SMALL,
                    );
                }
            }
        }
        canvas.uprights(area, [x.at(0.0)], Pen::new(GREY, 1.0));
        let height = canvas.bottom_axis(area, &ticks, if N == 1 { series[0] } else { "" });
        let all = rows.len() + rest.count();
        Plot::new(title, canvas, height).with_omission(rows.len(), all, "rows, the first")
    }
}
