//! What a run of bytes may hold: an object in memory, or a register of any type.

use super::number::Number;
use super::word::Word;
use super::work;

/// Beyond the end of every object.
pub const END: i64 = 1 << 48;
pub const WORD: i64 = 8;

/// The most cells that a constant or an object in memory is followed with.
pub const MAX_CELLS: usize = 4096;

/// A cell of up to eight bytes is one scalar. In a longer one every aligned word is `word`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub start: i64,
    pub end: i64,
    pub word: Word,
}

impl Cell {
    fn new(start: i64, end: i64, word: Word) -> Cell {
        let is_ragged = end - start > WORD && (start % WORD != 0 || end % WORD != 0);
        let word = if is_ragged { word.fragment() } else { word };
        Cell { start, end, word }
    }

    fn is_repeated(&self) -> bool {
        self.end - self.start > WORD
    }

    /// The part that lies in a range, which must overlap the cell.
    fn within(&self, start: i64, end: i64) -> Cell {
        let (start, end) = (start.max(self.start), end.min(self.end));
        let is_whole = (start, end) == (self.start, self.end)
            || (self.is_repeated() && start % WORD == 0 && end % WORD == 0);
        let word = if is_whole {
            self.word.clone()
        } else {
            self.word.fragment()
        };
        Cell { start, end, word }
    }

    /// Whether it already allows what an overlapping cell says of their common bytes.
    fn covers(&self, other: &Cell) -> bool {
        let own = self.within(other.start, other.end).word;
        own == self.word && own.join(&other.within(self.start, self.end).word) == self.word
    }

    /// `None` if no access of `size` bytes at one of these offsets touches the cell; otherwise,
    /// whether each one that does covers exactly one of its words.
    fn lines_up(&self, offsets: Number, size: i64) -> Option<bool> {
        let (first, step) = offsets.first_from(self.start - size + 1);
        let is_word = if self.is_repeated() {
            size == WORD && first % WORD == 0 && self.start % WORD == 0 && self.end % WORD == 0
        } else {
            (first, first + size) == (self.start, self.end)
        };
        (first < self.end).then_some(is_word && step >= size)
    }
}

/// Disjoint cells in order. The gaps were never written.
#[derive(Debug, Default, PartialEq)]
pub struct Bytes(Vec<Cell>);

impl Clone for Bytes {
    fn clone(&self) -> Bytes {
        Bytes::of(self.0.clone())
    }
}

impl Bytes {
    /// Whatever holds the bytes pays for their first cell.
    fn of(cells: Vec<Cell>) -> Bytes {
        work::spend(cells.len().saturating_sub(1) * work::CELL);
        Bytes(cells)
    }

    pub fn filled(size: i64, word: Word) -> Bytes {
        if size <= 0 || word.is_unset() {
            return Bytes::default();
        }
        Bytes(vec![Cell::new(0, size.min(END), word)])
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        work::spend(self.0.len() * work::LOOK);
        self.0.iter().map(|cell| &cell.word)
    }

    fn overlapping(&self, start: i64, end: i64) -> std::ops::Range<usize> {
        let first = self.0.partition_point(|cell| cell.end <= start);
        first..self.0.partition_point(|cell| cell.start < end).max(first)
    }

    /// The scalar in a range.
    pub fn word(&self, start: i64, size: i64) -> Word {
        let end = start + size;
        match &self.0[self.overlapping(start, end)] {
            [cell] if cell.start <= start && end <= cell.end => cell.within(start, end).word,
            cells => {
                (cells.iter()).fold(Word::default(), |all, cell| all.join(&cell.word.fragment()))
            }
        }
    }

    /// Anything computed from these bytes.
    pub fn scrambled(&self) -> Word {
        self.words().fold(Word::default(), Word::join).scrambled()
    }

    /// A range, moved to offset zero.
    pub fn slice(&self, start: i64, size: i64) -> Bytes {
        let end = (start + size).min(END);
        if end <= start {
            return Bytes::default();
        }
        let cells = self.0[self.overlapping(start, end)].iter();
        Bytes::of(cells.map(|cell| cell.within(start, end)).collect()).moved(-start)
    }

    pub fn moved(self, by: i64) -> Bytes {
        let cells = self.0.into_iter().filter(|cell| cell.start + by < END);
        let moved = |cell: Cell| Cell::new(cell.start + by, (cell.end + by).min(END), cell.word);
        Bytes(cells.map(moved).collect())
    }

    /// Replaces a range with `new`, which starts at offset zero.
    pub fn overwrite(&mut self, start: i64, size: i64, new: Bytes) {
        if size <= 0 {
            return;
        }
        let end = start + size;
        let range = self.overlapping(start, end);
        let old = &self.0[range.clone()];
        let before = old.first().filter(|cell| cell.start < start);
        let before = before.map(|cell| cell.within(cell.start, start));
        let after = old.last().filter(|cell| cell.end > end);
        let after = after.map(|cell| cell.within(end, cell.end));
        let cells = before.into_iter().chain(new.moved(start).0).chain(after);
        self.replace(range, cells.collect());
    }

    fn replace(&mut self, range: std::ops::Range<usize>, cells: Vec<Cell>) {
        if cells.len() != range.len() {
            let added = cells.len().saturating_sub(range.len());
            work::spend(added * work::CELL + (self.0.len() - range.end) * work::LOOK);
        }
        self.0.splice(range, cells);
    }

    /// Adds the possibilities of `other`, and returns whether there were new ones.
    pub fn absorb(&mut self, other: &Bytes) -> bool {
        let mut changed = false;
        for cell in work::while_left(&other.0) {
            let range = self.overlapping(cell.start, cell.end);
            if let [same] = &mut self.0[range.clone()]
                && (same.start, same.end) == (cell.start, cell.end)
            {
                work::spend(work::LOOK);
                let joined = same.word.clone().join(&cell.word);
                changed |= joined != same.word;
                same.word = joined;
                continue;
            }
            // A cut that adds nothing would count as a change, so that a loop that shifts an array
            // would never settle.
            let covered = self.0[range.clone()]
                .iter()
                .try_fold(cell.start, |end, own| {
                    (own.start <= end && own.covers(cell)).then_some(own.end)
                });
            if covered.is_some_and(|end| end >= cell.end) {
                continue;
            }
            let old = Bytes::of(self.0[range.clone()].to_vec());
            let all = old.0.iter().chain([cell]);
            let mut cuts: Vec<i64> = all.flat_map(|cell| [cell.start, cell.end]).collect();
            cuts.sort_unstable();
            cuts.dedup();
            let pieces = work::while_left(cuts.windows(2)).map(|pair| {
                let (start, end) = (pair[0], pair[1]);
                let mut word = old.word(start, end - start);
                if cell.start <= start && end <= cell.end {
                    word = word.join(&cell.within(start, end).word);
                }
                Cell { start, end, word }
            });
            let pieces: Vec<Cell> = pieces.collect();
            changed |= pieces != old.0;
            self.replace(range, pieces);
        }
        changed
    }

    /// What a load of `size` bytes at any of these offsets may give.
    pub fn gather(&self, offsets: Number, size: i64) -> Word {
        work::spend(self.0.len() * work::LOOK);
        work::while_left(&self.0).fold(Word::default(), |all, cell| {
            match cell.lines_up(offsets, size) {
                Some(true) => all.join(&cell.word),
                Some(false) => all.join(&cell.word.fragment()),
                None => all,
            }
        })
    }

    /// The possibilities that a store of `new` at any of these offsets adds to these bytes.
    pub fn scattered(&self, offsets: Number, new: &Bytes) -> Bytes {
        let mut cuts = vec![0, END];
        cuts.extend(self.0.iter().flat_map(|cell| [cell.start, cell.end]));
        cuts.sort_unstable();
        cuts.dedup();
        let mut added = Bytes::default();
        work::spend(cuts.len() * work::LOOK);
        for stored in work::while_left(&new.0) {
            work::spend(cuts.len() * 2 * work::LOOK);
            let offsets = offsets.plus(Number::exactly(stored.start));
            let (offsets, size) = match stored.end - stored.start {
                size if size <= WORD => (offsets, size),
                size if size % WORD == 0 => {
                    (offsets.join(offsets.plus(Number::exactly(WORD))), WORD)
                }
                _ => (Number::ANY, 1),
            };
            let pieces = work::while_left(cuts.windows(2)).filter_map(|pair| {
                let mut piece = Cell::new(pair[0], pair[1], Word::default());
                piece.word = match piece.lines_up(offsets, size)? {
                    true => stored.word.clone(),
                    false => stored.word.fragment(),
                };
                Some(piece)
            });
            added.absorb(&Bytes::of(pieces.collect()));
        }
        added
    }
}

#[cfg(test)]
mod tests {
    use super::super::objects::ObjectId;
    use super::*;

    fn pointer(id: usize) -> Word {
        Word::address(ObjectId(id))
    }

    fn two_pointers() -> Bytes {
        let mut bytes = Bytes::filled(32, Word::number(Number::ZERO));
        bytes.overwrite(0, 8, Bytes::filled(8, pointer(1)));
        bytes.overwrite(8, 8, Bytes::filled(8, pointer(2)));
        bytes
    }

    #[test]
    fn a_torn_pointer_is_untraced_and_still_reveals_its_object() {
        let mut bytes = two_pointers();
        assert_eq!(bytes.word(4, 8), pointer(1).join(&pointer(2)).scrambled());
        bytes.overwrite(9, 1, Bytes::filled(1, Word::number(Number::ZERO)));
        assert_eq!(bytes.word(8, 8), pointer(2).scrambled());
        assert_eq!(bytes.word(0, 8), pointer(1));
    }

    #[test]
    fn zeroed_memory_joins_with_pointers_as_null() {
        let mut bytes = Bytes::filled(32, Word::number(Number::ZERO));
        assert!(bytes.absorb(&two_pointers()));
        assert!(!bytes.absorb(&two_pointers()));
        assert_eq!(bytes.word(8, 8).only_target(), Some((ObjectId(2), 0)));
    }

    #[test]
    fn only_a_store_that_adds_something_cuts_a_run() {
        let mut bytes = Bytes::filled(64, pointer(1));
        assert!(!bytes.absorb(&Bytes::filled(16, pointer(1)).moved(8)));
        assert_eq!(bytes.cells().len(), 1);
        assert!(bytes.absorb(&Bytes::filled(8, pointer(1)).moved(4)));
        assert_eq!(bytes.word(8, 8), pointer(1).scrambled());
        assert!(bytes.absorb(&Bytes::filled(16, pointer(1)).moved(56)));
    }

    #[test]
    fn a_strided_store_reaches_only_its_own_fields() {
        let mut bytes = two_pointers();
        let odd_words = Number::exactly(8).join(Number::exactly(24));
        bytes.absorb(&bytes.scattered(odd_words, &Bytes::filled(8, pointer(3))));
        assert_eq!(bytes.word(0, 8), pointer(1));
        assert_eq!(bytes.word(8, 8), pointer(2).join(&pointer(3)));
        assert_eq!(bytes.word(24, 8).only_target(), Some((ObjectId(3), 0)));
        assert_eq!(bytes.gather(odd_words, 8).targets.len(), 2);
    }
}
