//! The operations, run by libtorch.

use anyhow::{Context, Result, ensure};
use tch::{Cuda, Device, Kind, Tensor};

use super::{NORM_EPSILON, Ops, Start, Weights};

/// The CPU, or the first CUDA device, or why that cannot be used.
pub fn open_device(cuda: bool) -> Result<Device> {
    if !cuda {
        return Ok(Device::Cpu);
    }
    // SAFETY: this is libtorch's own CUDA back end, whose initialisers only register it with libtorch.
    let back_end = unsafe { libloading::Library::new("libtorch_cuda.so") }
        .context("cannot train on CUDA: put the lib folder of PyTorch 2.11 for CUDA on LD_LIBRARY_PATH")?;
    std::mem::forget(back_end);
    ensure!(Cuda::is_available(), "cannot train on CUDA: libtorch finds no CUDA device");
    Ok(Device::Cuda(0))
}

pub struct Torch<'a>(pub &'a Weights);

impl Ops for Torch<'_> {
    type Tensor = Tensor;

    fn weight(&self, name: &str, shape: &[i64], start: Start) -> Tensor {
        self.0.get(name, shape, start)
    }

    fn matmul(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a.matmul(b)
    }

    fn add(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a + b
    }

    fn mul(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a * b
    }

    fn div(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a / b
    }

    fn scalar(&self, value: f32) -> Tensor {
        Tensor::from(value)
    }

    fn relu(&self, x: &Tensor) -> Tensor {
        x.relu()
    }

    fn sigmoid(&self, x: &Tensor) -> Tensor {
        x.sigmoid()
    }

    fn sum(&self, x: &Tensor, axis: i64) -> Tensor {
        x.sum_dim_intlist(axis, true, Kind::Float)
    }

    fn gather(&self, x: &Tensor, channels: i64, indices: &Tensor) -> Tensor {
        let shape = [indices.size(), vec![channels]].concat();
        let indices = indices.view([-1, 1]).expand([-1, channels], false);
        x.view([-1, channels]).gather(0, &indices, false).view(&shape[..])
    }

    fn normalise(&self, x: &Tensor, gain: &Tensor, bias: &Tensor) -> Tensor {
        x.layer_norm(gain.size(), Some(gain), Some(bias), NORM_EPSILON, false)
    }
}
