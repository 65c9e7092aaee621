//! Copies of the program's device memory from before and after one of its launches.

use ptx_load_opt_protocol::Skip;

use crate::ffi::driver::{self, Result, Span};
use crate::workbench::Workbench;

const ALIGNMENT: u64 = 256;
/// This much is copied back before each replay even if it has not changed, so that no replay finds
/// in the cache what the one before left there. It is several times any GPU's cache.
const WASH_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
struct Region {
    live: Span,
    before: u64,
    /// The same as `before` if the real launch did not change it.
    after: u64,
}

impl Region {
    fn is_changed(&self) -> bool {
        self.before != self.after
    }
}

/// Where a build has variables of its own: the program's address for each, then the build's.
pub type Relocations = [(u64, u64)];

pub struct Snapshot {
    bench: Workbench,
    /// By address.
    regions: Vec<Region>,
    flags: Span,
    /// What it has allocated.
    owned: Vec<Span>,
}

fn padded(span: Span) -> u64 {
    span.bytes.next_multiple_of(ALIGNMENT)
}

/// Leaves `reserve` bytes free.
fn allocate(bytes: u64, reserve: u64) -> std::result::Result<Span, Skip> {
    let (needed, free) = (bytes + reserve, driver::free_bytes()?);
    let span = (needed <= free).then(|| Span::allocate(bytes).ok());
    span.flatten().ok_or(Skip::TooLittleMemory { needed, free })
}

impl Snapshot {
    /// The GPU must be idle. The real launch may take `reserve` bytes for itself.
    pub fn take(
        bench: Workbench,
        spans: &[Span],
        reserve: u64,
    ) -> std::result::Result<Snapshot, Skip> {
        let total: u64 = spans.iter().copied().map(padded).sum();
        let pool = allocate(total + spans.len() as u64, reserve)?;
        let mut next = pool.address;
        let region = |&live: &Span| {
            let (before, after) = (next, next);
            next += padded(live);
            Region {
                live,
                before,
                after,
            }
        };
        let snapshot = Snapshot {
            bench,
            regions: spans.iter().map(region).collect(),
            flags: Span {
                address: pool.address + total,
                bytes: spans.len() as u64,
            },
            owned: vec![pool],
        };
        for region in &snapshot.regions {
            snapshot.save(region.live, region.before)?;
        }
        bench.stream.synchronize()?;
        Ok(snapshot)
    }

    fn save(&self, live: Span, address: u64) -> Result<()> {
        let copy = Span { address, ..live };
        self.bench.stream.copy(live.address, copy)
    }

    /// Copies what the real launch has changed, and returns whether there is any.
    pub fn note_results(&mut self) -> std::result::Result<bool, Skip> {
        let changed = self.mismatches(&[], |_| true)?;
        let total = changed.iter().map(|&at| padded(self.regions[at].live));
        let pool = allocate(total.sum(), 0)?;
        self.owned.push(pool);
        let mut next = pool.address;
        for &position in &changed {
            let live = self.regions[position].live;
            self.save(live, next)?;
            self.regions[position].after = next;
            next += padded(live);
        }
        Ok(!changed.is_empty())
    }

    /// The positions of the chosen regions that are not as the real launch left them.
    fn mismatches(
        &self,
        relocations: &Relocations,
        is_chosen: impl Fn(&Region) -> bool,
    ) -> Result<Vec<usize>> {
        let all = self.regions.iter().enumerate();
        let (positions, pairs): (Vec<_>, Vec<_>) = (all.filter(|(_, region)| is_chosen(region)))
            .map(|(at, region)| (at, (relocate(region.live, relocations), region.after)))
            .unzip();
        let differing = self.bench.differing(&pairs, self.flags)?;
        let found = positions.into_iter().zip(differing);
        Ok(found
            .filter_map(|(at, differs)| differs.then_some(at))
            .collect())
    }

    /// Whether memory is as the real launch left it: all of it, or only what that changed.
    pub fn matches(&self, relocations: &Relocations, is_thorough: bool) -> Result<bool> {
        let is_chosen = |region: &Region| is_thorough || region.is_changed();
        Ok(self.mismatches(relocations, is_chosen)?.is_empty())
    }

    /// Queues the way back to the state before the launch, from the state after it.
    pub fn rewind(&self, relocations: &Relocations) -> Result<()> {
        let stream = self.bench.stream;
        let mut bytes_left: u64 = self.regions.iter().map(|region| region.live.bytes).sum();
        for region in &self.regions {
            let kept = match region.is_changed() {
                true => 0,
                false => bytes_left.saturating_sub(WASH_BYTES) / ALIGNMENT * ALIGNMENT,
            };
            let (live, moved) = (region.live, relocate(region.live, relocations));
            if kept < live.bytes {
                let (address, bytes) = (live.address + kept, live.bytes - kept);
                stream.copy(region.before + kept, Span { address, bytes })?;
            }
            if moved != live {
                stream.copy(region.before, moved)?;
            }
            bytes_left -= live.bytes;
        }
        Ok(())
    }

    /// Puts all memory back as the real launch left it.
    pub fn restore_results(&self) -> Result<()> {
        for position in self.mismatches(&[], |_| true)? {
            let region = self.regions[position];
            self.bench.stream.copy(region.after, region.live)?;
        }
        self.bench.stream.synchronize()
    }

    /// Gives up its memory without freeing it, for when the GPU cannot be waited for.
    pub fn into_memory(mut self) -> Vec<Span> {
        std::mem::take(&mut self.owned)
    }
}

fn relocate(live: Span, relocations: &Relocations) -> Span {
    let found = relocations.iter().find(|(from, _)| *from == live.address);
    found.map_or(live, |&(_, address)| Span { address, ..live })
}

impl Drop for Snapshot {
    /// Waits for all work on the GPU.
    fn drop(&mut self) {
        self.owned.drain(..).for_each(Span::free);
    }
}
