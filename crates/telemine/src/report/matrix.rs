//! A grid of named rows and columns, of which few cells are filled.

use std::collections::HashMap;

use super::Plot;
use super::draw::colour::{INK, WASH, WHITE, blues, share};
use super::draw::{Area, Canvas, Font, Path, Pen, WIDTH, extent, text};

const MOST_ROWS: usize = 60;
const MOST_COLUMNS: usize = 150;
const NARROWEST: f64 = 15.0;

/// The names along one side that are drawn.
pub(super) struct Side<'a> {
    names: Vec<&'a str>,
    all: usize,
}

impl<'a> Side<'a> {
    /// All the `names` if they are few, and otherwise up to `most` of those that are most `used`.
    fn new(names: &[&'a str], used: impl Iterator<Item = &'a str>, most: usize) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        used.for_each(|name| *uses.entry(name).or_default() += 1);
        let is_kept = |at: &usize| names.len() <= 30 || uses.contains_key(names[*at]);
        let mut kept: Vec<usize> = (0..names.len()).filter(is_kept).collect();
        kept.sort_by_key(|&at| std::cmp::Reverse(uses.get(names[at]).copied()));
        kept.truncate(most);
        kept.sort_unstable();
        Side { names: kept.into_iter().map(|at| names[at]).collect(), all: names.len() }
    }
}

/// Where each cell lies. Columns that do not fit across continue in another band below.
pub(super) struct Grid<'a> {
    rows: Side<'a>,
    columns: Side<'a>,
    /// The top of each row within a band, and the first cell of each column.
    offsets: HashMap<&'a str, f64>,
    heads: HashMap<&'a str, Area>,
    pub(super) bottom: f64,
}

impl<'a> Grid<'a> {
    /// Draws the names and the empty cells, from `top` down.
    pub(super) fn draw(
        canvas: &mut Canvas,
        mut top: f64,
        [rows, columns]: [&[&'a str]; 2],
        filled: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    ) -> Self {
        let rows = Side::new(rows, filled.clone().map(|cell| cell.0), MOST_ROWS);
        let in_rows = filled.filter(|cell| rows.names.contains(&cell.0));
        let columns = Side::new(columns, in_rows.map(|cell| cell.1), MOST_COLUMNS);
        let left = text::widest(&rows.names, Font::LABEL.size).min(240.0).ceil() + 8.0;
        let count = columns.names.len().max(1);
        let bands = count.div_ceil(((WIDTH - left) / NARROWEST) as usize);
        let width = ((WIDTH - left) / count.div_ceil(bands) as f64).floor();
        let needed = text::widest(&columns.names, Font::LABEL.size) + 6.0;
        // Names read best level, even at the cost of a few letters.
        let is_level = needed <= width || width >= 110.0;
        let width = width.min(if is_level { needed.max(72.0).ceil() } else { 48.0 });
        let height = width.clamp(18.0, if rows.names.len() > 16 { 22.0 } else { 30.0 });
        let places = rows.names.iter().enumerate();
        let offsets: HashMap<_, _> = places.map(|(at, &row)| (row, height * at as f64)).collect();

        let mut heads = HashMap::new();
        for band in columns.names.chunks(count.div_ceil(bands)) {
            let room = if is_level {
                width - 6.0
            } else {
                text::widest(band, Font::LABEL.size).min(190.0)
            };
            top += if is_level { 24.0 } else { room.ceil() + 14.0 };
            let area =
                Area::new(left, top, width * band.len() as f64, height * offsets.len() as f64);
            canvas.rectangle(area, WASH);
            let mut lines = Path::default();
            for (at, &name) in band.iter().enumerate() {
                let head = Area::new(left + width * at as f64, top, width, height);
                let (x, font) = (head.centre().0, Font::LABEL.within(room));
                match is_level {
                    true => canvas.text((x, top - 10.0), name, font.centred()),
                    false => canvas.text((x, top - 6.0), name, font.upright()),
                }
                lines.add([(head.right, top), (head.right, area.bottom)]);
                heads.insert(name, head);
            }
            for name in &rows.names {
                let (y, font) = (top + offsets[name], Font::LABEL.ending().within(left - 8.0));
                canvas.text((left - 8.0, y + height / 2.0), name, font);
                lines.add([(left, y), (area.right, y)]);
            }
            canvas.stroke(&lines, Pen::new(WHITE, 2.0));
            top = area.bottom + 4.0;
        }
        Grid { rows, columns, offsets, heads, bottom: top }
    }

    /// The inside of a cell, unless it is left out.
    pub(super) fn cell(&self, row: &str, column: &str) -> Option<Area> {
        let (head, offset) = (self.heads.get(column)?, self.offsets.get(row)?);
        let (left, top) = (head.left + 1.0, head.top + offset + 1.0);
        Some(Area::new(left, top, head.width() - 2.0, head.height() - 2.0))
    }

    /// Says on `plot` what is left out, given what the rows and the columns are.
    pub(super) fn with_omissions(&self, plot: Plot, nouns: [&str; 2], filling: &str) -> Plot {
        let sides = [(&self.rows, MOST_ROWS), (&self.columns, MOST_COLUMNS)];
        sides.into_iter().zip(nouns).fold(plot, |plot, ((side, most), noun)| {
            let which = match side.names.len() == most {
                true => format!("{noun}, those with the most {filling}"),
                false => format!("{noun}; the others have no {filling} here"),
            };
            plot.with_omission(side.names.len(), side.all, &which)
        })
    }
}

/// Fills a cell by its value's place in `range`, and returns the colour that shows against it.
pub(super) fn shade(
    canvas: &mut Canvas,
    cell: Area,
    value: f64,
    range: (f64, f64),
) -> &'static str {
    let share = share(value, range);
    canvas.rectangle(cell, &blues(share));
    if share > 0.5 { WHITE } else { INK }
}

/// Writes a cell's value in it, if there is room.
pub(super) fn write_value(canvas: &mut Canvas, cell: Area, value: f64, colour: &'static str) {
    let label = text::number(value);
    if text::width(&label, Font::SMALL.size) <= cell.width() {
        canvas.text(cell.centre(), &label, Font::SMALL.centred().in_colour(colour));
    }
}

impl Plot {
    /// A matrix with a shaded cell for each row name, column name and value. `quantity` says what
    /// the values are. Names that are numbers come first, in order, and the others as given. It
    /// keeps the fullest 60 rows and 150 columns, and says so.
    pub fn matrix<'a>(
        title: impl Into<String>,
        quantity: &str,
        cells: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
    ) -> Plot {
        let cells: Vec<_> = cells.into_iter().filter(|cell| !cell.2.is_nan()).collect();
        if cells.is_empty() {
            return Plot::empty(title, "There is nothing to show.");
        }
        let names = |of: fn(&(&'a str, &'a str, f64)) -> &'a str| {
            let mut seen = std::collections::HashSet::new();
            let mut names: Vec<_> =
                cells.iter().map(of).filter(|name| seen.insert(*name)).collect();
            let number = |name: &str| name.parse().unwrap_or(f64::INFINITY);
            names.sort_by(|a, b| number(a).total_cmp(&number(b)));
            names
        };
        let (mut canvas, range) = (Canvas::default(), extent(cells.iter().map(|cell| cell.2)));
        let top = canvas.colour_bar(0.0, quantity, range, blues);
        let sides = [&names(|cell| cell.0)[..], &names(|cell| cell.1)];
        let grid = Grid::draw(&mut canvas, top, sides, cells.iter().map(|cell| (cell.0, cell.1)));
        for &(row, column, value) in &cells {
            let Some(cell) = grid.cell(row, column) else { continue };
            canvas.with_tip(&format!("{row}, {column}: {}", text::number(value)), |canvas| {
                let colour = shade(canvas, cell, value, range);
                write_value(canvas, cell, value, colour);
            });
        }
        grid.with_omissions(Plot::new(title, canvas, grid.bottom), ["rows", "columns"], "cells")
    }
}
