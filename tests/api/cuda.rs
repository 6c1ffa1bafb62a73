//! What can be known of the CUDA path without a GPU.

use std::collections::HashMap;
use std::fs;

use onnx_protobuf::tensor_proto::DataType;
use onnx_protobuf::{GraphProto, ModelProto, NodeProto};
use protobuf::{Enum, Message};
use tourloom::{Method, Options, Solver};

const OPERATORS: &str = include_str!("cuda_operators.txt");

/// Whether the provider has a kernel for `operator` with inputs of these `types`.
fn is_supported(operator: &str, types: &[DataType]) -> bool {
    let mut rows = OPERATORS.lines().map(str::split_whitespace);
    rows.any(|mut row| {
        let inputs: Vec<_> = if row.next() == Some(operator) { row.collect() } else { return false };
        let allowed = |at: usize| inputs[at.min(inputs.len() - 1)].split(',');
        types.iter().enumerate().all(|(at, kind)| allowed(at).any(|name| name == format!("{kind:?}").to_lowercase()))
    })
}

/// By the ONNX specification. A loop's outputs are those of its body, but for the condition.
fn output_types(node: &NodeProto, inputs: &[DataType], known: &HashMap<String, DataType>) -> Vec<DataType> {
    let attribute = |name| node.attribute.iter().find(|attribute| attribute.name == name).unwrap();
    match node.op_type.as_str() {
        "Loop" => attribute("body").g.output[1..].iter().map(|output| known[&output.name]).collect(),
        "Cast" => vec![DataType::from_i32(attribute("to").i as i32).unwrap()],
        "Shape" | "ArgMax" => vec![DataType::INT64],
        "Equal" | "Less" | "Greater" => vec![DataType::BOOL],
        "Where" => vec![inputs[1]],
        _ => vec![inputs[0]],
    }
}

/// Each node's operator, with the types of its inputs, in `graph` and the graphs within it.
fn typed_nodes(graph: &GraphProto, known: &mut HashMap<String, DataType>) -> Vec<(String, Vec<DataType>)> {
    let inputs = graph.input.iter().map(|input| (&input.name, input.type_.tensor_type().elem_type));
    let given = inputs.chain(graph.initializer.iter().map(|tensor| (&tensor.name, tensor.data_type)));
    known.extend(given.map(|(name, kind)| (name.clone(), DataType::from_i32(kind).unwrap())));
    let mut nodes = Vec::new();
    for node in &graph.node {
        assert_eq!(node.domain, "");
        for body in node.attribute.iter().filter_map(|attribute| attribute.g.as_ref()) {
            nodes.extend(typed_nodes(body, known));
        }
        // The only input that is ever left out is a loop's condition.
        let inputs: Vec<_> =
            node.input.iter().map(|name| if name.is_empty() { DataType::BOOL } else { known[name] }).collect();
        known.extend(node.output.iter().cloned().zip(output_types(node, &inputs, known)));
        nodes.push((node.op_type.clone(), inputs));
    }
    nodes
}

#[test]
fn the_pinned_provider_has_every_operator_and_type_of_the_shipped_models() {
    let makefile = fs::read_to_string("Makefile").unwrap();
    let pinned = makefile.lines().find_map(|line| line.strip_prefix("ORT_GPU_VERSION := ")).unwrap();
    for method in Method::MODELS {
        let model = ModelProto::parse_from_bytes(&fs::read(format!("models/{}.onnx", method.name())).unwrap()).unwrap();
        let [opset] = &model.opset_import[..] else { panic!("{method:?} has operators of several domains") };
        assert!(OPERATORS.contains(&format!("onnxruntime-gpu {pinned}, operator set {}.", opset.version)));
        let nodes = typed_nodes(&model.graph, &mut HashMap::new());
        let missing: Vec<_> = nodes.iter().filter(|(operator, types)| !is_supported(operator, types)).collect();
        assert!(nodes.len() > 100 && missing.is_empty(), "{method:?}: {missing:?}");
    }
    assert!(!is_supported("Softmax", &[DataType::INT64]) && !is_supported("Unique", &[DataType::FLOAT]));
}

#[test]
fn the_inventory_names_the_runtime_the_models_and_why_there_is_no_gpu() {
    let options = Options { model: Some("models/am-d.onnx".into()), ..Options::default() };
    let inventory = Solver::new().inventory(&options).unwrap();
    assert!(inventory.runtime.is_file() && inventory.providers.iter().any(|name| name == "CPUExecutionProvider"));
    let models: Vec<_> = inventory.models.iter().map(|model| (model.method.name(), model.file.is_some())).collect();
    assert_eq!(models, [("gcn", false), ("am", false), ("am-p", false), ("am-d", false), ("am-d", true)]);
    // Tests always run on the CPU build.
    assert!(inventory.gpus.unwrap_err().to_string().contains("CPU-only build"));
}
