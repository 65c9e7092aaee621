// The few items of `core` that kernels.rs needs, for a toolchain without the nvptx64 target.
#[lang = "pointee_sized"]
pub trait PointeeSized {}
#[lang = "meta_sized"]
pub trait MetaSized: PointeeSized {}
#[lang = "sized"]
pub trait Sized: MetaSized {}
#[lang = "copy"]
pub trait Copy {}
#[lang = "freeze"]
pub unsafe trait Freeze {}
#[lang = "unpin"]
pub trait Unpin {}
#[lang = "drop_in_place"]
unsafe fn drop_in_place<T: PointeeSized>(_: *mut T) {}
#[lang = "legacy_receiver"]
pub trait LegacyReceiver {}
impl<T: PointeeSized> LegacyReceiver for &T {}
impl Copy for usize {}
impl Copy for u32 {}
impl Copy for f32 {}
impl Copy for bool {}
impl<T: PointeeSized> Copy for *const T {}
impl<T: PointeeSized> Copy for *mut T {}
impl<T: PointeeSized> Copy for &T {}
unsafe impl Freeze for [f32] {}
impl Unpin for [f32] {}
#[lang = "add"]
pub trait Add<R = Self> {
    type Output;
    fn add(self, r: R) -> Self::Output;
}
#[lang = "mul"]
pub trait Mul<R = Self> {
    type Output;
    fn mul(self, r: R) -> Self::Output;
}
#[lang = "partial_ord"]
pub trait PartialOrd<R = Self> {
    fn lt(&self, r: &R) -> bool;
}
macro_rules! ops { ($($t:ty)*) => {$(
    impl Add for $t { type Output = $t; #[inline] fn add(self, r: $t) -> $t { self + r } }
    impl Mul for $t { type Output = $t; #[inline] fn mul(self, r: $t) -> $t { self * r } }
    impl PartialOrd for $t { #[inline] fn lt(&self, r: &$t) -> bool { *self < *r } }
)*} }
ops!(usize f32);
#[lang = "index"]
pub trait Index<I> {
    type Output;
    fn index(&self, i: I) -> &Self::Output;
}
impl Index<usize> for [f32] {
    type Output = f32;
    #[inline]
    fn index(&self, i: usize) -> &f32 {
        &self[i]
    }
}
#[rustc_intrinsic]
pub unsafe fn offset<P, D>(p: P, d: D) -> P;
#[rustc_intrinsic]
fn abort() -> !;
#[lang = "panic_location"]
struct Location<'a> {
    _file: &'a str,
    _line: u32,
    _col: u32,
}
#[lang = "panic_bounds_check"]
#[inline(never)]
#[cold]
#[track_caller]
fn out_of_range(_: usize, _: usize) -> ! {
    abort()
}
