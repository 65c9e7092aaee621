//! Which accesses promise, by their TBAA tags, never to touch the same bytes.

use crate::llvm::Value;

/// Bounds the walks through type nodes.
const MAX_DEPTH: usize = 32;

/// An access of type `accessed`, `offset` bytes into an object of type `base`.
#[derive(Clone, Copy, PartialEq)]
struct Tag {
    base: Value,
    accessed: Value,
    offset: i64,
}

impl Tag {
    fn of(access: Value) -> Option<Self> {
        let node = access.metadata("tbaa")?;
        Some(Self {
            base: node.child_node(0)?,
            accessed: node.child_node(1)?,
            offset: node.child_number(2)?,
        })
    }

    /// The types that the access lies in, from the outermost to the root, each with the offset there.
    fn path(self) -> Vec<(Value, i64)> {
        let inner = |&(ty, offset): &(Value, i64)| {
            let field = |number: u32| {
                Some((
                    ty.child_node(2 * number + 1)?,
                    ty.child_number(2 * number + 2).unwrap_or(0),
                ))
            };
            let (ty, start) = (0..)
                .map_while(field)
                .take_while(|field| field.1 <= offset)
                .last()?;
            Some((ty, offset - start))
        };
        std::iter::successors(Some((self.base, self.offset)), inner)
            .take(MAX_DEPTH)
            .collect()
    }

    /// Two accesses may meet if their trees differ, or if one's place is on the other's path.
    fn excludes(self, other: Self) -> bool {
        let (own, others) = (self.path(), other.path());
        own.last() == others.last()
            && !own.contains(&(other.base, other.offset))
            && !others.contains(&(self.base, self.offset))
    }
}

/// The first 64 tags of a module, each of which has a bit.
pub struct TypeTags(Vec<Tag>);

impl TypeTags {
    pub fn new(instructions: &[Value]) -> Self {
        let mut tags = vec![];
        for tag in instructions.iter().copied().filter_map(Tag::of) {
            if tags.len() < u64::BITS as usize && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        Self(tags)
    }

    /// The bit of an access's tag, and the bits of the tags that it excludes.
    pub fn bits(&self, access: Value) -> (u64, u64) {
        let Some(own) = Tag::of(access) else {
            return (0, 0);
        };
        let mask = |test: &dyn Fn(Tag) -> bool| {
            (0..)
                .zip(&self.0)
                .map(|(bit, &tag)| u64::from(test(tag)) << bit)
                .sum()
        };
        (mask(&|tag| tag == own), mask(&|tag| own.excludes(tag)))
    }
}
