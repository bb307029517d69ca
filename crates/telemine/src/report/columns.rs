//! A first look at a table: how each column's values are spread, and how they run.

use telemetry_prep::{Clock, Column, ColumnKind, CommandLog, Table};

use super::draw::colour::{BLUE, GREEN};
use super::draw::{Area, Canvas, Font, Path, Scale, Trace, WIDTH, extent, text};
use super::lanes::{self, LANES_PER_PLOT, Lane, THINNING, with_unit};
use super::{Plot, Report};

const ACROSS: usize = 4;
const BINS: usize = 40;
const TILE_HEIGHT: f64 = 146.0;
const MOST_TEXTS: usize = 5;
/// A column of text with more labels than this is names or remarks, and not states.
const MOST_STATES: usize = 12;

/// The plots of a table's columns.
#[derive(Debug, Clone)]
pub struct ColumnPlots<'a> {
    table: &'a Table,
    limit: usize,
}

impl<'a> ColumnPlots<'a> {
    /// For any table.
    pub fn new(table: &'a Table) -> Self {
        ColumnPlots { table, limit: 200 }
    }

    /// Sets how many columns are drawn (default 200).
    #[must_use]
    pub fn with_limit(self, columns: usize) -> Self {
        ColumnPlots { limit: columns, ..self }
    }

    fn shown(&self) -> impl Iterator<Item = &'a Column> {
        self.table.columns().iter().take(self.limit).filter(|c| c.kind() != ColumnKind::Time)
    }

    fn rows(&self) -> usize {
        self.table.columns().first().map_or(0, |column| column.values().len())
    }

    /// A histogram of each column of numbers, and the commonest values of each column of text.
    pub fn distributions(&self) -> Plot {
        const TITLE: &str = "How the values are spread";
        let (mut canvas, mut height) = (Canvas::default(), 0.0);
        for (at, column) in self.shown().enumerate() {
            let pitch = (WIDTH + 16.0) / ACROSS as f64;
            let (left, top) = (pitch * (at % ACROSS) as f64, TILE_HEIGHT * (at / ACROSS) as f64);
            let area = Area::new(left, top + 40.0, pitch - 36.0, 76.0);
            let name = with_unit(column.name(), column.unit());
            canvas.text((left, top + 12.0), &name, Font::LABEL.bold().within(area.width()));
            let present = column.present().count();
            let missing = match self.rows() - present {
                0 => String::new(),
                missing => format!(", {} missing", text::count(missing)),
            };
            let counts = format!("{}{missing}", text::counted(present, "value"));
            canvas.text((left, top + 28.0), &counts, Font::SMALL.within(area.width()));
            match column.labels() {
                Some(labels) => commonest(&mut canvas, area, column, labels),
                None if present > 0 => histogram(&mut canvas, area, column),
                None => {}
            }
            height = top + TILE_HEIGHT;
        }
        if height == 0.0 {
            return Plot::empty(TITLE, "There is no column of numbers or text.");
        }
        Plot::new(TITLE, canvas, height).with_caption(
            "Numbers are counted in 40 bins of equal width, and a bin with any value in it is \
             visible. Text shows its five commonest values, with their counts.",
        )
    }

    /// The columns against the table's first column of rising times, or else against the row, in
    /// plots of ten.
    pub fn traces(&self) -> Vec<Plot> {
        let clock = |column: &Column| {
            let notation = column.notation()?.clone();
            Some(Clock::new(column.values().to_vec()).ok()?.with_notation(notation))
        };
        let rows = || Clock::new((1..=self.rows()).map(|row| row as f64).collect()).ok();
        let timed = self.table.columns().iter().find_map(clock).map(|clock| (clock, None));
        let Some((clock, name)) = timed.or_else(|| Some((rows()?, Some("row")))) else {
            return Vec::new();
        };
        let lane = |column: &'a Column| Lane {
            name: with_unit(column.name(), column.unit()),
            trace: Some(Trace::new(&clock, column.values(), column.labels())),
            events: Vec::new(),
        };
        let is_drawn =
            |column: &&Column| column.labels().is_none_or(|all| all.len() <= MOST_STATES);
        let lanes: Vec<Lane<'_>> = self.shown().filter(is_drawn).map(lane).collect();
        let plot = |lanes: &[Lane<'_>]| {
            let mut canvas = Canvas::default();
            let height =
                lanes::draw(&mut canvas, 0.0, (&clock, name), &CommandLog::default(), lanes);
            Plot::new(lanes::title(lanes), canvas, height)
                .with_caption(format!("{THINNING} Text with over 12 values is not drawn."))
        };
        lanes.chunks(LANES_PER_PLOT).map(plot).collect()
    }

    /// The distributions and the traces.
    pub fn report(&self) -> Report {
        let columns = self.table.columns();
        let missing = columns.iter().map(|column| self.rows() - column.present().count());
        let report = Report::new("A first look")
            .with_fact("rows", text::count(self.rows()))
            .with_fact("columns", text::count(columns.len()))
            .with_fact("missing cells", text::count(missing.sum::<usize>()));
        if self.rows() == 0 {
            return report.with_text("There are no rows of data.");
        }
        report
            .with_omission(self.limit, columns.len(), "columns, the first")
            .with_plot(self.distributions())
            .with_plots(self.traces())
    }
}

fn histogram(canvas: &mut Canvas, area: Area, column: &Column) {
    let x = Scale::new(extent(column.present()), area.left, area.right);
    let mut counts = [0usize; BINS];
    for value in column.present() {
        counts[(((value - x.low) / (x.high - x.low) * BINS as f64) as usize).min(BINS - 1)] += 1;
    }
    let (most, width) = (counts.into_iter().max().unwrap_or(1), area.width() / BINS as f64);
    let mut bars = Path::default();
    for (bin, count) in counts.into_iter().enumerate().filter(|bin| bin.1 > 0) {
        let height = (area.height() * count as f64 / most as f64).max(2.0);
        let left = area.left + width * bin as f64;
        bars.add_closed(Area::new(left, area.bottom - height, width - 0.8, height).corners());
    }
    canvas.fill(&bars, BLUE);
    canvas.bottom_axis(area, &x.ticks_across(), "");
}

fn commonest(canvas: &mut Canvas, area: Area, column: &Column, labels: &[String]) {
    let mut counts: Vec<(usize, &String)> = labels.iter().map(|label| (0, label)).collect();
    column.present().for_each(|value| counts[value as usize].0 += 1);
    counts.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    for (row, &(count, label)) in counts.iter().take(MOST_TEXTS).enumerate() {
        let top = area.top + 17.0 * row as f64;
        let length = 50.0 * count as f64 / counts[0].0.max(1) as f64;
        let bar = Area::new(area.left + 118.0, top + 2.0, length.max(1.0), 11.0);
        canvas.text((area.left, bar.centre().1), label, Font::SMALL.within(112.0));
        canvas.rectangle(bar, GREEN);
        canvas.text((bar.right + 4.0, bar.centre().1), &text::count(count), Font::SMALL);
    }
}
