//! The one place for null checks, panic containment and the last error.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, OsStr};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::ptr;
use std::sync::Once;

use libc::c_char;

use super::enums::tsp_status;
use crate::problem::check_count;
use crate::{Error, MAX_STOPS, Result};

#[derive(Default)]
struct LastError {
    message: CString,
    stops: Vec<usize>,
    needed: Option<f64>,
}

thread_local! {
    static LAST_ERROR: RefCell<LastError> = RefCell::default();
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Why this thread's last failed call failed, as UTF-8, or "" if none has. It is never NULL, and is valid until
/// this thread's next call of a function whose name does not begin with tsp_last_error.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().message.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The stops that tsp_last_error mentions, in its order, so that you can point at them. The array is valid as long
/// as the message. `count` receives how many there are, often 0; if it is NULL, so is the result.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_last_error_stops(count: Option<&mut MaybeUninit<usize>>) -> *const usize {
    let Some(count) = count else { return ptr::null() };
    let stops = LAST_ERROR.try_with(|last| ptr::from_ref(last.borrow().stops.as_slice()));
    count.write(stops.map_or(0, <*const [usize]>::len));
    stops.map_or(ptr::null(), <*const [usize]>::cast)
}

/// The range or the budget that tsp_last_error says is needed, or NaN if it is about something else.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_last_error_needed() -> f64 {
    LAST_ERROR.try_with(|last| last.borrow().needed).ok().flatten().unwrap_or(f64::NAN)
}

/// Catches a panic without the message that Rust prints. A Rust host may share the hook, so its own panics pass.
pub(super) fn catch_silently<T>(body: impl FnOnce() -> T) -> std::thread::Result<T> {
    static HOOK: Once = Once::new();
    // The hook cannot be changed during a panic, in which a host may be freeing its handles.
    if !HOOK.is_completed() && !std::thread::panicking() {
        HOOK.call_once(|| {
            let print = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_IN_CALL.get() {
                    print(panic);
                }
            }));
        });
    }
    let outer = IS_IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_IN_CALL.set(outer);
    outcome
}

/// Runs the body of an entry point. A refusal or a panic becomes the thread's last error.
fn contain<T>(body: impl FnOnce() -> Result<T>) -> std::result::Result<T, tsp_status> {
    let (status, message, stops, needed) = match catch_silently(body) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => (error.kind().into(), error.to_string(), error.stops().to_vec(), error.needed()),
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = format!("a fault in Tourloom: {}", cause.unwrap_or("unknown cause"));
            (tsp_status::TSP_ERROR_INTERNAL, message, Vec::new(), None)
        }
    };
    let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
    // A thread that is being torn down has nowhere to keep the message.
    _ = LAST_ERROR.try_with(|last| last.replace(LastError { message, stops, needed }));
    Err(status)
}

/// An entry point that returns a status.
pub(super) fn guard(body: impl FnOnce() -> Result<()>) -> tsp_status {
    contain(body).err().unwrap_or(tsp_status::TSP_OK)
}

/// An entry point that writes its result to `out`, or `fallback` if it fails.
pub(super) fn output<T>(out: Option<&mut MaybeUninit<T>>, fallback: T, body: impl FnOnce() -> Result<T>) -> tsp_status {
    guard(|| {
        let out = required(out, "out")?.write(fallback);
        *out = body()?;
        Ok(())
    })
}

/// An entry point that makes a handle.
pub(super) fn create<T>(out: Option<&mut MaybeUninit<*mut T>>, body: impl FnOnce() -> Result<T>) -> tsp_status {
    output(out, ptr::null_mut(), || Ok(Box::into_raw(Box::new(body()?))))
}

/// An entry point that reads from a handle, and gives `fallback` for a null one.
pub(super) fn read<H, T>(handle: Option<&H>, fallback: T, body: impl FnOnce(&H) -> T) -> T {
    contain(|| required(handle, "the handle").map(body)).unwrap_or(fallback)
}

/// An entry point that frees a handle.
pub(super) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

pub(super) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::invalid(format!("{name} is a null pointer")))
}

/// An array with one item for each of `count` stops. A count that no problem can have is refused unread.
///
/// # Safety
/// As for [`slice`], unless `count` is refused.
pub(super) unsafe fn per_stop<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check_count(count, MAX_STOPS)?;
    // SAFETY: the caller's promise.
    required(unsafe { slice(items, count) }, name)
}

/// # Safety
/// `items` is null, or points to `count` values that stay as they are for `'a`.
pub(super) unsafe fn slice<'a, T>(items: *const T, count: usize) -> Option<&'a [T]> {
    // SAFETY: the caller's promise.
    unsafe { ptr::slice_from_raw_parts(items, count).as_ref() }
}

/// # Safety
/// `text` is null, or ends in a zero byte and stays as it is for `'a`.
pub(super) unsafe fn string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

pub(super) fn as_path(text: &CStr) -> &Path {
    OsStr::from_bytes(text.to_bytes()).as_ref()
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_null_handle() {
        let mut out = MaybeUninit::new(ptr::dangling_mut::<u8>());
        assert_eq!(create(Some(&mut out), || panic!("step {} broke", 3)), tsp_status::TSP_ERROR_INTERNAL);
        // SAFETY: `out` began initialised, and the message is read before the next call.
        let (handle, message) = unsafe { (out.assume_init(), CStr::from_ptr(tsp_last_error())) };
        assert_eq!((handle, message), (ptr::null_mut(), c"a fault in Tourloom: step 3 broke"));
    }

    #[test]
    fn only_the_host_s_own_panics_are_printed() {
        const NAME: &str = "ffi::guard::tests::only_the_host_s_own_panics_are_printed";
        if env::var_os(NAME).is_some() {
            guard(|| panic!("ours"));
            return drop(panic::catch_unwind(|| panic!("theirs")));
        }
        let again = Command::new(env::current_exe().unwrap()).env(NAME, "").args([NAME, "--nocapture"]).output();
        let printed = String::from_utf8(again.unwrap().stderr).unwrap();
        assert!(printed.contains("\ntheirs") && !printed.contains("\nours"), "{printed}");
    }
}
