//! The operations, written down as an ONNX graph.

mod attention;

use std::cell::{Cell, RefCell};

use onnx_protobuf::attribute_proto::AttributeType;
use onnx_protobuf::tensor_proto::DataType;
use onnx_protobuf::tensor_shape_proto::Dimension;
use onnx_protobuf::{
    AttributeProto, GraphProto, ModelProto, NodeProto, OperatorSetIdProto, StringStringEntryProto, TensorProto,
    TypeProto, ValueInfoProto,
};
use tch::Kind;
use tourloom::model::Port;

use super::{NORM_EPSILON, Ops, Start, Weights};

const IR_VERSION: i64 = 8;
/// The first set of operators with layer normalisation.
const OPSET: i64 = 17;

/// A graph under construction. Its tensors are the names of values.
pub struct OnnxBuilder<'a> {
    weights: &'a Weights,
    /// Whether weights are stored in 16 bits, to be widened when the model loads.
    halved: bool,
    graph: RefCell<GraphProto>,
    values: Cell<usize>,
}

impl<'a> OnnxBuilder<'a> {
    pub fn new(weights: &'a Weights, halved: bool) -> Self {
        let graph = RefCell::new(GraphProto { name: "tourloom".into(), ..Default::default() });
        Self { weights, halved, graph, values: Cell::new(0) }
    }

    pub fn input(&self, port: Port) -> String {
        self.graph.borrow_mut().input.push(value_info(port));
        port.name.into()
    }

    pub fn output(&self, port: Port, value: &str) {
        self.node("Identity", &[value]);
        let mut graph = self.graph.borrow_mut();
        graph.node.last_mut().expect("a node was just added").output = vec![port.name.into()];
        graph.output.push(value_info(port));
    }

    pub fn finish(self, metadata: &[(&str, &str)]) -> ModelProto {
        let entry = |&(key, value): &(&str, &str)| StringStringEntryProto {
            key: key.into(),
            value: value.into(),
            ..Default::default()
        };
        ModelProto {
            ir_version: IR_VERSION,
            opset_import: vec![OperatorSetIdProto { version: OPSET, ..Default::default() }],
            producer_name: env!("CARGO_PKG_NAME").into(),
            metadata_props: metadata.iter().map(entry).collect(),
            graph: Some(self.graph.into_inner()).into(),
            ..Default::default()
        }
    }

    fn node(&self, operator: &str, inputs: &[&str]) -> String {
        self.node_with(operator, inputs, Vec::new())
    }

    fn node_with(&self, operator: &str, inputs: &[&str], attribute: Vec<AttributeProto>) -> String {
        let nodes = &mut self.graph.borrow_mut().node;
        let name = format!("{operator}{}", self.values.replace(self.values.get() + 1));
        let (input, output) = (inputs.iter().map(|&input| input.into()).collect(), vec![name.clone()]);
        nodes.push(NodeProto { op_type: operator.into(), input, output, attribute, ..Default::default() });
        name
    }

    /// Stores `tensor` under `name`, unless that name is stored already.
    fn constant(&self, name: String, data_type: DataType, tensor: TensorProto) -> String {
        let constants = &mut self.graph.borrow_mut().initializer;
        if constants.iter().all(|known| known.name != name) {
            constants.push(TensorProto { name: name.clone(), data_type: data_type as i32, ..tensor });
        }
        name
    }

    fn cast(&self, x: &str, to: DataType) -> String {
        self.node_with("Cast", &[x], vec![integer("to", to as i64)])
    }

    fn integers(&self, values: &[i64]) -> String {
        let tensor = TensorProto { dims: vec![values.len() as i64], int64_data: values.into(), ..Default::default() };
        self.constant(format!("{values:?}"), DataType::INT64, tensor)
    }
}

fn integer(name: &str, i: i64) -> AttributeProto {
    AttributeProto { name: name.into(), type_: AttributeType::INT.into(), i, ..Default::default() }
}

fn value_info(port: Port) -> ValueInfoProto {
    let mut kind = TypeProto::new();
    let tensor = kind.mut_tensor_type();
    tensor.elem_type = if port.is_index { DataType::INT64 } else { DataType::FLOAT } as i32;
    for &length in port.shape {
        let mut axis = Dimension::new();
        if length < 0 {
            axis.set_dim_param(Port::AXES[(-1 - length) as usize].into())
        } else {
            axis.set_dim_value(length)
        }
        tensor.shape.mut_or_insert_default().dim.push(axis);
    }
    ValueInfoProto { name: port.name.into(), type_: Some(kind).into(), ..Default::default() }
}

impl Ops for OnnxBuilder<'_> {
    type Tensor = String;

    fn weight(&self, name: &str, shape: &[i64], start: Start) -> String {
        let (kind, data_type) =
            if self.halved { (Kind::Half, DataType::FLOAT16) } else { (Kind::Float, DataType::FLOAT) };
        let values = self.weights.get(name, shape, start).detach().to_kind(kind).contiguous().view(-1);
        let raw_data = Vec::try_from(values.view_dtype(Kind::Uint8)).expect("any tensor is bytes");
        let stored =
            self.constant(name.into(), data_type, TensorProto { dims: shape.into(), raw_data, ..Default::default() });
        if self.halved { self.cast(&stored, DataType::FLOAT) } else { stored }
    }

    fn matmul(&self, a: &String, b: &String) -> String {
        self.node("MatMul", &[a, b])
    }

    fn add(&self, a: &String, b: &String) -> String {
        self.node("Add", &[a, b])
    }

    fn mul(&self, a: &String, b: &String) -> String {
        self.node("Mul", &[a, b])
    }

    fn div(&self, a: &String, b: &String) -> String {
        self.node("Div", &[a, b])
    }

    fn scalar(&self, value: f32) -> String {
        self.constant(value.to_string(), DataType::FLOAT, TensorProto { float_data: vec![value], ..Default::default() })
    }

    fn relu(&self, x: &String) -> String {
        self.node("Relu", &[x])
    }

    fn sigmoid(&self, x: &String) -> String {
        self.node("Sigmoid", &[x])
    }

    fn sum(&self, x: &String, axis: i64) -> String {
        self.node("ReduceSum", &[x, &self.integers(&[axis])])
    }

    fn first_channels(&self, x: &String, count: i64) -> String {
        self.node_with("Gather", &[x, &self.integers(&Vec::from_iter(0..count))], vec![integer("axis", -1)])
    }

    fn gather(&self, x: &String, channels: i64, indices: &String) -> String {
        let rows = self.node("Reshape", &[x, &self.integers(&[-1, channels])]);
        self.node("Gather", &[&rows, indices])
    }

    fn normalise(&self, x: &String, gain: &String, bias: &String) -> String {
        let (name, type_) = ("epsilon".into(), AttributeType::FLOAT.into());
        let epsilon = AttributeProto { name, type_, f: NORM_EPSILON as f32, ..Default::default() };
        self.node_with("LayerNormalization", &[x, gain, bias], vec![epsilon])
    }
}
