// The graph network from C, with ONNX Runtime found beside the library.

#include "check.h"

enum { STOPS = 50 };

static void a_missing_runtime_stops_only_the_model(const tsp_problem *problem, const tsp_options *gcn) {
    tsp_solver *solver;
    tsp_solution *solution;
    OK(tsp_solver_new("missing/libonnxruntime.so", &solver));
    REFUSED(tsp_solver_solve(solver, problem, gcn, &solution), TSP_ERROR_RUNTIME, "missing/libonnxruntime.so");
    OK(tsp_solver_solve(solver, problem, NULL, &solution));
    CHECK(tsp_solution_method(solution) == TSP_METHOD_CLASSIC);
    tsp_solution_free(solution);
    tsp_solver_free(solver);
}

static void the_beam_alone_comes_close(const tsp_problem *problem, tsp_options *gcn) {
    OK(tsp_options_set_improve(gcn, false));
    OK(tsp_options_set_width(gcn, 1280));
    tsp_solution *solution = solved(problem, gcn);
    CHECK(tsp_solution_method(solution) == TSP_METHOD_GCN && tsp_solution_device(solution) == TSP_DEVICE_CPU);
    CHECK(tsp_solution_length(solution) <= 1.05 * solved_length(problem, NULL));
    OK(tsp_options_set_beam_pick(gcn, TSP_BEAM_PICK_MOST_PROBABLE));
    CHECK(solved_length(problem, gcn) >= tsp_solution_length(solution) - 1e-9);
    tsp_solution_free(solution);
}

// A tour has as many edges as stops, and so, roughly, has the heat.
static void the_heat_map_adds_up(const tsp_problem *problem) {
    tsp_solver *solver;
    tsp_heat_map *heat_map;
    OK(tsp_solver_new(NULL, &solver));
    OK(tsp_solver_heat_map(solver, problem, NULL, &heat_map));
    tsp_solver_free(solver);
    double heat = 0;
    for (size_t i = 0; i < tsp_heat_map_count(heat_map); i++) {
        tsp_heat_edge edge = tsp_heat_map_edges(heat_map)[i];
        CHECK(edge.stops[0] < STOPS && edge.stops[1] < STOPS && edge.probability >= 0 && edge.probability <= 1);
        heat += edge.probability;
    }
    CHECK(heat > STOPS / 2 && heat < 2 * STOPS);
    tsp_heat_map_free(heat_map);
}

int main(int argc, char **argv) {
    CHECK(argc == 1);
    tsp_problem *problem = scatter(STOPS);
    tsp_options *gcn = default_options();
    OK(tsp_options_set_method(gcn, TSP_METHOD_GCN));
    OK(tsp_options_set_device(gcn, TSP_DEVICE_CPU));
    a_missing_runtime_stops_only_the_model(problem, gcn);
    the_beam_alone_comes_close(problem, gcn);
    the_heat_map_adds_up(problem);

    // This program's own file is no model.
    tsp_solution *solution;
    OK(tsp_options_set_model(gcn, argv[0]));
    REFUSED(tsp_solve(problem, gcn, &solution), TSP_ERROR_MODEL, "model");
    tsp_options_free(gcn);
    tsp_problem_free(problem);
}
