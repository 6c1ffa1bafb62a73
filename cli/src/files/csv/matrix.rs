//! A square table of costs, where the row is from and the column is to.

use anyhow::{Result, ensure};
use tourloom::{MAX_MATRIX_STOPS, Problem};

use super::number::{DecimalMark, Notation};
use super::{Rows, readings};
use crate::files::{Span, Text};
use crate::input::{Input, Layout, Positions};
use crate::markup::quoted;

/// Where the costs lie in the text.
pub struct Table {
    delimiter: u8,
    /// The row of labels, if there is one.
    header: Option<Span>,
    rows: Vec<Span>,
    /// 1 if labels head the rows, and otherwise 0.
    indent: usize,
}

/// What is needed of a row to tell labels from costs.
#[derive(Clone)]
struct Outline {
    span: Span,
    first: String,
    cells: usize,
    filled: usize,
}

pub fn read(text: &Text, decimal: Option<DecimalMark>) -> Result<Input> {
    let mut rows = reading(text);
    let (table, names) = Table::find(&mut rows)?;
    let count = table.rows.len();
    ensure!(count <= MAX_MATRIX_STOPS, "{count} rows are past the limit of {MAX_MATRIX_STOPS} for a matrix");
    let notation =
        Notation::new(if decimal.is_some() { decimal } else { table.decimal_mark(&mut rows)? }, table.delimiter);
    let mut costs = Vec::new();
    costs.try_reserve_exact(count * count)?;
    for (from, span) in table.rows.iter().enumerate() {
        let cells = rows.revisit(span)?;
        for to in 0..count {
            costs.push(match cells.cell(table.indent + to) {
                _ if from == to => 0.0,
                "" | "∞" => f64::INFINITY,
                cell => notation.read(cell).map_err(|why| text.fault(span.start, format!("the cost {why}")))?,
            });
        }
    }
    let problem = Problem::from_matrix(count, costs).map_err(|error| text.fault_in(&table.rows, &error))?;
    let notes = Vec::from_iter(table.doubt(&mut rows)?);
    Ok(Input { names, notes, ..Input::new(problem, Positions::InProblem, Layout::Matrix(table)) })
}

/// A reader for the first delimiter that splits the last line, which is never a title.
fn reading(text: &Text) -> Rows<'_> {
    let last = text.span_of(text.trim_end_matches(['\r', '\n', ' ']).rsplit(['\r', '\n']).next().unwrap_or(text));
    let splits = |mut rows| Rows::revisit(&mut rows, &last).is_ok_and(|row| row.cells.len() > 1).then_some(rows);
    readings(text).find_map(splits).unwrap_or_else(|| Rows::new(text, b','))
}

/// The rows of the table, without titles and blank rows.
fn outline(rows: &mut Rows) -> Result<Vec<Outline>> {
    let mut outline = Vec::new();
    rows.seek(0)?;
    while let Some(span) = rows.advance()? {
        outline.push(Outline { span, first: rows.cell(0).to_owned(), cells: rows.cells.len(), filled: rows.filled() });
    }
    let is_title = |row: &&Outline| row.filled == 1 && is_text(&row.first);
    let table: Vec<Outline> = outline.iter().filter(|row| row.filled > 0).skip_while(is_title).cloned().collect();
    // A row of empty cells is a stop that cannot be left, if only that makes the matrix square.
    let is_full = table.len() > 1 && table.iter().all(|row| row.filled == table.len());
    Ok(if !is_full && outline.iter().all(|row| row.cells == outline.len()) { outline } else { table })
}

fn is_text(cell: &str) -> bool {
    let is_number = |mark| Notation::new(Some(mark), b',').read(cell).is_ok();
    !matches!(cell, "" | "∞") && !is_number(DecimalMark::Point) && !is_number(DecimalMark::Comma)
}

/// Whether `cells` are text, or whole numbers that count up by one. If `shuffled`, as `-o` leaves them, in any order.
fn are_labels(cells: &[&str], shuffled: bool) -> bool {
    let mut numbers: Option<Vec<u32>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    numbers.iter_mut().filter(|_| shuffled).for_each(|numbers| numbers.sort_unstable());
    match numbers.as_deref() {
        Some([only]) => *only == 0,
        Some(numbers) => !numbers.is_empty() && numbers.array_windows().all(|[a, b]| a.checked_add(1) == Some(*b)),
        None => cells.iter().any(|cell| is_text(cell)) && !cells.contains(&""),
    }
}

/// Whether labels head the columns, and whether they head the rows.
///
/// `top` and `side` are the first row and column, and `corner` the first two cells of the first two rows. `wide` is
/// whether the rows have a cell to spare.
fn labelling(top: &[&str], side: &[&str], corner: [[&str; 2]; 2], wide: bool) -> Result<(bool, bool), String> {
    let mismatch = |top: &[&str]| {
        let mut pairs = top.iter().zip(&side[1..]);
        pairs.find(|(a, b)| a.to_lowercase() != b.to_lowercase()).map(|(a, b)| [quoted(a), quoted(b)])
    };
    // Text in the corner is a heading, unless it fills the diagonal, as "-" may, or nothing else is labelled.
    let heading = is_text(top[0]) && top[0] != corner[1][1];
    // An empty corner is more likely a cost if the diagonal is empty too.
    if top.len() == side.len() && (heading || top[0].is_empty() && are_labels(&top[1..], !corner[1][1].is_empty())) {
        match mismatch(&top[1..]) {
            None => return Ok((true, true)),
            Some([column, row]) if top[1..].iter().any(|cell| is_text(cell)) => {
                return Err(format!(
                    "the column {column} stands where the rows have {row}: label both in the same order"
                ));
            }
            Some(_) => {}
        }
    }
    // Numbers along one side only may be the costs of a matrix that is not square, unless a zero diagonal follows.
    let alone = |cells: &[&str], diagonal: &str| {
        are_labels(cells, true) && (is_text(cells[0]) || diagonal.trim_matches(['0', '.', ',']).is_empty())
    };
    let tall = top.len() + 1 == side.len();
    Ok(match () {
        // R leaves the corner out.
        _ if tall && are_labels(top, true) && mismatch(top).is_none() => (true, true),
        _ if tall && alone(top, corner[1][0]) => (true, false),
        _ => (false, (wide || heading && is_text(corner[1][0])) && alone(side, corner[0][1])),
    })
}

impl Table {
    /// Tells the labels from the costs, and checks that the costs are square.
    fn find(rows: &mut Rows) -> Result<(Self, Vec<String>)> {
        let (text, delimiter, outline) = (rows.text, rows.delimiter, outline(rows)?);
        ensure!(!outline.is_empty(), "no stops: no row has costs with commas, semicolons or tabs between them");
        let first = rows.revisit(&outline[0].span)?.cells.clone();
        let top: Vec<&str> = first.iter().take(outline[0].filled.max(1)).map(str::trim).collect();
        let side: Vec<&str> = outline.iter().map(|row| row.first.as_str()).collect();
        let second = rows.revisit(&outline[1 % outline.len()].span)?;
        let corner = [[top[0], top.get(1).unwrap_or(&"")], [second.cell(0), second.cell(1)]];
        let wide = outline.iter().any(|row| row.filled > side.len());
        let (headed, indented) =
            labelling(&top, &side, corner, wide).map_err(|why| text.fault(outline[0].span.start, why))?;
        let indent = usize::from(indented);
        let labels = match (headed, indented) {
            (_, true) => &side[usize::from(headed)..],
            (true, false) => &top[..],
            (false, false) => &[],
        };
        let rows = &outline[usize::from(headed)..];
        let width = indent + rows.len();
        let ragged = |row: &&Outline| row.cells < width || row.filled > width;
        if let Some(row) = rows.iter().find(ragged) {
            let why = format!(
                "a matrix of {} rows must be square, but this row has {} costs",
                rows.len(),
                row.cells - indent
            );
            return Err(text.fault(row.span.start, why));
        }
        let header = headed.then(|| outline[0].span.clone());
        let table = Self { delimiter, header, rows: rows.iter().map(|row| row.span.clone()).collect(), indent };
        Ok((table, labels.iter().map(|&label| label.to_owned()).collect()))
    }

    /// The mark of the first cost that shows it.
    fn decimal_mark(&self, rows: &mut Rows) -> Result<Option<DecimalMark>> {
        let text = rows.text;
        for span in self.rows.iter().filter(|&span| self.delimiter != b',' || text[span.clone()].contains(['.', '"'])) {
            let row = rows.revisit(span)?;
            let marked = row.cells.iter().skip(self.indent).filter(|cell| cell.contains(['.', ',']));
            if let Some(mark) = marked.map(str::trim).find_map(DecimalMark::proved_by) {
                return Ok(Some(mark));
            }
        }
        Ok(None)
    }

    /// A warning if the first row may have been meant as labels, such as the numbers of customers.
    fn doubt(&self, rows: &mut Rows) -> Result<Option<String>> {
        let [first, second, ..] = &self.rows[..] else { return Ok(None) };
        let top = rows.revisit(first)?;
        let numbers: Option<Vec<u64>> = (1..self.rows.len()).map(|column| top.cell(column).parse().ok()).collect();
        let (is_cornerless, next) = (self.indent == 0 && top.cell(0).is_empty(), top.cell(1).to_owned());
        let second = rows.revisit(second)?;
        let ascends = second.cell(0) == next && numbers.is_some_and(|all| all.len() > 2 && all.is_sorted_by(u64::lt));
        let doubtful = is_cornerless && (ascends || !second.cell(1).is_empty());
        Ok(doubtful.then(|| {
            "the first row is read as costs: if it holds labels, put a heading in its empty corner".to_owned()
        }))
    }

    /// The same table with just the rows and the columns of `order`, so that it still holds the same costs.
    pub fn reordered(&self, text: &Text, order: &[u32]) -> Result<String> {
        let mut rows = Rows::new(text, self.delimiter);
        let mut permuted = |span: &Span, is_header: bool| -> Result<String> {
            let row = rows.revisit(span)?;
            let (cells, indent) =
                (row.as_written(span), if is_header { row.filled() - self.rows.len() } else { self.indent });
            let moved = order.iter().map(|&stop| indent + stop as usize);
            let columns = (0..indent).chain(moved).chain(indent + self.rows.len()..cells.len());
            Ok(columns.map(|column| cells[column]).collect::<Vec<_>>().join(&char::from(self.delimiter).to_string()))
        };
        let header = self.header.iter().map(|span| (span, true));
        let moved = header.chain(order.iter().map(|&stop| (&self.rows[stop as usize], false)));
        let moved: Vec<String> = moved.map(|(span, is_header)| permuted(span, is_header)).collect::<Result<_>>()?;
        let slots: Vec<Span> = self.header.iter().chain(&self.rows).cloned().collect();
        Ok(text.refill(&slots, moved.iter()))
    }
}
