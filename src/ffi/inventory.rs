//! What a solver finds to run models with.

use std::ffi::CString;
use std::mem::MaybeUninit;

use libc::c_char;

use super::enums::tsp_status;
use super::guard::{create, free, read, required};
use super::options::tsp_options;
use super::solver::{or_default, tsp_solver};

/// The runtime, its providers, the GPUs and the models.
pub struct tsp_inventory {
    text: CString,
    gpu_count: usize,
}

/// Loads ONNX Runtime for `solver`, tries CUDA, and loads each model on the device in `options`, which may be NULL.
/// `out` receives what was found.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_solver_inventory(
    solver: Option<&tsp_solver>,
    options: Option<&tsp_options>,
    out: Option<&mut MaybeUninit<*mut tsp_inventory>>,
) -> tsp_status {
    create(out, || {
        let found = required(solver, "solver")?.0.inventory(or_default(options))?;
        let text = CString::new(found.to_string()).unwrap_or_default();
        Ok(tsp_inventory { text, gpu_count: found.gpus.map_or(0, |gpus| gpus.len()) })
    })
}

/// All of `inventory` for reading, as lines of UTF-8 that last until it is freed. If there is no GPU, they say why.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_inventory_text(inventory: Option<&tsp_inventory>) -> *const c_char {
    read(inventory, std::ptr::null(), |inventory| inventory.text.as_ptr())
}

/// The number of GPUs in `inventory`, which is 0 if no model can run on CUDA.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_inventory_gpu_count(inventory: Option<&tsp_inventory>) -> usize {
    read(inventory, 0, |inventory| inventory.gpu_count)
}

/// Frees `inventory`, which may be NULL, and its text.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_inventory_free(inventory: Option<Box<tsp_inventory>>) {
    free(inventory);
}
