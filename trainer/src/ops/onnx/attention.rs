//! The operations of attention models, written down as ONNX nodes.

use onnx_protobuf::attribute_proto::AttributeType;
use onnx_protobuf::tensor_proto::DataType;
use onnx_protobuf::{AttributeProto, GraphProto, TensorProto, TypeProto, ValueInfoProto};

use super::{OnnxBuilder, integer};
use crate::ops::{AttentionOps, NORM_EPSILON, Ops, Start};

impl OnnxBuilder<'_> {
    fn whole(&self, value: i64) -> String {
        self.constant(
            format!("whole {value}"),
            DataType::INT64,
            TensorProto { int64_data: vec![value], ..Default::default() },
        )
    }

    fn length(&self, x: &str, axis: i64) -> String {
        self.node("Gather", &[&self.node("Shape", &[x]), &self.whole(axis)])
    }
}

fn integer_list(name: &str, ints: &[i64]) -> AttributeProto {
    AttributeProto { name: name.into(), type_: AttributeType::INTS.into(), ints: ints.into(), ..Default::default() }
}

/// The inputs or outputs of a loop's body. Those that are scalars must say so.
fn body_ports(ports: [(&str, DataType, bool); 4]) -> Vec<ValueInfoProto> {
    let port = |(name, data_type, is_scalar): (&str, DataType, bool)| {
        let mut kind = TypeProto::new();
        kind.mut_tensor_type().elem_type = data_type as i32;
        kind.mut_tensor_type().shape = is_scalar.then(Default::default).into();
        ValueInfoProto { name: name.into(), type_: Some(kind).into(), ..Default::default() }
    };
    ports.map(port).into()
}

impl AttentionOps for OnnxBuilder<'_> {
    fn tanh(&self, x: &String) -> String {
        self.node("Tanh", &[x])
    }

    fn max(&self, a: &String, b: &String) -> String {
        self.node("Max", &[a, b])
    }

    fn softmax(&self, x: &String) -> String {
        self.node("Softmax", &[x])
    }

    fn mean(&self, x: &String) -> String {
        // On CUDA `ReduceMean` would need cuDNN.
        self.div(&self.sum(x, 2), &self.cast(&self.length(x, 2), DataType::FLOAT))
    }

    fn reshape(&self, x: &String, [heads, rows, channels]: [i64; 3]) -> String {
        self.node("Reshape", &[x, &self.integers(&[0, heads, rows, channels])])
    }

    fn permute(&self, x: &String, axes: [i64; 4]) -> String {
        self.node_with("Transpose", &[x], vec![integer_list("perm", &axes)])
    }

    fn batch_norm(&self, name: &str, x: &String, channels: i64) -> String {
        let [gain, bias, mean, variance] = ["gain", "bias", "mean", "variance"]
            .map(|part| self.weight(&format!("{name}.{part}"), &[channels], Start::Ones));
        let factor = self.div(&gain, &self.node("Sqrt", &[&self.add(&variance, &self.scalar(NORM_EPSILON as f32))]));
        self.add(&self.mul(x, &factor), &self.node("Sub", &[&bias, &self.mul(&mean, &factor)]))
    }

    fn mix(&self, weights: &String, x: &String) -> String {
        let mixed = self.matmul(weights, &self.node("Reshape", &[x, &self.integers(&[0, 0, -1])]));
        let plane = self.node_with("Shape", &[x], vec![integer("start", 2)]);
        let shape = self.node_with("Concat", &[&self.integers(&[0, 0]), &plane], vec![integer("axis", 0)]);
        self.node("Reshape", &[&mixed, &shape])
    }

    fn rows(&self, table: &String, heads: i64, index: &String) -> String {
        let index = self.node("Expand", &[index, &self.integers(&[1, heads, 1, 1])]);
        self.node_with("GatherND", &[table, &index], vec![integer("batch_dims", 2)])
    }

    fn one_hot(&self, index: &String, table: &String) -> String {
        let rows = self.node("Range", &[&self.whole(0), &self.length(table, 2), &self.whole(1)]);
        self.cast(&self.node("Equal", &[index, &rows]), DataType::FLOAT)
    }

    fn or_else(&self, index: &String, otherwise: &String) -> String {
        self.node("Where", &[&self.node("Less", &[index, &self.whole(0)]), otherwise, index])
    }

    fn highest(&self, logits: &String) -> String {
        self.node_with("ArgMax", &[logits], vec![integer("axis", 3)])
    }

    fn sample(&self, logits: &String, quantile: &String) -> String {
        let probabilities = self.softmax(logits);
        let sums = self.node("CumSum", &[&probabilities, &self.whole(3)]);
        // The last sum is the greatest, and on CUDA `ReduceMax` would need cuDNN.
        let total = self.node_with("Gather", &[&sums, &self.integers(&[-1])], vec![integer("axis", 3)]);
        let is_past = self.node("Greater", &[&sums, &self.mul(quantile, &total)]);
        let is_possible = self.node("Greater", &[&probabilities, &self.scalar(0.0)]);
        let first = self.highest(&self.cast(&self.node("And", &[&is_past, &is_possible]), DataType::FLOAT));
        self.node("Where", &[&self.node("Less", &[quantile, &self.scalar(0.0)]), &self.whole(-1), &first])
    }

    fn repeat(
        &self,
        items: &String,
        first_index: &String,
        first_state: String,
        step: impl Fn(&String, &String, &String) -> [String; 2],
    ) -> String {
        use DataType::{BOOL, FLOAT, INT64};
        let count = self.length(items, 0);
        let outer_nodes = self.graph.borrow().node.len();
        let [index, state] = step(&self.node("Gather", &[items, "round"]), &"index".into(), &"state".into());
        let [going, stacked] = ["going", &index].map(|value| self.node("Identity", &[value]));
        let body = GraphProto {
            name: "step".into(),
            node: self.graph.borrow_mut().node.split_off(outer_nodes),
            input: body_ports([
                ("round", INT64, true),
                ("going", BOOL, true),
                ("index", INT64, false),
                ("state", FLOAT, false),
            ]),
            output: body_ports([
                (&going, BOOL, true),
                (&index, INT64, false),
                (&state, FLOAT, false),
                (&stacked, INT64, false),
            ]),
            ..Default::default()
        };
        let (name, type_) = ("body".into(), AttributeType::GRAPH.into());
        let body = AttributeProto { name, type_, g: Some(body).into(), ..Default::default() };
        let name = self.node_with("Loop", &[&count, "", first_index, &first_state], vec![body]);
        let outputs = ["index", "state", "indices"].map(|part| format!("{name}.{part}"));
        self.graph.borrow_mut().node.last_mut().expect("a node was just added").output = outputs.to_vec();
        outputs[2].clone()
    }
}
