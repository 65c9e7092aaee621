//! A table whose first column holds names and whose others hold figures.

pub struct Table {
    /// The first is the heading.
    pub lines: Vec<Vec<String>>,
}

impl Table {
    pub fn text(&self) -> String {
        let width = |column: usize| {
            let cells = self.lines.iter().filter_map(|line| line.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        let mut text = String::new();
        for line in &self.lines {
            let padded = line.iter().enumerate().map(|(column, cell)| match column {
                0 => format!("{cell:<0$}", width(0)),
                _ => format!(" {cell:>0$}", width(column)),
            });
            text += padded.collect::<String>().trim_end();
            text.push('\n');
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<String> = self
            .lines
            .iter()
            .map(|line| format!("| {} |\n", line.join(" | ")))
            .collect();
        lines.insert(
            1,
            format!("|---|{}\n", "--:|".repeat(self.lines[0].len() - 1)),
        );
        lines.concat()
    }
}
