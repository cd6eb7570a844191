//! Carrying a cached cell's variables, of whatever types, out of its closure.

use crate::cell::wire::Wire;
use std::fmt;
use std::marker::PhantomData;

/// Carries the type of one variable out of the closure, and reads a value of it back.
///
/// It takes a `T` and gives none, so a type that borrows inside the closure may live longer outside,
/// where the value is a copy.
pub struct Slot<T>(PhantomData<fn(T)>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Slot(PhantomData)
    }
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

impl<T> Slot<T> {
    /// Tells the compiler that the two are one.
    pub fn is(self, _: Slot<T>) {}

    pub fn read(self, variables: &mut &[u8]) -> T
    where
        T: Wire,
    {
        T::take(variables).expect("a variable is read as it was written")
    }
}

/// What the cells below get for a variable that cannot be kept. Nothing can be done with it.
pub struct NotCached;

impl Wire for NotCached {
    fn put(&self, _: &mut Vec<u8>) {}
    fn take(_: &mut &[u8]) -> Option<Self> {
        Some(NotCached)
    }
}

/// Without this, a cell that ends on such a variable would show nothing, in silence.
impl fmt::Debug for NotCached {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        panic!(
            "it shows a value that a cached cell cannot keep: give a type of your own `#[derive(Cache)]`, or move the `let` out of that cell"
        )
    }
}

/// `(&&Probe(&x)).keep(…)` writes `x` if its type allows, as the probes of `show` choose.
pub struct Probe<'a, T>(pub &'a T);

pub mod answers {
    use super::{NotCached, Probe, Slot, Wire};

    pub trait Keep<T> {
        fn keep(&self, variables: &mut Vec<u8>) -> Slot<T>;
    }

    pub trait KeepNothing {
        fn keep(&self, _: &mut Vec<u8>) -> Slot<NotCached> {
            Slot::default()
        }
    }

    impl<T: Wire> Keep<T> for &Probe<'_, T> {
        fn keep(&self, variables: &mut Vec<u8>) -> Slot<T> {
            self.0.put(variables);
            Slot::default()
        }
    }

    impl<T> KeepNothing for Probe<'_, T> {}
}

/// Has nothing that could change behind a shared reference.
#[diagnostic::on_unimplemented(message = "a cached cell could change this value from above")]
pub trait PlainData {
    fn is_plain_data(&self) {}
}

#[diagnostic::do_not_recommend]
impl<T: Wire> PlainData for T {}
