//! Minimum spanning forests of a sparse graph under changing weights, by Borůvka's rounds with no sorting.

/// An edge between two of the current round's components.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The edge's weight in the high bits, and its index in the low ones, which breaks ties.
    key: i64,
    ends: [u32; 2],
}

/// Buffers that last from one forest to the next.
#[derive(Default)]
pub(crate) struct Spanner {
    links: Vec<Link>,
    /// By component, the least key at it.
    lightest: Vec<i64>,
    /// By component, the one that it merges into.
    parents: Vec<u32>,
    labels: Vec<u32>,
    /// By edge, the exclusive or of its ends in the current round.
    across: Vec<u32>,
}

impl Spanner {
    /// Gives `take` the index of each of `edges` that is in the forest over `count` nodes. No edge is a loop.
    ///
    /// A weight takes `weight_bits`, its sign included. A large graph's weights lose their last bits.
    pub fn span(
        &mut self,
        mut count: usize,
        edges: impl ExactSizeIterator<Item = (i64, [u32; 2])>,
        weight_bits: u32,
        mut take: impl FnMut(usize),
    ) {
        let index_bits = usize::BITS - edges.len().leading_zeros();
        let dropped = (weight_bits + index_bits).saturating_sub(i64::BITS);
        self.across.resize(edges.len(), 0);
        self.links.clear();
        let link = |(index, (weight, ends)): (usize, (i64, _))| Link {
            key: weight >> dropped << index_bits | index as i64,
            ends,
        };
        self.links.extend(edges.enumerate().map(link));
        while !self.links.is_empty() {
            self.choose_lightest(count, index_bits, &mut take);
            count = self.contract();
        }
    }

    /// Points each of `count` components at its nearest, and takes the edge between them once.
    fn choose_lightest(&mut self, count: usize, index_bits: u32, mut take: impl FnMut(usize)) {
        let index = |key: i64| (key & ((1 << index_bits) - 1)) as usize;
        self.lightest.clear();
        self.lightest.resize(count, i64::MAX);
        for &Link { key, ends: [a, b] } in &self.links {
            self.across[index(key)] = a ^ b;
            self.lightest[a as usize] = self.lightest[a as usize].min(key);
            self.lightest[b as usize] = self.lightest[b as usize].min(key);
        }
        self.parents.clear();
        for (component, &key) in (0..).zip(&self.lightest) {
            let nearest = if key == i64::MAX { component } else { self.across[index(key)] ^ component };
            let is_root = self.lightest[nearest as usize] == key && component <= nearest;
            self.parents.push(if is_root { component } else { nearest });
            if !is_root {
                take(index(key));
            }
        }
    }

    /// Numbers the merged components, drops the links within them, and says how many there are.
    fn contract(&mut self) -> usize {
        let Self { links, parents, labels, .. } = self;
        let mut count = 0;
        labels.clear();
        labels.extend((0..).zip(parents.iter()).map(|(component, &parent)| {
            count += u32::from(parent == component);
            count.wrapping_sub(1)
        }));
        for component in 0..parents.len() {
            let mut root = parents[parents[component] as usize] as usize;
            while parents[root] as usize != root {
                parents[root] = parents[parents[root] as usize];
                root = parents[root] as usize;
            }
            (parents[component], labels[component]) = (root as u32, labels[root]);
        }
        // Writing every link and counting only those kept avoids a branch that cannot be predicted.
        let mut kept = 0;
        for at in 0..links.len() {
            let ends = links[at].ends.map(|end| labels[end as usize]);
            links[kept] = Link { ends, ..links[at] };
            kept += usize::from(ends[0] != ends[1]);
        }
        links.truncate(kept);
        count as usize
    }
}
