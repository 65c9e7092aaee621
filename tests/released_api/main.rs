//! The public interface of release 0.1.0, which programs may rely on. This compiles only while
//! every path resolves with the same signature, fields, variants and traits.
//!
//! Never edit the lists to make them compile: keep what moves behind a deprecated re-export.
//! A struct without `..` can be written as a literal, and an enum can be matched in full, so neither
//! may grow. `fn f() => T` returns an iterator of `T`.

#![allow(
    deprecated,
    dead_code,
    clippy::needless_lifetimes,
    clippy::type_complexity
)]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::vec::IntoIter;

use indexmap::{IndexMap, IndexSet};
use ptx_load_opt::analysis::aliasing::Memory;
use ptx_load_opt::analysis::assembly::Assembly;
use ptx_load_opt::analysis::atoms::{Atom, Atoms, Bounds};
use ptx_load_opt::analysis::effects::{Effect, Reveals};
use ptx_load_opt::analysis::exits::Gap;
use ptx_load_opt::analysis::fixed::{Cover, Fixed, Recipes};
use ptx_load_opt::analysis::flow::Flow;
use ptx_load_opt::analysis::given::{Given, LaunchFacts, Slot, Source};
use ptx_load_opt::analysis::holders::{Holders, Inside};
use ptx_load_opt::analysis::invariance::{Invariance, Obstacle};
use ptx_load_opt::analysis::kernels::Target;
use ptx_load_opt::analysis::linear::{Form, Linear, Need, Scope, Sign};
use ptx_load_opt::analysis::pattern::{Pattern, Spread};
use ptx_load_opt::analysis::poly::{AtomId, Poly};
use ptx_load_opt::analysis::region::{Assumed, Cycle, Region, Uncopyable};
use ptx_load_opt::analysis::roots::{Root, RootSet, Roots};
use ptx_load_opt::analysis::rounding::LoneProducts;
use ptx_load_opt::analysis::streams::{Access, Position, Stream};
use ptx_load_opt::analysis::summary::{Summaries, Summary};
use ptx_load_opt::launch::FactsFile;
use ptx_load_opt::llvm::tool::{Machine, Unit};
use ptx_load_opt::llvm::{
    Analyses, Block, Builder, Flag, Function, Location, Loop, Module, Op, Place, RemarkKind, Type,
    Value, Workspace,
};
use ptx_load_opt::options::{Guards, Hints, Options};
use ptx_load_opt::plan::adjacent::{Adjacent, Merge};
use ptx_load_opt::plan::arguments::{Attributes, Passed};
use ptx_load_opt::plan::batch::{Batch, Layout, Transfer};
use ptx_load_opt::plan::choices::{ArgumentChoices, Choices, Eviction, KernelChoices, Setting};
use ptx_load_opt::plan::explain::Account;
use ptx_load_opt::plan::fast_copy::{Draft, FastCopy, Plan};
use ptx_load_opt::plan::guard::{Guard, Span, Test};
use ptx_load_opt::plan::hints::Hint;
use ptx_load_opt::plan::motion::Motion;
use ptx_load_opt::plan::pieces::{Aligned, Cell, Piece};
use ptx_load_opt::plan::policy::Policy;
use ptx_load_opt::plan::refusal::Refusal;
use ptx_load_opt::plan::regions::Copied;
use ptx_load_opt::plan::registers::{Bound, Registers};
use ptx_load_opt::plan::survey::{Context, Premises, Survey};
use ptx_load_opt::plan::thread_writes::ThreadWrites;
use ptx_load_opt::plan::trips::Trips;
use ptx_load_opt::plan::versions::{Version, Widths};
use ptx_load_opt::remarks::{Remark, Remarks};
use ptx_load_opt::rewrite::contexts::Redirected;
use serde::Serialize;
use serde::de::DeserializeOwned;

include!(concat!(env!("OUT_DIR"), "/link_llvm.rs"));

/// The items of one module.
macro_rules! released {
    ($($segment:ident)::+: $($items:tt)*) => {
        const _: () = {
            use ptx_load_opt::$($segment)::+ as module;
            fn check<'a>(_: &'a ()) {
                items!(module: $($items)*);
            }
        };
    };
}

/// The items of a module, or of `Self`.
macro_rules! items {
    ($owner:ident:) => {};
    ($owner:ident: const $name:ident: $type:ty; $($rest:tt)*) => {
        let _: $type = const { $owner::$name };
        items!($owner: $($rest)*);
    };
    ($owner:ident: type $name:ident = $type:ty; $($rest:tt)*) => {
        let _: fn($owner::$name) -> $type = |same| same;
        items!($owner: $($rest)*);
    };
    ($owner:ident: fn $name:ident($($input:ty),*) $(-> $output:ty)?; $($rest:tt)*) => {
        let _: fn($($input),*) $(-> $output)? = $owner::$name;
        items!($owner: $($rest)*);
    };
    ($owner:ident: fn $name:ident($($input:ty),*) => $item:ty; $($rest:tt)*) => {
        let _ = || -> Option<$item> { $owner::$name($(any::<$input>()),*).next() };
        items!($owner: $($rest)*);
    };
    ($owner:ident: struct $name:ident { $($field:tt: $type:ty),* $(,)? } $($rest:tt)*) => {
        let _ = || $owner::$name { $($field: any::<$type>()),* };
        items!($owner: $($rest)*);
    };
    ($owner:ident: struct $name:ident { $($field:ident: $type:ty,)* .. } $($rest:tt)*) => {
        let _: Option<$owner::$name> = None;
        $(let _ = || -> $type { any::<$owner::$name>().$field };)*
        items!($owner: $($rest)*);
    };
    ($owner:ident: enum $name:ident {
        $($variant:ident $(($($part:ty),*))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    } $($rest:tt)*) => {
        let _ = || match any::<$owner::$name>() {
            $($owner::$name::$variant { .. } => {
                $owner::$name::$variant $(($(any::<$part>()),*))? $({ $($field: any::<$type>()),* })?
            })*
        };
        items!($owner: $($rest)*);
    };
    ($owner:ident: impl $name:ident $(<$life:lifetime>)?: $($bound:path),*; $($rest:tt)*) => {{
        fn implements<T: $($bound +)*>() {}
        implements::<$owner::$name>();
        items!($owner: $($rest)*);
    }};
    ($owner:ident: impl $name:ident $(<$life:lifetime>)? { $($members:tt)* } $($rest:tt)*) => {{
        trait Members<'a> {
            fn check();
        }
        impl<'a> Members<'a> for $owner::$name $(<$life>)? {
            fn check() {
                items!(Self: $($members)*);
            }
        }
        items!($owner: $($rest)*);
    }};
}

mod analysis;
mod driver;
mod launch;
mod llvm;
mod options;
mod plan;
mod remarks;
mod rewrite;

fn any<T>() -> T {
    unreachable!("the lists are compiled, not run")
}

fn arithmetic_on_references(a: &Poly, b: &Poly) -> [Poly; 4] {
    [a + b, a - b, a * b, -a]
}
