//! What a solver finds to run models with.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ort::logging::LogLevel;
use ort::session::builder::SessionBuilder;

use super::{Models, cuda};
use crate::{Device, Method, Options, Result};

/// The runtime, its providers, the GPUs and the models. `Display` writes them for reading.
#[derive(Clone, Debug)]
pub struct Inventory {
    /// The file of ONNX Runtime.
    pub runtime: PathBuf,
    /// Its version.
    pub version: String,
    /// The execution providers that it was built with.
    pub providers: Vec<String>,
    /// The name and memory of each GPU, or why no model can run on CUDA.
    pub gpus: Result<Vec<String>>,
    /// The models that are built in, and then the one in [`Options::model`].
    pub models: Vec<ModelEntry>,
}

/// A model that loads on the device asked for.
#[derive(Clone, Debug)]
pub struct ModelEntry {
    /// The method that runs it.
    pub method: Method,
    /// `None` if it is built in.
    pub file: Option<PathBuf>,
    /// The operator of each node that the runtime puts on the CPU.
    pub nodes_on_cpu: Vec<String>,
    /// How many it puts on CUDA.
    pub nodes_on_cuda: usize,
}

impl Models {
    pub fn inventory(&self, options: &Options) -> Result<Inventory> {
        let runtime = self.runtime()?;
        let built_in = |method| Options { method, model: None, ..options.clone() };
        let listed = Method::MODELS.map(built_in).into_iter().chain(options.model.is_some().then(|| options.clone()));
        let models = listed.map(|options| self.entry(&options)).collect::<Result<_>>()?;
        // Only a load shows that the provider has all its libraries.
        let gpus = self.try_out(&Options { device: Device::Cuda, ..built_in(Method::Gcn) }, Ok);
        let gpus = gpus.and_then(|_| cuda::describe_gpus(&runtime));
        Ok(Inventory { runtime: runtime.path, version: runtime.version, providers: runtime.providers, gpus, models })
    }

    /// The runtime tells where it puts each node only in its log.
    fn entry(&self, options: &Options) -> Result<ModelEntry> {
        let log = Arc::new(Mutex::new(Vec::new()));
        let lines = log.clone();
        let keep = move |_, _: &str, _: &str, place: &str, line: &str| {
            if place.contains("VerifyEachNodeIsAssignedToAnEp") {
                lines.lock().unwrap_or_else(PoisonError::into_inner).push(line.trim().to_owned());
            }
        };
        let listen =
            |builder: SessionBuilder| Ok(builder.with_logger(Arc::new(keep))?.with_log_level(LogLevel::Verbose)?);
        let method = self.try_out(options, listen)?;
        let (nodes_on_cpu, nodes_on_cuda) = placements(&log.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(ModelEntry { method, file: options.model.clone(), nodes_on_cpu, nodes_on_cuda })
    }
}

/// The log has a heading for each provider, and under it a line for each node, unless one provider has them all.
fn placements(log: &[String]) -> (Vec<String>, usize) {
    let (mut on_cpu, mut on_cuda, mut is_cpu) = (Vec::new(), 0, false);
    for line in log {
        match line.split_once("Number of nodes: ") {
            Some((heading, count)) => {
                is_cpu = !heading.contains("[CUDAExecutionProvider]");
                on_cuda += if is_cpu { 0 } else { count.parse().unwrap_or(0) };
            }
            None if is_cpu => on_cpu.extend(line.split(' ').next().map(String::from)),
            None => {}
        }
    }
    (on_cpu, on_cuda)
}

impl fmt::Display for Inventory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Runtime    ONNX Runtime {} at {}", self.version, self.runtime.display())?;
        writeln!(f, "Providers  {}", self.providers.join(", "))?;
        match &self.gpus {
            Ok(gpus) => gpus.iter().enumerate().try_for_each(|(index, gpu)| writeln!(f, "GPU {index:<7}{gpu}"))?,
            Err(error) => writeln!(f, "GPU        none: {error}")?,
        }
        for ModelEntry { method, file, nodes_on_cpu, nodes_on_cuda } in &self.models {
            let origin = file.as_ref().map_or("built in".into(), |file| file.to_string_lossy());
            write!(f, "Model      {}, {origin}", method.name())?;
            if *nodes_on_cuda > 0 {
                write!(f, ", with {nodes_on_cuda} nodes on CUDA and {} on the CPU", nodes_on_cpu.len())?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placements_are_read_from_the_log() {
        let read = |log: &str| placements(&log.lines().map(String::from).collect::<Vec<_>>());
        let split = "Node placements\nNode(s) placed on [CPUExecutionProvider]. Number of nodes: 2\nConcat ()\nGather (a)\n\
                     Node(s) placed on [CUDAExecutionProvider]. Number of nodes: 1\nMatMul ()";
        assert_eq!(read(split), (vec!["Concat".into(), "Gather".into()], 1));
        assert_eq!(
            read("Node placements\nAll nodes placed on [CUDAExecutionProvider]. Number of nodes: 9"),
            (vec![], 9)
        );
        assert_eq!(
            read("Node placements\nAll nodes placed on [CPUExecutionProvider]. Number of nodes: 9"),
            (vec![], 0)
        );
    }
}
