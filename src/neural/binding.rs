//! One run of a session, on any provider, with its inputs and outputs bound.
//!
//! `ort` runs a session only through `&mut`, since some providers cannot be shared. ONNX Runtime's own C interface lets
//! many threads run one session, so this calls it. Only the CPU provider is run that way: a GPU's runs take turns.

use std::ptr::{self, NonNull};

use ndarray::ArrayViewD;
use ort::AsPointer;
use ort::memory::{Allocator, MemoryInfo};
use ort::session::{IoBinding, Session};
use ort::value::{DynValue, PrimitiveTensorElementType, Tensor};

use super::model::Port;

/// The numbers in each of `outputs`, which alone come back from the device. Stops' numbers are exact as floats.
pub(super) fn run(
    session: &Session,
    inputs: impl IntoIterator<Item = (Port, ort::Result<DynValue>)>,
    outputs: &[Port],
) -> ort::Result<Vec<Vec<f32>>> {
    let mut binding = session.create_binding()?;
    for (port, value) in inputs {
        binding.bind_input(port.name, &value?)?;
    }
    let host = MemoryInfo::default();
    outputs.iter().try_for_each(|port| binding.bind_output_to_device(port.name, &host))?;
    binding.synchronize_inputs()?;
    let numbers = |(port, value): (&Port, DynValue)| match port.is_index {
        true => Ok(value.try_extract_tensor::<i64>()?.1.iter().map(|&stop| stop as f32).collect()),
        false => Ok(value.try_extract_tensor::<f32>()?.1.to_vec()),
    };
    outputs.iter().zip(run_shared(session, &binding)?).map(numbers).collect()
}

/// A copy of `array`, to be bound.
pub(super) fn tensor<T>(array: ArrayViewD<'_, T>) -> ort::Result<DynValue>
where
    T: PrimitiveTensorElementType + Clone + std::fmt::Debug + 'static,
{
    Ok(Tensor::from_array(array.to_owned())?.into_dyn())
}

/// The bound outputs, in the order in which they were bound.
fn run_shared(session: &Session, binding: &IoBinding) -> ort::Result<Vec<DynValue>> {
    let (api, allocator) = (ort::api(), Allocator::default());
    let (mut values, mut count) = (ptr::null_mut(), 0);
    // SAFETY: the binding is this session's and this thread's alone. The runtime gives `count` values that are ours to
    // release, in an array from `allocator` that is ours to free, and neither if it fails.
    unsafe {
        let check = |status| ort::Error::result_from_status(status);
        check((api.RunWithBinding)(session.ptr().cast_mut(), ptr::null(), binding.ptr()))?;
        check((api.GetBoundOutputValues)(binding.ptr(), allocator.ptr().cast_mut(), &mut values, &mut count))?;
        let owned = (0..count).filter_map(|at| NonNull::new(*values.add(at)));
        let owned = owned.map(|value| DynValue::from_ptr(value, Some(&allocator))).collect();
        check((api.AllocatorFree)(allocator.ptr().cast_mut(), values.cast()))?;
        Ok(owned)
    }
}
