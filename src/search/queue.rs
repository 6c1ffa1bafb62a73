//! The nodes at which a move may have become possible.

use std::collections::VecDeque;

/// First in, first out, with each node in it at most once.
#[derive(Clone)]
pub(super) struct Queue {
    nodes: VecDeque<u32>,
    queued: Vec<bool>,
}

impl Queue {
    pub fn new(count: usize) -> Self {
        Self { nodes: VecDeque::new(), queued: vec![false; count] }
    }

    pub fn push(&mut self, node: u32) {
        if !std::mem::replace(&mut self.queued[node as usize], true) {
            self.nodes.push_back(node);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        self.nodes.pop_front().inspect(|&node| self.queued[node as usize] = false)
    }

    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}
