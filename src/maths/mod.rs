//! Elementary functions that give the same bits on every processor.
//!
//! `f64::sin` and its kin call the platform's C library, which picks a variant for the processor
//! at load time, and the variants disagree in the last bit. These functions call [`pxfm`] instead.
//! They carry the names of the methods that they replace; the `f32` ones are in [`single`].
//!
//! ```
//! use docbuild::maths;
//!
//! assert_eq!(maths::exp(1.0), std::f64::consts::E);
//! assert_eq!(maths::single::hypot(3.0, 4.0), 5.0);
//! ```
//!
//! When the runtime is built for posts (`--cfg docbuild_runtime`), it also exports them under their
//! C names. The linker prefers those to the platform's, so a plain `x.sin()` is portable too.

/// Defines everything in this module from one row per function:
/// `rust_name(arguments) = "C name", f64 implementation, f32 implementation;`.
macro_rules! portable {
    ($($name:ident($($arg:ident),+) = $c_name:literal, $double:path, $single:path;)+) => {
        $(
            #[doc = concat!("C's `", $c_name, "`, with the same bits on every processor.")]
            #[inline]
            pub fn $name($($arg: f64),+) -> f64 {
                $double($($arg),+)
            }
        )+

        /// The same functions in single precision.
        pub mod single {
            $(
                #[doc = concat!("C's `", $c_name, "f`, with the same bits on every processor.")]
                #[inline]
                pub fn $name($($arg: f32),+) -> f32 {
                    $single($($arg),+)
                }
            )+

            /// The sine and the cosine together.
            #[inline]
            pub fn sin_cos(x: f32) -> (f32, f32) {
                pxfm::f_sincosf(x)
            }
        }

        /// The C names that the runtime exports when it is built for posts.
        pub const EXPORTED: &[&str] = &[
            $($c_name, concat!($c_name, "f"),)+
            "sincos", "sincosf", "__sincos_stret", "__sincosf_stret", "__exp10", "__exp10f",
        ];

        /// Makes the linker take the exports in place of the platform's functions. A post's `main`
        /// calls it; in any other build it does nothing.
        pub fn link() {
            #[cfg(docbuild_runtime)]
            {
                $({
                    #[unsafe(export_name = $c_name)]
                    extern "C" fn double($($arg: f64),+) -> f64 {
                        $name($($arg),+)
                    }
                    #[unsafe(export_name = concat!($c_name, "f"))]
                    extern "C" fn single($($arg: f32),+) -> f32 {
                        single::$name($($arg),+)
                    }
                    std::hint::black_box([double as *const (), single as *const ()]);
                })+
                substitutes::link();
            }
        }
    };
}

portable! {
    sin(x) = "sin", pxfm::f_sin, pxfm::f_sinf;
    cos(x) = "cos", pxfm::f_cos, pxfm::f_cosf;
    tan(x) = "tan", pxfm::f_tan, pxfm::f_tanf;
    asin(x) = "asin", pxfm::f_asin, pxfm::f_asinf;
    acos(x) = "acos", pxfm::f_acos, pxfm::f_acosf;
    atan(x) = "atan", pxfm::f_atan, pxfm::f_atanf;
    atan2(y, x) = "atan2", pxfm::f_atan2, pxfm::f_atan2f;
    sinh(x) = "sinh", pxfm::f_sinh, pxfm::f_sinhf;
    cosh(x) = "cosh", pxfm::f_cosh, pxfm::f_coshf;
    tanh(x) = "tanh", pxfm::f_tanh, pxfm::f_tanhf;
    asinh(x) = "asinh", pxfm::f_asinh, pxfm::f_asinhf;
    acosh(x) = "acosh", pxfm::f_acosh, pxfm::f_acoshf;
    atanh(x) = "atanh", pxfm::f_atanh, pxfm::f_atanhf;
    exp(x) = "exp", pxfm::f_exp, pxfm::f_expf;
    exp2(x) = "exp2", pxfm::f_exp2, pxfm::f_exp2f;
    exp10(x) = "exp10", pxfm::f_exp10, pxfm::f_exp10f;
    exp_m1(x) = "expm1", pxfm::f_expm1, pxfm::f_expm1f;
    ln(x) = "log", pxfm::f_log, pxfm::f_logf;
    log2(x) = "log2", pxfm::f_log2, pxfm::f_log2f;
    log10(x) = "log10", pxfm::f_log10, pxfm::f_log10f;
    ln_1p(x) = "log1p", pxfm::f_log1p, pxfm::f_log1pf;
    powf(x, y) = "pow", pow, super::pow_single;
    cbrt(x) = "cbrt", pxfm::f_cbrt, pxfm::f_cbrtf;
    hypot(x, y) = "hypot", pxfm::f_hypot, super::hypot_single;
}

/// LLVM turns a constant power of 0 or base of 1 into 1, which pxfm denies to a signalling NaN.
#[inline]
fn pow(x: f64, y: f64) -> f64 {
    if y == 0.0 || x == 1.0 { 1.0 } else { pxfm::f_pow(x, y) }
}

/// pxfm's own misrounds exact ties, such as 961 to the power 2.5, and its bits depend on FMA.
#[inline]
fn pow_single(x: f32, y: f32) -> f32 {
    pow(x.into(), y.into()) as f32
}

/// In C an infinite side wins over a NaN, and in pxfm's single precision it does not.
#[inline]
fn hypot_single(x: f32, y: f32) -> f32 {
    if x.is_infinite() || y.is_infinite() { f32::INFINITY } else { pxfm::f_hypotf(x, y) }
}

/// The sine and the cosine together.
#[inline]
pub fn sin_cos(x: f64) -> (f64, f64) {
    pxfm::f_sincos(x)
}

/// Keeps LLVM from rewriting `8.0.powf(x)` as `(3.0 * x).exp2()`, which rounds twice, in the code of
/// the module that calls it. LLVM makes up no call of a function whose name it finds taken by data.
///
/// `#![no_builtins]` does that too, but then nothing in the crate is inlined into an iterator or a
/// sort. WebAssembly has to use it even so, since its linker tells data from functions.
#[doc(hidden)]
#[macro_export]
macro_rules! keep_powers {
    () => {
        #[cfg(not(target_family = "wasm"))]
        const _: () = {
            unsafe extern "C" {
                safe static exp2: u8;
                safe static exp2f: u8;
                safe static exp10: u8;
                safe static exp10f: u8;
                safe static __exp10: u8;
                safe static __exp10f: u8;
            }
            #[used]
            static TAKEN: [&u8; 6] = [&exp2, &exp2f, &exp10, &exp10f, &__exp10, &__exp10f];
        };
    };
}

/// Functions that no author calls, but that LLVM puts in place of those that they do call. It
/// merges a sine and a cosine of one argument, and turns a power of ten into `exp10`.
#[cfg(docbuild_runtime)]
mod substitutes {
    use super::{exp10, sin_cos, single};

    pub fn link() {
        std::hint::black_box([
            sincos as *const (),
            sincosf as *const (),
            __sincos_stret as *const (),
            __sincosf_stret as *const (),
            __exp10 as *const (),
            __exp10f as *const (),
        ]);
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn sincos(x: f64, sine: *mut f64, cosine: *mut f64) {
        // SAFETY: C's contract for `sincos` is that both pointers can be written through.
        unsafe { (*sine, *cosine) = sin_cos(x) }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn sincosf(x: f32, sine: *mut f32, cosine: *mut f32) {
        // SAFETY: as for `sincos`.
        unsafe { (*sine, *cosine) = single::sin_cos(x) }
    }

    // Apple's C library has its own names for these. They are exported on every system, so that
    // tests can run them anywhere.

    #[repr(C)]
    struct SinCos<F> {
        sine: F,
        cosine: F,
    }

    #[unsafe(no_mangle)]
    extern "C" fn __sincos_stret(x: f64) -> SinCos<f64> {
        let (sine, cosine) = sin_cos(x);
        SinCos { sine, cosine }
    }

    #[unsafe(no_mangle)]
    extern "C" fn __sincosf_stret(x: f32) -> SinCos<f32> {
        let (sine, cosine) = single::sin_cos(x);
        SinCos { sine, cosine }
    }

    #[unsafe(no_mangle)]
    extern "C" fn __exp10(x: f64) -> f64 {
        exp10(x)
    }

    #[unsafe(no_mangle)]
    extern "C" fn __exp10f(x: f32) -> f32 {
        single::exp10(x)
    }
}
