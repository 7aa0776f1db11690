//! How a column keeps its text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Cells that are added one by one start a new block past this size.
const BLOCK_BYTES: usize = 1 << 24;

/// A column's cells, in runs that can be read from a file at once and then joined without copying.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    runs: Vec<Run>,
}

/// Cells end to end in one string. Columns share a block, since a few large allocations cost far
/// less than many small ones.
#[derive(Debug)]
pub(super) struct Block {
    text: String,
    /// Where each cell starts, and where the last ends.
    bounds: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Run {
    first_row: usize,
    block: Arc<Block>,
    cells: Range<usize>,
}

impl Block {
    pub fn with_capacity(cells: usize, bytes: usize) -> Self {
        let mut bounds = Vec::with_capacity(cells + 1);
        bounds.push(0);
        let text = String::with_capacity(bytes);
        Self { text, bounds }
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        let end = u32::try_from(self.text.len());
        self.bounds
            .push(end.expect("files and new cells are limited to 1 GB"));
    }

    /// The text of neighbouring cells.
    fn text(&self, cells: Range<usize>) -> &str {
        &self.text[self.bounds[cells.start] as usize..self.bounds[cells.end] as usize]
    }
}

impl Cells {
    pub fn append(&mut self, block: Arc<Block>, cells: Range<usize>) {
        let first_row = self.len();
        self.runs.push(Run {
            first_row,
            block,
            cells,
        });
    }

    pub fn len(&self) -> usize {
        let last = self.runs.last();
        last.map_or(0, |run| run.first_row + run.cells.len())
    }

    pub fn get(&self, row: usize) -> &str {
        let run = &self.runs[self.runs.partition_point(|run| run.first_row <= row) - 1];
        let at = run.cells.start + row - run.first_row;
        run.block.text(at..at + 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_run().flatten()
    }

    /// The same cells, for a loop that must be tight.
    pub fn by_run(&self) -> impl Iterator<Item = impl Iterator<Item = &str> + Clone> + Clone {
        self.runs.iter().map(|Run { block, cells, .. }| {
            let bounds = block.bounds[cells.start..=cells.end].windows(2);
            bounds.map(|pair| &block.text[pair[0] as usize..pair[1] as usize])
        })
    }

    /// Whether any cell holds this character.
    pub fn contain(&self, character: char) -> bool {
        let holds = |run: &Run| run.block.text(run.cells.clone()).contains(character);
        self.runs.iter().any(holds)
    }

    /// The first row with each different text, and for every row the position of its text there.
    pub fn distinct(&self) -> (Vec<usize>, Vec<usize>) {
        let (mut first_rows, mut seen) = (Vec::new(), HashMap::new());
        let position = |(row, cell)| {
            *seen.entry(cell).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() - 1
            })
        };
        let positions = self.iter().enumerate().map(position).collect();
        (first_rows, positions)
    }
}

impl<S: AsRef<str>> FromIterator<S> for Cells {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let (mut all, mut cells) = (Self::default(), cells.into_iter().peekable());
        while cells.peek().is_some() {
            let mut block = Block::with_capacity(0, 0);
            while let Some(cell) = cells.next_if(|_| block.text.len() < BLOCK_BYTES) {
                block.push(cell.as_ref());
            }
            let count = block.bounds.len() - 1;
            all.append(Arc::new(block), 0..count);
        }
        all
    }
}
