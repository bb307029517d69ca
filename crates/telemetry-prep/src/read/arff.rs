//! Weka's attribute-relation files, dense and sparse.

use std::borrow::Cow;

use super::number::{self, DecimalMark};
use super::records::{Flaw, lines, push_field};
use super::{ReadError, Reader, Source, typing};
use crate::memory::Limit;
use crate::states::{Dictionary, Texts};
use crate::table::Origin;
use crate::{Column, DateOrder, Table};

#[derive(Debug)]
enum Kind {
    Numeric,
    /// The declared values; a sparse row leaves out the first.
    Nominal(Dictionary),
    Text,
    Date(Option<DateOrder>),
}

struct Attribute {
    name: String,
    kind: Kind,
    cells: Texts,
}

/// A word of a line; `None` is a bare `?`, the missing value.
type Token<'a> = Option<Cow<'a, str>>;

/// Takes the next word off `rest`. Commas and white space part words, a brace is a word, and `%`
/// starts a comment.
fn next_token<'a>(rest: &mut &'a str) -> Result<Option<Token<'a>>, Flaw> {
    let text = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    let end = match text.chars().next() {
        None | Some('%') => return Ok(None),
        Some('{' | '}') => 1,
        Some(quote @ ('\'' | '"')) => {
            let (mut word, mut chars) = (String::new(), text[1..].chars());
            loop {
                word.push(match chars.next().ok_or(Flaw::OpenQuote)? {
                    c if c == quote => break,
                    '\\' => chars.next().map_or('\\', |c| if "ntr".contains(c) { ' ' } else { c }),
                    c => c,
                });
            }
            *rest = chars.as_str();
            return Ok(Some(Some(word.into())));
        }
        Some(_) => {
            text.find(|c: char| c.is_whitespace() || ",{}%".contains(c)).unwrap_or(text.len())
        }
    };
    *rest = &text[end..];
    Ok(Some(Some(&text[..end]).filter(|word| *word != "?").map(Cow::from)))
}

fn tokens(mut line: &str) -> Result<Vec<Token<'_>>, Flaw> {
    let mut words = Vec::new();
    while let Some(word) = next_token(&mut line)? {
        push_field(&mut words, word)?;
    }
    Ok(words)
}

impl Attribute {
    fn declared(words: &[Token<'_>]) -> Result<Self, String> {
        let words: Vec<&str> = words.iter().map(|word| word.as_deref().unwrap_or("?")).collect();
        let [name, kind, rest @ ..] = words.as_slice() else {
            return Err("an @attribute needs a name and a type".into());
        };
        let kind = match (kind.to_lowercase().as_str(), rest) {
            ("numeric" | "real" | "integer", _) => Kind::Numeric,
            ("string", _) => Kind::Text,
            ("{", [values @ .., "}"]) => {
                let mut declared = Dictionary::default();
                values.iter().for_each(|value| _ = declared.code(value));
                Kind::Nominal(declared)
            }
            ("date", format) => {
                Kind::Date(format.first().and_then(|format| match format.chars().next()? {
                    'd' => Some(DateOrder::DayFirst),
                    'M' => Some(DateOrder::MonthFirst),
                    _ => Some(DateOrder::YearFirst),
                }))
            }
            _ => {
                return Err(format!(
                    "the type {kind:?} is not numeric, string, date or a closed list in braces"
                ));
            }
        };
        Ok(Attribute { name: (*name).into(), kind, cells: Texts::default() })
    }

    fn push(&mut self, cell: Option<&str>) -> Result<(), String> {
        let misfit = |cell: &str, wanted: &str| {
            format!("{cell:.60?} is not {wanted} for the attribute {:?}", self.name)
        };
        match (&self.kind, cell) {
            (Kind::Numeric, Some(cell)) => {
                let value = number::parse(cell, DecimalMark::Point)
                    .or_else(|| number::is_missing_number(cell).then_some(f64::NAN));
                self.cells
                    .codes
                    .push(value.ok_or_else(|| misfit(cell, "a number, as it must be"))?);
            }
            (Kind::Nominal(values), Some(cell)) if !values.contains(cell) => {
                return Err(misfit(cell, "among the values declared"));
            }
            _ => self.cells.push(cell),
        }
        Ok(())
    }

    /// What a sparse row means by leaving the attribute out.
    fn zero(&self) -> Token<'static> {
        match &self.kind {
            Kind::Numeric => Some("0".into()),
            Kind::Nominal(values) => values.labels().first().cloned().map(Cow::from),
            Kind::Text | Kind::Date(_) => None,
        }
    }
}

/// A row's cells, and whether it ended with a weight.
fn row<'a>(
    mut words: Vec<Token<'a>>,
    attributes: &[Attribute],
) -> Result<(Vec<Token<'a>>, bool), String> {
    let is = |word: &Token<'_>, brace: &str| word.as_deref() == Some(brace);
    let weighted =
        matches!(words.as_slice(), [_, .., open, _, close] if is(open, "{") && is(close, "}"));
    words.truncate(words.len() - if weighted { 3 } else { 0 });
    if let [open, pairs @ .., close] = words.as_slice()
        && is(open, "{")
        && is(close, "}")
    {
        let mut cells: Vec<Token<'a>> = attributes.iter().map(Attribute::zero).collect();
        for pair in pairs.chunks(2) {
            let index = pair[0].as_ref().and_then(|index| index.parse::<usize>().ok());
            let (Some(cell), [_, value]) = (index.and_then(|index| cells.get_mut(index)), pair)
            else {
                return Err(
                    "a sparse row holds pairs of an attribute's number, from 0, and a value".into(),
                );
            };
            cell.clone_from(value);
        }
        words = cells;
    }
    Ok((words, weighted))
}

pub(super) fn read(
    source: &Source,
    reader: &Reader,
    notes: &mut Vec<String>,
) -> Result<Table, ReadError> {
    let (file, text) = (source.name(), reader.text_of(source, notes)?);
    let (mut attributes, mut origin) = (Vec::new(), Origin::named(file));
    let (mut in_data, mut rows, mut any_weights) = (false, 0, false);
    for (line, content) in lines(&text) {
        let failed = |problem: String| ReadError::line(file, line, problem);
        let words = tokens(content).map_err(|problem| failed(problem.to_string()))?;
        let Some(first) = words.first() else { continue };
        if in_data {
            let (cells, weighted) = row(words, &attributes).map_err(failed)?;
            if cells.len() != attributes.len() {
                return Err(ReadError::Ragged {
                    file: file.into(),
                    line,
                    found: cells.len(),
                    expected: attributes.len(),
                });
            }
            for (attribute, cell) in attributes.iter_mut().zip(&cells) {
                attribute
                    .push(
                        cell.as_deref()
                            .filter(|cell| reader.missing_texts.iter().all(|word| word != cell)),
                    )
                    .map_err(failed)?;
            }
            origin.push(rows, line);
            (rows, any_weights) = (rows + 1, any_weights || weighted);
            continue;
        }
        match first.as_deref().unwrap_or("").to_lowercase().as_str() {
            "@relation" => {}
            "@attribute" => attributes.push(Attribute::declared(&words[1..]).map_err(failed)?),
            "@data" => {
                // A sparse row is a few bytes, however many attributes there are.
                let is_row = |line: &&str| !line.is_empty() && !line.starts_with('%');
                let rows = lines(&text).skip(line).map(|line| line.1.trim_start()).filter(is_row);
                let cells = rows.count() as f64 * attributes.len() as f64;
                Limit::VALUES
                    .admit("the table's cells", cells, "export fewer rows or attributes")
                    .map_err(|error| ReadError::file(file, error))?;
                in_data = true;
            }
            _ => return Err(failed("expected @relation, @attribute or @data".into())),
        }
    }
    if !in_data || attributes.is_empty() {
        return Err(ReadError::file(
            file,
            "there is no @attribute or no @data line; the file is cut short",
        ));
    }
    if any_weights {
        notes.push("the rows' weights are not used".into());
    }
    let column = |Attribute { name, kind, cells }| match kind {
        Kind::Numeric => Column::from_numbers(name, cells.codes),
        Kind::Nominal(_) | Kind::Text => cells.into_column(name),
        Kind::Date(order) => {
            let (mut column, mut conventions) = (cells.into_column(name), reader.conventions);
            conventions.order.given = conventions.order.given.or(order);
            typing::settle(&mut column, conventions, &origin, notes);
            column
        }
    };
    Ok(Table { columns: attributes.into_iter().map(column).collect(), origin })
}
