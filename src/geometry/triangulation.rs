//! The exact Delaunay triangulation, by inserting points one at a time (Bowyer 1981; Watson 1981).

use super::coarse_to_fine;
use super::exact::{in_circle, side};

/// The corner at infinity. Each edge of the hull has a *ghost* triangle outside it, with this as its third corner.
const GHOST: u32 = u32::MAX;

/// Triangle `t` is the half-edges `3t`, `3t + 1` and `3t + 2`, anticlockwise.
pub(crate) struct Triangulation<'a> {
    points: &'a [[f64; 2]],
    /// The point that each half-edge leaves.
    origins: Vec<u32>,
    /// The half-edge that runs the other way.
    twins: Vec<u32>,
    /// Each point that was left out as a repeat, after the point that stands for it.
    pub repeats: Vec<[u32; 2]>,
}

/// The triangles that a new point replaces.
#[derive(Default)]
struct Cavity {
    triangles: Vec<u32>,
    /// The corners round it, anticlockwise, each with the outer half-edge between it and the next.
    rim: Vec<(u32, u32)>,
    uncrossed: Vec<u32>,
}

/// The next half-edge of the same triangle.
pub(crate) fn next(edge: u32) -> u32 {
    edge + 1 - 3 * u32::from(edge % 3 == 2)
}

/// The previous half-edge of the same triangle.
pub(crate) fn previous(edge: u32) -> u32 {
    edge + 3 * u32::from(edge.is_multiple_of(3)) - 1
}

impl<'a> Triangulation<'a> {
    /// Triangulates [`Rescaled`](super::exact::Rescaled) points. Points on one line get ghost triangles only.
    ///
    /// Points go in coarse to fine (Amenta, Choi and Rote 2003), which is quickest if they come in Hilbert order.
    /// A sweep is a little quicker on scattered points, but takes quadratic time on rows of them.
    pub fn new(points: &'a [[f64; 2]]) -> Self {
        Self::unless(points, &|| false).expect("nothing interrupts it")
    }

    /// The same, or `None` once `interrupted`.
    pub fn unless(points: &'a [[f64; 2]], interrupted: &dyn Fn() -> bool) -> Option<Self> {
        const POINTS_PER_CHECK: usize = 4096;
        let room = || Vec::with_capacity(6 * points.len());
        let mut mesh = Self { points, origins: room(), twins: room(), repeats: Vec::new() };
        let Some(seed) = first_triangle(points) else {
            mesh.join_along_line();
            return Some(mesh);
        };
        mesh.add_segment(seed[0], seed[1]);
        let mut cavity = Cavity::default();
        let mut near = mesh.insert(seed[2], 0, &mut cavity);
        for (done, index) in coarse_to_fine(points.len()).filter(|index| !seed.contains(index)).enumerate() {
            if done % POINTS_PER_CHECK == 0 && interrupted() {
                return None;
            }
            let point = points[index as usize];
            let triangle = mesh.locate(point, near);
            match mesh.corners(triangle).into_iter().find(|&corner| points.get(corner as usize) == Some(&point)) {
                Some(twin) => {
                    mesh.repeats.push([twin, index]);
                    near = triangle;
                }
                None => near = mesh.insert(index, triangle, &mut cavity),
            }
        }
        Some(mesh)
    }

    /// The number of triangles, ghosts included.
    pub fn triangle_count(&self) -> u32 {
        self.origins.len() as u32 / 3
    }

    pub fn is_ghost(&self, triangle: u32) -> bool {
        self.corners(triangle).contains(&GHOST)
    }

    pub fn twin(&self, edge: u32) -> u32 {
        self.twins[edge as usize]
    }

    /// The indices of the points that a half-edge leaves and reaches.
    pub fn ends(&self, edge: u32) -> [u32; 2] {
        [self.origins[edge as usize], self.origins[next(edge) as usize]]
    }

    /// Where a half-edge begins and ends.
    #[inline]
    pub fn segment(&self, edge: u32) -> [[f64; 2]; 2] {
        let [from, to] = self.ends(edge);
        [self.points[from as usize], self.points[to as usize]]
    }

    /// One half of each edge between two points that is `wanted`.
    pub fn edges(&self, wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut edges, mut count) = (vec![0; self.origins.len() / 2 + 1], 0);
        for edge in 0..self.origins.len() as u32 {
            // Writing each and keeping some needs no branch, which would be taken at random.
            let [from, to] = self.ends(edge);
            edges[count] = edge;
            count += usize::from((from < to) & (to != GHOST) & wanted(edge));
        }
        edges.truncate(count);
        edges
    }

    fn corners(&self, triangle: u32) -> [u32; 3] {
        self.origins.as_chunks().0[triangle as usize]
    }

    /// Adds an edge with a ghost triangle on each side.
    fn add_segment(&mut self, a: u32, b: u32) {
        let first = self.origins.len() as u32;
        self.origins.extend([a, b, GHOST, b, a, GHOST]);
        self.twins.extend([3, 5, 4, 0, 2, 1].map(|offset| first + offset));
    }

    fn join_along_line(&mut self) {
        let points = self.points;
        let mut order: Vec<u32> = (0..points.len() as u32).collect();
        order.sort_by(|&a, &b| points[a as usize].partial_cmp(&points[b as usize]).expect("coordinates are finite"));
        let mut last = None;
        for run in order.chunk_by(|&a, &b| points[a as usize] == points[b as usize]) {
            self.repeats.extend(run[1..].iter().map(|&repeat| [run[0], repeat]));
            if let Some(last) = last.replace(run[0]) {
                self.add_segment(last, run[0]);
            }
        }
    }

    /// Walks from a real triangle to the one that holds `point`, or to a ghost whose edge faces it.
    fn locate(&self, point: [f64; 2], mut triangle: u32) -> u32 {
        let mut entry = u32::MAX;
        let leads_nearer = |edge| matches!(self.segment(edge), [a, b] if side(a, b, point) < 0.0);
        while !self.is_ghost(triangle)
            && let Some(exit) = (3 * triangle..3 * triangle + 3).find(|&edge| edge != entry && leads_nearer(edge))
        {
            entry = self.twin(exit);
            triangle = entry / 3;
        }
        triangle
    }

    /// Whether `point` is inside the circle through `triangle`. A ghost's circle is all that lies beyond its edge.
    fn conflicts(&self, triangle: u32, point: [f64; 2]) -> bool {
        let at = |corner: u32| self.points[corner as usize];
        match self.corners(triangle) {
            [a, b, GHOST] | [b, GHOST, a] | [GHOST, a, b] => {
                let turn = side(at(a), at(b), point);
                turn > 0.0 || turn == 0.0 && (at(a) < point) == (point < at(b))
            }
            [a, b, c] => in_circle([at(a), at(b), at(c)], point),
        }
    }

    /// Replaces the triangles in conflict with a point, of which `triangle` is one, and returns a real new one.
    fn insert(&mut self, index: u32, triangle: u32, cavity: &mut Cavity) -> u32 {
        self.dig(self.points[index as usize], triangle, cavity);
        cavity.triangles.extend([self.triangle_count(), self.triangle_count() + 1]);
        self.origins.extend([GHOST; 6]);
        self.twins.extend([0; 6]);
        let last = cavity.rim.len() - 1;
        let (mut behind, (mut from, mut outer)) = (cavity.triangles[last], cavity.rim[last]);
        let mut real = triangle;
        for (&ahead, &(to, next_outer)) in cavity.triangles.iter().zip(&cavity.rim) {
            self.origins.as_chunks_mut().0[behind as usize] = [from, to, index];
            self.pair(3 * behind, outer);
            self.pair(3 * behind + 1, 3 * ahead + 2);
            if from != GHOST && to != GHOST {
                real = behind;
            }
            (behind, from, outer) = (ahead, to, next_outer);
        }
        real
    }

    fn dig(&self, point: [f64; 2], triangle: u32, cavity: &mut Cavity) {
        cavity.rim.clear();
        cavity.triangles.clear();
        cavity.triangles.push(triangle);
        cavity.uncrossed.extend([3 * triangle + 2, 3 * triangle + 1, 3 * triangle]);
        while let Some(edge) = cavity.uncrossed.pop() {
            let outer = self.twin(edge);
            if self.conflicts(outer / 3, point) {
                cavity.triangles.push(outer / 3);
                cavity.uncrossed.extend([previous(outer), next(outer)]);
            } else {
                cavity.rim.push((self.origins[edge as usize], outer));
            }
        }
    }

    fn pair(&mut self, a: u32, b: u32) {
        self.twins[a as usize] = b;
        self.twins[b as usize] = a;
    }
}

/// The first three points that are not on one line, anticlockwise.
fn first_triangle(points: &[[f64; 2]]) -> Option<[u32; 3]> {
    let at = |index: u32| points[index as usize];
    let mut order = 0..points.len() as u32;
    let a = order.next()?;
    let b = order.find(|&b| at(b) != at(a))?;
    let (c, turn) = order.map(|c| (c, side(at(a), at(b), at(c)))).find(|&(_, turn)| turn != 0.0)?;
    Some(if turn > 0.0 { [a, b, c] } else { [b, a, c] })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_circle_is_empty_and_every_point_is_used_on_crowded_grids() {
        let mut rng = crate::Rng::seed_from_u64(1);
        for _ in 0..500 {
            let sides = [rng.random_range(1..8), rng.random_range(1..8)];
            let points: Vec<[f64; 2]> =
                (0..rng.random_range(1..40)).map(|_| sides.map(|side| f64::from(rng.random_range(0..side)))).collect();
            let mesh = Triangulation::new(&points);
            let real: Vec<u32> = (0..mesh.triangle_count()).filter(|&triangle| !mesh.is_ghost(triangle)).collect();
            for &triangle in &real {
                let corners = mesh.corners(triangle).map(|corner| points[corner as usize]);
                assert!(side(corners[0], corners[1], corners[2]) > 0.0);
                assert!(!points.iter().any(|&point| in_circle(corners, point)));
            }
            assert!(mesh.repeats.iter().all(|&[a, b]| points[a as usize] == points[b as usize]));
            assert_eq!(
                points.len() - mesh.repeats.len() + real.len(),
                mesh.edges(|_| true).len() + 1,
                "Euler's formula"
            );
        }
    }
}
