//! Lines up text in columns.

/// One line for each row. The columns listed in `numeric` are aligned to the right.
pub fn lines(rows: &[Vec<String>], numeric: &[usize]) -> Vec<String> {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
        .map(width)
        .collect();
    let pad = |(column, cell): (usize, &String)| match numeric.contains(&column) {
        true => format!("{cell:>0$}", widths[column]),
        false => format!("{cell:<0$}", widths[column]),
    };
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row.iter().enumerate().map(pad).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Cuts the middle out of text that is wider than this.
pub fn shorten(text: &str, width: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= width {
        return text.to_owned();
    }
    let (start, end) = (
        &letters[..width / 2],
        &letters[letters.len() + 1 - width / 2..],
    );
    String::from_iter([start, &['…'], end].concat())
}
