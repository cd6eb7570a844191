//! What the value that a test ends on says of the test, decided by its type.

use super::event::{Cause, Failed, Reached, Value};
use super::failure::{Failure, Outcome};
use super::harness::reached;
use super::show::{Probe, last};
use nalgebra::{Dim, Matrix, RawStorage};
use std::any::type_name;
use std::cell::{Cell, Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::error::Error;
use std::fmt::Debug;
use std::process::{ExitCode, ExitStatus};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, MutexGuard};

/// The [`Outcome`] of a test that returns the value behind a reference.
#[doc(hidden)]
#[macro_export]
macro_rules! judge {
    ($reference:expr) => {
        match $reference {
            value => $crate::cell::verdict::conclude($crate::judged!(value)),
        }
    };
}

/// Why the value behind a reference fails a test, if it does.
#[doc(hidden)]
#[macro_export]
macro_rules! judged {
    ($reference:ident) => {{
        use $crate::cell::verdict::answers::*;
        let probe = &&&$crate::cell::show::Probe($reference);
        let finding = (&probe).own_finding().unwrap_or_else(|| probe.finding());
        $crate::cell::verdict::objection(finding, probe.error_text())
    }};
}

/// From best to worst. A collection has the worst of its items'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Nothing,
    True,
    /// It may hold a `false` or an error, in a type that cannot be searched.
    Unknown,
    /// `None`, as the whole value or where a `bool` was due.
    Missing,
    False,
    Error,
}

/// A value that can be searched: for `false` and errors if `BOOLS`, else for errors alone. The
/// second asks nothing of what an `Ok` holds.
pub trait Search<const BOOLS: bool> {
    fn search(&self) -> Finding;
}

impl<T: Search<true>, E> Search<true> for Result<T, E> {
    fn search(&self) -> Finding {
        self.as_ref().map_or(Finding::Error, T::search)
    }
}

impl<T, E> Search<false> for Result<T, E> {
    fn search(&self) -> Finding {
        if self.is_ok() { unsearched(type_name::<T>()) } else { Finding::Error }
    }
}

impl<const BOOLS: bool, T: Search<BOOLS>> Search<BOOLS> for Option<T> {
    fn search(&self) -> Finding {
        match self {
            Some(value) => value.search(),
            None if type_name::<T>().trim_start_matches('&') == "bool" => Finding::Missing,
            None => Finding::Nothing,
        }
    }
}

macro_rules! leaves {
    ($($($leaf:ty),+ => |$value:pat_param| $finding:expr;)*) => {$($(
        impl<const BOOLS: bool> Search<BOOLS> for $leaf {
            fn search(&self) -> Finding {
                let $value = self;
                $finding
            }
        }
    )+)*};
}

leaves! {
    bool => |claim| if *claim { Finding::True } else { Finding::False };
    Cell<bool> => |cell| Search::<BOOLS>::search(&cell.get());
    AtomicBool => |cell| Search::<BOOLS>::search(&cell.load(Ordering::SeqCst));
    ExitCode => |code| if *code == ExitCode::SUCCESS { Finding::Nothing } else { Finding::Error };
    ExitStatus => |status| if status.success() { Finding::Nothing } else { Finding::Error };
    dyn Error + '_, dyn Error + Send + Sync + '_, std::io::Error, std::num::ParseIntError,
        std::num::ParseFloatError => |_| Finding::Error;
    (), char, str, String, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
        => |_| Finding::Nothing;
}

macro_rules! containers {
    ($([$($generics:tt)*] $container:ty => |$this:ident| $items:expr;)*) => {$(
        impl<const BOOLS: bool, $($generics)*> Search<BOOLS> for $container
        where
            T: Search<BOOLS>,
        {
            fn search(&self) -> Finding {
                let $this = self;
                $items.into_iter().map(T::search).max().unwrap_or(Finding::Nothing)
            }
        }
    )*};
}

containers! {
    [T: ?Sized] &T => |it| [&**it];
    [T: ?Sized] &mut T => |it| [&**it];
    [T: ?Sized] Box<T> => |it| [&**it];
    [T: ?Sized] Rc<T> => |it| [&**it];
    [T: ?Sized] Arc<T> => |it| [&**it];
    [T: ?Sized] Ref<'_, T> => |it| [&**it];
    [T: ?Sized] MutexGuard<'_, T> => |it| [&**it];
    [T: ?Sized] RefCell<T> => |it| [&*it.borrow()];
    [T] [T] => |it| it;
    [T, const N: usize] [T; N] => |it| it;
    [T] Vec<T> => |it| it;
    [T] VecDeque<T> => |it| it;
    [T] LinkedList<T> => |it| it;
    [T] BTreeSet<T> => |it| it;
    [T, S] HashSet<T, S> => |it| it;
    [K, T] BTreeMap<K, T> => |it| it.values();
    [K, T, S] HashMap<K, T, S> => |it| it.values();
    [T, R: Dim, C: Dim, S: RawStorage<T, R, C>] Matrix<T, R, C, S> => |it| it.iter();
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<const BOOLS: bool, $first: Search<BOOLS>, $($rest: Search<BOOLS>),*> Search<BOOLS>
            for ($first, $($rest,)*)
        {
            #[allow(non_snake_case)]
            fn search(&self) -> Finding {
                let ($first, $($rest,)*) = self;
                $first.search()$(.max($rest.search()))*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

fn unsearched(type_name: &str) -> Finding {
    let mut paths = type_name.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
    if paths.any(|path| path == "bool" || path == "core::result::Result") {
        Finding::Unknown
    } else {
        Finding::Nothing
    }
}

/// The traits that a [`Probe`] answers through, each question's from best to worst.
pub mod answers {
    use super::*;

    pub trait OwnFindingOfOption {
        fn own_finding(&self) -> Option<Finding>;
    }
    pub trait OwnFindingOfError {
        fn own_finding(&self) -> Option<Finding> {
            Some(Finding::Error)
        }
    }
    pub trait OwnFindingOfWrappedError {
        fn own_finding(&self) -> Option<Finding> {
            Some(Finding::Error)
        }
    }
    pub trait OwnFindingOfOther {
        fn own_finding(&self) -> Option<Finding> {
            None
        }
    }

    impl<T> OwnFindingOfOption for &&&Probe<'_, Option<T>> {
        fn own_finding(&self) -> Option<Finding> {
            self.0.is_none().then_some(Finding::Missing)
        }
    }
    impl<T: Error + ?Sized> OwnFindingOfError for &&Probe<'_, T> {}
    // Such as anyhow's, which is no `Error` itself.
    impl<T: AsRef<dyn Error> + ?Sized> OwnFindingOfWrappedError for &Probe<'_, T> {}
    impl<T: ?Sized> OwnFindingOfOther for Probe<'_, T> {}

    pub trait FindingOfAll {
        fn finding(&self) -> Finding;
    }
    pub trait FindingOfErrors {
        fn finding(&self) -> Finding;
    }
    pub trait FindingOfName {
        fn finding(&self) -> Finding;
    }

    impl<T: Search<true> + ?Sized> FindingOfAll for &&Probe<'_, T> {
        fn finding(&self) -> Finding {
            self.0.search()
        }
    }
    impl<T: Search<false> + ?Sized> FindingOfErrors for &Probe<'_, T> {
        fn finding(&self) -> Finding {
            self.0.search()
        }
    }
    impl<T: ?Sized> FindingOfName for Probe<'_, T> {
        fn finding(&self) -> Finding {
            unsearched(type_name::<T>())
        }
    }

    pub trait ErrorTextOfValue {
        fn error_text(&self) -> Option<&dyn Debug>;
    }
    pub trait ErrorTextOfError {
        fn error_text(&self) -> Option<&dyn Debug>;
    }
    pub trait ErrorTextOfNothing {
        fn error_text(&self) -> Option<&dyn Debug> {
            None
        }
    }

    impl<T: Debug + ?Sized> ErrorTextOfValue for &&Probe<'_, T> {
        fn error_text(&self) -> Option<&dyn Debug> {
            Some(&self.0)
        }
    }
    impl<T, E: Debug> ErrorTextOfError for &Probe<'_, Result<T, E>> {
        fn error_text(&self) -> Option<&dyn Debug> {
            Some(self.0.as_ref().err()?)
        }
    }
    impl<T: ?Sized> ErrorTextOfNothing for Probe<'_, T> {}
}

pub fn objection(finding: Finding, text: Option<&dyn Debug>) -> Option<Failed> {
    let cause = match finding {
        Finding::Nothing => return None,
        Finding::True => {
            reached(Reached::OwnAssertion);
            return None;
        }
        Finding::Unknown => Cause::Unjudged,
        Finding::Missing | Finding::False => Cause::False,
        Finding::Error => Cause::Error,
    };
    let message = text.map_or("a value with no `Debug`".into(), |text| format!("{text:?}"));
    Some(Failed { cause, message })
}

#[track_caller]
pub fn conclude(objection: Option<Failed>) -> Outcome {
    match objection {
        Some(Failed { cause, message }) => Err(Failure::here(cause, message)),
        None => Ok(()),
    }
}

/// A test's last expression. `Ok(())` says no more than the verdict does, and is not shown.
#[track_caller]
pub fn last_of_test((objection, value): (Option<Failed>, Option<Value>)) -> Outcome {
    conclude(objection)?;
    let is_unit =
        |name: &str| name.trim_start_matches('&').starts_with("core::result::Result<(), ");
    last(value.filter(|value| !is_unit(&value.type_name)));
    Ok(())
}
